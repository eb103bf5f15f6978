"""A fight at one moment. Only an event's `apply` changes it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from functools import cache
from operator import attrgetter
from typing import TYPE_CHECKING, Any, Self

from attrs import field, fields

from fistful.sim.grid import Board, Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Control, Rules, Sheet
from fistful.sim.util.classes import define, frozen
from fistful.sim.util.memo import Memo
from fistful.sim.util.words import known_name

if TYPE_CHECKING:  # a state only holds these, and calls nothing of theirs
    from fistful.sim.mechanics.definition_set import Definitions
    from fistful.sim.rules.game import Game


class Status(StrEnum):
    UP = "up"
    DOWN = "down"
    DEAD = "dead"
    FLED = "fled"
    WAITING = "waiting"


UP = Status.UP
_OWN_FIELDS = ("ap", "mp", "movement")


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


@cache
def copier(kind: Any) -> Callable[[Any], Any]:
    """Makes shallow copies of a record. Spelling out the assignments is ten times quicker than a loop."""
    lines = "".join(f"    twin.{each.name} = original.{each.name}\n" for each in fields(kind))
    made: dict[str, Any] = {"new": object.__new__, "kind": kind}
    exec(f"def copy(original):\n    twin = new(kind)\n{lines}    return twin", made)
    copy: Callable[[Any], Any] = made["copy"]
    return copy


@frozen(kw_only=True)
class Derived:
    """The numbers that a sheet comes to under the house rules. Like fighters share one."""

    ap: int
    mp: int
    av: Mapping[str, int]
    """Its armour against each type of damage that armour stops."""
    tier_starts: tuple[int, ...]
    """The HP lost at which tiers 1 to 4 begin."""
    sizes: Mapping[str, int]
    """The size of each track but the first, and of each resource but AP and MP."""
    memo: Memo = field(factory=Memo, init=False, eq=False, repr=False)
    token: object = field(factory=object, init=False, eq=False, repr=False)
    """Stands for the sheet in cache keys."""


@frozen(kw_only=True)
class Care:
    """Its treatments. Times are readings of the game clock."""

    first_aid_at: int | None = None
    medicine_at: int | None = None
    lethal_bonus: int = 0
    nonlethal_bonus: int = 0
    """Medicine's successes, waiting for the next recovery roll of each kind."""


@frozen
class LastCheck:
    """A check whose hits its roller may still give up."""

    hits: int
    difficulty: int | None


@define(kw_only=True)
class Fighter:
    """A sheet in play. Every value is immutable, so a shallow copy is a whole one."""

    name: str
    team: str
    sheet: Sheet
    derived: Derived
    control: Control
    status: Status
    at: Cell | None
    """None while it is off the map."""
    hp: int
    hp_left: int
    tier: int
    """Its wound tier, from 0 (fresh) to 4 (down)."""
    initiative: int
    lethal: int = 0
    nonlethal: int = 0
    """What it has lost of its first track. Few games have non-lethal damage."""
    tracks: tuple[tuple[str, int], ...] = ()
    """What it has lost of each other track."""
    penalty: int = 0
    """The dice that its wounds cost."""
    ability: tuple[tuple[str, int], ...] = ()
    """Points lost from each attribute."""
    ap: int = 0
    mp: int = 0
    ap_owed: int = 0
    defences: int = 0
    """How many it has made this round."""
    free_attack_used: bool = False
    two_handed: str | None = None
    """The weapon it has swung with both hands since its turn began."""
    score: int | None = None
    """What it rolled for initiative, where that is rolled once."""
    movement: int = 0
    """What is left of this turn's movement."""
    odd_diagonal: bool = False
    came_from: Cell | None = None
    """The cell from which its own move brought it here, in this turn."""
    moved: int = 0
    """The cells that it has entered by its own moves since its last turn began."""
    conditions: tuple[Affliction, ...] = ()
    numbers: tuple[tuple[str, int], ...] = ()
    """The game's other resources, and a designer's own numbers, by name."""
    used: tuple[tuple[str, int, int], ...] = ()
    """For each limited action taken in this fight: its name, the times, and the last round."""
    exertions: int = 0
    """Counts toward `limits.EXERTIONS`, so that every turn ends."""
    summoner: str | None = None
    """Who summoned it. A summons fights for a team, but is none of its members and lasts for one fight."""
    holding: str | None = None
    held_by: tuple[str, ...] = ()
    care: Care = Care()
    progress: Mapping[str, tuple[int, int]] = field(factory=dict)
    """For each extended test under way in a fight: its successes so far, and the round of its last roll."""
    last_check: LastCheck | None = None
    known_traits: Any = field(default=None, init=False, eq=False, repr=False)
    """Where `own_traits` remembers its answer, beside all that the answer depends on."""

    if TYPE_CHECKING:

        @property
        def cell(self) -> Cell:
            """Where it is, for a fighter that is known to be on the map."""

    def resource(self, name: str) -> int:
        """What it has of something that can be spent or gained."""
        return getattr(self, name) if name in _OWN_FIELDS else dict(self.numbers).get(name, 0)

    def set_resource(self, name: str, value: int) -> None:
        if name in _OWN_FIELDS:
            setattr(self, name, value)
        else:
            self.numbers = tuple((dict(self.numbers) | {name: value}).items())

    def key(self) -> tuple[Any, ...]:
        """All of it that play can change."""
        return tuple(tuple(v.items()) if type(v) is dict else v for v in _changing(self))

    def copy(self) -> Self:
        twin: Self = copier(type(self))(self)  # type: ignore[arg-type]
        return twin


