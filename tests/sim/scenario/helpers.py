from pathlib import Path
from textwrap import dedent

import pytest

from fistful.sim.scenario.load import load_text
from fistful.sim.util.errors import InputError

BRIDGE = """\
name: Zoë's toll bridge
seed: 7
rules: {tie: graze, opportunity_attacks: true}
map:
  grid: square
  rows: |
    ....##....
    ..~.....__
weapons:
  longsword: {skill: swords, type: edge, damage: 3, accuracy: 1, defence: 2}
  shortbow: {skill: bows, type: edge, damage: 2, range: 20}
armour:
  mail: {edge: 3, blunt: 1, encumbrance: 1}
templates:
  bandit: {attributes: {body: 3, dexterity: 4}, skills: {bows: 1}, weapons: [shortbow]}
fighters:
  knight:
    team: town
    at: [0, 1]
    skills: {swords: 4}
    weapons: [longsword]
    armour: mail
  bandit: {like: bandit, team: raiders, count: 3, at: "E2:H2"}
"""

PAIR = "fighters: {ann: {}, bor: {}}\n"


def load(text, *overrides, folder=Path("nowhere")):
    return load_text(dedent(text), folder / "fight.yaml", overrides)


def problems(text, *overrides, **where):
    with pytest.raises(InputError) as caught:
        load(text, *overrides, **where)
    return caught.value.problems


def problem(text, *overrides, **where):
    """The one thing that is wrong."""
    (only,) = problems(text, *overrides, **where)
    return only


def sheets(scenario):
    return {sheet.name: sheet for sheet in scenario.fighters}


def cells(scenario):
    return {sheet.name: sheet.at for sheet in scenario.fighters}


def save(folder, **files):
    for name, text in files.items():
        (folder / f"{name}.yaml").write_text(dedent(text), encoding="utf-8")
