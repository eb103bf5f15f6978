"""Who plays the fights: this process, a pool of processes, or a Dask cluster."""

import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, redirect_stderr
from functools import partial
from itertools import islice
from typing import Any, TypeVar

from attrs import frozen

from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, WorkersLost

T = TypeVar("T")
R = TypeVar("R")
Executor = tuple[Callable[[Any, Any], Callable[[], Any]], int]
"""A way to hand a function and its argument to a worker, which gives a way to wait for the result. With
it, how many tasks to keep in the workers' hands."""

TASKS_PER_WORKER = 3
RESTARTS = 3
"""How often a pool is replaced after one of its processes is killed."""
WINDOWS_JOBS = 61
"""The most processes that Windows can wait on in one pool. More jobs would give the same result."""

_playing = threading.Event()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _marked(work: Callable[[T], R], task: T) -> R:
    _playing.set()
    try:
        return work(task)
    finally:
        _playing.clear()


def _start_worker(dismissal: Any) -> None:
    """Leave Ctrl-C to the parent, and stop at once when dismissed or orphaned."""
    from multiprocessing import connection, parent_process

    def watch(parent: Any) -> None:
        connection.wait([dismissal, parent.sentinel])
        # To die while sending a result would leave the pool waiting for the rest of it.
        while parent.is_alive() and not _playing.wait(0.1):
            pass
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()  # what is loaded stays loaded, and sweeping it would copy the parent's pages
    threading.Thread(target=watch, args=(parent_process(),), daemon=True).start()


@contextmanager
def _processes(jobs: int) -> Iterator[Executor]:
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    # Forking saves each worker its imports, but is safe only without other threads.
    context = get_context("fork" if sys.platform == "linux" and len(sys._current_frames()) == 1 else "spawn")
    dismissal, dismiss = context.Pipe(duplex=False)
    # Spawning hands standard error to a helper process, and the app's stand-in for it is not a file.
    with redirect_stderr(sys.__stderr__):
        pool = ProcessPoolExecutor(jobs, context, _start_worker, (dismissal,))
    with dismissal, dismiss, pool:
        try:
            with ExitStack() as starting:
                # A process that starts meanwhile inherits this, so Ctrl-C cannot catch it before it is ready.
                if hasattr(signal, "pthread_sigmask"):
                    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
                    starting.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
                for _ in range(jobs):
                    pool.submit(int)
            yield lambda work, task: pool.submit(_marked, work, task).result, TASKS_PER_WORKER * jobs
        finally:
            dismiss.send(None)


@frozen
class Workers:
    jobs: int | None = 1
    """How many processes play. None: one for each core."""
    scheduler: str | None = None
    """The address of a Dask scheduler, whose workers play instead."""
    apart: bool = False
    """Whether even one job gets its own process, to leave this one free."""

    def start(self) -> AbstractContextManager[Executor]:
        if self.scheduler is not None:
            try:
                from fistful.sim.lab.cluster import connected
            except ImportError:
                raise FistfulError("--scheduler needs Dask: pip install 'fistful[cluster]'") from None
            return connected(self.scheduler, TASKS_PER_WORKER)
        jobs = min(self.jobs or cores(), WINDOWS_JOBS if sys.platform == "win32" else limits.JOBS)
        return _processes(jobs) if jobs > 1 or self.apart else nullcontext((partial, 1))


class WorkerPool(ExitStack):
    """Workers that start for the first task, and are kept until this is closed, with their caches."""

    def __init__(self, workers: Workers) -> None:
        super().__init__()
        self._workers, self._restarts = workers, 0
        self._executor: Executor | None = None
        self.room = 1
        """How many tasks the workers hold at once. No more are drawn ahead, so memory stays level."""

    def map(self, work: Callable[[T], R], tasks: Iterator[T]) -> Iterator[tuple[T, R]]:
        """Each task with its result, in order."""
        owed: deque[T] = deque()
        while self._restarts <= RESTARTS:
            waits: deque[Callable[[], R]] = deque()
            try:
                self._executor = self._executor or self.enter_context(self._workers.start())
                submit, self.room = self._executor
                while True:
                    owed += islice(tasks, max(0, self.room - len(owed)))
                    if not owed:
                        return
                    waits += (submit(work, task) for task in islice(owed, len(waits), None))
                    done = waits.popleft()()
                    yield owed.popleft(), done
            except BrokenExecutor:
                self._executor, self._restarts = None, self._restarts + 1
                self.close()
        raise WorkersLost("the worker processes keep dying, perhaps for want of memory; try fewer --jobs")
