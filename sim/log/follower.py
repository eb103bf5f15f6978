"""Following a log while a fight is being written to it."""

from pathlib import Path

from fistful.sim.log.reader import Log, Reading
from fistful.sim.log.view.censor import Censor, team_called
from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step, evolve
from fistful.sim.scenario.text import unreadable
from fistful.sim.util.errors import InputError, Problem


class Follower:
    """It only reads, and takes no lock. With a `team`, its `steps` and `state` hold no secrets."""

    def __init__(self, path: Path, team: str | None = None) -> None:
        """Raises an `InputError` if the log cannot be opened, or has no such team."""
        self.path = path
        self.trouble = ""
        """Why the view has stopped, in words that give nothing away."""
        self._stamp: object = None
        self._reading: Reading | None = None
        self._censor: Censor | None = None
        self._taken: list[Step] = []
        log = self._read()
        assert log is not None
        self.team = team if team is None else team_called(log, team)
        self.steps, self.state = self._view(log)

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
            self.steps, self.state = self._view(log)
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
                    self._reading = Reading(file, self.path)
        except (OSError, ValueError) as error:
            self._stamp = None
            raise unreadable(self.path, error) from None
        return self._reading.log

    def _view(self, log: Log) -> tuple[list[Step], State]:
        timeline = log.timeline
        if self.team is None:
            return list(timeline.steps), timeline.state_at(timeline.last)
        done = len(self._taken)
        if (
            self._censor is None
            or done > len(timeline.steps)
            or timeline.steps[done - 1] is not self._taken[-1]
        ):
            self._censor, done = Censor(timeline.opening, self.team), 0  # what is undone was never seen
        for step in timeline.steps[done:]:
            self._censor.take(step)
        self._taken, seen, latest = list(timeline.steps), self._censor.timeline, self._censor.latest
        state = seen.state_at(seen.last) if seen.steps else seen.opening.copy()
        evolve(state, latest)
        return [*seen.steps, latest], state
