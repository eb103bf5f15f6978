"""A fight as a page of story, with no dice and no sums."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from fistful.sim.log.reader import Log
from fistful.sim.log.view.records import Told
from fistful.sim.model import events as ev
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.effect_events import Acted, Afflicted, Hurt, Remarked
from fistful.sim.model.state import UP, Ending, State, Status
from fistful.sim.util.words import listed

WORDS = 450
"""About a page. Past it the lesser beats are left out, so only a fight with many falls runs longer."""
VITAL, NOTABLE, ORDINARY, FILLER = range(4)

_FATES = {Status.DOWN: "goes down", Status.DEAD: "is killed", Status.FLED: "flees", UP: "is back up"}
_MISHAPS = {"fumble": "fumbles", "spectacular": "fails spectacularly"}
_TIMES = {1: "", 2: " twice", 3: " again and again"}


class Beat(NamedTuple):
    passage: tuple[int, int]
    """Its fight and round."""
    rank: int
    start: str
    end: str = ""
    """The words before and after the number of times."""


class Passage(NamedTuple):
    heading: str
    lead: str
    text: str


def _plain(text: str) -> str:
    return " ".join(text.split())


def _beat(event: ev.Event) -> tuple[int, str, str] | None:
    """A rank, and the words before and after the number of times."""
    match event:
        case Told(about=ev.Event() as about):
            return _beat(about)
        case ev.Said() if event.voice is not ev.Voice.NOTE:
            speaker = f"{event.who}: " if event.who else ""
            text = _plain(event.text)
            return NOTABLE, speaker + text, "" if text[-1:] in ".!?\"'”…" else "."
        case Struck():
            who, target = event.who or "someone", event.target or "someone"
            using = f" with {event.weapon}." if event.weapon not in ("", "unarmed") else "."
            if not event.hit:
                return FILLER, f"{who} misses {target}", "."
            return ORDINARY if event.damage else FILLER, f"{who} hits {target}", using
        case ev.Mishap() if event.mishap in _MISHAPS:
            return ORDINARY, f"{event.who} {_MISHAPS[event.mishap]}", "."
        case Acted():
            aim = f" on {event.target}" if event.target not in (None, event.who) else ""
            return ORDINARY, f"{event.who} uses {event.action}{aim}", "."
        case Hurt() if event.damage:
            return ORDINARY, f"{event.who} is hurt" + (f" by {event.cause}" if event.cause else ""), "."
        case Afflicted() if not event.lessened:
            return ORDINARY, f"{event.who} gains {event.condition.name}", "."
        case Remarked():
            return ORDINARY, _plain(event.text).rstrip("."), "."
    return None


def _sides(state: State) -> str:
    sides: dict[str, list[str]] = {}
    for fighter in state.fighters.values():
        if fighter.at:
            sides.setdefault(fighter.team, []).append(fighter.name)
    lists = {team: listed(each if len(each) < 7 else [*each[:5], "others"]) for team, each in sides.items()}
    named = [team if names == team else f"{names} ({team})" for team, names in lists.items()]
    return f"On the field: {', against '.join(named)}." if named else ""


def _ending(state: State) -> str:
    if state.ended is Ending.VICTORY:
        return f"Victory goes to {state.winner}."
    return "It ends in a stalemate." if state.ended is Ending.STALEMATE else "Time runs out, with no winner."


def _changes(state: State, known: dict[str, tuple[Status, int]]) -> Iterator[tuple[int, str, str]]:
    """Read from states, which a team's view has as the whole log does. `known` is brought up to date."""
    newcomers = []
    for name, fighter in state.fighters.items():
        if fighter.status is Status.WAITING:
            continue
        if name not in known:
            newcomers += [name] * (fighter.status is UP)
        elif fighter.status is not known[name][0]:
            yield VITAL, f"{name} {_FATES[fighter.status]}", "."
        elif fighter.hp_left > known[name][1]:
            yield ORDINARY, f"{name} is healed", "."
        known[name] = fighter.status, fighter.hp_left
    if newcomers:
        yield NOTABLE, f"{listed(newcomers)} {'appears' if len(newcomers) == 1 else 'appear'}", "."


def _beats(log: Log) -> tuple[Counter[Beat], dict[int, str]]:
    """Each beat with how often it came in its round, and the name of each fight."""
    beats, names = Counter[Beat](), dict[int, str]()
    known: dict[str, tuple[Status, int]] = {}
    now, ended = (0, 0), False
    for step, state in log.timeline.walk():
        if state.stage not in names:
            names[state.stage], known, now, ended = state.scenario.name, {}, (state.stage, 0), False
            list(_changes(state, known))
            beats[Beat(now, VITAL, _sides(state))] += 1
        for event in step.events:
            if isinstance(event, ev.RoundStarted):
                now = (state.stage, event.round)
            elif beat := _beat(event):
                beats[Beat(now, *beat)] += 1
        beats.update(Beat(now, *change) for change in _changes(state, known))
        if state.ended and not ended:
            beats[Beat(now, VITAL, _ending(state))] += 1
        ended = bool(state.ended)
    if state.contested and not ended:
        beats[Beat(now, VITAL, "The fight is not over.")] += 1
    return beats, names


def recap(log: Log) -> list[Passage]:
    """A passage for each round in which something happened. In a run, each fight's first has a heading."""
    counted, names = _beats(log)
    eventful = {beat.passage for beat in counted if beat.start and beat.rank < FILLER}
    told = {
        beat: beat.start + (_TIMES[min(times, 3)] if beat.rank >= ORDINARY else "") + beat.end
        for beat, times in counted.items()
        if beat.start and (beat.rank < FILLER or beat.passage not in eventful)
    }
    room, latest_first = WORDS, list(reversed(told))
    for beat in sorted(latest_first, key=lambda beat: beat.rank):
        room -= len(told[beat].split()) + 1
        if room < 0 and beat.rank != VITAL:
            del told[beat]
    passages, headed = [], set()
    for (stage, round_), group in groupby(told, lambda beat: beat.passage):
        heading = names[stage] if len(names) > 1 and stage not in headed else ""
        headed.add(stage)
        text = " ".join(told[beat] for beat in group)
        passages.append(Passage(heading, f"Round {round_}." if round_ else "", text))
    return passages
