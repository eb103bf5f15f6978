"""The `planner` tactic: its strength, whether it finishes its fights, and its speed.

python -m tests.bench.planner [strength | finishing | speed] [MAPS] [FIRST]

MAPS of each kind are played, numbered from FIRST. The planner's weights were set on those below 1000.
"""

import gc
import sys
from collections import defaultdict
from math import sqrt
from statistics import fmean, median
from time import process_time

from fistful.sim.bots.autoplay import play_out
from fistful.sim.bots.tactics import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.model.state import Ending
from fistful.sim.scenario.load import load_document, load_scenario
from tests.bench.mirrors import KINDS, mirrored


def score(kind, number, rival="expert"):
    """The planner's share of two fights on one map and seed, one from each side. A draw counts half."""
    points = 0.0
    for side, tactics in (("west", ("planner", rival)), ("east", (rival, "planner"))):
        winner = play_out(Fight(load_document(mirrored(kind, number, *tactics)), number)).state.winner
        points += 0.5 if winner is None else winner == side
    return points / 2


def strength(numbers):
    scores = defaultdict(list)
    for kind in KINDS:
        found = [score(kind, number) for number in numbers]
        for group in ("all", kind[0], kind[1], "mechanics" if kind[2] else "no mechanics"):
            scores[group] += found
    for group, found in scores.items():
        mean = fmean(found)
        error = 1.96 * sqrt(fmean((each - mean) ** 2 for each in found) / len(found))
        print(f"against expert, {group}: {mean:.1%} ± {error:.1%} of {2 * len(found)} fights")


def finishing(numbers):
    documents = ((mirrored(kind, n, "planner", "planner"), n) for kind in KINDS for n in numbers)
    endings = [play_out(Fight(load_document(document), seed)).state.ended for document, seed in documents]
    print(f"two planners: {endings.count(Ending.ROUND_LIMIT)} of {len(endings)} reach the round limit")


def _seconds_a_fight(scenario, seeds):
    began = process_time()
    for seed in seeds:
        play_out(Fight(scenario, seed))
    return (process_time() - began) / len(seeds)


def _forty(mechanics):
    """Five parties a side, one above another."""
    kind, rows, fighters = ("party", "hex", mechanics), [], {}
    for number in range(1000):
        document = mirrored(kind, number, "planner", "planner")
        ground = document["map"]["rows"].split()
        if len(document["fighters"]) == 8 and len(ground[0]) == 14 and len(fighters) < 40:
            for name, sheet in document["fighters"].items():
                fighters[f"{name}-{number}"] = {**sheet, "at": [sheet["at"][0], sheet["at"][1] + len(rows)]}
            rows += ground
    return load_document({**document, "map": {"grid": "hex", "rows": "\n".join(rows)}, "fighters": fighters})


def speed(_):
    smart, planner = (
        load_scenario("skirmish", [f"templates.soldier.tactic={t}"]) for t in ("smart", "planner")
    )
    ratios = [
        _seconds_a_fight(planner, range(10 * turn, 10 * turn + 10))
        / _seconds_a_fight(smart, range(200 * turn, 200 * turn + 200))
        for turn in range(5)
    ]
    print(f"skirmish: a fight of planners takes {median(ratios):.0f} times as long as one of smart bots")
    for mechanics in (False, True):
        fight, times = Fight(_forty(mechanics), 1), []
        gc.collect()
        gc.freeze()  # or a decision is charged with sweeping up after the fights before
        while not fight.state.ended:
            began = process_time()
            command = choose(fight.state)
            times.append(1000 * (process_time() - began))
            fight.apply(command)
        print(
            f"40 fighters, {'with' if mechanics else 'no'} mechanics: a decision takes {fmean(times):.1f} ms,"
            f" the longest of {len(times)} {max(times):.0f} ms; {sum(t > 100 for t in times)} pass 100"
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (strength, finishing, speed)}
    maps, first = [*map(int, sys.argv[2:]), *(40, 1000)[len(sys.argv[2:]) :]]
    for name in sys.argv[1:2] or parts:
        parts[name](range(first, first + maps))
