"""What a designer writes: traits, conditions, terrain and actions. docs/mechanics.md is their manual.

Once a scenario is loaded, each name in these is spelt as its definition spells it.
"""

import re
from collections.abc import Mapping
from enum import IntEnum, StrEnum
from functools import lru_cache
from typing import Any

from attrs import field

from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import PURE, costs
from fistful.sim.model.state import Clock
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import key, named, number, optional

WEAPON = "weapon"
Amounts = Mapping[str, Formula]
"""A formula for each of some names, such as the resources of a cost."""


class Moment(StrEnum):
    FIGHT_START = "fight_start"
    TURN_START = "turn_start"
    TURN_END = "turn_end"
    HIT = "hit"
    MISS = "miss"
    WAS_HIT = "was_hit"
    WAS_MISSED = "was_missed"
    DAMAGED = "damaged"
    DOWNED = "downed"
    DOWNS = "downs"
    FUMBLE = "fumble"
    ODDITY = "oddity"
    MOVE = "move"
    ENTER = "enter"
    SOURCE_DOWNED = "source_downed"
    EXPIRES = "expires"


AT_THE_TARGET = (Moment.HIT, Moment.MISS)
"""The moments whose effects fall on the target unless they say otherwise."""


class Role(StrEnum):
    SELF = "self"
    TARGET = "target"
    ATTACKER = "attacker"
    SOURCE = "source"


class Side(StrEnum):
    EVERYONE = "everyone"
    ENEMIES = "enemies"
    ALLIES = "allies"

    def takes(self, team: str, other: str) -> bool:
        """Whether someone of the `other` team is on this side, as `team` sees it."""
        return self == "everyone" or (team == other) == (self == "allies")


class Aim(StrEnum):
    ENEMY = "enemy"
    ALLY = "ally"
    ANYONE = "anyone"
    SELF = "self"
    CELL = "cell"


class AttackKind(StrEnum):
    """The kinds of attack that an action can be."""

    WEAPON = "weapon"
    MELEE = "melee"
    RANGED = "ranged"
    SPELL = "spell"


class Barrier(StrEnum):
    MOVEMENT = "movement"
    SIGHT = "sight"


class Spot(StrEnum):
    CELL = "cell"


@lru_cache(maxsize=256)
def parse_lasts(text: str) -> tuple[Clock, int]:
    """What a duration is counted in, and how many of them it has."""
    words = text.strip().lower()
    if words in (Clock.TURN, Clock.FIGHT, Clock.RUN):
        return Clock(words), 0
    found = re.fullmatch(r"([0-9]{1,9}) *(turn|round)s?", words)
    if not found or not 1 <= int(found[1]) <= limits.ROUNDS:
        kinds = f"N turns or N rounds (1 to {limits.ROUNDS:,}), turn, fight or run"
        raise IllegalAction(f"'{text}' is not a duration; write {kinds}")
    return Clock(f"{found[2]}s"), int(found[1])


@frozen(kw_only=True)
class Group:
    """The others who stand near a fighter and in its sight."""

    within: int = field(metadata=key("How many cells away they may be."))
    when: Formula | None = optional("Only those for whom this holds, each read as `target`.")
    of: Role = optional("Whom they are near.", Role.SELF)
    affects: Side = optional("Their side, as the bearer sees it.", Side.EVERYONE)
    most: int | None = number(None, "How many of them, nearest first.", low=1)


@frozen(kw_only=True)
class EffectTest:
    """A test that an effect calls for."""

    roll: Formula = field(metadata=key("The dice rolled."))
    tn: Formula = optional("The successes needed.", Formula("1"))
    luck: bool = optional("Whether it takes no wound penalty and no modifier.", False)
    passed: "tuple[Effect, ...]" = optional("What happens on a pass.", (), spelling="pass")
    failed: "tuple[Effect, ...]" = optional("What happens on a failure.", (), spelling="fail")


