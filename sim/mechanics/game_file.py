"""What a game's file can say. docs/games.md is its manual."""

import re
from collections.abc import Mapping
from enum import StrEnum
from math import inf

from attrs import field

from fistful.sim.mechanics.definitions import Action, Condition, Effect
from fistful.sim.model.formula import Formula
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import key, number, optional


@frozen(kw_only=True)
class Setting:
    """An attribute, a number on gear, or a house rule. A bare value in a file is its default."""

    default: int | bool | str | None = optional("Its value if it is left out.", 0)
    help: str = optional("What it means, in a line.", "")
    min: int | None = number(None, "Its lowest value.", low=-limits.NUMBER)
    max: int = number(limits.NUMBER, "Its highest value.", low=-limits.NUMBER)
    one_of: tuple[str, ...] = optional("The words that it can be. `attributes` stands for the game's.", ())


class WhenFull(StrEnum):
    DOWN = "down"
    DEAD = "dead"
    NOTHING = "nothing"


@frozen(kw_only=True)
class Track:
    name: str = ""
    size: Formula = field(metadata=key("Its boxes."))
    when_full: WhenFull = optional("What a full track does.", WhenFull.DOWN)
    overflow: Mapping[str, Formula] = optional("What a later or an earlier track takes of the `excess`.", {})
    recovers: Formula | None = optional("The boxes that come back between the fights of a run.")
    nonlethal: bool = optional("On the first track: whether it also takes damage that only downs.", False)
    tier_at: Formula = optional("On the first track: the loss that begins a tier.", Formula("tier * hp / 4"))


class Refill(StrEnum):
    TURN = "turn"
    ROUND = "round"
    FIGHT = "fight"
    NEVER = "never"


@frozen(kw_only=True)
class Resource:
    name: str = ""
    size: Formula = field(metadata=key("What a fresh fighter has."))
    refills: Refill = optional("When it is full again.", Refill.FIGHT)


@frozen(kw_only=True)
class Keep:
    best: Formula | None = optional("Only this many of the highest dice count.")
    worst: Formula | None = optional("Only this many of the lowest dice count.")


@frozen(kw_only=True)
class Retry:
    """Some faces each let one miss be rolled again, as a 6 does in 66."""

    on: Formula = field(metadata=key("The faces that earn a reroll, such as face == 6."))
    chain: Formula = optional("Whether a reroll can earn another.", Formula("true"))


@frozen(kw_only=True, eq=False)
class DiceKeys:
    """How dice are rolled and read. A kind's keys go before its roll's, and those before the game's."""

    sides: Formula | None = optional("The sides of each die. Left out everywhere: 6.")
    faces: tuple[int, ...] = optional("The faces of a die not numbered from 1.", (), low=-limits.NUMBER)
    success_on: Formula | None = optional("The lowest face that counts among the roll's `hits`.")
    count: Mapping[str, Formula] = optional("Counts of your own: what each `face` adds to each.", {})
    reroll_on: Formula | None = optional("The faces that are rolled again, once.")
    explode: Formula | None = optional("The faces that add one more die.")
    roll_on: Formula | None = optional("The faces on which the same die is rolled again and added.")
    retry: Retry | None = optional("Faces that each let one miss be rolled again.")
    keep: Keep | None = optional("Count only the best or the worst few.")
    at_least: Formula | None = optional("The fewest dice of a roll, or the lowest value of a `let`.")


@frozen(kw_only=True, eq=False)
class DiceKind(DiceKeys):
    dice: Formula = field(metadata=key("How many."))
    replaces: bool = optional("Whether they replace as many of the main kind, as a wild die does.", False)


@frozen(kw_only=True)
class Refusal:
    when: Formula = field(metadata=key("The option cannot be taken while this holds."))
    say: str = field(metadata=key("Why, to follow the chooser's name: 'has no shield'."))


@frozen(kw_only=True)
class Option:
    name: str = ""
    when: Formula | None = optional("It can be taken only if this holds.")
    unless: tuple[Refusal, ...] = optional("Reasons that it cannot be taken.", ())
    cost: Mapping[str, Formula] = optional("The resources that the chooser pays.", {})
    dice: Formula | None = optional("The dice that a later roll reads as CHOICE.dice.")
    weapon: Formula | None = optional("It is made with the target's best weapon for which this holds.")
    then: "tuple[StepKeys, ...]" = optional("The steps that follow from it.", ())


class Chooser(StrEnum):
    ATTACKER = "attacker"
    TARGET = "target"


