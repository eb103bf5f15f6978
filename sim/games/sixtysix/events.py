"""What happens in 66, beyond what every game shares."""

from attrs import frozen

from fistful.sim.games.sixtysix.fighter import LastCheck, State
from fistful.sim.model.events import Event, HealthSet, Strike, Term


@frozen
class CheckCalled(Event):
    """The GM called for a check. With no `difficulty`, the hits are the size of the effect."""

    who: str
    name: str
    difficulty: int | None
    advantage: int


@frozen
class Used(Event):
    """A character used a move on `target`. `acted` says whether its turn's move is now spent."""

    who: str
    move: str
    target: str
    acted: bool

    def apply(self, state: State) -> None:
        state.fighters[self.who].acted = self.acted


@frozen
class Countered(Event):
    """A character made a free attack with a move, because of the trait or action `cause`."""

    who: str
    move: str
    target: str
    cause: str


@frozen
class Guarded(Event):
    """Traits made a character's guard the sum of these `terms`, for one attack."""

    who: str
    terms: tuple[Term, ...]


@frozen
class GaveUp(Event):
    """A character tried to give up `hits`. It is `allowed` unless a Charisma check failed."""

    who: str
    hits: int
    allowed: bool


@frozen
class Checked(Event):
    """A check came to `hits`, made up of `terms`. `success` is null if it had no difficulty."""

    who: str
    hits: int
    terms: tuple[Term, ...]
    difficulty: int | None
    success: bool | None


@frozen
class CheckKept(Event):
    """The check from which `who` may still give up hits is now this one, or none."""

    who: str
    check: LastCheck | None

    def apply(self, state: State) -> None:
        state.fighters[self.who].last_check = self.check


@frozen
class Landed(Strike):
    """A harmful move hit or missed. `terms` make up the damage."""

    terms: tuple[Term, ...]


@frozen
class HpSet(HealthSet):
    """A character's HP changed by `change`."""

    change: int
    by_gm: bool
