"""Two jobs against one, and peak memory at ten times the fights. Run it on an otherwise idle machine."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from tests.bench.fixtures import duel, skirmish

FIGHTS = {"duel": (duel, 20_000), "four-a-side": (skirmish, 2_000)}


def batch(file, fights, jobs):
    """The whole command, start-up included: its seconds, and the peak KB of its largest process."""
    flags = "batch", file, "-n", fights, "--seed", 1, "--jobs", jobs, "--json"
    command = [sys.executable, "-c", "from tui.cli import main; main()", *map(str, flags)]
    began = perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0
    return perf_counter() - began, usage.ru_maxrss


def main():
    with TemporaryDirectory() as folder:
        for name, (build, fights) in FIGHTS.items():
            file = Path(folder, f"{name}.json")
            file.write_text(json.dumps(build().document))
            (one, large), (two, _) = batch(file, fights, 1), batch(file, fights, 2)
            _, small = batch(file, fights // 10, 1)
            print(f"{name}, {fights:,} fights")
            print(f"  one job {one:.1f} s, two {two:.1f} s: {one / two:.2f} times as fast")
            print(f"  peak memory {large / 1024:.1f} MB; for a tenth of the fights, {small / 1024:.1f} MB")


if __name__ == "__main__":
    main()