class Showing(StrEnum):
    NEVER = "never"
    ALWAYS = "always"
    SUMS = "sums"


_DICE_AND_VALUES = ("roll", "reroll", "let", "ask")
STEP_VERBS = (*_DICE_AND_VALUES, "miss", "mishap", "damage", "hurt", "grant", "effects", "do", "table")


@frozen(kw_only=True, eq=False)
class StepKeys(DiceKeys):
    """One step as it is written. It has one of `STEP_VERBS`, or else only steps under `then`."""

    roll: str | None = optional("Rolls dice, under this name.")
    reroll: str | None = optional("Rolls some dice of this earlier roll again.")
    let: Mapping[str, Formula] = optional("Names values.", {})
    ask: str | None = optional("Offers the choice of this name.")
    miss: Formula | None = optional("The attack stops as a miss if this holds.")
    mishap: str | None = optional("A mishap of this name, such as fumble.")
    damage: Formula | None = optional("Deals this much damage to the target.")
    hurt: Formula | None = optional("The fighter loses this much, which nothing modifies.")
    grant: Mapping[str, Formula] = optional("A named bonus or penalty to the fighter's next roll.", {})
    effects: tuple[Effect, ...] = optional("Effects, as a trait has them.", ())
    do: str | None = optional("The steps of this routine.")
    table: Formula | None = optional("Takes the steps of the row that holds this number.")

    when: Formula | None = optional("The step is taken only if this holds.")
    by: Chooser = optional("Whose roll, value, choice or loss it is.", Chooser.ATTACKER)
    then: "tuple[StepKeys, ...]" = optional("The steps that follow a yes, or that share this `when`.", ())
    dice: Formula | None = optional("For a roll, how many. For a reroll, which: face < 5.")
    kinds: Mapping[str, Formula | DiceKind] = optional("The same for each of several kinds of dice.", {})
    takes: tuple[str, ...] | None = optional("The modifiers that add to it, besides those of its own name.")
    modified: str | None = optional("The kind of dice that modifiers add to. Left out: the first.")
    purpose: str | None = optional("What the log calls the roll. Left out: its name.")
    label: str | None = optional("What the story calls the roll.")
    show: Showing = optional("Whether the story tells a value.", Showing.NEVER)
    against: Formula | None = optional("The number that a shown value must reach.")
    succeeds: Formula | None = optional("Whether it does so, if that is more than a comparison.")
    or_miss: bool = optional("Whether the attack stops as a miss if it does not.", False)
    options: Mapping[str, Option] = optional("The options. With none, the choice is yes or no.", {})
    up_to: Formula | None = optional("The choice is a number, from 0 to this.")
    cost: Mapping[str, Formula] = optional("What a yes costs, or each point of a number.", {})
    default: Formula | None = optional("What is chosen when nobody decides. `largest`: the most dice.")
    always: bool = optional("Whether it is asked even if only one option is open.", False)
    loses_ap: Formula | None = optional("Whether the mishap costs an action.")
    track: str | None = optional("The track that takes the damage. Left out: the first.")
    rows: "Mapping[str, tuple[StepKeys, ...]]" = optional("The steps for each range: 1, 2..3 or 4+.", {})

    @property
    def verbs(self) -> list[str]:
        return [verb for verb in STEP_VERBS if getattr(self, verb)]


Steps = tuple[StepKeys, ...]


class Each(StrEnum):
    ROUND = "round"
    FIGHT = "fight"


@frozen(kw_only=True, eq=False)
class Initiative(DiceKeys):
    base: Formula = optional("A fighter's initiative. The highest is first.", Formula("0"))
    ties: Formula | None = optional("What breaks a tie, before a roll-off.")
    roll: Formula | None = optional("The dice that it rolls.")
    score: Formula = optional("What a roll comes to.", Formula("initiative + roll.sum"))
    each: Each = optional("How often it is rolled.", Each.FIGHT)
    when: Formula | None = optional("When it is rolled. Left out: unless the sheet sets initiative.")


@frozen(kw_only=True, eq=False)
class GameTrait:
    """A trait that everyone in the game has, such as the penalty for cover."""

    name: str = ""
    modify: tuple[Mapping[str, Formula], ...] = optional("What it adds to, each with an optional `when`.", ())
    last: bool = optional("Whether the story tells it after the GM's bonuses.", False)


@frozen(kw_only=True, eq=False)
class GameAction(Action):
    """An action that everyone in the game has."""

    steps: Steps = optional("Its own steps, in place of those of an attack or a test.", ())


