"""An exact duel of two 12-HP fighters, against icepool's `map(..., repeat="inf")` on the same duel."""

import gc
from statistics import median
from time import process_time

from fistful.sim.lab.duel import solve_duel
from fistful.sim.scenario.load import load_document
from tests.helpers import scenario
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


POISONERS = """
weapons: {sword: {skill: swords, type: edge, damage: 2}}
armour: {leather: {edge: 1, blunt: 1}}
traits:
  flanking: {modify: {attack: 2, when: melee and target.enemies(1) >= 2}}
  venomous: {on: {hit: {apply: poisoned, when: damage > 0}}}
  tough: {modify: {damage_taken: -1}}
conditions:
  poisoned: {lasts: 3 turns, stacks: 3, on: {turn_start: {damage: stacks}}}
  blessed: {lasts: 3 rounds, modify: {attack: 1}}
rules: {traits: [flanking]}
fighters:
  ann:
    {at: A1, hp: 12, attributes: {strength: 3, dexterity: 3, reflexes: 3}, skills: {swords: 4},
     weapons: sword, armour: leather, traits: [venomous, tough], conditions: [blessed]}
  bor: {like: ann, at: B1}
"""


def poisoners():
    duel, seconds = timed(solve_duel, scenario(POISONERS))
    print(f"two poisoners: {seconds:.2f} s, and a mean of {duel.mean_rounds:.9f} rounds")


def main():
    poisoners()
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