VERBS = (
    *("damage", "heal", "apply", "remove", "gain", "set", "impair", "push"),
    *("place", "summon", "test", "attack", "terrain", "flee", "say"),
)
VERB_KEYS = {
    "type": ("damage",),
    "nonlethal": ("damage",),
    "track": ("damage", "heal"),
    "stacks": ("apply", "remove"),
    "lasts": ("apply", "terrain"),
    "by": ("attack",),
}
"""Keys that only some verbs take."""


@frozen(kw_only=True)
class Effect:
    """Exactly one of `VERBS` is set."""

    damage: Formula | None = optional("Deals this much damage.")
    heal: Formula | None = optional("Heals this much, lethal damage first.")
    apply: str | None = optional("Applies this condition.", names="conditions")
    remove: str | None = optional("Removes this condition.", names="conditions")
    gain: Amounts | None = optional("Adds to ap, mp, movement or own numbers.", keyed="resources")
    set: Amounts | None = optional("Sets any of those outright.", keyed="resources")
    impair: Amounts | None = optional("Ability damage, by attribute.", keyed="attributes")
    push: Formula | None = optional("Pushes this many cells away. Negative pulls.")
    place: Spot | None = optional("Puts a fighter in the action's cell.")
    summon: str | None = optional("Adds a fighter from this template.", names="templates")
    test: EffectTest | None = optional("Calls for a roll.")
    attack: str | None = optional("A free attack with this weapon, or `weapon` for any.", names="weapons")
    terrain: str | None = optional("Turns the ground into this terrain.", names="terrain")
    flee: bool | None = optional("Takes a fighter out of the fight, as if it had fled.")
    say: str | None = optional("A line in the story.")

    when: Formula | None = optional("It happens only if this holds.")
    to: Role | Group | None = optional("Whom it happens to.")
    type: str = optional("The type of the damage.", PURE, names="damage types")
    nonlethal: bool = optional("Whether the damage is non-lethal.", False)
    track: str | None = optional("The track that is damaged or healed. Left out: the first.", names="tracks")
    stacks: Formula | None = optional("The stacks applied (1) or removed (all).")
    lasts: str | None = optional(
        "How long a terrain lasts, or a condition if not its own time.", check=parse_lasts
    )
    by: Role = optional("Who makes the free attack.", Role.SELF)
    verb: str = field(init=False, eq=False, repr=False)

    @verb.default
    def _verb(self) -> str:
        return next((verb for verb in VERBS if getattr(self, verb) is not None), "")


@frozen(kw_only=True)
class Aura:
    within: int = field(metadata=key("How many cells it reaches."))
    affects: Side = optional("Who has its trait.", Side.ALLIES)
    gives: str = field(metadata=key("The trait that they have.", names="traits"))


@frozen(kw_only=True)
class Reaction:
    """A choice that its bearer has when an enemy attacks it, or an ally nearby, before any die is rolled."""

    within: int = number(0, "How near the ally who is attacked must be. 0: only attacks on the bearer.")
    when: Formula | None = optional("It is offered only if this holds.")
    cost: Amounts = costs("What the bearer pays.")
    default: Formula = optional("Whether it is taken when nobody decides.", Formula("true"))
    takes_blow: bool = optional("Whether the bearer becomes the target in the ally's place.", False)
    effects: tuple[Effect, ...] = optional("What happens first. It falls on the bearer unless it says.", ())


class Rank(IntEnum):
    """Where a trait comes from, which is also the order of their terms in a sum."""

    SHEET = 0
    """One of the `modifiers` of a sheet or its gear."""
    OWN = 1
    """A designer's definition."""
    GAME = 2
    """One that the game's file gives to everyone, such as cover."""
    BONUS = 3
    """A bonus from the GM, or from a rule."""
    LAST = 4
    """One of the game's that asks to be told last."""


