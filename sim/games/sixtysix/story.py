"""The story of 66's own events."""

from collections.abc import Iterator

from fistful.sim.games.sixtysix import events as ev
from fistful.sim.games.sixtysix.checks import CHECK, HARDEST, REROLL
from fistful.sim.model.dice import total
from fistful.sim.story.common import count_as, tell_status
from fistful.sim.story.lines import Ink, Line, format_sum, gm_line, line, name, tell
from fistful.sim.util.words import count

count_as("hit", "hits", (CHECK, REROLL, "charisma"))


def _difficulty(difficulty: int) -> str:
    return f"difficulty {difficulty}{' (supernatural)' if difficulty > HARDEST else ''}"


@tell.register
def _check_called(event: ev.CheckCalled) -> Iterator[Line]:
    against = ", for effect" if event.difficulty is None else f" at {_difficulty(event.difficulty)}"
    advantage = f", with {event.advantage:+} to hits" if event.advantage else ""
    yield line(("GM calls a check: ", Ink.GM), name(event.who), f", {event.name}{against}{advantage}.")


@tell.register
def _used(event: ev.Used) -> Iterator[Line]:
    yield line(name(event.who), f" uses {event.move} on ", name(event.target), ".")


@tell.register
def _countered(event: ev.Countered) -> Iterator[Line]:
    yield line(
        name(event.who),
        " takes a free attack on ",
        name(event.target),
        f" with {event.move}, because of {event.cause}.",
    )


@tell.register
def _guarded(event: ev.Guarded) -> Iterator[Line]:
    yield line(
        name(event.who),
        f" has guard {total(event.terms)}",
        (f" = {format_sum(event.terms)}", Ink.FAINT),
        depth=2,
    )


@tell.register
def _gave_up(event: ev.GaveUp) -> Iterator[Line]:
    verb = "gives up" if event.allowed else "fails to give up"
    yield line(name(event.who), f" {verb} {count(event.hits, 'hit')}.", depth=2)


@tell.register
def _checked(event: ev.Checked) -> Iterator[Line]:
    floor = " (never below 0)" if total(event.terms) < 0 else ""
    working = (f" = {format_sum(event.terms, value_first=True)}{floor}" if event.terms[1:] else "", Ink.FAINT)
    hits = count(event.hits, "hit")
    if event.difficulty is None:
        yield line(f"Effect: {hits}", working, ".", depth=2)
    else:
        verdict = ("Success", Ink.HEAL) if event.success else ("Failure", Ink.HARM)
        yield line(verdict, f": {hits}", working, f", against {_difficulty(event.difficulty)}.", depth=2)


@tell.register
def _landed(event: ev.Landed) -> Iterator[Line]:
    if event.terms:
        working = f" = {format_sum(event.terms, value_first=True)}"
        yield line((f"{event.damage} damage", Ink.HARM), (working, Ink.FAINT), depth=2)


@tell.register
def _hp_set(event: ev.HpSet) -> Iterator[Line]:
    hp = f"{event.hp_left}/{event.hp} HP."
    if event.by_gm:
        yield gm_line(name(event.who), f" now has {hp}")
    elif event.change > 0:
        yield line(name(event.who), " heals ", (str(event.change), Ink.HEAL), f", and has {hp}", depth=2)
    elif event.hp_left:
        yield line(name(event.who), f" has {hp}", depth=2)
    yield from tell_status(event)
