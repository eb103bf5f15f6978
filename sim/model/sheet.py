"""A fighter's sheet and gear, and house rules. A game's file adds its own keys to each."""

from collections.abc import Mapping
from enum import StrEnum
from functools import cached_property
from typing import Any, ClassVar

from attrs import field

from fistful.sim.grid import Cell, Diagonals
from fistful.sim.model.formula import Formula
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.keys import key, named, number, optional, signed
from fistful.sim.util.words import fold, match

PURE = "pure"
UNARMED = "unarmed"


@frozen(kw_only=True)
class NamedModifier:
    """One of the `modifiers` of a sheet or its gear. It counts as a small trait."""

    attack: int = signed("Dice added to attacks.")
    defence: int = signed("Dice added to defences.")
    damage: int = signed("Added to damage.")


def costs(help: str) -> Any:
    return optional(help, {}, keyed="resources")


@frozen(kw_only=True, slots=False)
class Weapon:
    name: str = ""
    skill: str | None = optional("The skill it is used with.")
    type: tuple[str, ...] = optional("The type of its damage, or several.", (PURE,), names="damage types")
    reach: int = number(1, "The cells a melee weapon threatens. 0 is the wielder's own.")
    range: int | None = number(None, "How far it shoots. A weapon with a range is a ranged weapon.")
    min_range: int = number(0, "The nearest that it can strike.")
    modifiers: Mapping[str, NamedModifier] = optional("Named terms that count when it is used.", {})
    traits: tuple[str, ...] = named("traits", "Traits that count in an attack or a parry made with it.")
    actions: tuple[str, ...] = named("actions", "Actions that its carrier has.")
    cost: Mapping[str, Formula] = costs("What an attack takes, such as {arrows: 1}.")
    when: Formula | None = optional("An attack with it is refused unless this holds.")

    @property
    def far(self) -> int:
        return self.reach if self.range is None else self.range


@frozen(kw_only=True, slots=False)
class Spell:
    name: str = ""
    mp: int = number(0, "The MP that a cast costs, hit or miss.")
    skill: str | None = optional("A skill added to the roll.")
    type: tuple[str, ...] = optional("The type of its damage, or several.", (PURE,), names="damage types")
    heal: int | None = number(None, "The base amount of a healing spell.")
    range: int = number(0, "How far it reaches.")
    modifiers: Mapping[str, NamedModifier] = optional("Named terms that count when it is cast to harm.", {})
    traits: tuple[str, ...] = named("traits", "Traits that count when it is cast to harm.")


@frozen(kw_only=True, slots=False)
class Armour:
    """A suit of armour or a shield."""

    name: str = ""
    modifiers: Mapping[str, NamedModifier] = optional("Named terms that count while it is worn.", {})
    traits: tuple[str, ...] = named("traits", "Traits that its wearer has.")


class Mode(StrEnum):
    """The kinds of attack, and of opposed roll."""

    MELEE = "melee"
    RANGED = "ranged"
    SPELL = "spell"
    GRAPPLE = "grapple"
    ESCAPE = "escape"
    CONTEST = "contest"
    """An own action's `opposed` roll."""


@frozen(eq=False)
class AttackOption:
    """One way for a fighter to attack: with a weapon, with a spell, or by an action's own roll."""

    mode: Mode
    name: str
    gear: Weapon | Spell | None = None
    near: int = 0
    far: int = 0
    ap: int = 1
    """The actions that it takes, as far as that is known without a target."""
    mp: int = 0
    two_handed: bool = False
    dice: Mapping[str, Any] = field(factory=dict)
    """For one with no gear: its `pool`, and perhaps the dice `against` it."""
    program: Any = None
    """For an action with steps of its own, their `Program`."""
    is_attack: bool = field(init=False, repr=False)
    """An escape or a contest is an opposed roll, and no attack."""
    facts: Mapping[str, Any] = field(init=False, repr=False)
    """What formulas can read of it."""

    @is_attack.default
    def _is_attack(self) -> bool:
        return self.mode not in (Mode.ESCAPE, Mode.CONTEST)

    @facts.default
    def _facts(self) -> dict[str, Any]:
        mode, gear = self.mode, self.gear
        facts = {"label": self.name, "distance": None, "attacking": self.is_attack, **self.dice}
        facts |= {"grappling": mode is Mode.GRAPPLE, "escaping": mode is Mode.ESCAPE}
        if self.is_attack:
            kind = Mode.MELEE if mode is Mode.GRAPPLE else mode
            facts |= {each: int(each == kind) for each in ("melee", "ranged", "spell")}
        if gear:
            facts |= {"armed": 1, "weapon": (fold(gear.name),), "type": tuple(map(fold, gear.type))}
        return facts


class Control(StrEnum):
    BOT = "bot"
    HUMAN = "human"


class Size(StrEnum):
    TINY = "tiny"
    SMALL = "small"
    MEDIUM = "medium"
    LARGE = "large"
    HUGE = "huge"
    GARGANTUAN = "gargantuan"


class Tactic(StrEnum):
    SMART = "smart"
    SIMPLE = "simple"
    HOLD = "hold"
    EXPERT = "expert"
    PLANNER = "planner"


class Targeting(StrEnum):
    BEST = "best"
    NEAREST = "nearest"
    WEAKEST = "weakest"
    STRONGEST = "strongest"


class Spending(StrEnum):
    CAREFUL = "careful"
    NEVER = "never"
    FREE = "free"


@frozen(kw_only=True)
class Tuning:
    """Adjusts any tactic but `simple`, which is a fixed baseline."""

    target: Targeting = optional("Which enemy to attack, given a choice.", Targeting.BEST)
    retreat_at: int | None = number(None, "The wound tier at which it keeps out of reach.", low=1, high=3)
    mp: Spending = optional("How freely it spends MP.", Spending.CAREFUL)
    spare: bool = optional("Whether it spares lives with non-lethal attacks.", False)
    post: int | None = number(None, "It keeps within this many cells of its start.")


