"""The story with each attack folded into its result, such as `knight hits raider for 4, 8 left`."""

from collections.abc import Container, Iterable, Iterator
from typing import Any, NamedTuple

from attrs import define, evolve

from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.effect_events import Hurt
from fistful.sim.model.events import Event, Mishap, Rolled
from fistful.sim.model.state import UP, State
from fistful.sim.model.timeline import LogStep
from fistful.sim.story import report, tell_event
from fistful.sim.story.lines import Ink, Line, Span, line, name

CLOSED, OPEN = "▸ ", "▾ "


class StoryLine(NamedTuple):
    line: Line
    shown: bool = True
    """Whether it stays in sight beside the result of an attack."""
    result_of: tuple[str, str] | None = None
    """On a result: the attacker and the target."""
    aside: tuple[Span, ...] = ()
    """What it needs said when the dice are out of sight."""


def _is_damage_from(strike: Struck, event: Event) -> bool:
    return isinstance(event, Hurt) and (event.by, event.who) == (strike.who, strike.target)


def _result(strike: Struck, damage: int | None, health: str = "") -> StoryLine:
    """A team's view gives no name for a fighter who is out of sight."""
    who, target = (name(each) if each else "someone" for each in (strike.who, strike.target))
    parts: list[str | Span] = [who, " hits " if strike.hit else " misses ", target]
    if strike.hit and damage is not None:
        parts += [" for ", (str(damage), Ink.HARM if damage else Ink.PLAIN), f", {health}" if health else ""]
    return StoryLine(line(*parts), result_of=(strike.who, strike.target))


def _health(state: State, who: str, track: str | None) -> str:
    """A team's view holds a word for a stranger's health, as the first fact on its card."""
    fighter: Any = state.fighters.get(who)
    if fighter is None:
        return ""
    if fighter.status is not UP:
        return f"now {fighter.status}"
    if getattr(fighter.derived, "stranger", False):
        return f"now {fighter.derived.card.facts[0][0]}"
    if track and track in (lost := dict(fighter.tracks)):
        return f"{fighter.derived.sizes[track] - lost[track]} {track} left"
    return f"{fighter.hp_left} left"


def _matters(told: Line) -> bool:
    inks = {ink for _, ink in told.parts}
    return told.moment or (Ink.NAME in inks and not inks.isdisjoint((Ink.HARM, Ink.HEAL, Ink.SPEECH)))


@define
class _Hit:
    """An attack whose wound is still to come. One of a designer's own deals its damage as an effect."""

    strike: Struck
    place: int
    damage: int | None
    health: str


def with_results(step: LogStep, state: State) -> list[StoryLine]:
    """A step's lines, with a result for each attack. `state` goes from before the step to after it."""
    lines = [StoryLine(told, _matters(told)) for told in report.tell_step(step, state.game)]
    hits: dict[str, _Hit] = {}
    place = 0
    events: tuple[Any, ...] = step.events
    rolled = {event.who: event.purpose for event in events if isinstance(event, Rolled)}
    for before, event in zip((None, *events), events, strict=False):
        event.apply(state)
        in_result = False
        for target, hit in list(hits.items()):
            if hit.damage is None and _is_damage_from(hit.strike, event):
                hit.damage, in_result = event.damage, True
                lines[hit.place] = _result(hit.strike, hit.damage)
            elif hit.damage and (health := _health(state, target, hit.strike.track)) != hit.health:
                lines[hit.place], in_result = _result(hits.pop(target).strike, hit.damage, health), True
        for told in tell_event(event, state.game, before):
            place = next(index for index in range(place, len(lines)) if lines[index].line == told) + 1
            if in_result or hasattr(event, "path"):
                lines[place - 1] = StoryLine(told, shown=not in_result)
            elif isinstance(event, Mishap) and rolled.get(event.who) == DEFENCE:
                lines[place - 1] = StoryLine(told, aside=((" (in its defence roll)", Ink.FAINT),))
        if isinstance(event, Struck):
            damage = event.damage if event.damage or event.terms else None
            lines.insert(place, _result(event, damage))
            if event.hit:
                hits[event.target] = _Hit(event, place, damage, _health(state, event.target, event.track))
            place += 1
    return lines


def _passages(lines: Iterable[StoryLine]) -> Iterator[list[StoryLine]]:
    """Each action, with all that is told under it."""
    passage: list[StoryLine] = []
    for each in lines:
        if passage and each.line.depth < 2 and not each.result_of:
            yield passage
            passage = []
        passage.append(each)
    if passage:
        yield passage


def folded(lines: Iterable[StoryLine], opened: Container[int]) -> Iterator[tuple[Line, int | None]]:
    """Each line to show, and the number of its attack. The attacks in `opened` show their dice and sums."""
    attack = -1
    for heading, *rest in _passages(lines):
        results = [each for each in rest if each.result_of]
        if not results:
            yield from ((each.line, None) for each in (heading, *rest))
            continue
        attack += 1
        is_open, pair = attack in opened, results[0].result_of or ("", "")
        details = [each for each in rest if not each.result_of and (is_open or each.shown)]
        if pair[0] and pair[0] not in heading.line.names:  # the GM did something in the middle of the attack
            yield heading.line, None
        elif len(results) == 1 and {*heading.line.names} == {*pair} - {""}:
            details[:0] = [heading] * is_open
        else:
            results.insert(0, heading)
        first = results[0].line
        yield evolve(first, parts=((OPEN if is_open else CLOSED, Ink.FAINT), *first.parts)), attack
        for each in (*results[1:], *details):
            parts = each.line.parts + each.aside * (not is_open)
            yield evolve(each.line, parts=parts, depth=max(2, each.line.depth)), attack
