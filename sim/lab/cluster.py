"""A Dask cluster as an executor. Nothing else imports Dask."""

import logging
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from importlib import import_module
from importlib.metadata import version

from fistful.sim.lab.hiring import TASKS_PER_WORKER, Hired
from fistful.sim.util.errors import FistfulError

PATIENCE = 10
"""The seconds to wait for the scheduler, and then for its first worker."""


@contextmanager
def connected(address: str) -> Iterator[Hired]:
    try:
        distributed = import_module("distributed")
    except ImportError:
        raise FistfulError("--scheduler needs Dask: pip install 'fistful[cluster]'") from None
    # Dask logs a traceback, even after closing, for each task that is dropped when a run stops early.
    for name in ("distributed", "distributed.client", "tornado.application", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    if not address.strip():  # Dask would start a cluster of its own
        raise FistfulError("--scheduler needs an address, such as tcp://HOST:8786")
    try:
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise FistfulError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE)
        except TimeoutError:
            raise FistfulError(
                f"the scheduler has no workers; start one with: dask worker {address}"
            ) from None
        ours = version("fistful")
        for worker, theirs in client.run(version, "fistful", on_error="return").items():
            if theirs != ours and not isinstance(theirs, OSError):
                raise FistfulError(f"the worker at {worker} needs Fistful {ours}, to play by the same rules")
        try:
            yield client.get_executor(pure=False), TASKS_PER_WORKER * max(1, sum(client.nthreads().values()))
        except (CancelledError, OSError):
            raise FistfulError(f"the Dask scheduler at {address} stopped answering") from None
        except distributed.KilledWorker:
            raise FistfulError("the Dask workers keep dying, perhaps for want of memory") from None
