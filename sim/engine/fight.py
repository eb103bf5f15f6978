"""A fight in progress: a scenario, a seed, the steps so far, and the outcome that users script against."""

from collections.abc import Callable, Mapping
from copy import deepcopy
from typing import Any, Protocol

from attrs import asdict, frozen

from fistful.sim.engine.loop import decide, settle
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice, Given, RollPhase, checked_seed, fresh_seed
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep, Timeline
from fistful.sim.rules.play import Play
from fistful.sim.rules.stages import opening_state
from fistful.sim.rules.step_odds import Policy
from fistful.sim.util.errors import IllegalAction


class FighterOutcome(dict[str, Any]):
    """A fighter's fields, which differ by game. Read them as keys or as attributes."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(name) from None


@frozen(kw_only=True)
class Outcome:
    """`ended` and a fighter's `status` may gain values in later releases."""

    winner: str | None
    ended: str | None
    rounds: int
    steps: int
    seed: int
    fight: int
    """Which fight of a run the other fields describe, from 1. `steps` counts the whole run."""
    fighters: dict[str, FighterOutcome]
    """By name. Each has `team`, `status`, `at`, `hp_left` and more."""

    def as_dict(self) -> dict[str, Any]:
        """The fields as `--json` prints them."""
        fighters = {name: deepcopy(dict(fields)) for name, fields in self.fighters.items()}
        return asdict(self, recurse=False) | {"fighters": fighters}


def outcome_of(state: State, steps: int, seed: int) -> Outcome:
    fighters = {}
    for name, fighter in state.fighters.items():
        fields = fighters[name] = FighterOutcome(team=fighter.team, status=fighter.status.value)
        fields["at"] = fighter.at and list(fighter.at)
        fields |= {each: getattr(fighter, each) for each in ("hp", "hp_left", *state.game.outcome_fields)}
        if not state.mechanics.is_empty or fighter.numbers:
            fields["conditions"] = {each.name: each.stacks for each in fighter.conditions}
            fields["numbers"] = dict(fighter.numbers)
        if fighter.tracks or not state.game.parts:  # a game with parts has fields of its own for wounds
            others = {track: fighter.derived.sizes[track] - lost for track, lost in fighter.tracks}
            fields["tracks"] = {state.game.first_track.name: fighter.hp_left, **others}
    return Outcome(
        winner=state.winner,
        ended=state.ended and state.ended.value,
        rounds=state.round,
        steps=steps,
        seed=seed,
        fight=state.stage + 1,
        fighters=fighters,
    )


_OWN = RollPhase.OWN


class Journal(Protocol):
    """Hears of each change to a fight as it is made. If it raises, the change still stands."""

    def step(self, step: LogStep) -> None: ...

    def undo(self, back_to: int) -> None: ...


class Fight:
    def __init__(
        self,
        scenario: Scenario,
        seed: int | None = None,
        timeline: Timeline | None = None,
        given: Given | None = None,
    ) -> None:
        """Start a fight, or with `timeline`, take up one that has begun. `given` has the dice of step 0."""
        self.scenario = scenario
        self.game = scenario.game
        seed = scenario.seed if seed is None else seed
        self.seed = fresh_seed() if seed is None else checked_seed(seed)
        self.reseeds: dict[int, int] = {}
        """For a what-if with fresh dice: each step from which another seed is used, and that seed."""
        self.journal: Journal | None = None
        if timeline is None:
            self.timeline = Timeline(opening_state(scenario))
            self.state = state = self.timeline.opening.copy()
            play = Play(state, Dice(self.seed, state.stage, state.round, state.rolls, given))
            settle(play)
            self.timeline.steps.append(LogStep(0, None, tuple(play.events)))
        else:
            self.timeline = timeline
            self.state = timeline.state_at(timeline.last)

    @property
    def steps(self) -> list[LogStep]:
        return self.timeline.steps

    @property
    def outcome(self) -> Outcome:
        return outcome_of(self.state, self.timeline.last, self.seed)

    def seed_at(self, step: int) -> int:
        since = max((first for first in self.reseeds if first <= step), default=None)
        return self.seed if since is None else self.reseeds[since]

    def apply(self, command: Command, given: Given | None = None, *, cue: bool = False) -> LogStep:
        """Make a decision. One that is refused raises `IllegalAction` and changes nothing.

        `given` supplies dice in place of the seed. `cue` marks a decision that belongs to a script's step.
        """
        state, steps = self.state, self.timeline.steps
        seed = self.seed_at(len(steps)) if self.reseeds else self.seed
        play = Play(state, Dice(seed, state.stage, state.round, state.rolls, given))
        try:
            decide(play, command)
            if state.pending is None:
                settle(play, cue)
                if given is not None:
                    given.finish()
        except BaseException:  # dice that are wanted or miscounted show only part of the way through
            if play.events:
                state.restore(self.timeline.state_at(self.timeline.last))
            raise
        step = LogStep(len(steps), command, tuple(play.events))
        steps.append(step)
        if self.journal is not None:
            self.journal.step(step)
        return step

    def hurry(self, bots: Callable[[State], Command | None], policies: Mapping[str, Policy] = {}) -> None:
        """Play to the end of this fight and keep it all as one step, for a caller who only counts events.

        The tactics in `policies` make their choices by those, and so no attack pauses for them.
        """
        state, steps = self.state, self.timeline.steps
        dice = Dice(self.seed, state.stage, state.round, state.rolls)
        play = Play(state, dice)
        play.policies = policies
        while state.contested and not state.ended and (command := bots(state)):
            dice.part, dice.exchange, play.effects_run, play.applied = _OWN, 0, 0, None
            decide(play, command)
            if state.pending is None:
                settle(play)
        steps.append(LogStep(len(steps), None, tuple(play.events)))

    def undo(self, back_to: int) -> None:
        """Go back to how things stood after step `back_to`."""
        if not 0 <= back_to < self.timeline.last:
            raise IllegalAction("there is nothing to undo")
        self.state = self.timeline.state_at(back_to)
        self.timeline.truncate(back_to)
        if self.journal is not None:
            self.journal.undo(back_to)
