"""The engine, as the planner uses it: every way that a command could turn out."""

from collections.abc import Iterator
from math import comb

from fistful.sim.engine.loop import decide
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Call, Dice
from fistful.sim.model.events import Source
from fistful.sim.model.faces import Counts
from fistful.sim.model.state import AnyState
from fistful.sim.rules.registry import game_of


class _Counted:
    """Gives these counts of successes, and then none."""

    def __init__(self, counts: tuple[int, ...]) -> None:
        self.counts, self.calls = counts, list[Call]()

    def take(self, call: Call) -> tuple[Counts, Source] | None:
        self.calls.append(call)
        return (Counts(self.counts[0]), Source.SCRIPT) if len(self.calls) == 1 else None

    def finish(self) -> None:
        pass


def futures(state: AnyState, command: Command) -> Iterator[tuple[float, AnyState]]:
    """The state after a legal command, for each count of successes on its first roll."""
    count, dice = 0, 0
    while count <= dice:
        given, after = _Counted((count,)), state.copy()
        for event in decide(game_of(state), state, command, Dice(0, given=given)):
            event.apply(after)
        dice, faces = (given.calls[0].pool.dice, 7 - given.calls[0].success_on) if given.calls else (0, 0)
        yield comb(dice, count) * faces**count * (6 - faces) ** (dice - count) / 6**dice, after
        count += 1
