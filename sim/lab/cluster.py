"""A Dask cluster as workers. Nothing else imports Dask."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from hashlib import blake2b
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from time import monotonic
from typing import Any

from fistful.sim.lab.hiring import TASKS_PER_WORKER, Hired, WorkersLost
from fistful.sim.util.errors import FistfulError

PATIENCE = 10
"""The seconds to wait for the scheduler to answer, and for a worker when it has none."""


@cache
def edition() -> str:
    """The version, and a digest of the code, since two checkouts can share a version."""
    digest, root = blake2b(digest_size=4), Path(__file__).parent.parent
    for file in sorted(root.rglob("*.py"), key=lambda file: file.parts):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('fistful')} ({digest.hexdigest()})"


def _checked(wanted: str, parcel: bytes) -> tuple[str, Any]:
    """What a worker runs: its edition, and the result if that is right. Keep its name and arguments."""
    if edition() != wanted:
        return edition(), None
    work, task = pickle.loads(parcel)
    return wanted, work(task)


def _other_edition(found: str) -> str:
    return f"a Dask worker has {found}; each needs Fistful {edition()}, to play by the same rules"


class _Cluster:
    def __init__(self, distributed: Any, client: Any, address: str) -> None:
        self._distributed, self._client, self._address = distributed, client, address
        self._mismatch = ""
        self._note_versions()

    def _note_versions(self) -> None:
        """Different versions of Dask often work together, so they are named only if something fails."""
        with suppress(Exception):
            found = self._client.get_versions()
            places = {"the scheduler": found["scheduler"], **found["workers"]}
            ours = found["client"]["packages"]["distributed"]
            for place, report in places.items():
                if (theirs := report["packages"]["distributed"]) != ours:
                    self._mismatch = (
                        f"the Dask versions differ: {ours} here and {theirs} on {place}; "
                        "install the same on every machine"
                    )

    def _lost(self, why: str) -> WorkersLost:
        return WorkersLost(self._mismatch or why)

    def threads(self) -> int:
        try:
            return sum(self._client.sync(self._client.scheduler.ncores, callback_timeout=PATIENCE).values())
        except Exception:  # a client that has lost its scheduler fails in many ways
            raise self._lost(f"the Dask scheduler at {self._address} stopped answering") from None

    def await_workers(self, why: str) -> int:
        deadline = monotonic() + PATIENCE
        while not (threads := self.threads()):
            if monotonic() > deadline:
                raise self._lost(f"{why}; start one with: dask worker {self._address}")
            with suppress(Exception):
                self._client.wait_for_workers(1, timeout=PATIENCE / 10)
        return threads

    def submit(self, work: Callable[[Any], Any], task: Any) -> Any:
        parcel = pickle.dumps((work, task))
        try:
            return self._client.submit(_checked, edition(), parcel, pure=False)
        except Exception:
            raise self._lost(f"the Dask scheduler at {self._address} stopped answering") from None

    def result(self, future: Any) -> Any:
        while True:
            try:
                found, result = future.result(timeout=PATIENCE / 5)
            except TimeoutError:
                self.await_workers("every Dask worker has gone")
            except Exception as error:
                raise self._explained(error) from None
            else:
                if found != edition():
                    raise WorkersLost(_other_edition(f"Fistful {found}"))
                return result

    def _explained(self, error: Exception) -> WorkersLost:
        self.threads()
        self._note_versions()
        if isinstance(error, self._distributed.KilledWorker):
            return self._lost("the Dask workers keep dying, perhaps for want of memory")
        if isinstance(error, ImportError | AttributeError) or "deserializ" in str(error):
            return self._lost(_other_edition("another Fistful or none, or the scheduler has"))
        return self._lost(f"the Dask cluster failed: {error!r}")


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
        with warnings.catch_warnings(action="ignore"):
            client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except Exception as error:
        ours = f"it must run Dask {distributed.__version__}, as this machine does"
        why = str(error) if isinstance(error, OSError | ValueError) else f"{error!r}; {ours}"
        raise FistfulError(f"no Dask scheduler answers at {address}: {why}") from None
    try:
        cluster = _Cluster(distributed, client, address)
        threads = cluster.await_workers("the scheduler has no workers")
        yield Hired(cluster.submit, cluster.result, TASKS_PER_WORKER * threads)
    finally:
        with suppress(Exception):
            client.close(timeout=PATIENCE / 5)
