"""The odds that someone asks for are those of an attack that can happen."""

import pytest
from pytest import approx

import fistful
from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.rules.stages import opening_state
from tests.helpers import run_json, scenario

WARDED = """
traits: {warded: {on: {fight_start: %s}}}
conditions: {shielded: {modify: {damage_taken: -damage}}}
weapons: {sword: {skill: swords, type: edge, damage: 3}}
fighters:
  ann: {at: A1, skills: {swords: 5}, weapons: [sword], initiative: 9}
  mage: {at: B1, traits: [warded]}
"""
FLANKED = """
include: [mechanics.yaml, armoury.yaml]
fighters:
  ann: {team: party, at: A1, initiative: 9, skills: {swords: 2}, weapons: [sword], traits: [flanking]}
  pal: {team: party, at: E1}
  orc: {at: D1, hp: 12, skills: {dodge: 3}}
"""


def odds(text, target, *overrides):
    return staged_attack_odds(opening_state(scenario(text, *overrides)), "ann", target)


@pytest.mark.parametrize("arrives", [1, 3])
def test_a_ward_from_fight_start_counts(arrives):
    assert odds(WARDED % "{apply: shielded}", "mage", f"fighters.mage.arrives={arrives}").mean_damage == 0


def test_every_command_counts_it(tmp_path):
    (file := tmp_path / "ward.yaml").write_text(WARDED % "{apply: shielded}")
    assert run_json("odds", "attack", file, "ann", "mage")["mean_damage"] == 0
    assert run_json("odds", "duel", file)["win"]["ann"] == 0
    assert {row["damage_per_ap"] for row in run_json("matrix", file, "--against", "mage")["matchups"]} == {0}
    assert fistful.Fight(file, 1).attack_odds("ann", "mage").mean_damage == 0


@pytest.mark.parametrize("crowd", [0, 20])
def test_each_way_that_fight_start_rolls_is_weighed(crowd):
    text = WARDED % "{test: {roll: 1, tn: 1, fail: {apply: shielded}}}"
    text += f"  acolyte: {{like: mage, count: {crowd}}}"
    bare, found = odds(text, "mage", "fighters.mage.traits=[]"), odds(text, "mage")
    assert (found.mean_damage, found.down) == approx((bare.mean_damage / 3, bare.down / 3))
    assert found.conditions == approx({"shielded": 2 / 3})


def test_formulas_see_the_attacker_in_reach(tmp_path):
    beside = odds(FLANKED, "orc", "fighters.ann.at=C1")
    assert odds(FLANKED, "orc") == beside
    assert beside.hit > odds(FLANKED, "orc", "fighters.ann.traits=[]").hit
    (file := tmp_path / "flank.yaml").write_text(FLANKED)
    fight = fistful.Fight(file, 1)
    assert fight.attack_odds("ann", "orc").hit == approx(beside.hit)
    assert tuple(fight.fighters["ann"].at) == (0, 0)
