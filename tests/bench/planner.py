"""The planner: its strength, whether it finishes its fights, and its speed.

python -m tests.bench.planner [levels | games | finishing | speed] [MAPS] [FIRST]

MAPS of each kind are played, numbered from FIRST. The planner's weights were set on other maps.
"""

import gc
import sys
from functools import partial
from itertools import pairwise
from math import sqrt
from statistics import fmean, stdev
from time import process_time

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.state import Ending
from fistful.sim.scenario.load import load_document, load_scenario
from fistful.sim.util.memo import seldom_sweeping
from tests.bench.mirrors import GAMES, KINDS, mirrored, three_a_side

SEEDS = 4


def match(title, makers, challenger, holder):
    """Each map is played from both sides on the same seeds. A draw counts half."""
    found = []
    for make in makers:
        won = 0.0
        for side, tactics in (("west", (challenger, holder)), ("east", (holder, challenger))):
            scenario = load_document(make(*tactics))
            winners = (play_out(Fight(scenario, seed), hurry=True).state.winner for seed in range(SEEDS))
            won += sum(0.5 if winner is None else winner == side for winner in winners)
        found.append(won / (2 * SEEDS))
    error, fights = 1.96 * stdev(found) / sqrt(len(found)), 2 * SEEDS * len(found)
    print(f"{title}{challenger} against {holder}: {fmean(found):.1%} ± {error:.1%} of {fights}", flush=True)


def levels(numbers):
    makers = [partial(mirrored, kind, number) for kind in KINDS for number in numbers]
    for challenger, holder in pairwise(("planner", "expert", "smart", "simple")):
        match("", makers, challenger, holder)


def games(numbers):
    for game in GAMES:
        match(f"{game}: ", [partial(three_a_side, game, number) for number in numbers], "planner", "simple")


def finishing(numbers):
    documents = ((mirrored(kind, n, "planner", "planner"), n) for kind in KINDS for n in numbers)
    endings = [play_out(Fight(load_document(document), seed)).state.ended for document, seed in documents]
    print(f"two planners: {endings.count(Ending.ROUND_LIMIT)} of {len(endings)} reach the round limit")


def _seconds_a_fight(scenario, seeds):
    began = process_time()
    for seed in seeds:
        play_out(Fight(scenario, seed), hurry=True)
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
    for name in ("skirmish", "troll-bridge"):
        scenario = load_scenario(name)
        first, later = (_seconds_a_fight(scenario, seeds) for seeds in (range(100), range(100, 500)))
        print(f"{name}: {1000 * first:.0f} ms a fight for the first 100, and then {1000 * later:.0f} ms")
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
    parts = {part.__name__: part for part in (levels, games, finishing, speed)}
    maps, first = [*map(int, sys.argv[2:]), *(10, 1000)[len(sys.argv[2:]) :]]
    for name in sys.argv[1:2] or parts:
        with seldom_sweeping():
            parts[name](range(first, first + maps))
