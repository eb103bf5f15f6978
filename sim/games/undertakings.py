"""What the parts `skill_tests`, `spells`, `treatment` and `rest` share: unopposed rolls that take time."""

from collections.abc import Callable, Iterator
from enum import StrEnum

from fistful.sim.model.events import Audience, Event, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.model.views import Preview, neediest_first
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.plain_tests import AT_LEISURE, expected, test_context, test_pool
from fistful.sim.story import Ink, Line, dice, tell
from fistful.sim.story.lines import detail, line, name
from fistful.sim.util.durations import format_clock, format_duration
from fistful.sim.util.errors import IllegalAction


class Undertaking(StrEnum):
    SPELL = "spell"
    TEST = "test"
    FIRST_AID = "first_aid"
    MEDICINE = "medicine"


class Began(Event):
    """A fighter began an unopposed action, and now has this `ap` and `mp`. `name` is the spell or test."""

    audience = Audience.WITNESSES
    sets = ("ap", "mp")
    who: str
    deed: Undertaking
    name: str
    target: str | None
    ap: int
    mp: int


USES = {Began: lambda e: e.name if e.deed in (Undertaking.SPELL, Undertaking.TEST) else e.deed.value}
"""What a batch counts."""


class TimePassed(Event):
    """The game clock now reads `clock` seconds."""

    audience = Audience.EVERYONE
    seconds: int
    clock: int

    def apply(self, state: State) -> None:
        state.clock = self.clock


@tell.register
def _began(event: Began) -> Iterator[Line]:
    if event.target is None:
        yield line(name(event.who), f" attempts a test: {event.name}.")
        return
    verb = f" casts {event.name} on " if event.deed is Undertaking.SPELL else f" gives {event.name} to "
    yield line(name(event.who), verb, name(event.target), ".")


@tell.register
def _time_passed(event: TimePassed) -> Iterator[Line]:
    if event.seconds:
        yield detail((f"That took {format_duration(event.seconds)}: {format_clock(event.clock)}.", Ink.FAINT))


def skill_term(fighter: Fighter, name: str | None) -> Term:
    return Term(name or "skill", fighter.sheet.skill(name) if name else 0)


def test_by(
    state: State, by: Fighter, pool: tuple[Term | Formula, ...], tn: int, label: str, purpose: str, mp: int
) -> AttackContext:
    """`purpose` is what the log calls the roll, and `mp` the dice that are bought for it."""
    leisure = AT_LEISURE if state.at_peace else {}
    return test_context(state, by, pool, tn, label, purpose=purpose, bought=mp, **leisure)


def patient_of(state: State, healer: Fighter, name: str) -> Fighter:
    patient = state.fighter(name) if name else healer
    if patient.lethal >= patient.hp:
        raise IllegalAction(f"{patient.name} is dead, and the dead do not heal")
    if patient.status is Status.WAITING:
        raise IllegalAction(f"{patient.name} has not arrived")
    return patient


def patients(state: State, healer: Fighter) -> tuple[str, ...]:
    living = (f for f in state.fighters.values() if f.status not in (Status.DEAD, Status.WAITING))
    return neediest_first(healer, living)


def expected_preview(test: AttackContext, effect: Callable[[int], int], unit: str) -> Preview:
    return Preview(f"{expected(test, effect):.1f} {unit} expected", (dice.format_pool(test_pool(test)),))
