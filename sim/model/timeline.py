"""The steps of a fight, and its state after any of them."""

from collections.abc import Iterable, Iterator

from attrs import field

from fistful.sim.model.commands import Command
from fistful.sim.model.events import Event
from fistful.sim.model.state import State
from fistful.sim.util.classes import define

CHECKPOINT_EVERY = 64


@define  # never changed, but not frozen: that would triple the cost of building one
class LogStep:
    """A decision and the events that it caused. Step 0 has no command: it starts the first round."""

    number: int
    command: Command | None
    events: tuple[Event, ...]
    migrated: bool = field(default=False, eq=False)
    """Whether its events were converted from an earlier format of the log."""


def evolve(state: State, step: LogStep) -> None:
    for event in step.events:
        event.apply(state)


class Timeline:
    """The line of play that stands. It folds events and calls no rule, so it serves replays too."""

    def __init__(self, opening: State, steps: Iterable[LogStep] = ()) -> None:
        self.opening = opening
        """The state before step 0."""
        self.steps = list(steps)
        self._checkpoints = [opening]  # the states before steps 0, CHECKPOINT_EVERY, and so on

    @property
    def last(self) -> int:
        return len(self.steps) - 1

    def truncate(self, last: int) -> None:
        """Drop the steps after `last`."""
        del self.steps[last + 1 :]
        del self._checkpoints[(last + 1) // CHECKPOINT_EVERY + 1 :]

    def state_at(self, number: int) -> State:
        """A fresh copy of the state after step `number`, folded from the nearest checkpoint."""
        if not 0 <= number <= self.last:
            raise IndexError(f"the fight has steps 0 to {self.last}, not {number}")
        nearest = min((number + 1) // CHECKPOINT_EVERY, len(self._checkpoints) - 1)
        state = self._checkpoints[nearest].copy()
        for step in self.steps[nearest * CHECKPOINT_EVERY : number + 1]:
            evolve(state, step)
            if step.number + 1 == len(self._checkpoints) * CHECKPOINT_EVERY:
                self._checkpoints.append(state.copy())
        return state

    def walk(self) -> Iterator[tuple[LogStep, State]]:
        """Each step and the state after it. It is one state, changed in place."""
        state = self.opening.copy()
        for step in self.steps:
            evolve(state, step)
            yield step, state
