"""The one family of errors that is shown to a person in place of a traceback."""

from fistful.sim.util.classes import frozen

OUT_OF_MEMORY = "the machine ran out of memory; close other programs, or try a smaller fight or fewer --jobs"


class FistfulError(Exception):
    """Something a person can put right. The message says what."""


@frozen
class Problem:
    """One fault in a file. `line` counts from 1, and `source` is that line's text."""

    file: str
    line: int | None
    message: str
    source: str | None = None

    def __str__(self) -> str:
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}" if place else self.message


class InputError(FistfulError):
    """A file or an option that cannot be used, with every problem found in it."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class IllegalAction(FistfulError):
    """The rules do not allow this now. Nothing has changed."""


class OutOfTurn(IllegalAction):
    """The action must wait for its fighter's turn."""


class WorkersLost(FistfulError):
    """Nobody is left who can play a batch's fights. What was finished before this is sound."""
