"""How loading grows with a scenario, and how soon input past each limit is refused.

Run as `python -m tests.bench.loading`. Times are CPU seconds.
"""

import resource
import sys
import time
import tracemalloc
from math import isqrt
from pathlib import Path
from tempfile import TemporaryDirectory

from fistful.sim.scenario.load import load_text
from tests.sim.scenario.excesses import EXCESSES, run_capped

GROWTH = 12
"""The most that ten times the scenario may cost."""
REFUSAL_SECONDS = 2


def scenario_text(fighters, placed):
    """Each fighter is written out, with 40 cells of map for each."""
    side = isqrt(40 * fighters)
    rows = (
        "".join("#" if (x * 7 + y * 3) % 23 == 0 and x % 2 else "." for x in range(side)) for y in range(side)
    )
    lines = [
        "weapons: {sword: {skill: swords, damage: 3}}",
        "map:",
        "  rows: |",
        *(f"    {row}" for row in rows),
    ]
    lines.append("fighters:")
    for number in range(fighters):
        row, column = divmod(number, side // 2)
        at = f", at: [{2 * column}, {row}]" if placed else ""
        sheet = "attributes: {body: 3}, skills: {swords: 2}, weapons: [sword]"
        lines.append(f"  fighter {number}: {{team: side {number % 2}, {sheet}{at}}}")
    return "\n".join(lines)


def seconds(text, times=1):
    start = time.process_time()
    for _ in range(times):
        load_text(text, Path("bench.yaml"))
    return (time.process_time() - start) / times


def megabytes(text):
    tracemalloc.start()
    load_text(text, Path("bench.yaml"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def growth(placed):
    small, large = scenario_text(100, placed), scenario_text(1000, placed)
    # Taking turns, for equally long, keeps a change in the machine's load from favouring one size.
    rounds = [(seconds(small, 10), seconds(large)) for _ in range(5)]
    times, sizes = [min(column) for column in zip(*rounds, strict=True)], [megabytes(small), megabytes(large)]
    print(f"100 then 1,000 fighters, {'placed by hand' if placed else 'gathered by team'}:")
    for (less, more), unit in ((times, "s"), (sizes, "MB")):
        print(f"  {less:.3f} {unit}, then {more:.3f} {unit}: {more / less:.1f} times")
    return max(times[1] / times[0], sizes[1] / sizes[0])


def refusal_seconds(files):
    with TemporaryDirectory() as folder:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        assert run_capped(files, Path(folder)).returncode == 2
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def main():
    worst = max(growth(placed=True), growth(placed=False))
    refusals = {limit: refusal_seconds(files) for limit, (_, files) in EXCESSES.items()}
    print("`fistful run` past each limit, start-up included, under a cap of 300 MB:")
    for limit, taken in refusals.items():
        print(f"  {limit:20} {taken:.2f} s")
    return worst > GROWTH or max(refusals.values()) > REFUSAL_SECONDS


if __name__ == "__main__":
    sys.exit(main())
