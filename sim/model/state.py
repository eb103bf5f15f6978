"""A fight at one moment. Only an event's `apply` changes it."""

from enum import StrEnum
from typing import Any, Generic, Protocol, Self, TypeVar

from attrs import define, field, fields, frozen

from fistful.sim.grid import Board, Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import BaseRules, BaseSheet, Control
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import hint, match


class Status(StrEnum):
    UP = "up"
    DOWN = "down"
    DEAD = "dead"
    FLED = "fled"
    WAITING = "waiting"


UP = Status.UP


class Ending(StrEnum):
    VICTORY = "victory"
    STALEMATE = "stalemate"
    ROUND_LIMIT = "round_limit"


T = TypeVar("T")


def _copy(original: T) -> T:
    """A shallow copy of a slotted record, several times quicker than `copy.copy` or `attrs.evolve`."""
    twin = object.__new__(type(original))
    for attribute in fields(type(original)):  # type: ignore[arg-type]
        setattr(twin, attribute.name, getattr(original, attribute.name))
    return twin


@define(kw_only=True)
class BaseFighter:
    """A sheet in play. Every value is immutable, so a shallow copy is a whole one."""

    name: str
    team: str
    sheet: BaseSheet
    control: Control
    status: Status
    at: Cell | None
    """None while it is off the map."""
    hp: int
    hp_left: int
    tier: int
    """Its wound tier, from 0 (fresh) to 4 (down)."""
    initiative: int
    movement: int = 0
    """What is left of this turn's movement."""
    odd_diagonal: bool = False

    @property
    def cell(self) -> Cell:
        """Where it is, for a fighter that is known to be on the map."""
        assert self.at is not None
        return self.at

    def begin_turn(self) -> None:
        """Clear whatever lasts until its next turn."""

    def copy(self) -> Self:
        return _copy(self)


@frozen
class Bonus:
    """A named bonus or penalty to one fighter's rolls."""

    who: str
    name: str
    value: int
    until: int | None = None
    """The last round in which it counts. None: the next roll only."""


class Pending(Protocol):
    """A decision that `who` owes. It is always an `events.Request`."""

    @property
    def who(self) -> str: ...
    @property
    def free(self) -> bool: ...


F = TypeVar("F", bound=BaseFighter)
R = TypeVar("R", bound=BaseRules)


@define(kw_only=True)
class State(Generic[F, R]):
    scenario: Scenario = field(eq=False, repr=False)
    """The current fight's scenario. `board` and `rules` are short cuts into it."""
    board: Board = field(repr=False)
    rules: R
    fighters: dict[str, F]
    """In the file's order."""
    contested: bool
    """Whether there has been more than one team, so that someone can win."""
    stage: int = 0
    """Which fight of a run this is, from 0."""
    round: int = 0
    order: tuple[str, ...] = ()
    queue: tuple[str, ...] = ()
    """Those whose turn is still to come this round."""
    active: str | None = None
    pending: Pending | None = None
    """A decision that someone owes before play goes on, such as a defence."""
    interrupted: Command | None = None
    """The action to take up again once `pending` is answered."""
    ended: Ending | None = None
    winner: str | None = None
    rolls: dict[tuple[str, str], int] = field(factory=dict)
    """How many rolls each fighter has made this round for each purpose."""
    bonuses: tuple[Bonus, ...] = ()
    completed: tuple[tuple[str, str], ...] = ()
    """A team and the name of a test that it has passed."""
    script_left: int = 0
    clock: int = 0
    """Seconds of game time."""
    rested: int = 0
    """Seconds of rest, added up over the whole run."""
    camped: bool = False
    """Whether there has been a rest since this fight began."""

    @property
    def decider(self) -> F | None:
        """The fighter who must decide next. None once the fight is over."""
        name = self.pending.who if self.pending else self.active
        return None if name is None else self.fighters[name]

    @property
    def teams(self) -> list[str]:
        return list(dict.fromkeys(fighter.team for fighter in self.fighters.values()))

    @property
    def at_peace(self) -> bool:
        """Whether there is time to heal and rest: the fight is won, or no enemies face each other."""
        if self.ended is Ending.VICTORY:
            return True
        return len({f.team for f in self.fighters.values() if f.status in (UP, Status.WAITING)}) < 2

    @property
    def can_go_on(self) -> bool:
        """Whether the party is free to start the next fight of a run."""
        return self.scenario.next is not None and (self.winner == self.scenario.party or not self.contested)

    def fighter(self, name: str) -> F:
        """The fighter that a typed name stands for."""
        if name in self.fighters:
            return self.fighters[name]
        if known := match(name, self.fighters):
            return self.fighters[known]
        raise IllegalAction(f"there is no fighter called '{name}'{hint(name, self.fighters)}")

    def standing(self) -> list[F]:
        return [fighter for fighter in self.fighters.values() if fighter.status is UP]

    def enemies(self, of: BaseFighter) -> list[F]:
        """Its standing enemies."""
        team = of.team
        return [other for other in self.fighters.values() if other.team != team and other.status is UP]

    def is_surprised(self, fighter: BaseFighter) -> bool:
        return self.round == 1 and fighter.sheet.surprised

    def copy(self) -> Self:
        twin = _copy(self)
        twin.fighters = {name: fighter.copy() for name, fighter in self.fighters.items()}
        twin.rolls = self.rolls.copy()
        return twin


AnyState = State[Any, Any]
