"""Exit statuses when the trouble is with the output or the terminal, and not with the input."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import run_cli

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
