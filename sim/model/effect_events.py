"""What a designer's own mechanics cause, in every game.

Like all events these carry names and results, so a replay needs no definition. `cause` is the trait,
condition, action or terrain that did it. It is null if the GM did.
"""

from fistful.sim.grid import Board, Cell
from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.state import Affliction, Fighter, Patch, PendingAction, State

FALL = "fall"


class PlaceReached(Event):
    """A fighter's place in the order came, whether or not it has a turn. Null: that place is over.

    It clears `moved` and `exertions`.
    """

    who: str | None

    def apply(self, state: State) -> None:
        state.place = self.who
        if self.who is not None:
            state.passed += (self.who,)
            fighter = state.fighters[self.who]
            fighter.moved = fighter.exertions = 0


class Acted(Event):
    """A fighter took an action of the designer's own. `used` is now its record of limited ones."""

    sets = ("used",)
    who: str
    action: str
    target: str | None
    cell: Cell | None
    weapon: str | None
    used: tuple[tuple[str, int, int], ...]


class Readied(Event):
    """An action waits, as `deed`, for its targets' answers. Null: it has them all, and is now rolled.

    Each answer is a defence and the dice bought for it. `done` counts the targets that are finished.
    """

    deed: PendingAction | None

    def apply(self, state: State) -> None:
        state.underway = self.deed


class Caught(Event):
    """What follows concerns `who`, who is in an area or a group. Null closes the latest that is open."""

    who: str | None


class Tallied(Event):
    """A roll came to this many `successes`, or this much of another `reading`, with all its dice."""

    who: str
    successes: int
    reading: str = "hits"
    kept: int | None = None
    """How many of the highest dice count, or if negative, of the lowest."""
    others: tuple[Term, ...] = ()
    """Its other counts, and the face of its set."""


class Gained(Event):
    """A fighter's `what` (`ap`, `mp`, `movement` or an own number) changed by `change`, and is now `now`."""

    who: str
    what: str
    change: int
    now: int
    cause: str
    paid: bool
    """Whether it was the cost of `cause`."""

    def apply(self, state: State) -> None:
        state.fighters[self.who].set_resource(self.what, self.now)
        if self.what in state.mechanics.shared:
            state.share(state.fighters[self.who], (self.what,))


class Exerted(Event):
    """A fighter did one of the things that a turn can hold only so many of, and has now done `count`."""

    who: str
    count: int

    def apply(self, state: State) -> None:
        state.fighters[self.who].exertions = self.count


class Hurt(Event):
    """A fighter took `damage` that was no weapon's or spell's own. `by` has the credit, if anyone does.

    A push into a chasm has the type `fall` and no terms.
    """

    who: str
    damage: int
    type: str
    nonlethal: bool
    terms: tuple[Term, ...]
    cause: str | None
    by: str | None
    track: str | None = None

    @property
    def is_a_fall(self) -> bool:
        """Whether it was pushed into a chasm. That is no blow, and `damage` is the HP that it had left."""
        return self.type == FALL and not self.terms


class Mended(Event):
    """A fighter regained `amount` HP by an effect, or from the GM."""

    who: str
    amount: int
    cause: str | None


class Contested(Event):
    """The roll of an action or of a test was judged. `net` is what it had beyond the other side or the TN."""

    who: str
    cause: str
    success: bool
    net: int


class Afflicted(Event):
    """A fighter gained a condition, or more of it, or with `lessened`, lost some of its stacks."""

    who: str
    condition: Affliction
    cause: str | None
    lessened: bool

    def apply(self, state: State) -> None:
        fighter, name = state.fighters[self.who], self.condition.name
        others = (each for each in fighter.conditions if each.name != name)
        fighter.conditions = tuple(sorted((*others, self.condition), key=lambda each: each.name))


class Resisted(Event):
    """A condition was not applied, since `cause` makes the fighter immune to it."""

    who: str
    condition: str
    cause: str


class Relieved(Event):
    """A condition ended. If it ran its own course, it is its own `cause`."""

    who: str
    condition: str
    cause: str | None

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.conditions = tuple(each for each in fighter.conditions if each.name != self.condition)


class Ticked(Event):
    """Time passed for a fighter's conditions, which now stand so."""

    sets = ("conditions",)
    who: str
    conditions: tuple[Affliction, ...]


class Shifted(Event):
    """A fighter was `pushed` through the cells of `path`, or else put in its one cell."""

    who: str
    path: tuple[Cell, ...]
    pushed: bool
    cause: str

    def apply(self, state: State) -> None:
        fighter = state.fighters[self.who]
        fighter.at, fighter.came_from = self.path[-1], None


class TerrainSet(Event):
    """These cells became the terrain with this `mark` and name."""

    cells: tuple[Cell, ...]
    mark: str
    terrain: str
    cause: str | None

    def apply(self, state: State) -> None:
        state.board = state.board.painted(self.cells, self.mark)


class Patched(Event):
    """The terrain that lasts only for a time is now this."""

    patches: tuple[Patch, ...]

    def apply(self, state: State) -> None:
        state.patches = self.patches


class Intercepted(Event):
    """`who` becomes the target of an attack in place of an `ally`."""

    audience = Audience.WITNESSES
    who: str
    ally: str


class Remarked(Event):
    """A line for the story: a designer's own, or word that a limit was reached."""

    who: str
    text: str
    cause: str


class Amended(Event):
    """The GM made these `changes` to a sheet, and the fighter now stands so."""

    fighter: Fighter
    changes: str

    def apply(self, state: State) -> None:
        state.fighters[self.fighter.name] = self.fighter.copy()
        state.share(self.fighter, state.mechanics.shared)
        state.contested = state.contested or len(state.teams) > 1


class Included(Event):
    """The GM brought in a `library`, whose `definitions` serve this fight and those that follow."""

    library: str
    definitions: str

    def apply(self, state: State) -> None:
        board = state.board
        state.scenario = scenario = state.scenario.including(self.definitions)
        state.included += (self.definitions,)
        state.mechanics = scenario.mechanics
        state.board = Board(board.grid, board.rows, board.diagonals, scenario.board.own)
        for fighter in state.fighters.values():
            fighter.numbers = tuple({**scenario.mechanics.numbers, **dict(fighter.numbers)}.items())
