"""Attacks a second on one core, and the cost of a decision as a fight grows.

    python -m tests.bench.engine [PATH]

PATH is an existing copy of matteoferla/DnD-battler at fbcc7c4, to measure side by side.
"""

import sys
from itertools import count
from statistics import median
from time import process_time

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.events import Strike
from tests.bench import fixtures

ROUNDS = 9
SECONDS = 1.0


def rate(play):
    """Units a second of CPU time. `play` runs one fight, and returns a function that counts its units."""
    units = spent = 0
    while spent < SECONDS:
        began = process_time()
        counter = play()
        spent += process_time() - began
        units += counter()
    return units / spent


def attacks(fight):
    return sum(isinstance(event, Strike) for step in fight.steps for event in step.events)


def decisions(fight):
    return fight.timeline.last


def fistful(scenario, measure):
    seeds = count()

    def play():
        fight = play_out(Fight(scenario, next(seeds)))
        return lambda: measure(fight)

    return play


def battler(side):
    from DnD_battler import Creature, Encounter

    creatures = [Creature.load("guard", alignment=team) for team in ("west", "east") for _ in range(side)]
    for creature in creatures:
        creature.alt_attack = {"name": None, "attack": None}
    encounter, before = Encounter(*creatures), 0

    def swings():
        nonlocal before
        total = sum(creature.tally["hits"] + creature.tally["misses"] for creature in creatures)
        made, before = total - before, total
        return made

    def play():
        encounter.battle()
        return swings

    return play


def compare(unit, contestants):
    """Contestants take turns, so that a change in the machine's load falls on all alike."""
    rounds = [{name: rate(play) for name, play in contestants.items()} for _ in range(ROUNDS)]
    medians = {name: median(each[name] for each in rounds) for name in contestants}
    for name, value in medians.items():
        print(f"{name:40} {value:10,.0f} {unit} a second")
    if len(medians) == 2:
        first, second = medians.values()
        print(f"{'ratio':40} {first / second:10.2f}")


def main():
    sys.path += sys.argv[1:]
    for title, scenario, side in (("duel", fixtures.duel(), 1), ("four a side", fixtures.skirmish(), 4)):
        rival = {f"DnD-battler, {title}": battler(side)} if sys.argv[1:] else {}
        compare("attacks", {f"Fistful, {title}": fistful(scenario, attacks), **rival})
    small, large = fixtures.skirmish(), fixtures.skirmish(across=2, down=5)
    sizes = {
        "8 fighters on 12x8": fistful(small, decisions),
        "80 fighters on 24x40": fistful(large, decisions),
    }
    compare("decisions", sizes)


if __name__ == "__main__":
    main()
