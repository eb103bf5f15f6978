"""Traits as named terms. Ann has 8 dice to hit, and 5 + net damage; bor parries on 7 and dodges on 5."""

import pytest

from tests.helpers import events, story
from tests.sim.arena import attack, bout, end_turn, pools, step
from tests.sim.rules.own import ROUND, having, hp

FRIEND = {"cid": {"team": "red", "at": "D2"}}


def modifying(**changes):
    return {"knack": {"modify": changes}}


@pytest.mark.parametrize(
    ("changes", "dice"),
    [
        ({"attack": 2, "rolls": 1}, 11),
        ({"attack": "5 / 2"}, 11),
        ({"attack": "-5 / 2"}, 6),
        ({"attack": 3, "when": "ranged"}, 8),
        ({"attack": 3, "when": "weapon == sword and distance == 1 and target.size == medium"}, 11),
        ({"attack": "weapon.damage + swords"}, 13),
        ({"rolls": 4, "when": "roll == defence"}, 8),
        ({"dexterity": -9}, 4),
        ({"dexterity": "dexterity"}, 12),
        ({"penalty": 3}, 5),
        ({"penalty": -3}, 8),
    ],
)
def test_the_attackers_dice(changes, dice):
    assert pools(having(attack(0), ann=modifying(**changes))) == [dice, 7]


def test_each_trait_is_one_named_term_however_it_comes():
    fight = having(attack(0), ann=modifying(attack=2, rolls=1), rules={"traits": ["knack"]})
    assert "11 dice = swords 3 + dexterity 4 + accuracy 1 + knack 3" in story(fight)


def test_the_largest_defence_is_judged_with_its_modifiers():
    fight = having(attack(0), bor=modifying(dodge=3))
    assert (pools(fight), events(fight, "defended")[0].defence) == ([8, 8], "dodge")


def test_flanking_reads_the_field_as_it_stands():
    flanking = modifying(attack=2, when="target.enemies(1) >= 2")
    away = step("place", "cid", to="H2")
    assert pools(having(attack(0), away, attack(0), ann=flanking, others=FRIEND))[::2] == [10, 8]


@pytest.mark.parametrize(
    ("ann", "bor", "lost"),
    [
        ({"damage": 2}, {}, 7 + 2 - 3),
        ({"strength": 2}, {}, 7 + 2 - 3),
        ({"pierce": 2}, {}, 7 - 1),
        ({"pierce": 9}, {"av": 1}, 7),
        ({}, {"av": -9}, 7),
        ({}, {"damage_taken": "-damage / 2"}, 2),
        ({}, {"damage_taken": -9}, 0),
        ({}, {"av": 4, "damage_taken": 5}, 0),
        ({"damage": "successes", "when": "defence == parry"}, {}, 7 + 3 - 3),
    ],
)
def test_damage_meets_armour_and_then_damage_taken(ann, bor, lost):
    traits = {"ann": {"a": {"modify": ann}}, "bor": {"b": {"modify": bor}}}
    assert hp(having(attack(3, 1), **traits, sheets={"bor": {"natural": {"edge": 3}}})) == (12, 12 - lost)


def test_the_damage_formula_replaces_the_games_sum():
    rules = {"formulas": {"damage": "weapon.damage * net + might / 2"}}
    assert hp(having(attack(3), rules=rules, ann=modifying(strength=2))) == (12, 12 - (2 * 3 + 3))


def test_a_weapons_traits_count_only_in_an_attack_or_a_parry_with_it():
    weapons = {"sword": {"skill": "swords", "traits": "keen"}, "club": {"skill": "swords"}}
    arms = {"weapons": ["sword", "club"]}
    script = attack(0, with_="sword"), attack(0, with_="club", defence="dodge")
    fight = bout(*script, weapons=weapons, traits={"keen": {"modify": {"rolls": 2}}}, ann=arms, bor=arms)
    assert pools(fight) == [9, 8, 7, 5]


def test_rerolls_come_before_added_dice_which_are_not_rerolled():
    pool, rerolls, added, dodge = [1, 2, 3, 4, 5, 6, 1, 1], [6, 1, 5, 1], [6, 1, 5], [1] * 5
    swing = step("attack", target="bor", defence="dodge", dice=pool + rerolls + added + dodge)
    fight = having(swing, ann=modifying(reroll=2, explode=1), sheets={"bor": {"hp": 30}})
    assert pools(fight) == [8, 4, 2, 1, 5]
    assert events(fight, "struck")[0].net == 6


def test_a_mishap_is_judged_after_rerolls():
    swing = step("attack", target="bor", defence="none", dice=[1] * 8 + [2] * 8)
    assert events(having(swing, ann=modifying(reroll=1)), "mishap") == []


def test_success_on_stays_between_2_and_6():
    rolls = events(
        having(attack(0), ann=modifying(success_on=-9), bor={"b": {"modify": {"success_on": 4}}}), "rolled"
    )
    assert [roll.success_on for roll in rolls] == [2, 6]


def test_ap_and_speed_change_when_the_turn_starts():
    fight = having(*ROUND, ann=modifying(ap=1, speed="-speed / 2"), bor={"b": {"modify": {"ap": -5}}})
    assert (fight.state.fighters["ann"].ap, fight.state.fighters["ann"].movement) == (3, 3)
    assert having(end_turn(), bor=modifying(ap=-5)).state.fighters["bor"].ap == 0


def test_an_aura_reaches_others_in_sight_while_its_bearer_stands():
    traits = {
        "banner": {"aura": {"within": 2, "affects": "allies", "gives": "bold"}},
        "bold": {"modify": {"attack": "source.size == large"}},
    }
    others = {"cid": {"team": "red", "at": "D2", "size": "large", "traits": "banner"}}
    fight = bout(attack(0), step("hurt", "cid", amount=12), attack(0), traits=traits, others=others)
    assert pools(fight)[::2] == [9, 8]


@pytest.mark.parametrize(("ban", "defence"), [("parry", "dodge"), ("weapons", "dodge"), ("defend", "none")])
def test_a_forbidden_defence_is_not_made(ban, defence):
    assert events(having(attack(0), bor={"b": {"cannot": ban}}), "defended")[0].defence == defence
