"""ann rolls dexterity, 4 dice."""

import pytest

from fistful.sim.games.skill_tests import Goal, SkillTest, parse_goal
from fistful.sim.util.errors import IllegalAction
from tests.helpers import events, story
from tests.sim.arena import bout, camp, end_turn, pools, refuses, step

TWO, NONE, FUMBLE = [6, 5, 2, 3], [2, 3, 4, 1], [5, 1, 1, 3]


def roll(tn, dice, **keys):
    return step("test", stat="dexterity", tn=tn, dice=dice, **keys)


def again(tn, **keys):
    return SkillTest("ann", "dexterity", tn=tn, **keys)


def results(fight):
    return [(event.result, event.successes) for event in events(fight, "tested")]


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("3", Goal(3)),
        ("20/5 minutes", Goal(20, 300)),
        ("20/5min", Goal(20, 300)),
        ("20 / 1 hour", Goal(20, 3600)),
        ("8/round", Goal(8, 3)),
    ],
)
def test_ways_to_write_a_goal(text, goal):
    assert parse_goal(text) == goal


@pytest.mark.parametrize("text", ["", "-1", "two", "20/", "20/5", "1001"])
def test_what_is_not_a_goal(text):
    with pytest.raises(IllegalAction):
        parse_goal(text)


@pytest.mark.parametrize(("tn", "result"), [(1, "passed"), (2, "passed"), (3, "failed")])
def test_a_simple_test_meets_its_tn_and_costs_an_ap_in_a_fight(tn, result):
    fight = bout(roll(tn, TWO))
    assert (results(fight), fight.state.fighters["ann"].ap) == ([(result, 2)], 1)
    assert ("a margin of 1" in story(fight)) is (tn == 1)


def test_the_pool_is_stat_skill_wounds_and_mp():
    fight = bout(step("test", stat="strength", skill="First Aid", mp=1), ann={"wounds": {"lethal": 3}})
    assert pools(fight) == [3 + 4 - 2 + 1]


def test_a_test_with_no_dice_is_impossible():
    refuses(camp(ann={"wounds": {"lethal": 6}}), again("20/5 minutes"), "impossible")


def test_an_extended_test_rolls_until_the_successes_add_up_and_takes_its_time():
    fight = camp(roll("4/5 minutes", TWO + NONE + TWO))
    assert results(fight) == [("going", 2), ("going", 2), ("passed", 4)]
    assert (fight.state.clock, fight.state.rested, fight.state.fighters["ann"].ap) == (900, 0, 2)


@pytest.mark.parametrize(("tn", "last"), [(4, "failed"), (3, "passed")])
def test_half_ones_end_an_extended_test_only_if_it_is_still_short(tn, last):
    fight = camp(roll(f"{tn}/hour", TWO + FUMBLE))
    assert (results(fight)[-1], len(events(fight, "mishap"))) == ((last, 3), last == "failed")


def test_bought_dice_go_on_each_roll_while_the_mp_lasts():
    fight = camp(roll("3/hour", {"actor": {"successes": 1}}, mp=4))
    assert (pools(fight), fight.state.fighters["ann"].mp) == ([8, 6, 4], 0)


def test_in_a_fight_an_extended_test_has_one_roll_a_round():
    fight = bout(roll("6/round", TWO), end_turn("bor"), roll("6/round", TWO))
    assert results(fight) == [("going", 2), ("going", 4)]
    refuses(fight, again("6/round"), "already rolled")
    refuses(fight, again("6/minute"), "too slow for a fight")


def test_a_fumble_in_a_fight_loses_the_progress():
    script = [each for dice in (TWO, FUMBLE, TWO) for each in (roll("6/round", dice), end_turn("bor"))]
    assert results(bout(*script)) == [("going", 2), ("failed", 3), ("going", 2)]


def test_a_task_is_attempted_from_beside_its_cell():
    fight = bout(ann={"task": {"name": "the lock", "stat": "dexterity", "at": "B4"}})
    refuses(fight, again("1", name="the lock"), "out of ann's reach")
