"""How opening a log, and seeking in it, grow with its length.

Run as `python -m tests.bench.replay`. Times are CPU seconds, the best of a few tries.
"""

import random
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record
from fistful.sim.scenario.load import load_document

SHORT, LONG = 10_000, 100_000
NOISE = 1.1
SEEK_RATIO = 2
SEEKS = 2000
TRIES = 3

FENCER = {"tactic": "simple", "hp": 1000, "skills": {"unarmed": 3, "dodge": 4}, "natural": {"blunt": 4}}
ENDLESS = {
    "max_rounds": 10_000,
    "rules": {"wound_penalty": 0},
    "map": {"size": [4, 4]},
    "fighters": {team: {**FENCER, "team": team, "count": 3} for team in ("red", "blue")},
}


def write_log(path, steps):
    fight = Fight(load_document(ENDLESS), 1)
    with record(fight, path):
        while fight.timeline.last < steps:
            fight.apply(choose(fight.state))
    return path


def cpu_seconds(work):
    began = time.process_time()
    result = work()
    return time.process_time() - began, result


def measure(path):
    opening, log = cpu_seconds(lambda: read_log(path))
    targets = random.Random(1).choices(range(log.timeline.last), k=SEEKS)
    seeking, _ = cpu_seconds(lambda: all(log.timeline.state_at(step) for step in targets))
    return opening, seeking / SEEKS


def main():
    with TemporaryDirectory() as folder:
        paths = [write_log(Path(folder, f"{steps}.jsonl"), steps) for steps in (SHORT, LONG)]
        tries = [[measure(path) for path in paths] for _ in range(TRIES)]
        best = [tuple(map(min, zip(*each, strict=True))) for each in zip(*tries, strict=True)]
        for path, (opening, seeking) in zip(paths, best, strict=True):
            log = read_log(path)
            verifying, _ = cpu_seconds(lambda log=log: verify(log))
            print(
                f"{log.timeline.last:>7,} steps, {path.stat().st_size / 1e6:4.1f} MB: "
                f"open {opening:.2f} s, seek {seeking * 1000:.3f} ms, verify {verifying:.2f} s"
            )
    growth, seek_ratio = (long / short for short, long in zip(*best, strict=True))
    print(
        f"{LONG // SHORT} times the steps: opening takes {growth:.1f} times as long, a seek {seek_ratio:.2f}"
    )
    return growth > LONG / SHORT * NOISE or seek_ratio > SEEK_RATIO


if __name__ == "__main__":
    sys.exit(main())
