"""One question being answered in the background."""

from collections.abc import Callable
from contextlib import closing
from threading import Event, Thread

from fistful.sim.util.errors import FistfulError
from fistful.tui.screens.lab.topics import Finding, Findings


class Run:
    """It writes only to itself, and the screen reads it. So a run that was replaced can touch no other."""

    def __init__(self, findings: Callable[[], Findings]) -> None:
        self.latest = Finding(0.0)
        self.error: Exception | None = None
        self._stop = Event()
        self._thread = Thread(target=self._follow, args=(findings,), daemon=True)
        self._thread.start()

    def _follow(self, findings: Callable[[], Findings]) -> None:
        try:
            with closing(findings()) as stream:
                for finding in stream:
                    if self._stop.is_set():
                        break
                    self.latest = finding
        except Exception as error:
            self.error = error

    @property
    def going(self) -> bool:
        return self._thread.is_alive() and not self._stop.is_set()

    @property
    def problem(self) -> str | None:
        """What a person can put right. Any other error is a bug, and is raised."""
        if self.error is not None and not isinstance(self.error, FistfulError):
            raise self.error
        return None if self.error is None else str(self.error)

    def stop(self) -> None:
        self._stop.set()

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)
