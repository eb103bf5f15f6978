import pytest

from tests.helpers import events
from tests.sim.arena import bout, end_turn, step

TOUGH = {"hp": 500}
DEADLY = {"skills": {"swords": 60}}


def skirmish(*script, ann=TOUGH, **keys):
    return bout(*script, ann=ann, rules={"opportunity_attacks": True}, **keys)


def move(to):
    return step("move", to=to)


def strikers(fight):
    return [event.who for event in events(fight, "struck")]


def test_leaving_reach_draws_an_attack_that_costs_no_ap_and_the_move_goes_on():
    fight = skirmish(move("A2"))
    ann, bor = fight.state.fighters.values()
    assert (strikers(fight), bor.ap, ann.at, ann.movement) == (["bor"], 2, (0, 1), 4)


def test_moving_within_reach_draws_none():
    assert strikers(skirmish(move("C1"), move("D2"))) == []
    assert strikers(skirmish(move("A2"), bor={"weapons": ["poleaxe"]})) == []


def test_each_enemy_has_one_a_round():
    dance = [move("A2"), move("B2"), move("A2"), move("B2")]
    assert strikers(skirmish(*dance)) == ["bor"]
    assert strikers(skirmish(*dance, end_turn("bor"), *dance)) == ["bor", "bor"]
    others = {"cy": {"team": "blue", "at": "C1", "initiative": 1}}
    assert strikers(skirmish(*dance, others=others)) == ["bor", "cy"]


@pytest.mark.parametrize("bor", [{"team": "red"}, {"surprised": True}])
def test_allies_and_the_surprised_make_none(bor):
    assert strikers(skirmish(move("A2"), bor=bor)) == []


@pytest.mark.parametrize("action", [move("A5"), step("flee")])
def test_whoever_falls_to_one_goes_no_further(action):
    ann = skirmish(action, ann={"at": "B1", "hp": 1}, bor={"at": "C1", **DEADLY}).outcome.fighters["ann"]
    assert ann.status == "dead" and ann.at in ([1, 0], [1, 1])
