"""The places where two pieces of JSON data differ, or two states."""

import json
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, NamedTuple

from attrs import asdict

from fistful.sim.engine.codec import encode
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.events import Rolled
from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step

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
    if value is None or isinstance(value, str):
        text = "nothing" if value is None else value
    else:
        text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= 100 else text[:97] + "..."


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


def _gist(step: Step, after: State) -> dict[str, Any]:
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


def step_changes(
    before: tuple[Step, State], after: tuple[Step, State], *ignored: str
) -> Iterator[Difference]:
    """How two steps differ in what they come to. Each is given with the state after it."""
    yield from changes(_gist(*before), _gist(*after))
    yield from fighter_changes(before[1], after[1], *ignored)