@frozen(kw_only=True)
class Wording:
    success: str = optional("One die that succeeds.", "hit")
    successes: str = optional("Several.", "hits")
    graze: str = optional("A hit with a `net` of 0.", "Hit")
    tiers: bool = optional("Whether wound tiers are told, and drawn on the track.", False)
    terms: Mapping[str, str] = optional("What sums call a name. {weapon} stands for the weapon's.", {})
    modifiers: Mapping[str, str] = optional("What follows the amount when a modifier is explained.", {})
    mishaps: Mapping[str, str] = optional("What follows the fighter's name, for each mishap.", {})


@frozen(kw_only=True, eq=False)
class GameFile:
    game: str = field(metadata=key("The game's title."))
    description: str = optional("What it is, for people.", "")
    notice: str = optional("A line that is shown with each of its fights.", "")
    parts: tuple[str, ...] = optional("Rules that come with Fistful, and that it switches on.", ())
    attributes: Mapping[str, Setting] = optional("A fighter's attributes, each with its default.", {})
    sheet: Mapping[str, Setting] = optional("Numbers that stand on a sheet by themselves.", {})
    skills: tuple[str, ...] = optional("Skills that the rules use, besides those in formulas.", ())
    weapon: Mapping[str, Setting] = optional("The numbers on a weapon.", {})
    spell: Mapping[str, Setting] | None = optional("The numbers on a spell, in a game with that part.")
    armour: Mapping[str, Setting] | None = optional("The numbers on armour, if there is any.")
    shield: Mapping[str, Setting] | None = optional("The numbers on a shield, if there are any.")
    natural: Mapping[str, Setting] | None = optional("The numbers of hide or scales, if those count.")
    unarmed: bool = optional("Whether everyone can attack with bare hands.", False)
    armour_against: Mapping[str, Formula] = optional("Types of damage, and the armour that each meets.", {})
    rules: Mapping[str, Setting] = optional("House rules.", {})
    tracks: Mapping[str, Track] = field(metadata=key("What damage fills. The first is a fighter's HP."))
    penalty: Formula = optional("What wounds cost, wherever a formula subtracts it.", Formula("0"))
    resources: Mapping[str, Resource] = optional(
        "What is spent. `ap`, a turn's actions, is 1 unless set.", {}
    )
    values: Mapping[str, Formula] = optional("Named formulas about a fighter.", {})
    initiative: Initiative = optional("Who goes first.", Initiative())
    round_seconds: int = number(0, "The game time that a round takes.")
    attack_cost: Formula = optional("The actions that a weapon takes.", Formula("1"))
    two_handed: Formula | None = optional("Which weapons keep both hands busy until the next turn.")
    sprint: Formula | None = optional("The cells that an action buys, if it can.")
    free_attacks: Formula | None = optional("Whether leaving an enemy's reach draws a free attack.")
    bought_dice: Formula | None = optional("The most dice that MP can buy for a roll, if it can.")
    traits: Mapping[str, GameTrait] = optional("Modifiers that everyone has.", {})
    conditions: Mapping[str, Condition] = optional("Conditions that its steps and actions apply.", {})
    actions: Mapping[str, GameAction] = optional("Actions that everyone has.", {})
    dice: DiceKeys = optional("How dice are rolled, unless a step says.", DiceKeys())
    routines: Mapping[str, Steps] = optional("Steps that several places `do`.", {})
    attack: Steps = field(metadata=key("The steps of an attack."))
    test: Steps = optional("The steps of a plain test of `pool` dice. They name its `successes`.", ())
    opposed: Steps = optional("The steps of `pool` dice `against` others. Left out: a test each.", ())
    glossary: Mapping[str, str] = optional("What the game's words mean, for the help in a fight.", {})
    story: Wording = optional("The game's own words.", Wording())


def parse_range(text: str) -> tuple[float, float]:
    """The ends of a table's row: `3`, `1..3`, `1-3`, `9+`, and `..6` or `6-`."""
    number = r"\s*(-?[0-9]{1,9})?\s*"
    found = re.fullmatch(rf"{number}(\.\.|-|–|\+|to)?{number}", text)
    if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise IllegalAction(f"'{text}' is not a row of a table; write 3, 1..3, 9+ or ..0")
    if found[2] in ("-", "–") and not found[3]:
        return -inf, int(found[1])
    low = int(found[1]) if found[1] else -inf
    high = int(found[3]) if found[3] else inf if found[2] else low
    if low > high:
        raise IllegalAction(f"the row '{text}' must run from low to high")
    return low, high
