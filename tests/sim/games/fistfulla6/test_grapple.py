import pytest

from fistful.sim.games.holds import Escape, Grapple, Release
from fistful.sim.model.commands import Move, Sprint
from tests.sim.arena import attack, bout, end_turn, pools, refuses, step, track

HOLD = attack(1, do="grapple")


def holders(fight):
    return fight.state.fighters["bor"].held_by


@pytest.mark.parametrize(("against", "held_by"), [(0, ("ann",)), (1, ())])
def test_a_grapple_steps_in_hit_or_miss_and_does_no_damage(against, held_by):
    fight = bout(attack(1, against, do="grapple"), rows=["....", "..~."])
    ann = fight.state.fighters["ann"]
    assert (ann.at, ann.movement, ann.ap) == ((2, 1), 5 - 2, 1)
    assert (pools(fight), holders(fight), track(fight)) == ([3 + 2, 5], held_by, (0, 0))


def test_a_grapple_needs_the_step():
    refuses(bout(bor={"at": "D2"}), Grapple("ann", "bor"), "out of reach")
    refuses(bout(ann={"speed": 0}), Grapple("ann", "bor"), "costs 1 to reach")


def test_a_reach_0_weapon_strikes_once_in_the_same_cell():
    assert track(bout(HOLD, attack(1, with_="bite"), ann={"weapons": ["bite"]})) == (1 + 1 + 3, 0)


def test_the_held_cannot_move_but_can_fight():
    fight = bout(HOLD, attack(0, who="bor"))
    refuses(fight, Move("bor", to=(3, 1)), "held by ann, and cannot move")
    refuses(fight, Sprint("bor"), "cannot move")


@pytest.mark.parametrize("tie", ["miss", "graze"])
@pytest.mark.parametrize(("successes", "free"), [(3, True), (2, False)])
def test_the_holder_wins_a_tied_escape(successes, free, tie):
    escape = attack(successes, 2, "bor", "escape")
    fight = bout(HOLD, escape, ann={"attributes": {"strength": 5}}, rules={"tie": tie})
    assert (pools(fight)[2:], not holders(fight), fight.state.fighters["bor"].ap) == ([5, 7], free, 1)


@pytest.mark.parametrize("then", [step("release"), step("move", to="A1"), attack(7, who="bor")])
def test_a_hold_ends_when_the_holder_lets_go_moves_or_falls(then):
    assert holders(bout(HOLD, then)) == ()


def test_each_of_two_holds_takes_its_own_escape():
    others = {"cy": {"team": "red", "at": "D2", "initiative": 8}}
    second = attack(1, who="cy", do="grapple", target="bor")
    assert holders(bout(HOLD, second, attack(1, 0, "bor", "escape"), others=others)) == ("cy",)


def test_there_must_be_a_hold_to_break_or_let_go():
    refuses(bout(), Release("ann"), "not holding anyone")
    refuses(bout(end_turn()), Escape("bor"), "not held")
    refuses(bout(HOLD), Grapple("ann", "bor"), "already holds")