@frozen(kw_only=True, eq=False)
class Trait:
    name: str = ""
    description: str = optional("What it is, for people.", "")
    modify: tuple[Amounts, ...] = optional("What it adds to, with an optional `when`.", (), keyed="modifiers")
    on: Mapping[Moment, tuple[Effect, ...]] = optional("Its effects at each moment.", {})
    cannot: tuple[str, ...] = named("bans", "What its bearer cannot do.")
    immune: tuple[str, ...] = named("conditions", "Conditions that cannot be applied to its bearer.")
    actions: tuple[str, ...] = named("actions", "The actions that it grants.")
    aura: Aura | None = optional("A trait that it gives to those nearby.")
    reaction: Reaction | None = optional("A choice that it offers when someone attacks.")
    rank: Rank = Rank.OWN


@frozen(kw_only=True, eq=False)
class Condition(Trait):
    stacks: int = number(1, "The most stacks that it can have.", low=1)
    lasts: str = optional("N turns, N rounds, turn, fight or run.", "fight", check=parse_lasts)
    until: tuple[Moment, ...] = optional("Moments of its bearer that end it sooner.", ())


@frozen(kw_only=True, eq=False)
class OwnTerrain(Trait):
    mark: str = field(metadata=key("The character that stands for it on a map."))
    cost: int = number(1, "The movement that it takes to enter.", low=1, high=limits.TERRAIN_COST)
    blocks: tuple[Barrier, ...] = optional("Movement, sight, or both.", ())
    colour: str = optional("Its colour: a name such as red, or '#c04000'.", "")


@frozen(kw_only=True)
class Area:
    """Exactly one is set."""

    burst: int | None = number(None, "Within this many cells of the target.", high=limits.MAP_SIDE)
    line: int | None = number(None, "A line this long.", low=1, high=limits.MAP_SIDE)
    cone: int | None = number(None, "A cone this long.", low=1, high=limits.MAP_SIDE)


@frozen(kw_only=True, eq=False)
class Action:
    name: str = ""
    description: str = optional("What it is, for people.", "")
    cost: Amounts = costs("What it takes of ap (1 if left out), mp, movement and own numbers.")
    uses: int | None = number(None, "The times that it can be taken in a fight.")
    cooldown: int | None = number(None, "The whole rounds to wait after using it.", high=limits.ROUNDS)
    when: Formula | None = optional("It is refused unless this holds.")
    target: Aim = optional("What it is aimed at.", Aim.ENEMY)
    range: int | None = number(None, "How far it reaches. Left out: 1, or as far as the weapon.")
    area: Area | None = optional("The cells that it covers.")
    affects: Side = optional("Who in the area it touches.", Side.EVERYONE)
    attack: AttackKind | None = optional("The kind of attack that it is.")
    roll: Formula | None = optional("The dice that it rolls.")
    opposed: Formula | None = optional("The dice that its target rolls against it.")
    tn: Formula | None = optional("The successes that its roll needs.")
    hit: tuple[Effect, ...] = optional("What happens on a success.", ())
    miss: tuple[Effect, ...] = optional("What happens on a failure.", ())
    effects: tuple[Effect, ...] = optional("What happens afterwards in any case.", ())
    modify: tuple[Amounts, ...] = optional("Modifiers for this action alone.", (), keyed="modifiers")
    steps: tuple[Any, ...] = ()
    """Only an action in a game's file has steps of its own."""
    as_trait: Trait = field(init=False, repr=False)
    """Its `modify`, as a trait that its taker has while it is in hand."""

    @as_trait.default
    def _as_trait(self) -> Trait:
        return Trait(name=self.name, modify=self.modify)

    @property
    def rolls(self) -> bool:
        return self.attack is not None or self.roll is not None or bool(self.steps)

    @property
    def spreads(self) -> bool:
        """Whether it falls on cells, and so on whoever stands in them."""
        return self.area is not None or self.target is Aim.CELL
