"""How often each tactic beats the one below it in a mirrored four-a-side hex fight.

python -m tests.bench.tactics [SEEDS]
"""

import sys
from collections import Counter
from math import sqrt

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from tests.bench import fixtures


def match(challenger, holder, seeds):
    """Each seed is played twice, with the sides swapped."""
    results = Counter()
    for side, tactics in (("west", (challenger, holder)), ("east", (holder, challenger))):
        scenario = fixtures.skirmish(*tactics)
        for seed in range(seeds):
            winner = play_out(Fight(scenario, seed)).state.winner
            results["draw" if winner is None else "won" if winner == side else "lost"] += 1
    decided = results["won"] + results["lost"]
    share = results["won"] / decided
    error = 1.96 * sqrt(share * (1 - share) / decided)
    draws = results["draw"]
    print(f"{challenger} beats {holder} in {share:.1%} ± {error:.1%} of {decided} decided; {draws} draws")


if __name__ == "__main__":
    seeds = int(sys.argv[1]) if sys.argv[1:] else 2000
    match("smart", "simple", seeds)
    match("expert", "smart", seeds)
