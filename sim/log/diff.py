"""Where two logged fights differ: in their setup, in one step, or in how they end."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from attrs import asdict, frozen

from fistful.sim.engine.codec import encode, encode_step
from fistful.sim.log.reader import Log
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.events import Rolled
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep
from fistful.sim.story import tell_step
from fistful.sim.util.words import shortened

_Played = tuple[LogStep, State]
"""A step, and the state after it."""
_OF_A_ROLL = ("who", "purpose", "dice", "faces", "success_on", "successes", "ones")
_OF_A_FIGHT = (
    *("stage", "round", "order", "queue", "active", "interrupted", "underway", "ended", "winner"),
    *("bonuses", "patches", "completed", "script_left", "clock", "rested"),
)


class Difference(NamedTuple):
    path: str
    before: Any
    after: Any


def briefly(value: Any) -> str:
    """A value, briefly, for a message."""
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return "nothing" if value is None else shortened(text, 100)


def changes(before: Any, after: Any, path: str = "") -> Iterator[Difference]:
    """Each smallest part that differs, by its dotted path. A list of plain values counts as one part."""
    if before == after:
        return
    dot = f"{path}." if path else ""
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before | after:
            yield from changes(before.get(key), after.get(key), f"{dot}{key}")
    elif isinstance(before, list) and isinstance(after, list) and dict in map(type, before + after):
        for index, pair in enumerate(zip_longest(before, after)):
            yield from changes(*pair, f"{dot}{index}")
    else:
        yield Difference(path, before, after)


def fighter_changes(before: State, after: State, *ignored: str) -> Iterator[Difference]:
    """How the fighters differ, apart from the `ignored` fields."""
    if list(before.fighters) != list(after.fighters):
        yield Difference("fighters", list(before.fighters), list(after.fighters))
        return
    blanks = dict.fromkeys(ignored)
    for name, fighter in before.fighters.items():
        other = after.fighters[name]
        if asdict(fighter, recurse=False) | blanks != asdict(other, recurse=False) | blanks:
            yield from changes(encode(fighter) | blanks, encode(other) | blanks, name)


def _gist(step: LogStep, after: State) -> dict[str, Any]:
    """What a step comes to in any format of the log: its dice, its hits, and where the fight then stands."""
    rolls = (each for each in step.events if isinstance(each, Rolled))
    strikes = (each for each in step.events if isinstance(each, Struck))
    return {
        "rolls": [{key: encode(getattr(each, key)) for key in _OF_A_ROLL} for each in rolls],
        "attacks": [{"who": each.who, "hit": each.hit, "damage": each.damage} for each in strikes],
        "waiting attack": after.pending and encode(after.pending.attack),
        **{key: encode(getattr(after, key)) for key in _OF_A_FIGHT},
        "map": list(after.board.rows),
    }


def step_changes(before: _Played, after: _Played, *ignored: str) -> Iterator[Difference]:
    """How two steps differ in what they come to."""
    yield from changes(_gist(*before), _gist(*after))
    yield from fighter_changes(before[1], after[1], *ignored)


@frozen
class LogDiff:
    setup: list[Difference]
    """How the seeds and scenarios differ. That alone does not part two fights."""
    opening: list[Difference]
    """How the maps, and the fighters' positions and derived numbers, differ before play."""
    play: int | None
    """The first step whose decision or events differ, or which only one log has."""
    detail: list[Difference]
    """Where that step first differs, if its story does not show it."""
    outcome: list[Difference]

    @property
    def step(self) -> int | None:
        """None if they are the same fight."""
        return 0 if self.opening else self.play


def _setup(log: Log) -> dict[str, Any]:
    reseeds = {f"seed from step {step}": seed for step, seed in log.reseeds.items()}
    return {**log.scenario.document, "seed": log.seed, **reseeds}


def _map(log: Log) -> dict[str, Any]:
    board = log.scenario.board
    return {"grid": board.grid, **{f"row {number}": row for number, row in enumerate(board.rows, 1)}}


def _first_difference(first: Log, second: Log) -> tuple[int | None, list[Difference]]:
    """A step from a log in an earlier format is compared by what it comes to."""
    for number, (one, other) in enumerate(zip_longest(first.timeline.walk(), second.timeline.walk())):
        if one is None or other is None:
            return number, []
        if one[0].migrated == other[0].migrated or one[0].command != other[0].command:
            found = changes(encode_step(one[0]), encode_step(other[0])) if one[0] != other[0] else iter(())
        else:
            found = step_changes(one, other, "sheet", "control")
        if change := next(found, None):
            alike = tell_step(one[0], first.scenario.game) == tell_step(other[0], second.scenario.game)
            return number, [change] * alike
    return None, []


def diff(first: Log, second: Log) -> LogDiff:
    """Compare the lines of play that stand, whatever was undone on the way."""
    play, detail = _first_difference(first, second)
    fighters = fighter_changes(first.timeline.opening, second.timeline.opening, "sheet", "control")
    setup = [change for change in changes(_setup(first), _setup(second)) if change.path != "map.rows"]
    opening = [*changes(_map(first), _map(second), "map"), *fighters]
    before, after = (log.outcome().as_dict() | {"seed": None} for log in (first, second))
    return LogDiff(setup, opening, play, detail, list(changes(before, after)))
