"""What every game's sheet and house rules have in common. Each game extends both."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any

from attrs import field, frozen

from fistful.sim.grid import Cell, Diagonals
from fistful.sim.util import limits
from fistful.sim.util.keys import SPARSE, key, named, number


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

    target: Targeting = field(default=Targeting.BEST, metadata=key("Which enemy to attack, given a choice."))
    retreat_at: int | None = number(None, "The wound tier at which it keeps out of reach.", low=1, high=3)
    mp: Spending = field(default=Spending.CAREFUL, metadata=key("How freely it spends MP."))
    spare: bool = field(default=False, metadata=key("Whether it spares lives with non-lethal attacks."))
    post: int | None = number(None, "A planner keeps within this many cells of its start.", sparse=True)


@frozen(kw_only=True)
class Lingering:
    """A condition that a fighter starts with, part of the way through."""

    name: str = field(metadata=key("The condition.", names="conditions"))
    stacks: int = number(1, "Its stacks.", low=1)
    lasts: str | None = field(default=None, metadata=key("The time that it has left, such as 2 turns."))
    source: str | None = field(default=None, metadata=key("Who applied it."))


@frozen(kw_only=True)
class Sheet:
    """A fighter as the scenario gives it. In a loaded scenario `name`, `team` and `at` are always set."""

    name: str = ""
    team: str = field(default="", metadata=key("Its side. Left out: a team of its own, under its name."))
    at: Cell | None = field(default=None, metadata=key("Its cell: a label such as A2, or [column, row]."))
    control: Control = field(default=Control.BOT, metadata=key("Who plays it in the app."))
    tactic: Tactic = field(default=Tactic.SMART, metadata=key("How a bot plays it."))
    tuning: Tuning = field(default=Tuning(), metadata=key("Adjustments to the tactic."))
    speed: int = number(5, "Cells moved in a round.")
    size: Size = field(default=Size.MEDIUM, metadata=key("Creatures of different sizes may share a cell."))
    surprised: bool = field(default=False, metadata=key("Whether it misses its turn in round 1."))
    hidden: bool = field(
        default=False, metadata=key("Whether players' views leave it out until it shows itself.", sparse=True)
    )
    arrives: int = number(1, "The round in which it comes onto the map.", low=1, high=limits.ROUNDS)
    flees_at: int | None = number(None, "The wound tier at which a bot runs for the map's edge.", high=4)
    traits: tuple[str, ...] = named("traits", "Its traits.")
    conditions: tuple[str | Lingering, ...] = named("conditions", "The conditions that it starts with.")
    actions: tuple[str, ...] = named("actions", "The designer's own actions that it can take.")
    numbers: Mapping[str, int] = field(
        factory=dict,
        metadata=key("What its own numbers start at.", keyed="numbers", high=limits.RESULT, sparse=True),
    )
    by_formula: tuple[str, ...] = field(default=(), metadata=SPARSE)
    """Those of its numbers, such as `hp`, that `rules.formulas` worked out."""

    def rating(self, name: str) -> int:
        """What a formula's name is on the sheet itself, such as an attribute or a skill. 0 if it has none."""
        return 0

    @property
    def gear(self) -> tuple[Any, ...]:
        """What it attacks with. Each has a `name` and `traits`, which count only when it is used."""
        return ()

    @property
    def gear_traits(self) -> tuple[str, ...]:
        return tuple(name for each in self.gear for name in each.traits)

    @property
    def priced(self) -> bool:
        """Whether any of its weapons has a `cost` or a `when`."""
        return False

    @property
    def carried_traits(self) -> tuple[str, ...]:
        """Its own traits, and those of what it wears."""
        return self.traits

    @property
    def carried_actions(self) -> tuple[str, ...]:
        """Its own actions, and those of its weapons."""
        return self.actions


class SurpriseDefence(StrEnum):
    NORMAL = "normal"
    NONE = "none"


@frozen(kw_only=True)
class Rules:
    diagonals: Diagonals = field(
        default=Diagonals.ONE, metadata=key("On squares a diagonal counts 1, counts 1-2-1-2, or is barred.")
    )
    surprise_defence: SurpriseDefence = field(
        default=SurpriseDefence.NORMAL, metadata=key("Whether the surprised can defend in round 1.")
    )
    traits: tuple[str, ...] = named("traits", "Traits that everyone has.")
