"""What a scenario changes of the game's own: bare hands, and the cost of wounds."""

from pathlib import Path

import pytest

from fistful.sim.scenario.starter import starter_text
from tests.helpers import played, scenario, story

FISTS = """
weapons: {Unarmed: {skill: unarmed, damage: 4}, axe: {damage: 1}}
templates: {thug: {}}
fighters: {ann: {at: A1}, bor: {at: B1, weapons: axe}}
script:
  - {do: add_fighter, like: thug, at: C3}
  - {who: ann, do: amend, set: {weapons: [axe]}}
"""


def test_a_scenarios_own_unarmed_is_everyones():
    fighters = played(FISTS).state.fighters.values()
    assert [[weapon.damage for weapon in each.sheet.arms] for each in fighters] == [[1, 4], [1, 4], [4]]


@pytest.mark.parametrize(
    ("steps", "told"),
    [
        ("{who: ann, do: hurt, amount: 2}", "6/8 HP: wound tier 1, -1 die."),
        ("{who: ann, do: adjust, lethal: 4}", "4/8 HP: wound tier 2, -2 dice."),
        (
            "{who: ann, do: hurt, amount: 6}, {who: ann, do: heal, amount: 2}",
            "4/8 HP: wound tier 2, -2 dice.",
        ),
    ],
)
def test_the_story_gives_the_wound_penalty_that_traits_leave(steps, told):
    text = "include: bestiary.yaml\nfighters: {ann: {hp: 8, traits: unflinching}, bor: {}}"
    assert told in story(played(f"{text}\nscript: [{steps}]"))


def test_the_starter_leaves_the_armoury_as_it_is():
    assert (
        scenario(starter_text(Path("new.yaml"))).library
        == scenario("include: armoury.yaml\nfighters: {a: {}}").library
    )
