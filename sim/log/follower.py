"""Following a log while a fight is being written to it."""

from itertools import chain
from pathlib import Path

import attrs

from fistful.sim.log.awaited import AwaitedRoll, awaited
from fistful.sim.log.reader import Log, LogReader
from fistful.sim.log.view.censor import Censor, team_called
from fistful.sim.log.view.records import Sighted
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep, Timeline, evolve
from fistful.sim.scenario.text import unreadable
from fistful.sim.util.errors import InputError, Problem


class Follower:
    """It only reads, and takes no lock. With a `team`, its `timeline` and `state` hold no secrets."""

    def __init__(self, path: Path, team: str | None = None) -> None:
        """Raises an `InputError` if the log cannot be opened, or has no such team."""
        self.path = path
        self.trouble = ""
        """Why the view has stopped, in words that give nothing away."""
        self._stamp: object = None
        self._reading: LogReader | None = None
        self._censor: Censor | None = None
        self._taken: list[LogStep] = []
        log = self._read()
        assert log is not None
        self.team = team if team is None else team_called(log, team)
        self.timeline, self.state = self._view(log)

    @property
    def awaited(self) -> AwaitedRoll | None:
        """The real dice that play is waiting for, unless that would give away someone unseen."""
        roll, censor = awaited(self.path), self._censor
        if roll is None or censor is None:
            return roll
        seen = AwaitedRoll(censor.name_of(roll.who), roll.dice, censor.name_of(roll.against))
        return seen if seen.who and (seen.against or not roll.against) else None

    def poll(self) -> bool:
        """Take in whatever has been written. Gives whether there is anything new to show."""
        before = self.trouble
        try:
            log = self._read()
        except InputError as error:
            line = self.team is None and error.problems[0].line  # the number counts unseen steps too
            self._reading = None
            self.trouble = f"Line {line} of the log cannot be read" if line else "The log cannot be read"
            return self.trouble != before
        if log is not None:
            self.trouble = ""
            self.timeline, self.state = self._view(log)
        return log is not None

    def _read(self) -> Log | None:
        """None if the file is as it was."""
        try:
            if self.path.exists() and not self.path.is_file():
                raise InputError(Problem(str(self.path), None, "only an ordinary file can be watched"))
            status = self.path.stat()
            stamp = (status.st_ino, status.st_size, status.st_mtime_ns)
            if stamp == self._stamp:
                return None
            self._stamp = stamp
            with self.path.open("rb") as file:
                if self._reading is None or not self._reading.read_on(file):
                    file.seek(0)
                    self._reading = LogReader(file, self.path)
        except (OSError, ValueError) as error:
            self._stamp = None
            raise unreadable(self.path, error) from None
        return self._reading.log

    def _view(self, log: Log) -> tuple[Timeline, State]:
        timeline = log.timeline
        if self.team is None:
            return timeline, timeline.state_at(timeline.last)
        done = len(self._taken)
        goes_on = 0 < done <= len(timeline.steps) and timeline.steps[done - 1] is self._taken[-1]
        if self._censor is None or not goes_on:
            self._censor, done = Censor(timeline.opening, self.team), 0  # what is undone was never seen
        for step in timeline.steps[done:]:
            self._censor.take(step)
        self._taken, seen, latest = list(timeline.steps), self._censor.timeline, self._censor.latest
        state = seen.state_at(seen.last) if seen.steps else seen.opening.copy()
        evolve(state, latest)
        view = Timeline(seen.opening, [*seen.steps, latest])
        sightings = (event for step in view.steps for event in step.events if isinstance(event, Sighted))
        figures = chain(view.opening.fighters.values(), *(sighted.changed for sighted in sightings))
        met = {figure.name: figure.sheet for figure in figures}
        state.scenario = attrs.evolve(state.scenario, fighters=tuple(met.values()))  # so each keeps its token
        return view, state
