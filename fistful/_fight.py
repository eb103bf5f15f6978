"""Fights: played out singly or in a batch, replayed from a log, or taken one decision at a time."""

import sys
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields
from os import PathLike
from pathlib import Path
from typing import Any, Self, TypeGuard
from warnings import warn

import attrs

from fistful._position import Action, Bot, Position, Seats, read_action
from fistful._scenario import Source, loaded
from fistful.sim.bots import autoplay
from fistful.sim.engine import codec, fight, loop
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice, checked_seed, scripted
from fistful.sim.model.die import ScriptedFaces
from fistful.sim.model.events import Rolled
from fistful.sim.model.scenario import AfterScript
from fistful.sim.rules.play import Play
from fistful.sim.story.report import fight_text
from fistful.sim.testing.outcomes import outcome_text
from fistful.sim.util.errors import IllegalAction


def is_snapshot(other: object) -> TypeGuard[Any]:
    """Whether `other` is syrupy's `snapshot` fixture."""
    module = sys.modules.get("syrupy.assertion")
    return module is not None and isinstance(other, module.SnapshotAssertion)


def snapshot_matches(snapshot: Any, text: str) -> bool:
    from fistful.sim.testing.snapshots import matches  # it imports pytest

    return matches(snapshot, text)


class Outcome(fight.Outcome):
    """How a fight stands. It can also be compared with a `snapshot`."""

    def __eq__(self, other: object) -> bool:
        if is_snapshot(other):
            return snapshot_matches(other, outcome_text(self.as_dict()))
        return super().__eq__(other)


class Fight(Position):
    """A position with its dice and its past. A new one has played its scenario's script, if there is one."""

    def __init__(self, scenario: Source, seed: int | None = None) -> None:
        self._take(fight.Fight(loaded(scenario), seed))
        autoplay.play_script(self._fight)

    def _take(self, played: fight.Fight) -> Self:
        self._fight, self._state = played, played.state
        return self

    @property
    def outcome(self) -> Outcome:
        return Outcome(**attrs.asdict(self._fight.outcome, recurse=False))

    @property
    def events(self) -> list[dict[str, Any]]:
        """Everything that has happened, in order, as the log has it."""
        return [codec.encode(event) for step in self._fight.steps for event in step.events]

    def story(self) -> str:
        """What `fistful run` prints."""
        return fight_text(self._fight.scenario, self._fight.seed, self._fight.steps, self._fight.state)

    def at(self, step: int) -> Position:
        """The position after a step, from 0 to `outcome.steps`."""
        return Position(self._fight.timeline.state_at(step))

    def _checked(self, action: Action) -> tuple[Command, ScriptedFaces | None]:
        """A fight has dice, so it also tries the faces that the action gives."""
        played, state = self._fight, self._state
        command, faces = read_action(played.game, action)
        given = None if faces is None else scripted(faces)
        seed = played.seed_at(len(played.steps))
        play = Play(state.copy(), Dice(seed, state.stage, state.round, state.rolls, given))
        loop.decide(play, command)
        if given and play.state.pending is not None and not any(isinstance(e, Rolled) for e in play.events):
            raise IllegalAction("its dice are rolled when it is answered: give them with the defence")
        if given:
            given.finish()
        return command, faces

    def push(self, action: Action) -> None:
        """Make one decision. One that is not allowed raises `IllegalAction`, and changes nothing."""
        autoplay.play_script(self._fight)  # a log may end part of the way through one
        command, faces = self._checked(action)
        self._fight.apply(command, None if faces is None else scripted(faces))
        autoplay.play_script(self._fight)

    def undo(self) -> None:
        """Take back the last decision that was not a script's."""
        timeline = self._fight.timeline
        earlier = range(timeline.last - 1, -1, -1)
        self._fight.undo(next((step for step in earlier if not timeline.state_at(step).script_left), -1))
        self._take(self._fight)

    def play_out(self, bots: Mapping[str, Bot] | None = None) -> Self:
        """Let bots make every decision that is left. `bots` are your own, by team or fighter."""
        played, seats = self._fight, Seats(self._fight.scenario, bots or {})
        autoplay.play_script(played)
        while command := seats(played.state):
            played.apply(command)
            autoplay.play_script(played)
        return self

    def save(self, path: str | PathLike[str], *, force: bool = False) -> None:
        """Write the fight so far as a log. A file that exists is kept, unless `force` is set."""
        from fistful.sim.log.writer import record  # most fights need no log

        record(self._fight, Path(path), force).close()

    def __eq__(self, other: object) -> bool:
        return snapshot_matches(other, self.story()) if is_snapshot(other) else NotImplemented

    __hash__ = Position.__hash__

    def __repr__(self) -> str:
        return self.story()  # what syrupy keeps of `snapshot == fight`, where it never asks `__eq__`


def run(scenario: Source, seed: int | None = None, *, bots: Mapping[str, Bot] | None = None) -> Fight:
    """Play a scenario as `fistful run` does. `bots` are your own, by team or fighter."""
    played = fight.Fight(loaded(scenario), seed)
    autoplay.play_out(played, AfterScript.STOP, Seats(played.scenario, bots or {}))
    return Fight.__new__(Fight)._take(played)


def replay(log: str | PathLike[str]) -> Fight:
    """The fight in a log, as it was written. Playing on from there leaves the file as it is."""
    from fistful.sim.log.reader import read_log  # most fights need no log

    opened = read_log(Path(log))
    for problem in opened.warnings:
        warn(str(problem), stacklevel=2)
    return Fight.__new__(Fight)._take(opened.fight())


@dataclass(frozen=True, kw_only=True)
class Batch:
    """How a batch came out, in the fields of `fistful batch --json`."""

    fights: int
    wins: dict[str, int]
    draws: int
    interval: dict[str, list[float]]
    """For each team, the low and high ends of a 95% interval for its chance to win."""
    mean_rounds: float
    seed: int
    measures: dict[str, dict[str, Any]] = field(default_factory=dict)
    """For each formula, its `mean` and a 95% `interval`."""
    teams: dict[str, dict[str, Any]] = field(default_factory=dict)
    fighters: dict[str, dict[str, Any]] = field(default_factory=dict)

    def as_dict(self) -> dict[str, Any]:
        return asdict(self)


def batch(
    scenario: Source,
    n: int,
    seed: int | None = None,
    *,
    bots: Mapping[str, Bot] | None = None,
    jobs: int = 1,
    measures: str | Sequence[str] = (),
    team: str | None = None,
) -> Batch:
    """Play `n` fights as `fistful batch` does. With several jobs, `pickle` must be able to send `bots`.

    `measures` are formulas about `team`, which by default is the party.
    """
    from fistful.sim.lab.study import run_batch  # it is slow to import, and one fight needs none of it

    found = loaded(scenario)
    seed = None if seed is None else checked_seed(seed)
    formulas = [measures] if isinstance(measures, str) else [str(each) for each in measures]
    chooser = Seats(found, bots) if bots else autoplay.choose
    figures = run_batch(found, n, seed, bots=chooser, jobs=jobs, team=team, measures=formulas).fields()
    return Batch(**{each.name: figures[each.name] for each in fields(Batch)})
