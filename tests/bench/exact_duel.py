"""An exact duel of two 12-HP fighters, against icepool's `map(..., repeat="inf")` on the same duel."""

import gc
from statistics import median
from time import process_time

from fistful.sim.lab.duel import solve_duel
from fistful.sim.scenario.load import load_document
from tests.sim.lab.reference import Duellist, document, fistfulla6_duel

DUELS = {
    "even": (Duellist(hp=12, attack=8, defence=8, damage=1),) * 2,
    "uneven": (
        Duellist(hp=12, attack=9, defence=6, damage=2),
        Duellist(hp=12, attack=7, defence=7, damage=3),
    ),
}


def timed(work, *args):
    gc.collect()  # so that neither pays to sweep up after the other
    began = process_time()
    return work(*args), process_time() - began


def main():
    print("CPU time. Each of Fistful's runs is on a freshly loaded scenario, whose caches are empty.")
    for name, (ann, bor) in DUELS.items():
        runs = [timed(solve_duel, load_document(document(ann, bor))) for _ in range(9)]
        expected, theirs = timed(fistfulla6_duel, ann, bor)
        runs += [timed(solve_duel, load_document(document(ann, bor))) for _ in range(9)]
        gap = max(abs(ours - other) for ours, other in zip(runs[0][0].win.values(), expected, strict=True))
        ours = median(seconds for _, seconds in runs)
        print(
            f"{name}: Fistful {1000 * ours:.1f} ms, icepool {theirs:.2f} s, "
            f"{theirs / ours:.0f} times faster; the answers differ by {gap:.0e}"
        )


if __name__ == "__main__":
    main()
