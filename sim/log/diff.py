"""Where two logged fights part."""

from itertools import zip_longest
from typing import Any

from attrs import frozen

from fistful.sim.engine.codec import encode_step
from fistful.sim.log.changes import Difference, changes, fighter_changes, step_changes
from fistful.sim.log.reader import Log
from fistful.sim.story import tell_step


@frozen
class Parting:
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


def _outcome(log: Log) -> dict[str, Any]:
    return log.outcome().as_dict() | {"seed": None}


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


def diff(first: Log, second: Log) -> Parting:
    """Compare the lines of play that stand, whatever was undone on the way."""
    play, detail = _first_difference(first, second)
    opening = fighter_changes(first.timeline.opening, second.timeline.opening, "sheet", "control")
    return Parting(
        [change for change in changes(_setup(first), _setup(second)) if change.path != "map.rows"],
        [*changes(_map(first), _map(second), "map"), *opening],
        play,
        detail,
        list(changes(_outcome(first), _outcome(second))),
    )
