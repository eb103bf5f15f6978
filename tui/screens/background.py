"""One question being answered in the background."""

from collections.abc import Callable, Generator
from contextlib import closing
from threading import Event, Thread
from typing import Generic, TypeVar

from fistful.sim.util.errors import FistfulError

Answer = TypeVar("Answer")


class BackgroundRun(Generic[Answer]):
    """It writes only to itself, and the screen reads it. So a run that was replaced can touch no other."""

    def __init__(self, answers: Callable[[], Generator[Answer, None, None]], first: Answer) -> None:
        self.latest = first
        self.error: Exception | None = None
        self._stop = Event()
        self._thread = Thread(target=self._follow, args=(answers,), daemon=True)
        self._thread.start()

    def _follow(self, answers: Callable[[], Generator[Answer, None, None]]) -> None:
        try:
            with closing(answers()) as stream:
                for answer in stream:
                    if self._stop.is_set():
                        break
                    self.latest = answer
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
