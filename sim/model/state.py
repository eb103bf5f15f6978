"""A fight at one moment. Only an event's `apply` changes it."""

from collections.abc import Callable
from enum import StrEnum
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Generic, Protocol, Self, TypeVar

from attrs import define, field, fields, frozen

from fistful.sim.grid import Board, Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Control, Rules, Sheet
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import SPARSE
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


class Clock(StrEnum):
    """What a condition's time is counted in."""

    TURNS = "turns"
    ROUNDS = "rounds"
    TURN = "turn"
    FIGHT = "fight"
    RUN = "run"


@frozen(cache_hash=True)
class Affliction:
    """A condition, as it is on one fighter. Its time counts down, so that states repeat."""

    name: str
    stacks: int
    source: str
    clock: Clock
    left: int
    """The turns or rounds that it has to run."""
    fresh: bool
    """Whether it came in the bearer's turn that is now under way, which does not count."""


def _make_copier(kind: Any) -> Callable[[Any], Any]:
    """Makes shallow copies of a record. Spelling out the assignments is ten times quicker than a loop."""
    lines = "".join(f"    twin.{each.name} = original.{each.name}\n" for each in fields(kind))
    made: dict[str, Any] = {"new": object.__new__, "kind": kind}
    exec(f"def copy(original):\n    twin = new(kind)\n{lines}    return twin", made)
    copy: Callable[[Any], Any] = made["copy"]
    return copy


copier: Callable[[Any], Callable[[Any], Any]] = cache(_make_copier)


def _make_reader(kind: Any) -> Callable[[Any], Any]:
    return attrgetter(*(each.name for each in fields(kind) if each.name not in ("sheet", "derived", "kit")))


_changing: Callable[[Any], Callable[[Any], Any]] = cache(_make_reader)


@define(kw_only=True)
class Fighter:
    """A sheet in play. Every value is immutable, so a shallow copy is a whole one."""

    name: str
    team: str
    sheet: Sheet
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
    came_from: Cell | None = field(default=None, metadata=SPARSE)
    """The cell from which its own move brought it here, in this turn."""
    moved: int = field(default=0, metadata=SPARSE)
    """The cells that it has entered by its own moves since its last turn began."""
    conditions: tuple[Affliction, ...] = field(default=(), metadata=SPARSE)
    numbers: tuple[tuple[str, int], ...] = field(default=(), metadata=SPARSE)
    """A designer's own numbers, by name."""
    used: tuple[tuple[str, int, int], ...] = field(default=(), metadata=SPARSE)
    """For each limited action taken in this fight: its name, the times, and the last round."""
    exertions: int = field(default=0, metadata=SPARSE)
    """Counts toward `limits.EXERTIONS`, so that every turn ends."""
    summoner: str | None = field(default=None, metadata=SPARSE)
    """Who summoned it. A summons fights for a team, but is none of its members and lasts for one fight."""
    kit: Any = field(default=None, init=False, eq=False, repr=False)
    """Where `mechanics.active_traits` remembers its traits, beside all that they depend on."""

    if TYPE_CHECKING:

        @property
        def cell(self) -> Cell:
            """Where it is, for a fighter that is known to be on the map."""

    def resource(self, name: str) -> int:
        """What it has of something that can be spent or gained. A game adds `ap` and `mp`."""
        return self.movement if name == "movement" else dict(self.numbers).get(name, 0)

    def set_resource(self, name: str, value: int) -> None:
        if name == "movement":
            self.movement = value
        else:
            self.numbers = tuple((dict(self.numbers) | {name: value}).items())

    def key(self) -> tuple[Any, ...]:
        """All of it that play can change."""
        return tuple(tuple(v.items()) if type(v) is dict else v for v in _changing(type(self))(self))

    def begin_turn(self) -> None:
        """Clear whatever lasts until its next turn."""

    def copy(self) -> Self:
        twin: Self = copier(type(self))(self)
        return twin


