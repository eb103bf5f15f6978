import subprocess
import sys

import pytest

from fistful.sim.log import writer
from fistful.sim.log.reader import read_log
from fistful.sim.model.commands import Note
from fistful.sim.util.limits import LINE_BYTES, LOG_BYTES
from tests.helpers import start
from tests.sim.log.helpers import DUEL, FROZEN

capped = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a cap on memory")


def replay_capped(path):
    from tests.sim.scenario.excesses import _cap

    command = [
        sys.executable,
        "-c",
        "from fistful.tui.cli import main; main()",
        "replay",
        str(path),
        "--text",
    ]
    return subprocess.run(command, capture_output=True, text=True, preexec_fn=_cap, check=False)


@capped
@pytest.mark.parametrize(
    ("size", "words"),
    [
        (LOG_BYTES + 1, f"big.jsonl: this is past the limit of {LOG_BYTES:,} bytes"),
        (LOG_BYTES, f"big.jsonl:21: this line is past the limit of {LINE_BYTES:,} bytes"),
    ],
)
def test_a_log_past_a_limit_is_refused_under_a_memory_cap(tmp_path, size, words):
    with (path := tmp_path / "big.jsonl").open("wb") as file:
        file.write(b"".join(FROZEN[0].read_bytes().splitlines(keepends=True)[:20]) + b"{")
        file.truncate(size)
    done = replay_capped(path)
    assert done.returncode == 2, done.stderr
    assert words in done.stderr


@pytest.mark.parametrize("limit", ["LOG_BYTES", "LINE_BYTES"])
def test_no_log_is_written_that_could_not_be_read(tmp_path, monkeypatch, limit):
    fight = start(DUEL)
    monkeypatch.setattr(writer, limit, 20_000)
    refused = pytest.raises(writer.LogWriteError, match="limit of 20,000 bytes")
    with writer.record(fight, path := tmp_path / "fight.jsonl"), refused:
        fight.apply(Note("x" * 10_000))
    assert read_log(path).timeline.last == 0
