"""Each house rule changes a result. A case gives its new value, and a result before and after."""

import pytest

from fistful.sim.engine.choices import forms
from fistful.sim.model.commands import Attack, Defend, EndTurn
from fistful.sim.model.sheet import Rules
from fistful.sim.util.keys import dials_of
from tests.helpers import events
from tests.sim.arena import attack, bout, camp, end_turn, pools, refuses, rest, step, track

BOW = {"weapons": ["bow"]}
ALL_ONES = {"actor": [1] * 8, "defender": {"successes": 0}}
CRUSHED = {"actor": {"successes": 1}, "defender": [1] * 7}


def of(who, number):
    return lambda fight: getattr(fight.state.fighters[who], number)


def count(kind):
    return lambda fight: len(events(fight, kind))


def case(value, *script, probe=pools, was, becomes, play=bout, **keys):
    return value, lambda rules: probe(play(*script, rules=rules, **keys)), was, becomes


CASES = {
    "success_on": case(
        4, step("attack", target="bor", dice=[4] * 8 + [3] * 7), probe=track, was=(0, 0), becomes=(12, 0)
    ),
    "minimum_pool": case(
        1, attack(0), bor={"wounds": {"lethal": 9}, "weapons": []}, was=[8, 0], becomes=[8, 1]
    ),
    "fumble": case("lose_ap", attack(0, dice=ALL_ONES), probe=of("ann", "ap"), was=1, becomes=0),
    "hp": case("double_sum", probe=of("ann", "hp"), was=12, becomes=16),
    "initiative": case("rolled", was=[], becomes=[9, 5]),
    "tie": case("graze", attack(2, 2), probe=track, was=(0, 0), becomes=(2 + 0 + 3, 0)),
    "nonlethal_penalty": case(
        1, attack(1, nonlethal=True), probe=lambda f: (pools(f)[0], track(f)[1]), was=(6, 4), becomes=(7, 5)
    ),
    "cover_penalty": case(4, attack(0), ann=BOW, rows=["...", "..+"], was=[5, 5], becomes=[3, 5]),
    "ranged_in_melee": case(
        3, attack(0), step("move", to="A2"), attack(0), ann=BOW, was=[7, 5, 7, 5], becomes=[4, 5, 7, 5]
    ),
    "block_av": case(
        "total",
        attack(0, defence="block"),
        bor={"shield": "kite", "armour": "mail"},
        was=[8, 5],
        becomes=[8, 6],
    ),
    "defence_cost": case(1, attack(0), attack(0), bor={"ap": 1}, was=[8, 7, 8, 7], becomes=[8, 7, 8]),
    "repeat_defence_penalty": case(
        2,
        attack(0),
        attack(0),
        end_turn("bor"),
        attack(0),
        probe=lambda f: pools(f)[1::2],
        was=[7, 7, 7],
        becomes=[7, 5, 7],
    ),
    "wound_penalty": case(1, attack(0), ann={"wounds": {"lethal": 6}}, was=[4, 7], becomes=[6, 7]),
    "tiers": case(
        "rounded_quarter",
        ann={"hp": 10, "wounds": {"lethal": 5}},
        probe=of("ann", "penalty"),
        was=4,
        becomes=2,
    ),
    "sprint_cells": case(3, step("sprint"), probe=of("ann", "movement"), was=6, becomes=8),
    "diagonals": case("none", step("move", to="A1"), probe=of("ann", "movement"), was=4, becomes=3),
    "opportunity_attacks": case(True, step("move", to="A2"), probe=count("struck"), was=0, becomes=1),
    "surprise_defence": case(
        "none", attack(0), end_turn(), attack(0), bor={"surprised": True}, was=[8, 7, 8, 7], becomes=[8, 8, 7]
    ),
    "mp_dice_cap": case(2, probe=lambda f: forms(f.state)[0].inputs[-1].high, was=6, becomes=2),
    "recovery_penalty": case(
        False, rest("1 hour"), play=camp, bor={"wounds": {"nonlethal": 6}}, was=[4], becomes=[8]
    ),
    "rest_mp": case(
        2, rest("150 minutes"), play=camp, ann={"wounds": {"mp": 5}}, probe=of("ann", "mp"), was=1, becomes=5
    ),
}


@pytest.mark.parametrize("name", dials_of(Rules))
def test_the_house_rule_changes_a_result(name):
    value, result, was, becomes = CASES[name]
    assert (result({}), result({name: value})) == (was, becomes)


def test_nothing_against_nothing_is_never_a_graze():
    assert track(bout(attack(0, 0), rules={"tie": "graze"})) == (0, 0)


def test_a_fumble_with_no_ap_left_costs_one_next_round_only():
    fight = bout(attack(0), attack(0, dice=ALL_ONES), end_turn("bor"), rules={"fumble": "lose_ap"})
    assert fight.state.fighters["ann"].ap == 1
    fight.apply(EndTurn())
    fight.apply(EndTurn())
    assert fight.state.fighters["ann"].ap == 2


def test_a_fumbled_defence_costs_an_ap_of_the_turn_to_come():
    assert bout(attack(0, dice=CRUSHED), end_turn(), rules={"fumble": "lose_ap"}).state.decider.ap == 1


def test_a_paid_defence_comes_out_of_this_rounds_ap():
    fight = bout(attack(0), attack(0), end_turn(), rules={"defence_cost": 1})
    refuses(fight, Attack("bor", "ann"), "bor has 0 left")
    fight = bout(attack(0, defence="none"), attack(0, defence="none"), end_turn(), rules={"defence_cost": 1})
    fight.apply(Attack("bor", "ann"))
    refuses(fight, Defend("ann", "dodge"), "ann needs 1 AP for dodge, and has 0")


def test_the_cap_on_bought_dice_refuses_more_and_leaves_a_spells_own_cost_alone():
    fight = bout(attack(0, do="cast", with_="spark", mp=1), rules={"mp_dice_cap": 1})
    refuses(fight, Attack("ann", "bor", mp=2), "is 1 a roll, not 2")


def test_rolled_initiative_orders_each_round_by_its_successes():
    fight = bout(rules={"initiative": "rolled"}, ann={"initiative": 5, "wounds": {"lethal": 6}})
    orders = set()
    for _ in range(12):
        scores = {roll.who: roll.successes for roll in events(fight, "rolled")[-2:]}
        first, second = fight.state.order
        assert scores[first] >= scores[second]
        orders.add(first)
        fight.apply(EndTurn())
        fight.apply(EndTurn())
    assert (orders, set(pools(fight))) == ({"ann", "bor"}, {5})