if not TYPE_CHECKING:
    Fighter.cell = Fighter.at  # the same slot: bots read it too often for a property


@frozen
class Bonus:
    """A named bonus or penalty to one fighter's rolls."""

    who: str
    name: str
    value: int
    until: int | None = None
    """The last round in which it counts. None: the next roll only."""


@frozen
class PendingAction:
    """An action of the designer's own that is paid for, and not yet rolled."""

    who: str
    action: str
    targets: tuple[str, ...]
    cell: Cell
    """Where it is aimed."""
    weapon: str | None
    nonlethal: bool
    bought: int
    """The dice that MP adds to each of its rolls."""
    answers: tuple[tuple[str, int], ...] = ()
    """The defence of each target who has answered, and the dice bought for it."""


@frozen
class Vacancy:
    """The place in the order of a fighter whom the GM removed, which still times what it applied."""

    who: str
    before: str | None
    """The fighter whose place is next. None: it was the last."""
    round: int
    passed: bool
    """The round in which it was vacated, and whether it had come in that round."""


class Pending(Protocol):
    """A decision that `who` owes. It is always an `events.Request`."""

    @property
    def who(self) -> str: ...
    @property
    def free(self) -> bool: ...


F = TypeVar("F", bound=Fighter)
R = TypeVar("R", bound=Rules)


@define(kw_only=True)
class State(Generic[F, R]):
    scenario: Scenario = field(eq=False, repr=False)
    """The current fight's scenario. `rules` is a short cut into it."""
    board: Board = field(repr=False)
    """The map as it is now."""
    rules: R
    mechanics: Any = field(default=None, eq=False, repr=False)
    """A short cut to `scenario.mechanics`."""
    included: tuple[str, ...] = field(default=(), repr=False)
    """The definitions that the GM has brought into `scenario`."""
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
    place: str | None = None
    """With mechanics: whose place in the order has come, even if it has no turn."""
    passed: tuple[str, ...] = ()
    """With mechanics: those whose place has come this round."""
    vacancies: tuple[Vacancy, ...] = ()
    pending: Pending | None = None
    """A decision that someone owes before play goes on, such as a defence."""
    interrupted: Command | None = None
    """The action to take up again once `pending` is answered."""
    underway: PendingAction | None = None
    """The action that waits for its targets' answers."""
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

    def members(self, team: str) -> list[F]:
        """A team's fighters, leaving out its summons."""
        return [each for each in self.fighters.values() if each.team == team and not each.summoner]

    def standing(self) -> list[F]:
        return [fighter for fighter in self.fighters.values() if fighter.status is UP]

    def enemies(self, of: Fighter) -> list[F]:
        """Its standing enemies."""
        team = of.team
        return [other for other in self.fighters.values() if other.team != team and other.status is UP]

    def place_of(self, name: str) -> int:
        """Where a fighter comes in the turn order. One that has no place comes last."""
        return self.order.index(name) if name in self.order else len(self.order)

    def is_surprised(self, fighter: Fighter) -> bool:
        return self.round == 1 and fighter.sheet.surprised

    def copy(self) -> Self:
        twin: Self = copier(type(self))(self)
        copy = copier(type(next(iter(self.fighters.values()), self)))
        twin.fighters = {name: copy(fighter) for name, fighter in self.fighters.items()}
        twin.rolls = self.rolls.copy()
        return twin

    def key(self) -> tuple[Any, ...]:
        """Equal for two moments of one fight from which it goes on alike, given the same round and dice."""
        turn = self.order, self.queue, self.active, self.place, self.passed
        owed = self.pending, self.interrupted, self.underway
        fighters = tuple(fighter.key() for fighter in self.fighters.values())
        return fighters, turn, owed, self.board.rows, self.bonuses, self.completed, self.ended, self.winner

    def restore(self, earlier: Self) -> None:
        """Become `earlier`, which must not be used again."""
        for each in fields(State):
            setattr(self, each.name, getattr(earlier, each.name))


State = State
