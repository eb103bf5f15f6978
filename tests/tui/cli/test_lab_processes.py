"""Real worker processes and a real Dask cluster, on loopback only."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from multiprocessing import active_children
from unittest.mock import Mock

import psutil
import pytest

from fistful.sim.lab import cluster, workers
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import BatchStudy, Sampling, Trial
from fistful.sim.lab.workers import Workers
from fistful.sim.util.errors import WorkersLost
from tests.helpers import ROOT, run_cli, run_json
from tests.sim.lab.fights import saved

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform == "win32", reason="these send POSIX signals"),
]

FIGHTS = 1200


@pytest.fixture(scope="module")
def yard(tmp_path_factory):
    return saved(tmp_path_factory.mktemp("lab"))


def printed(yard, *flags):
    return run_cli("batch", yard, "--seed", 9, "--json", *flags).stdout


@pytest.fixture(scope="module")
def alone(yard):
    return printed(yard, "-n", FIGHTS, "--jobs", 1)


def sabotaged(yard, workers, kill):
    """The JSON of a batch during which `kill` is called, once some fights are in."""
    killed_at = None
    for stage in BatchStudy(Setup.load(yard)).run(Sampling(fights=FIGHTS, seed=9), workers):
        if killed_at is None and stage.answer().fights >= 20:
            killed_at = stage.answer().fights
            kill()
    assert killed_at < FIGHTS / 2
    return json.dumps(stage.answer().fields()) + "\n"


def test_two_jobs_print_what_one_does(yard, alone):
    assert printed(yard, "-n", FIGHTS, "--jobs", 2) == alone
    assert printed(yard, "--precision", "6%", "--jobs", 2) == printed(yard, "--precision", "6%", "--jobs", 1)


def test_a_killed_process_is_replaced(yard, alone):
    others = set(active_children())
    assert sabotaged(yard, Workers(2), lambda: (set(active_children()) - others).pop().kill()) == alone
    assert set(active_children()) <= others


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture
def launch(tmp_path):
    started = []

    def launch(*args, **options):
        options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
        # A suite that runs in a shell's background ignores Ctrl-C, and its children would inherit that.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        command = [sys.executable, *map(str, args)]
        started.append(subprocess.Popen(command, cwd=ROOT, start_new_session=True, text=True, **options))
        return started[-1]

    yield launch
    for process in started:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.communicate()


class Dask:
    """A scheduler, which starts with no workers."""

    def __init__(self, launch, folder):
        self._launch, self._folder, card = launch, folder, folder / "scheduler.json"
        self._local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
        self._local += "--scheduler-file", card
        self.scheduler = launch("-m", "distributed.cli.dask_scheduler", "--port", 0, *self._local)
        self._card = card

    @property
    def address(self):
        wait_until(lambda: self._card.exists() and self._card.read_text().rstrip().endswith("}"))
        return json.loads(self._card.read_text())["address"]

    def worker(self, first="pass"):
        code = f"{first}; from distributed.cli.dask_worker import main; main()"
        small = "--nthreads", 1, "--no-nanny", "--local-directory", self._folder
        return self._launch("-c", code, *self._local, *small)

    def wait_for(self, workers):
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(workers, timeout=60)


def cut_short(yard, dask, monkeypatch, mishap):
    """What an endless batch says of a mishap that comes once some fights are in. It must keep those."""
    stages = Trial.updates

    def meddled(trial, pool):
        waiting = [mishap]
        for stage in stages(trial, pool):
            if waiting and stage.answer().fights >= 20:
                waiting.pop()()
            yield stage

    with monkeypatch.context() as patch:
        patch.setattr(Trial, "updates", meddled)
        found = run_json("batch", yard, "--seed", 9, "-n", 10**9, "--scheduler", dask.address, status=2)
    (problem,) = found.pop("problems")
    assert found["fights"] >= 20
    assert found == json.loads(printed(yard, "-n", found["fights"], "--jobs", 1)) | {"interrupted": True}
    return problem["message"]


def test_a_dask_cluster_prints_the_same_and_keeps_its_fights_whatever_is_lost(
    yard, alone, launch, tmp_path, monkeypatch
):
    dask = Dask(launch, tmp_path)
    first, second = dask.worker(), dask.worker()
    dask.wait_for(2)
    assert printed(yard, "-n", FIGHTS, "--scheduler", dask.address) == alone
    assert sabotaged(yard, Workers(scheduler=dask.address), first.kill) == alone

    def join_late():
        late.append(dask.worker("from fistful.sim.lab import cluster; cluster.edition = lambda: '0.0.1'"))
        dask.wait_for(2)

    late = []
    assert "a Dask worker has Fistful 0.0.1" in cut_short(yard, dask, monkeypatch, join_late)
    late[0].kill()

    def lose(process):
        return lambda: (monkeypatch.setattr(cluster, "PATIENCE", 0.5), process.kill())

    assert "every Dask worker has gone" in cut_short(yard, dask, monkeypatch, lose(second))
    monkeypatch.setattr(cluster, "PATIENCE", 10)
    dask.worker()
    dask.wait_for(1)
    assert "stopped answering" in cut_short(yard, dask, monkeypatch, lose(dask.scheduler))


def having(dask, python="3.11.2.final.0"):
    return {"packages": {"distributed": dask, "python": python}}


def test_a_worker_on_another_python_is_named_before_it_is_given_a_task():
    client = Mock(**{"sync.return_value": {"far": 1}})
    versions = client.get_versions.return_value = {"client": having("2"), "scheduler": having("2")}
    versions["workers"] = {"near": having("2", "3.11.9.final.0")}
    workers = cluster._Cluster(client, "nowhere")
    assert workers.await_workers("no workers") == 1
    versions["workers"]["far"] = having("1", "3.12.1.final.0")
    with pytest.raises(WorkersLost, match=r"the Python versions differ: 3\.11 here and 3\.12 on far"):
        workers.await_workers("no workers")


def test_a_cluster_that_fails_with_another_dask_says_so():
    client = Mock(**{"sync.side_effect": OSError})
    client.get_versions.return_value = {"client": having("2"), "scheduler": having("1"), "workers": {}}
    with pytest.raises(WorkersLost, match="the Dask versions differ: 2 here and 1 on the scheduler"):
        cluster._Cluster(client, "nowhere").threads()


def test_windows_is_never_asked_for_more_processes_than_it_allows(monkeypatch):
    monkeypatch.setattr(workers, "sys", Mock(platform="win32"))
    monkeypatch.setattr(workers, "_processes", lambda jobs: jobs)
    monkeypatch.setattr(workers, "cores", lambda: 128)
    assert [Workers(jobs).start() for jobs in (8, 62, None)] == [8, 61, 61]


def test_an_address_that_does_not_answer_is_an_error(yard, monkeypatch):
    monkeypatch.setattr(cluster, "PATIENCE", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        assert "no Dask scheduler answers" in run_cli("batch", yard, "--scheduler", address, status=2).stderr


def test_a_scheduler_without_the_extra_says_how_to_get_it(yard, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, "fistful.sim.lab.cluster")
    assert "fistful[cluster]" in run_cli("batch", yard, "--scheduler", "unused", status=2).stderr


def endless_batch(launch, yard):
    """A batch in its own process group, and its workers once both are hard at it."""
    flags = "batch", yard, "-n", 10**9, "--seed", 9, "--jobs", 2, "--json"
    batch = launch(
        "-c",
        "from fistful.tui.cli import main; main()",
        *flags,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )

    def busy():
        workers = [child for child in psutil.Process(batch.pid).children() if child.cpu_times().user > 0.25]
        return len(workers) == 2 and workers

    return batch, wait_until(busy)


def test_ctrl_c_reports_what_has_finished_and_leaves_no_worker(launch, yard):
    batch, workers = endless_batch(launch, yard)
    os.killpg(batch.pid, signal.SIGINT)
    out, err = batch.communicate(timeout=30)
    partial = json.loads(out)
    assert (batch.returncode, err) == (130, "Interrupted: this is what had finished.\n")
    assert not any(worker.is_running() for worker in workers)
    assert partial == run_json("batch", yard, "-n", partial["fights"], "--seed", 9, "--jobs", 1) | {
        "interrupted": True
    }


def test_workers_do_not_outlive_a_killed_batch(launch, yard):
    batch, workers = endless_batch(launch, yard)
    batch.kill()

    def gone(worker):
        with suppress(psutil.NoSuchProcess):
            return worker.status() == psutil.STATUS_ZOMBIE
        return True

    assert wait_until(lambda: all(map(gone, workers)))


def test_json_needs_neither_rich_nor_dask(launch, yard):
    code = (
        "import sys; from fistful.tui.cli import cli; cli(sys.argv[1:], standalone_mode=False);"
        "sys.exit(len({'rich', 'textual', 'dask', 'distributed'} & set(sys.modules)))"
    )
    assert launch("-c", code, "batch", yard, "-n", 2, "--json").wait(60) == 0


def test_a_terminal_gets_a_progress_bar_on_standard_error(launch, yard):
    terminal, its_end = os.openpty()
    flags = "batch", yard, "-n", 50, "--jobs", 1, "--json"
    batch = launch(
        "-c", "from fistful.tui.cli import main; main()", *flags, stdout=subprocess.PIPE, stderr=its_end
    )
    assert json.loads(batch.communicate(timeout=60)[0])["fights"] == 50
    assert b"#]  100%" in os.read(terminal, 65536)
    os.close(terminal)
    os.close(its_end)
