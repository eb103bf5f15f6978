"""A fight in progress: a scenario, a seed, and the steps so far."""

from typing import Protocol

from fistful.sim.engine.loop import decide, settle
from fistful.sim.engine.outcome import Outcome, outcome_of
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice, Given, checked_seed, fresh_seed
from fistful.sim.model.events import Event, Request
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.timeline import Step, Timeline
from fistful.sim.rules.registry import game_named
from fistful.sim.rules.stages import opening_state
from fistful.sim.util.errors import IllegalAction


class Journal(Protocol):
    """Hears of each change to a fight as it is made. If it raises, the change still stands."""

    def step(self, step: Step) -> None: ...

    def undo(self, back_to: int) -> None: ...


class Fight:
    def __init__(self, scenario: Scenario, seed: int | None = None, timeline: Timeline | None = None) -> None:
        """Start a fight, or with `timeline`, take up one that has begun."""
        self.scenario = scenario
        self.game = game_named(scenario.ruleset)
        seed = scenario.seed if seed is None else seed
        self.seed = fresh_seed() if seed is None else checked_seed(seed)
        self.reseeds: dict[int, int] = {}
        """For a what-if with fresh dice: each step from which another seed is used, and that seed."""
        self.journal: Journal | None = None
        if timeline is None:
            self.timeline = Timeline(opening_state(scenario))
            self.state = self.timeline.opening.copy()
            self._record(None, [], self.seed, cue=False)
        else:
            self.timeline = timeline
            self.state = timeline.state_at(timeline.last)

    @property
    def steps(self) -> list[Step]:
        return self.timeline.steps

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.state, self.timeline.last, self.seed)

    def seed_at(self, step: int) -> int:
        since = max((first for first in self.reseeds if first <= step), default=None)
        return self.seed if since is None else self.reseeds[since]

    def apply(self, command: Command, given: Given | None = None, *, cue: bool = False) -> Step:
        """Make a decision. One that is refused raises `IllegalAction` and changes nothing.

        `given` supplies dice in place of the seed. `cue` marks a decision that belongs to a script's step.
        """
        state = self.state
        seed = self.seed_at(len(self.timeline.steps)) if self.reseeds else self.seed
        events = decide(self.game, state, command, Dice(seed, state.stage, state.round, state.rolls, given))
        if given is not None and not any(isinstance(event, Request) for event in events):
            given.finish()  # the dice of an attack are rolled when it is answered
        return self._record(command, events, seed, cue)

    def undo(self, back_to: int) -> None:
        """Go back to how things stood after step `back_to`."""
        if not 0 <= back_to < self.timeline.last:
            raise IllegalAction("there is nothing to undo")
        self.state = self.timeline.state_at(back_to)
        self.timeline.truncate(back_to)
        if self.journal is not None:
            self.journal.undo(back_to)

    def _record(self, command: Command | None, events: list[Event], seed: int, cue: bool) -> Step:
        state, steps = self.state, self.timeline.steps
        for event in events:
            event.apply(state)
        if state.pending is None:
            for event in settle(self.game, state, seed, cue):
                event.apply(state)
                events.append(event)
        step = Step(len(steps), command, tuple(events))
        steps.append(step)
        if self.journal is not None:
            self.journal.step(step)
        return step
