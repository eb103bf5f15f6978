"""Small, quick fights between `simple` bots."""

from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import Sampling, ask
from fistful.sim.lab.workers import Workers
from tests.helpers import scenario

DUEL = """\
name: Yard
map: {size: [4, 2]}
weapons:
  sword: {skill: swords, type: edge, damage: 2}
  maul: {skill: mauls, type: blunt, damage: 4, ap: 2}
armour:
  mail: {edge: 3, blunt: 1}
fighters:
  ann: {team: town, at: A1, tactic: simple, skills: {swords: 4}, weapons: [sword]}
  bor: {like: ann, team: raiders, at: B1}
"""

GANG = DUEL.replace("at: B1}", "at: B1, count: 1, skills: {swords: 0}, hp: 2}")

RUN = DUEL + "party: town\nnext: {name: Gate, fighters: {cyd: {team: guards, tactic: simple, hp: 3}}}\n"


def saved(folder, text=DUEL, name="yard.yaml"):
    path = folder / name
    path.write_text(text, encoding="utf-8")
    return path


def varied(*overrides, text=DUEL, **how):
    return Setup(scenario(text, *overrides), **how)


def answer(study, fights, seed=1, jobs=1):
    return ask(study, Sampling(fights=fights, seed=seed), Workers(jobs))


WIZARD = (
    "weapons.sword.accuracy=3",
    "fighters.ann={team: town, at: A1, tactic: simple, hp: 99, skills: {swords: 9}, weapons: [sword]}",
    "fighters.bor={team: raiders, at: C1, tactic: simple, initiative: 9, hp: 2, weapons: [sword]}",
    "fighters.wizard={team: town, at: D1, tactic: simple, hp: 1}",
)
"""The town is sure to win, but bor gets at the wizard first."""