_FIXED = ("sheet", "derived", "known_traits")
_changing = attrgetter(*(each.name for each in fields(Fighter) if each.name not in _FIXED))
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
    """An action of the designer's own that is paid for, and waits for someone's choice."""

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
    done: int = 0
    """How many of its exchanges are over."""


@frozen
class Patch:
    """A cell that is this `terrain` for `left` more of its source's rounds, and then what was `under` it."""

    cell: Cell
    terrain: str
    under: str
    source: str
    left: int


@frozen
class Vacancy:
    """The place in the order of a fighter whom the GM removed, which still times what it applied."""

    who: str
    before: str | None
    """The fighter whose place is next. None: it was the last."""
    round: int
    passed: bool
    """The round in which it was vacated, and whether it had come in that round."""


@define(kw_only=True)
class State:
    scenario: Scenario = field(eq=False, repr=False)
    """The current fight's scenario. `rules` is a short cut into it."""
    board: Board = field(repr=False)
    """The map as it is now."""
    rules: Rules
    game: "Game" = field(eq=False, repr=False)
    mechanics: "Definitions" = field(eq=False, repr=False)
    """Short cuts into `scenario`."""
    included: tuple[str, ...] = field(default=(), repr=False)
    """The definitions that the GM has brought into `scenario`."""
    fighters: dict[str, Fighter]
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
    """Whose place in the order has come, even if it has no turn."""
    passed: tuple[str, ...] = ()
    """Those whose place has come this round."""
    vacancies: tuple[Vacancy, ...] = ()
    pending: Any = None
    """The `Asked` event of a choice that someone owes before play goes on, such as a defence."""
    interrupted: Command | None = None
    """The action to take up again once `pending` is answered."""
    underway: PendingAction | None = None
    """The action that waits for its targets' answers."""
    ended: Ending | None = None
    winner: str | None = None
    rolls: dict[tuple[str, str], int] = field(factory=dict)
    """How many rolls each fighter has made this round for each purpose."""
    last_wound: int = 0
    """The last round in which anyone lost HP. Bots tell a stand-off by it."""
    ap_at_move: int = 0
    """The AP that the last fighter to move had then. Bots tell by it whether they have acted since."""
    bonuses: tuple[Bonus, ...] = ()
    patches: tuple[Patch, ...] = ()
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
    def decider(self) -> Fighter | None:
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

    def fighter(self, name: str) -> Fighter:
        """The fighter that a typed name stands for."""
        everyone = self.fighters
        return everyone.get(name) or everyone[known_name(name, everyone, "there is no fighter")]

    def members(self, team: str) -> list[Fighter]:
        """A team's fighters, leaving out its summons."""
        return [each for each in self.fighters.values() if each.team == team and not each.summoner]

    def share(self, giver: Fighter, names: Iterable[str]) -> None:
        """Give its whole team what one fighter has of these numbers."""
        for name in names:
            for fighter in (each for each in self.fighters.values() if each.team == giver.team):
                fighter.set_resource(name, giver.resource(name))

    def standing(self) -> list[Fighter]:
        return [fighter for fighter in self.fighters.values() if fighter.status is UP]

    def enemies(self, of: Fighter) -> list[Fighter]:
        """Its standing enemies."""
        team = of.team
        return [other for other in self.fighters.values() if other.team != team and other.status is UP]

    def in_turn_order(self) -> Iterator[Fighter]:
        return map(self.fighters.__getitem__, self.order)

    def place_of(self, name: str) -> int:
        """Where a fighter comes in the turn order. One that has no place comes last."""
        return self.order.index(name) if name in self.order else len(self.order)

    def is_surprised(self, fighter: Fighter, in_round: int | None = None) -> bool:
        """Whether surprise costs it its turn, in this round or another."""
        return (in_round or self.round) == 1 and fighter.sheet.surprised

    def copy(self) -> Self:
        twin: Self = copier(type(self))(self)  # type: ignore[arg-type]
        copy = copier(Fighter)
        twin.fighters = {name: copy(fighter) for name, fighter in self.fighters.items()}
        twin.rolls = self.rolls.copy()
        return twin

    def key(self) -> tuple[Any, ...]:
        """Equal for two moments of one fight from which it goes on alike, given the same round and dice."""
        turn = self.order, self.queue, self.active, self.place, self.passed
        owed = self.pending, self.interrupted, self.underway
        fighters = tuple(fighter.key() for fighter in self.fighters.values())
        ground, end = (self.board.rows, self.patches), (self.ended, self.winner)
        return fighters, turn, owed, ground, self.bonuses, self.completed, end

    def restore(self, earlier: Self) -> None:
        """Become `earlier`, which must not be used again."""
        for each in fields(State):
            setattr(self, each.name, getattr(earlier, each.name))
