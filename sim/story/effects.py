"""The story of what a designer's mechanics, and the GM's changes, cause. Each line names its cause."""

from collections.abc import Iterator

from fistful.sim.grid import label
from fistful.sim.mechanics.words import format_resource
from fistful.sim.model import effect_events as ev
from fistful.sim.model.state import Affliction, Clock
from fistful.sim.story.lines import Ink, Line, Span, detail, format_sum, gm_line, line, name, tell, tells
from fistful.sim.util.words import count, listed

_TIMES = {Clock.TURN: "this turn", Clock.FIGHT: "", Clock.RUN: "all run"}


def format_time(condition: Affliction) -> str:
    """`2 turns`, `1 round` or `this turn`. It is empty for one that lasts the fight."""
    return _TIMES.get(condition.clock, count(condition.left, condition.clock[:-1]))


def condition_notes(condition: Affliction) -> list[str]:
    """`×2` and `3 turns`, as far as they apply."""
    return list(filter(None, (f"×{condition.stacks}" * (condition.stacks > 1), format_time(condition))))


def format_condition(condition: Affliction) -> str:
    """`poisoned ×2 (3 turns)`."""
    stacks, time = f" ×{condition.stacks}" * (condition.stacks > 1), format_time(condition)
    return f"{condition.name}{stacks}{f' ({time})' if time else ''}"


def _caused(cause: str | None, *parts: str | Span, tail: str = "", moment: bool = False) -> Line:
    if cause is None:
        return gm_line(*parts, ".")
    return detail(*parts, f" from {cause}", (tail, Ink.FAINT), ".", moment=moment)


def _by(cause: str | None, condition: str, *parts: str | Span) -> Line:
    """A change to a condition, with its cause unless that is the condition itself."""
    if cause is None:
        return gm_line(*parts, ".")
    return detail(*parts, "." if cause == condition else f", because of {cause}.")


@tell.register
def _acted(event: ev.Acted) -> Iterator[Line]:
    parts: list[str | Span] = [name(event.who), f" uses {event.action}"]
    if event.cell:
        parts.append(f" at {label(event.cell)}")
    elif event.target and event.target != event.who:
        parts += [" on ", name(event.target)]
    yield line(*parts, f" with {event.weapon}." if event.weapon else ".")


@tell.register
def _gained(event: ev.Gained) -> Iterator[Line]:
    amount, left = f"{abs(event.change)} {format_resource(event.what)}", f" (now {event.now})"
    if not event.paid:
        verb = "gains" if event.change > 0 else "loses"
        yield _caused(event.cause, name(event.who), f" {verb} {amount}", tail=left)
    elif event.what != "ap":
        yield detail(name(event.who), f" spends {amount} on {event.cause}", (left, Ink.FAINT), ".")


@tell.register
def _hurt(event: ev.Hurt) -> Iterator[Line]:
    if event.is_a_fall:
        yield detail(name(event.who), (f" falls into the {event.cause}.", Ink.HARM), moment=True)
        return
    notes = [event.type] * (event.type != "pure") + ["non-lethal"] * event.nonlethal
    notes += [event.track] if event.track else []
    notes += [format_sum(event.terms, value_first=True)] * (len(event.terms) > 1)
    amount = str(event.damage) + f"{' non-lethal' * event.nonlethal} damage" * (event.cause is None)
    parts = name(event.who), " takes ", (amount, Ink.HARM if event.damage else Ink.PLAIN)
    yield _caused(event.cause, *parts, tail=f" ({': '.join(notes)})" if notes else "")


@tell.register
def _contested(event: ev.Contested) -> Iterator[Line]:
    verdict = ("Success", Ink.HEAL) if event.success else ("Failure", Ink.HARM)
    margin = f", with {event.net} to spare" if event.net > 0 else f", {-event.net} short" if event.net else ""
    whose = (" for ", name(event.who), f" ({event.cause})") if event.who else ()
    yield detail(verdict, *whose, f"{margin}.")


@tell.register
def _afflicted(event: ev.Afflicted) -> Iterator[Line]:
    condition = event.condition
    if event.lessened:
        left = f"{condition.name} drops to {count(condition.stacks, 'stack')}"
        yield _by(event.cause, condition.name, name(event.who), f"'s {left}")
    else:
        notes = "now " * (condition.stacks > 1) + ", ".join(condition_notes(condition))
        what = f"{condition.name} ({notes})" if notes else condition.name
        yield _caused(event.cause, name(event.who), " gains ", (what, Ink.WARNING), moment=True)


@tell.register
def _shifted(event: ev.Shifted) -> Iterator[Line]:
    how = "is forced to" if event.pushed else "is put in"
    yield detail(name(event.who), f" {how} {label(event.path[-1])} by {event.cause}.")


@tell.register
def _terrain_set(event: ev.TerrainSet) -> Iterator[Line]:
    cells = listed(map(label, event.cells)) if len(event.cells) <= 4 else count(len(event.cells), "cell")
    yield _caused(event.cause, f"{cells} {'become' if event.cells[1:] else 'becomes'} {event.terrain}")


@tell.register
def _remarked(event: ev.Remarked) -> Iterator[Line]:
    yield detail(name(event.who), f", {event.cause}: ", (" ".join(event.text.split()), Ink.SPEECH))


@tell.register
def _amended(event: ev.Amended) -> Iterator[Line]:
    changes = event.changes.strip().removeprefix("{").removesuffix("}")
    yield gm_line(name(event.fighter.name), f"'s sheet now has {changes}.")


tells(ev.Mended, lambda it: _caused(it.cause, name(it.who), " heals ", (str(it.amount), Ink.HEAL)))
tells(ev.Resisted, lambda it: detail(name(it.who), f" is immune to {it.condition}, by {it.cause}."))
tells(ev.Relieved, lambda it: _by(it.cause, it.condition, name(it.who), f"'s {it.condition} ends"))
tells(ev.Included, lambda event: gm_line(f"brings in {event.library}."))
tells(
    ev.Intercepted, lambda it: detail(name(it.who), " takes the blow for ", name(it.ally), ".", moment=True)
)
