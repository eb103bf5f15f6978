import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.model.commands import EndTurn
from tests.helpers import events, start, story
from tests.sim.arena import attack, bout, camp, end_turn, refuses, step

CY = {"cy": {"team": "blue", "at": "H4", "initiative": 1}}
SPENT = {"wounds": {"lethal": 9}, "mp": 0, "weapons": []}
"""6 dice of wounds, against 4 for a punch."""


def ending(fight):
    ended = events(fight, "fight_ended")
    return (ended[-1].cause, ended[-1].winner, ended[-1].round) if ended else None


def after_rounds(fight, rounds):
    while fight.state.round <= rounds and not fight.state.ended:
        fight.apply(EndTurn())
    return ending(fight)


def test_the_last_team_standing_wins_at_once():
    fight = bout(attack(7))
    assert ending(fight) == ("last_standing", "red", 1)
    refuses(fight, EndTurn("ann"), "the fight is over")


def test_a_third_team_keeps_the_fight_going():
    assert ending(bout(attack(7), others={"cy": {"team": "green", "at": "H4"}})) is None


@pytest.mark.parametrize(("keys", "last"), [({}, 100), ({"max_rounds": 3}, 3)])
def test_the_round_limit_is_a_draw_after_that_round(keys, last):
    assert after_rounds(bout(**keys), 200) == ("round_limit", None, last)


def test_a_stalemate_is_called_at_the_end_of_the_round_and_says_why():
    fight = bout(ann=SPENT, bor=SPENT)
    assert ending(fight) is None
    assert after_rounds(fight, 1) == ("no_dice", None, 1)
    assert fight.outcome.ended == "stalemate"
    assert "nobody has a die left" in story(fight)


@pytest.mark.parametrize(("mp", "stuck"), [(2, True), (3, False)])
def test_mp_that_could_buy_a_die_prevents_a_stalemate(mp, stuck):
    fight = bout(ann={**SPENT, "mp": mp, "spells": []}, bor=SPENT)
    assert bool(after_rounds(fight, 1)) is stuck


@pytest.mark.parametrize(("av", "expected"), [(13, ("no_damage", None, 1)), (12, None)])
def test_armour_that_the_best_roll_cannot_pierce_is_a_stalemate(av, expected):
    shell = {"natural": {"edge": av, "blunt": av}, "mp": 0}  # the best blow is 2 + 8 net + 3
    assert after_rounds(bout(ann=shell, bor=shell), 1) == expected


@pytest.mark.parametrize(
    ("gap", "weapon", "stuck"), [("_", "sword", True), ("_", "poleaxe", False), ("#", "bow", True)]
)
def test_enemies_who_cannot_get_at_each_other_are_in_stalemate(gap, weapon, stuck):
    ann, bor = {"at": "A1", "weapons": [weapon], "mp": 0}, {"at": "D1", "mp": 0}
    fight = bout(rows=[f"..{gap}.."], ann=ann, bor=bor)
    assert after_rounds(fight, 1) == (("no_way", None, 1) if stuck else None)


def test_a_penalty_that_will_pass_makes_no_stalemate():
    dazzled = [step("grant", who, value=-20, rounds=1) for who in ("ann", "bor")]
    assert after_rounds(bout(*dazzled), 2) is None


def test_no_stalemate_is_called_while_help_is_on_its_way_or_steps_remain():
    late = {"cy": {**CY["cy"], "arrives": 4}}
    assert after_rounds(bout(ann=SPENT, bor=SPENT, others=late), 5) is None
    assert ending(bout(*[end_turn("bor")] * 3, ann=SPENT, bor=SPENT)) == ("no_dice", None, 3)


def test_one_team_never_wins_and_bots_leave_it_alone():
    assert play_out(camp()).outcome.steps == 0
    assert after_rounds(camp(max_rounds=2), 5) == ("round_limit", None, 2)


def test_a_team_wins_by_surviving_even_a_stuck_fight():
    fight = bout(ann=SPENT, bor=SPENT, victory={"blue": {"survive": 3}})
    assert after_rounds(fight, 9) == ("survived", "blue", 3)


def test_two_teams_that_survive_together_fight_on():
    assert after_rounds(bout(victory={"red": {"survive": 2}, "blue": {"survive": 2}}), 4) is None


def test_a_team_wins_by_ending_a_move_in_its_cell():
    keys = {"rows": ["......"], "ann": {"at": "A1"}, "bor": {"at": "F1"}, "victory": {"red": {"reach": "C1"}}}
    assert ending(bout(step("move", to="D1"), step("move", "bor", to="E1"), **keys)) is None
    assert ending(bout(step("move", to="C1"), **keys)) == ("reached", "red", 1)


def test_a_team_wins_by_downing_a_named_fighter():
    fight = bout(attack(7), others=CY, victory={"red": {"down": "bor"}})
    assert ending(fight) == ("downed", "red", 1)


@pytest.mark.parametrize(("name", "expected"), [("The Lock", ("completed", "red", 1)), ("a knot", None)])
def test_a_team_wins_by_passing_a_named_test(name, expected):
    test = step("test", stat="dexterity", tn=1, name=name, dice=[5, 2, 2, 2])
    ann = {"task": {"name": "the lock", "stat": "dexterity"}}
    assert ending(bout(test, ann=ann, victory={"red": {"complete": "the lock"}})) == expected


def test_a_bot_runs_for_the_edge_at_its_tier():
    outcome = play_out(bout(attack(1), end_turn(), bor={"flees_at": 2})).outcome
    assert (outcome.winner, outcome.rounds, outcome.fighters["bor"].status) == ("red", 1, "fled")


def test_fighters_with_no_ap_have_no_attack():
    assert after_rounds(bout(ann={"ap": 0}, bor={"ap": 0}), 1) == ("no_attack", None, 1)


@pytest.mark.parametrize(("sprint", "cause"), [(0, ("no_way", None, 1)), (1, None)])
def test_rough_ground_is_a_barrier_to_those_who_cannot_pay_for_it(sprint, cause):
    slow = {"a": {"at": "A1", "speed": 1}, "b": {"at": "E1", "speed": 1}}
    fight = start({"rules": {"sprint_cells": sprint}, "map": {"rows": ".~~~."}, "fighters": slow})
    assert after_rounds(fight, 1) == cause
