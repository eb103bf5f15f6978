"""Exit statuses when the trouble is with the output or the terminal, and not with the input."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import run_cli, run_json

FISTFUL = str(Path(sys.executable).with_name("fistful"))


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("args", [["roll", "3"], ["--version"]])
def test_a_full_disk_on_standard_output_is_a_message(args):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([FISTFUL, *args], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (2, "error: cannot write the output: No space left on device\n")


def test_a_closed_pipe_is_not_mistaken_for_a_difference():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([FISTFUL, "roll", "3"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (141, b"")


def test_nor_is_ctrl_c(monkeypatch):
    def interrupt(*args):
        raise KeyboardInterrupt

    monkeypatch.setattr("fistful.tui.cli.fights.play_out", interrupt)
    run_cli("run", "duel", status=130)


INTERRUPTER = """
import sys
module = sys.argv.pop(1)
class Interrupter:
    def find_spec(self, name, *_):
        if name == module:
            raise KeyboardInterrupt
sys.meta_path.insert(0, Interrupter())
from fistful.__main__ import main
main()
"""


@pytest.mark.parametrize("args", [["click", "roll", "3"], ["fistful.tui.cli.fights", "--help"]])
def test_nor_is_ctrl_c_during_start_up(args):
    done = subprocess.run([sys.executable, "-c", INTERRUPTER, *args], capture_output=True)
    assert (done.returncode, done.stderr) == (130, b"")


def test_running_out_of_memory_is_a_message(monkeypatch):
    monkeypatch.setattr("fistful.tui.cli.fights.play_out", lambda *_: bytearray(2**62))
    assert "out of memory" in run_json("run", "duel", status=2)["problems"][0]["message"]


def test_a_seed_may_have_thousands_of_digits_up_to_a_limit():
    assert run_json("batch", "duel", "-n", 2, "-j", 1, "--seed", "9" * 4000)["seed"] == 10**4000 - 1
    assert "4,300 digits" in run_cli("batch", "duel", "-n", 2, "-j", 1, "--seed", "9" * 4299, status=2).stderr
