import pytest

from fistful.sim.model.commands import Attack, EndTurn, Sprint
from fistful.sim.model.state import Status
from tests.helpers import events, story
from tests.sim.arena import attack, bout, end_turn, pools, refuses, turns

CY = {"cy": {"team": "blue", "at": "H4", "initiative": 1}}


def test_the_highest_initiative_goes_first_every_round_however_hurt():
    fight = bout(end_turn(), attack(4, who="bor"), end_turn("cy"), others=CY)
    assert fight.state.fighters["ann"].penalty == 6
    assert turns(fight) == ["ann", "bor", "cy", "ann"]


@pytest.mark.parametrize("seed", range(6))
def test_a_tie_goes_to_reflexes(seed):
    quick = {"initiative": 9, "attributes": {"reflexes": 4}}
    assert bout(bor=quick, seed=seed).state.order == ("bor", "ann")


def test_a_full_tie_is_rolled_off_once_a_fight():
    firsts = set()
    for seed in range(8):
        fight = bout(bor={"initiative": 9}, seed=seed)
        for _ in range(7):
            fight.apply(EndTurn())
        assert turns(fight) == turns(fight)[:2] * 4
        firsts.add(turns(fight)[0])
    assert firsts == {"ann", "bor"}


def test_nobody_acts_out_of_turn_or_before_an_attack_is_answered():
    fight = bout()
    refuses(fight, Sprint("bor"), "it is ann's turn, not bor's")
    fight.apply(Attack("ann", "bor"))
    assert fight.state.decider.name == "bor"
    refuses(fight, EndTurn("ann"), "bor must answer the attack first")


def test_unspent_ap_is_lost():
    assert bout(attack(0), end_turn("bor")).state.fighters["ann"].ap == 2


def test_the_down_have_no_turn():
    assert turns(bout(attack(7), end_turn(), others=CY)) == ["ann", "cy"]


def test_the_surprised_miss_round_one_only_and_still_defend():
    fight = bout(attack(0, who="bor"), end_turn("bor"), ann={"surprised": True})
    assert (turns(fight), fight.state.round, pools(fight)) == (["bor", "ann"], 2, [8, 7])
    assert "ann is surprised, and has no turn." in story(fight)


def test_a_late_arrival_waits_off_the_map_and_keeps_its_team_in_the_fight():
    fight = bout(attack(7), end_turn(), others={"cy": {**CY["cy"], "arrives": 3}})
    cy = fight.state.fighters["cy"]
    assert (cy.status, cy.at, fight.state.ended, fight.state.round) == (Status.WAITING, None, None, 2)
    refuses(fight, Attack("ann", "cy"), "cy has not arrived")
    fight.apply(EndTurn())
    assert (cy.status, cy.at, fight.state.queue[-1]) == (Status.UP, (7, 3), "cy")


def test_an_arrival_whose_cell_is_taken_comes_in_beside_it():
    late = {"cy": {"team": "blue", "at": "B3", "arrives": 2}}
    fight = bout({"do": "move", "who": "ann", "to": "B3"}, end_turn("bor"), others=late)
    (arrived,) = events(fight, "arrived")
    assert fight.state.board.distance(arrived.at, (1, 2)) == 1
