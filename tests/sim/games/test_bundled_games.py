"""The six games that are only a file: published figures for their families, and their rules."""

import pytest

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.validate import validate_file
from tests.helpers import events, played, run_cli, run_json, scenario


def duel(ruleset, ann="", bor="", weapon="", more=""):
    return f"""\
ruleset: {ruleset}
weapons: {{arm: {{skill: arms, {weapon}}}}}
armour: {{coat: {{rating: 2}}, plate: {{rating: 12}}}}
fighters:
  ann: {{at: A1, initiative: 2, weapons: [arm], {ann}}}
  bor: {{at: B1, initiative: 1, weapons: [arm], {bor}}}
{more}
"""


def attack(ruleset, dice, keys="", **sheets):
    """The fight after ann has attacked bor with these faces."""
    return played(
        duel(ruleset, more=f"script: [{{do: attack, target: bor, dice: {dice}, {keys}}}]", **sheets)
    )


def left(fight):
    return {name: each["tracks"] for name, each in fight.outcome.as_dict()["fighters"].items()}


def odds(text, *overrides):
    return staged_attack_odds(opening_state(scenario(text, *overrides)), "ann", "bor")


def percent(ruleset, dice):
    return round(100 * run_json("odds", "roll", dice, "--ruleset", ruleset, "--tn", 1)["success"])


def test_push_has_the_odds_of_forbidden_lands():
    """Its table, as reprinted in Frank Mitchell's "Year Zero Probabilities"."""
    assert [percent("push", dice) for dice in range(1, 11)] == [17, 31, 42, 52, 60, 67, 72, 77, 81, 84]


def test_tens_has_the_odds_of_storyteller_dice():
    """From John Kim's notes on them, at darkshire.net."""
    assert [percent("tens", dice) for dice in range(1, 10)] == [50, 65, 74, 80, 84, 88, 90, 92, 94]


def test_volley_has_the_mean_of_mathhammer():
    """From "Mathhammer Intro", by B4cchus."""
    assert odds(duel("volley", weapon="attacks: 10")).mean_damage == pytest.approx(5 / 3)


@pytest.mark.parametrize(("dice", "chance"), [(2, 0.1), (3, 0.28), (4, 0.496), (5, 0.6976), (6, 0.8488)])
def test_matching_sets_have_the_odds_of_icepool(dice, chance):
    """From its notebook `all_matching_sets`."""
    steps = f"game.attack=[{{roll: attack, dice: {dice}}}, {{miss: attack.set < 2}}, {{damage: 1}}]"
    assert odds(duel("tens"), steps).hit == pytest.approx(chance)


def test_a_push_keeps_base_ones_and_goes_on_though_it_downs():
    # Base 1 1 4 and skill 1. The 4 and the skill's 1 are rolled again, as 1 and 6. Nobody dodges.
    keys = "choose: {push: yes, defence: none}"
    fight = attack("push", [1, 1, 4, 1, 1, 6], keys, ann="skills: {arms: 1}", weapon="damage: 2")
    assert left(fight) == {"ann": {"hp": 0}, "bor": {"hp": 1}}


def test_in_push_there_is_one_dodge_a_round():
    text = duel("push", more="  cy: {at: B2, team: ann, initiative: 3, weapons: [arm]}")
    text += "script:\n- {who: cy, do: attack, target: bor, dice: [6, 2, 2, 6, 2, 2]}\n"
    fight = played(text + "- {who: ann, do: attack, target: bor, dice: [6, 2, 2]}")
    assert [(each.defence, each.hit) for each in events(fight, "struck")] == [
        ("dodge", False),
        ("none", True),
    ]


def test_in_soak_armour_turns_harm_to_stun_which_overflows_by_halves():
    # 3 hits and no defence make 6 + 3 harm, under the armour's 12. Stun has 2 boxes left, so 7 are over.
    dice = [5, 5, 5] + [2] * 4 + [2] * 15
    fight = attack("soak", dice, bor="armour: plate, wounds: {stun: 8}")
    assert left(fight)["bor"] == {"physical": 7, "stun": 0}
    assert fight.state.fighters["bor"].status == "down"


def test_in_soak_a_second_chance_costs_luck_for_the_fight():
    fight = attack("soak", [5, 2, 2, 6, 6] + [2] * 6 + [2] * 3)
    assert left(fight)["bor"]["physical"] == 10 - (6 + 3)
    assert fight.state.fighters["ann"].resource("luck") == 0


def test_in_tens_a_one_cancels_a_success_but_not_in_damage():
    fight = attack("tens", [7, 8, 1, 2, 2, 6, 1, 2, 2], ann="skills: {arms: 1}")
    assert left(fight)["bor"] == {"hp": 6}
    assert [each.who for each in events(attack("tens", [1, 5]), "mishap")] == ["ann"]


def test_in_sums_the_wild_die_rolls_on():
    # A plain 1 and a wild 6 + 6 + 2 reach 3 x 5. Then 6 + 6 + 3 - 6 is a margin of 9.
    fight = attack("sums", [1, 6, 6, 2, 6, 6, 3], bor="attributes: {agility: 5}")
    assert left(fight)["bor"] == {"hp": 1}
    assert odds(duel("sums", ann="attributes: {agility: 0}")).hit == 0


def test_in_volley_a_lethal_six_is_not_rolled_to_wound():
    assert left(attack("volley", [6, 4, 2, 3, 4], weapon="attacks: 3, lethal: 1, damage: 2"))["bor"] == {
        "hp": 1
    }


def test_in_d20_a_twenty_always_hits_twice_as_hard_and_a_one_never():
    assert left(attack("d20", [20, 3, 4], bor="attributes: {ac: 30}", weapon="damage: 1"))["bor"] == {"hp": 2}
    assert left(attack("d20", [1], weapon="bonus: 20"))["bor"] == {"hp": 10}


@pytest.mark.parametrize("name", bundled_games())
def test_each_can_be_copied_and_then_plays_as_it_did(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run_cli("new", "mine.yaml", "--game", name)
    run_cli("new", "own.yaml", "--ruleset", "mine.yaml")
    run_cli("new", "bundled.yaml", "--ruleset", name)
    for file in ("mine.yaml", "own.yaml", "bundled.yaml"):
        findings = validate_file(file)
        assert not findings.problems and not findings.warnings
    own, bundled = (run_json("run", file, "--seed", 1) for file in ("own.yaml", "bundled.yaml"))
    assert own["fighters"] == bundled["fighters"] and own["winner"]
