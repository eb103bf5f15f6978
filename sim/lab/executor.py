"""What every source of workers gives: this process, processes on this machine, or a cluster."""

from collections.abc import Callable
from typing import Any, NamedTuple

from fistful.sim.util.errors import FistfulError

TASKS_PER_WORKER = 3


class WorkersLost(FistfulError):
    """Nobody is left who can play. What was finished before this is sound."""


class Executor(NamedTuple):
    submit: Callable[[Callable[[Any], Any], Any], Any]
    """Hands a function and its argument to a worker, and gives a future."""
    result: Callable[[Any], Any]
    """Waits for a future."""
    room: int
    """How many tasks to keep in the workers' hands."""