@frozen(kw_only=True)
class StartingCondition:
    """A condition that a fighter starts with, part of the way through."""

    name: str = field(metadata=key("The condition.", names="conditions"))
    stacks: int = number(1, "Its stacks.", low=1)
    lasts: str | None = optional("The time that it has left, such as 2 turns.")
    source: str | None = optional("Who applied it.")


@frozen(kw_only=True, slots=False)
class Sheet:
    """A fighter as the scenario gives it. In a loaded scenario `name`, `team` and `at` are always set."""

    name: str = ""
    team: str = optional("Its side. Left out: a team of its own, under its name.", "")
    at: Cell | None = optional("Its cell: a label such as A2, or [column, row].")
    control: Control = optional("Who plays it in the app.", Control.BOT)
    tactic: Tactic = optional("How a bot plays it.", Tactic.PLANNER)
    tuning: Tuning = optional("Adjustments to the tactic.", Tuning())
    speed: int = number(5, "Cells moved in a round.")
    size: Size = optional("Creatures of different sizes may share a cell.", Size.MEDIUM)
    surprised: bool = optional("Whether it misses its turn in round 1.", False)
    hidden: bool = optional("Whether players' views leave it out until it shows itself.", False)
    arrives: int = number(1, "The round in which it comes onto the map.", low=1, high=limits.ROUNDS)
    flees_at: int | None = number(None, "The wound tier at which a bot runs for the map's edge.", high=4)
    traits: tuple[str, ...] = named("traits", "Its traits.")
    conditions: tuple[str | StartingCondition, ...] = named("conditions", "The conditions it starts with.")
    actions: tuple[str, ...] = named("actions", "The designer's own actions that it can take.")
    numbers: Mapping[str, int] = optional(
        "What its own numbers start at.", {}, keyed="numbers", high=limits.RESULT
    )
    by_formula: tuple[str, ...] = ()
    """Those of its numbers, such as `hp`, that `rules.formulas` worked out."""
    attributes: Any = None
    skills: Mapping[str, int] = optional("Any skills. One that is not listed is 0.", {})
    ap: int | None = number(None, "Actions in a round.", high=100)
    hp: int | None = number(None, "Sets HP outright.", low=1)
    mp: int | None = number(None, "Sets MP outright.")
    initiative: int | None = number(None, "Sets initiative outright.", low=-limits.NUMBER)
    weapons: tuple[Weapon, ...] = ()
    armour: Armour | None = None
    shield: Armour | None = None
    natural: Any = None
    spells: tuple[Spell, ...] = ()
    modifiers: Mapping[str, NamedModifier] = optional("Named terms for its attack, defence and damage.", {})
    wounds: Any = None

    unused: ClassVar[frozenset[str]] = frozenset()
    """The fields that its game has no use for. They are no keys, and no log holds them."""
    bare_hands: ClassVar[Weapon | None] = None
    """The weapon that everyone has, in a game with `unarmed`."""

    def skill(self, name: str) -> int:
        known = match(name, self.skills)
        return self.skills[known] if known else 0

    @property
    def skill_names(self) -> list[str]:
        """The skills that it lists, and those that its gear names."""
        return [*self.skills, *(each.skill for each in self.gear if each.skill)]

    @cached_property
    def arms(self) -> tuple[Weapon, ...]:
        """Its weapons in the order listed, then its bare hands unless it lists those itself."""
        if self.bare_hands is None or any(fold(weapon.name) == UNARMED for weapon in self.weapons):
            return self.weapons
        return (*self.weapons, self.bare_hands)

    @cached_property
    def has_priced_weapon(self) -> bool:
        return any(each.when or each.cost for each in self.weapons)

    @property
    def gear(self) -> tuple[Weapon | Spell, ...]:
        """Its weapons and spells. The `traits` of each count only when it is used."""
        return (*self.arms, *self.spells)

    @property
    def worn(self) -> tuple[Armour, ...]:
        return tuple(piece for piece in (self.armour, self.shield) if piece)

    @property
    def gear_traits(self) -> tuple[str, ...]:
        return tuple(name for each in self.gear for name in each.traits)

    @property
    def carried_traits(self) -> tuple[str, ...]:
        """Its own traits, and those of what it wears."""
        return (*self.traits, *(name for piece in self.worn for name in piece.traits))

    @cached_property
    def carried_actions(self) -> tuple[str, ...]:
        """Its own actions, and those of its weapons."""
        return (*self.actions, *(name for weapon in self.weapons for name in weapon.actions))


class SurpriseDefence(StrEnum):
    NORMAL = "normal"
    NONE = "none"


@frozen(kw_only=True)
class Formulas:
    """A designer's own versions of the game's sums."""

    hp: Formula | None = optional("Full HP.")
    mp: Formula | None = optional("Full MP.")
    initiative: Formula | None = optional("Initiative.")
    ap: Formula | None = optional("Actions in a round.")
    speed: Formula | None = optional("Cells moved in a round.")
    damage: Formula | None = optional("A weapon's damage, in place of weapon.damage + net + might.")


@frozen(kw_only=True, slots=False)
class Rules:
    diagonals: Diagonals = optional(
        "On squares a diagonal counts 1, counts 1-2-1-2, or is barred.", Diagonals.ONE
    )
    surprise_defence: SurpriseDefence = optional(
        "Whether the surprised can defend in round 1.", SurpriseDefence.NORMAL
    )
    traits: tuple[str, ...] = named("traits", "Traits that everyone has.")
    formulas: Formulas = optional("Your own sums, in place of the game's.", Formulas())
