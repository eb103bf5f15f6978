"""Attacks a second of the engine alone, and the cost of a decision as a fight grows."""

from itertools import count
from statistics import median
from time import process_time

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.attack_events import Struck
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
    return sum(isinstance(event, Struck) for step in fight.steps for event in step.events)


def decisions(fight):
    return fight.timeline.last


def fistful(scenario, measure):
    seeds = count()

    def play():
        fight = play_out(Fight(scenario, next(seeds)))
        return lambda: measure(fight)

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
    for title, scenario in (("duel", fixtures.duel()), ("four a side", fixtures.skirmish())):
        compare("attacks", {title: fistful(scenario, attacks)})
    small, large = fixtures.skirmish(), fixtures.skirmish(across=2, down=5)
    sizes = {
        "8 fighters on 12x8": fistful(small, decisions),
        "80 fighters on 24x40": fistful(large, decisions),
    }
    compare("decisions", sizes)


if __name__ == "__main__":
    main()
