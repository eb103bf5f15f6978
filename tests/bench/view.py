"""A team's view of a long log, how soon `watch` has each new step, and the chances of a whole fight.

Run as `python -m tests.bench.view`. Times are CPU seconds.
"""

from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import process_time

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.lab.chances import chances_from, turns_of
from fistful.sim.lab.workers import Workers
from fistful.sim.log.follower import Follower
from fistful.sim.log.writer import record
from fistful.sim.scenario.load import load_document
from tests.bench.fixtures import skirmish

FOLLOWED = 50


def ruins():
    """The largest map, a twentieth of it walls."""
    rng = Random(1)
    rows = [[".#"[rng.random() < 0.05] for _ in range(200)] for _ in range(200)]
    rows[100][80] = rows[100][120] = "."
    fighters = {"west": {"at": [80, 100]}, "east": {"at": [120, 100]}}
    return load_document({"map": {"rows": "\n".join(map("".join, rows))}, "fighters": fighters})


def follow(title, scenario, steps, path):
    fight = Fight(scenario, 1)
    with record(fight, path, force=True):
        while fight.timeline.last < steps and (command := choose(fight.state)):
            fight.apply(command)
        began = process_time()
        follower = Follower(path, "west")
        opened, polls = process_time() - began, []
        while len(polls) < FOLLOWED and (command := choose(fight.state)):
            fight.apply(command)
            began = process_time()
            follower.poll()
            polls.append(process_time() - began)
    mean, worst = 1000 * sum(polls) / len(polls), 1000 * max(polls)
    print(f"{title}, {steps:,} steps in: opens in {opened:.2f} s; a step {mean:.0f} ms, at worst {worst:.0f}")


def main():
    with TemporaryDirectory() as folder:
        path = Path(folder, "fight.jsonl")
        follow("Four a side", skirmish(), 50, path)
        follow("80 fighters", skirmish("simple", "simple", across=2, down=5), 1000, path)
        follow("Two on 200 by 200", ruins(), 0, path)
    fight = play_out(Fight(skirmish(), 1))
    positions, began, rough = turns_of(fight.timeline), process_time(), None
    for chances in chances_from(fight.scenario, positions, Workers()):
        rough = rough or (len(chances.points) == len(positions) and process_time() - began)
    whole = process_time() - began
    print(f"Chances at {len(positions)} turns of four a side: rough in {rough:.1f} s, done in {whole:.1f} s")


if __name__ == "__main__":
    main()
