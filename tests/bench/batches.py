"""Two jobs against one, and peak memory at ten times the fights. Name `jobs` or `memory` to run only that.

Elapsed times need an idle machine. CPU times show what sharing the work costs even on a busy one.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

from tests.bench.fixtures import duel, skirmish

FIGHTS = {"duel": (duel, 20_000), "four-a-side": (skirmish, 3_000)}
TRIES = 3


class Cost(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float


def batch(file, fights, jobs):
    """The whole command, start-up included. The memory is the peak of its largest process."""
    flags = "batch", file, "-n", fights, "--seed", 1, "--jobs", jobs, "--json"
    command = [sys.executable, "-c", "from fistful.tui.cli import main; main()", *map(str, flags)]
    began = perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(perf_counter() - began, usage.ru_utime + usage.ru_stime, peak)


def main(parts):
    with TemporaryDirectory() as folder:
        for name, (build, fights) in FIGHTS.items():
            file = Path(folder, f"{name}.json")
            file.write_text(json.dumps(build().document))
            print(f"{name}, {fights:,} fights")
            if "jobs" in parts:
                tries = [(batch(file, fights, 1), batch(file, fights, 2)) for _ in range(TRIES)]
                one, two = map(min, zip(*tries, strict=True))
                print(f"  one job: {one.seconds:.1f} s, {one.cpu:.1f} s of CPU")
                speed = one.seconds / two.seconds
                print(f"  two jobs: {two.seconds:.1f} s, {two.cpu:.1f} s of CPU, {speed:.2f} times as fast")
            if "memory" in parts:
                few, many = (batch(file, times * fights, 1).megabytes for times in (1, 10))
                print(f"  {few:.1f} MB, and {many:.1f} MB for ten times the fights")


if __name__ == "__main__":
    main(sys.argv[1:] or ("jobs", "memory"))
