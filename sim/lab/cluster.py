"""A Dask cluster as workers. Nothing else imports Dask."""

import logging
import pickle
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from hashlib import blake2b
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from time import monotonic
from typing import Any

from fistful.sim.util.errors import FistfulError, WorkersLost

distributed: Any = import_module("distributed")
PATIENCE = 10
"""The seconds to wait for the scheduler to answer, and for a worker when it has none."""
_DYING = "the Dask workers keep dying, perhaps for want of memory"


@cache
def edition() -> str:
    """The version, and a digest of the code, since two checkouts can share a version."""
    digest, root = blake2b(digest_size=4), Path(__file__).parent.parent
    for file in sorted(root.rglob("*.py"), key=lambda file: file.parts):
        digest.update(file.read_bytes().replace(b"\r\n", b"\n"))
    return f"{version('fistful')} ({digest.hexdigest()})"


def _checker(wanted: str) -> Callable[[bytes], tuple[str | None, Any]]:
    """What a worker runs. A closure is sent whole, so a worker with no Fistful can run it and not crash."""

    def checked(parcel: bytes) -> tuple[str | None, Any]:
        """The worker's edition, and the result if that is right."""
        try:
            found = import_module("fistful.sim.lab.cluster").edition()
        except (ImportError, AttributeError):
            return None, None
        if found != wanted:
            return found, None
        work, task = pickle.loads(parcel)
        return found, work(task)

    return checked


def _versions(report: dict[str, Any]) -> dict[str, str]:
    """From Dask's report of one machine. Any two releases of one Python, such as 3.11, work together."""
    packages = report["packages"]
    return {"Dask": packages["distributed"], "Python": ".".join(packages["python"].split(".")[:2])}


class _Cluster:
    def __init__(self, client: Any, address: str) -> None:
        self._client, self._address = client, address
        self._mismatches: dict[str, str] = {}
        self._note_versions()

    def _note_versions(self) -> None:
        """Different versions of Dask often work together, so they are named only if something fails."""
        with suppress(Exception):
            found = self._client.get_versions()
            places = {"the scheduler": found["scheduler"], **found["workers"]}
            ours = _versions(found["client"])
            for place, report in places.items():
                for what, theirs in _versions(report).items():
                    if theirs != ours[what]:
                        differ = f"the {what} versions differ: {ours[what]} here and {theirs} on {place}"
                        self._mismatches[what] = f"{differ}; install the same on every machine"

    def _lost(self, why: str = "") -> WorkersLost:
        why = why or f"the Dask scheduler at {self._address} stopped answering"
        return WorkersLost(self._mismatches.get("Python") or self._mismatches.get("Dask") or why)

    def threads(self) -> int:
        try:
            return sum(self._client.sync(self._client.scheduler.ncores, callback_timeout=PATIENCE).values())
        except Exception:  # a client that has lost its scheduler fails in many ways
            raise self._lost() from None

    def await_workers(self, why: str) -> int:
        deadline = monotonic() + PATIENCE
        while not (threads := self.threads()):
            if monotonic() > deadline:
                raise self._lost(f"{why}; start one with: dask worker {self._address}")
            with suppress(Exception):
                self._client.wait_for_workers(1, timeout=PATIENCE / 10)
        self._note_versions()
        if "Python" in self._mismatches:  # a task would crash the worker, and leave nobody to ask why
            raise self._lost(why)
        return threads

    def submit(self, work: Callable[[Any], Any], task: Any) -> Callable[[], Any]:
        parcel = pickle.dumps((work, task))
        try:
            return partial(self._result, self._client.submit(_checker(edition()), parcel, pure=False))
        except Exception:
            raise self._lost() from None

    def _result(self, future: Any) -> Any:
        while True:
            try:
                found, result = future.result(timeout=PATIENCE / 5)
            except TimeoutError:
                self.await_workers("every Dask worker has gone")
            except Exception as error:
                self.threads()  # which raises if it is the scheduler that has gone
                self._note_versions()
                dying = isinstance(error, distributed.KilledWorker)
                raise self._lost(_DYING if dying else f"the Dask cluster failed: {error!r}") from None
            else:
                if found == edition():
                    return result
                has = f"Fistful {found}" if found else "an older Fistful, or none"
                raise WorkersLost(f"a Dask worker has {has}; each needs {edition()}, for the same rules")


@contextmanager
def connected(address: str, tasks_per_worker: int) -> Iterator[tuple[Any, int]]:
    """As `Workers.start` gives it."""
    # Dask logs a traceback, even after closing, for each task that is dropped when a run stops early.
    for name in ("distributed", "distributed.client", "tornado.application", "asyncio"):
        logging.getLogger(name).setLevel(logging.CRITICAL)
    if not address.strip():  # Dask would start a cluster of its own
        raise FistfulError("--scheduler needs an address, such as tcp://HOST:8786")
    warnings.filterwarnings("ignore", category=distributed.versions.VersionMismatchWarning)
    try:
        client = distributed.Client(address, timeout=PATIENCE, set_as_default=False)
    except Exception as error:
        needs = f"if one is there, check that it has Dask {distributed.__version__}, as this machine does"
        raise FistfulError(f"no Dask scheduler answers at {address}: {error}; {needs}") from None
    try:
        cluster = _Cluster(client, address)
        yield cluster.submit, tasks_per_worker * cluster.await_workers("the scheduler has no workers")
    finally:
        with suppress(Exception):
            client.close(timeout=PATIENCE / 5)
