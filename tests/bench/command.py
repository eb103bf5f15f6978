"""Attacks a second of the whole `fistful batch` command with `simple` bots on one core, start-up included.

    python -m tests.bench.command [--earlier FISTFUL] [--battler FOLDER] [--only SCENARIO]

FISTFUL is the command of another installed version, and FOLDER a copy of matteoferla/DnD-battler at fbcc7c4.
"""

import json
import os
import subprocess
import sys
from argparse import ArgumentParser
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from tests.bench.engine import rate

BATCHES = {"duel": (5000, 1), "skirmish": (1000, 4), "d20-1.yaml": (3000, 1), "d20-4.yaml": (500, 4)}
"""For each scenario: the fights to play, and the fighters on a side."""
GUARDS = """
ruleset: d20
weapons: {{spear: {{bonus: 3, sides: 6, damage: 1}}}}
templates:
  guard: {{attributes: {{ac: 16, vitality: 11, dexterity: 1}}, weapons: [spear]}}
fighters:
  west: {{like: guard, team: west, count: {side}, at: "A1:A4"}}
  east: {{like: guard, team: east, count: {side}, at: "B1:B4"}}
"""
"""DnD-battler's own `guard`. It has no map, so these start face to face."""


def command(program, folder, scenario, fights):
    """Each version runs from cached bytecode, as an installed one does."""
    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": folder}
    flags = "batch", scenario, "-n", str(fights), "--seed", "1", "--jobs", "1", "--json"
    flags += "--set", "tactic=simple"
    with subprocess.Popen([*program, *flags], stdout=subprocess.PIPE, cwd=folder, env=env) as process:
        fighters = json.load(process.stdout)["fighters"].values()
        usage = os.wait4(process.pid, 0)[2]
    return sum(each["attacks"] * each["fights"] for each in fighters) / (usage.ru_utime + usage.ru_stime)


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


def main(folder):
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("--earlier", type=os.path.abspath)
    parser.add_argument("--battler")
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--only", action="append", choices=BATCHES)
    asked = parser.parse_args()
    programs = {"Fistful": [sys.executable, "-m", "fistful"]}
    if asked.earlier:
        programs["the earlier Fistful"] = [asked.earlier]
    for scenario in asked.only or BATCHES:
        fights, side = BATCHES[scenario]
        rivals, is_d20 = {}, scenario.startswith("d20")
        if is_d20:
            Path(folder, scenario).write_text(GUARDS.format(side=side), encoding="utf-8")
        for name, program in list(programs.items())[: 1 if is_d20 else None]:
            command(program, folder, scenario, 1)
            rivals[name] = partial(command, program, folder, scenario, fights)
        if asked.battler and is_d20:
            sys.path.append(asked.battler)
            rivals["DnD-battler"] = partial(rate, battler(side))
        turns = [{name: measure() for name, measure in rivals.items()} for _ in range(asked.turns)]
        for name in rivals:
            ratios = [turn["Fistful"] / turn[name] for turn in turns]
            print(
                f"{scenario:12}{name:21}{median(turn[name] for turn in turns):7,.0f} attacks a second; "
                f"ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
            )


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(folder)
