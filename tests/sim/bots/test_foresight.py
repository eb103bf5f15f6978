"""Every level of the planner sees all harm and all help, and does what it set out to do."""

import pytest

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.bots.planner.situation import Situation
from fistful.sim.bots.planner.weights import FORESIGHT
from fistful.sim.engine.fight import Fight
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import Ending
from tests.bench.mirrors import three_a_side
from tests.helpers import events, scenario, start
from tests.sim.bots.positions import deeds, endings, gap, position, turn, wins

LEVELS = pytest.mark.parametrize("tactic", ["planner", "expert", "smart", "hold"])
IDLE = {"speed": 0, "ap": 0, "weapons": []}
LONG = ["." * 24] * 5


def test_the_planner_is_the_default():
    assert scenario({"fighters": {"ann": {}}}).fighters[0].tactic is Tactic.PLANNER


@LEVELS
def test_it_shoots_what_would_kill_it_to_touch(tactic):
    traits = {"fep": {"on": {"was_hit": {"damage": 12, "to": "attacker", "when": "melee"}}}}
    ann, bor = {"weapons": ["sword", "bow"]}, {**IDLE, "hp": 30}
    assert deeds(position(tactic, ann=ann, bor=bor, traits=traits)) == ["sword", "sword"]
    assert deeds(position(tactic, ann=ann, bor={**bor, "traits": ["fep"]}, traits=traits)) == ["bow", "bow"]


@LEVELS
def test_it_steps_out_of_a_burning_aura_and_fights_on(tactic):
    traits = {"fep": {"on": {"turn_start": {"damage": 4, "to": {"within": 1, "affects": "enemies"}}}}}
    bor = {**IDLE, "hp": 30, "traits": ["fep"]}
    document = position(tactic, ann={"weapons": ["bow"]}, bor=bor, traits=traits, max_rounds=30)
    assert {(end.winner, end.fighters["ann"].hp_left) for end in endings(document, 3)} == {("red", 12)}


@LEVELS
def test_it_finishes_from_afar_what_bursts_when_it_falls(tactic):
    traits = {"fep": {"on": {"downed": {"damage": 20, "to": {"within": 1}}}}}
    bor = {**IDLE, "hp": 3, "traits": ["fep"]}
    assert wins(position(tactic, ann={"weapons": ["sword", "bow"]}, bor=bor, traits=traits), seeds=3) == 3


@LEVELS
def test_it_strikes_when_only_a_trait_deals_the_damage(tactic):
    rules = {"traits": ["fep"], "formulas": {"damage": 0}}
    document = position(tactic, bor=IDLE, rules=rules, traits={"fep": {"on": {"hit": {"damage": "2 + net"}}}})
    assert wins(document, seeds=3) == 3


def test_it_ends_its_turn_in_an_allys_aura():
    traits = {"fep": {"aura": {"within": 1, "gives": "wug"}}, "wug": {"modify": {"rolls": 4}}}
    others = {"cai": {**IDLE, "team": "red", "at": "B5", "traits": ["fep"]}}
    ann, bor = {"weapons": ["bow"]}, {"at": "F3", "weapons": ["bow"], "speed": 0, "hp": 40}
    fight, _ = turn(position(ann=ann, bor=bor, others=others, traits=traits))
    assert gap(fight.state, "ann", "cai") == 1


def test_it_closes_at_once_on_an_archer_whom_it_would_wait_for_with_a_sword():
    def first_gap(weapon):
        document = position(ann={"at": "C3"}, bor={"at": "K3", "weapons": [weapon]}, rows=LONG)
        return gap(turn(document)[0].state)

    assert first_gap("bow") <= 5 < 8 <= first_gap("sword")


def test_it_does_not_wait_for_an_archer_who_could_shoot_round_a_corner():
    def waits(weapon):
        rows = [*LONG[:2], "." * 9 + "#" + "." * 14, *LONG[:2]]
        state = start(position(ann={"at": "C3"}, bor={"at": "K3", "weapons": [weapon]}, rows=rows)).state
        assert not state.board.sees(state.fighters["ann"].at, state.fighters["bor"].at)
        return not Situation(state, state.fighters["ann"], FORESIGHT[Tactic.PLANNER]).overdue

    assert waits("sword") and not waits("bow")


def test_it_takes_the_action_that_it_walked_there_for():
    """Only a line from the row's end catches all three, and a bolt could be cast from anywhere."""
    actions = {
        "zib": {"cost": {"ap": 2}, "range": 6, "area": {"line": 6}, "effects": {"damage": 12}},
        "wug": {"cost": {"ap": 2}, "range": 9, "effects": {"damage": 12}},
    }
    others = {"cai": {"team": "blue", "at": "E4"}, "dan": {"team": "blue", "at": "F4"}}
    document = position(ann={"actions": ["wug", "zib"]}, bor={"at": "D4"}, others=others, actions=actions)
    fight, made = turn(document)
    assert [command.kind for command in made] == ["move", "action"] and fight.state.winner == "red"


def test_acting_first_is_no_handicap():
    def won(initiative):
        return wins(position(ann={"initiative": initiative}, bor={"at": "J2", "tactic": "planner"}), seeds=40)

    assert won(20) > won(0)


def reacts(reaction, bor=(), others=()):
    """What a planner says to the reaction of its trait, when ann attacks the fighter beside her."""
    ann, traits = {"initiative": 99}, {"fep": {"reaction": reaction}}
    fight, _ = turn(position("simple", ann=ann, bor=bor, others=dict(others), traits=traits))
    return next(each.option for each in events(fight, "chose") if each.choice == "fep")


@pytest.mark.parametrize("default", [0, 1])
def test_it_takes_a_reaction_for_what_it_does_and_not_by_its_default(default):
    bor = {"tactic": "planner", "traits": ["fep"]}
    assert reacts({"default": default, "effects": {"damage": 5, "to": "attacker"}}, bor) == "yes"
    assert reacts({"default": default, "effects": {"damage": 5, "to": "self"}}, bor) == "no"


def test_it_takes_a_blow_for_an_ally_only_if_it_can_bear_it_better():
    def guards(own_hp, allys_hp):
        cai = {"team": "blue", "at": "F3", "tactic": "planner", "traits": ["fep"], "hp": own_hp}
        return reacts({"within": 9, "takes_blow": True}, {"hp": allys_hp}, {"cai": cai})

    assert (guards(40, 3), guards(3, 40)) == ("yes", "no")


def asked(game, choice, ann, bor=(), weapon=()):
    """The planner's first answers to a choice, over some seeds, each with the attack's values so far."""
    fighters = {
        "ann": {"at": "A1", "initiative": 99, "weapons": ["club"], **ann},
        "bor": {"at": "B1", "tactic": "simple", **dict(bor)},
    }
    loaded = scenario({"ruleset": game, "weapons": {"club": dict(weapon)}, "fighters": fighters})
    fights = [Fight(loaded, seed) for seed in range(30)]
    for fight in fights:
        fight.apply(choose(fight.state))
    waiting = [each.state for each in fights if each.state.pending and each.state.pending.choice == choice]
    return [(dict(state.pending.values), choose(state).option) for state in waiting]


def test_it_pushes_a_miss_when_that_is_safe_but_not_when_a_1_already_shown_would_down_it():
    made = asked(
        "push", "push", {"attributes": {"strength": 1}, "skills": {"arms": 6}}, weapon={"skill": "arms"}
    )
    doomed = {option for values, option in made if values["attack.faces.0"] == (1,)}
    safe = {option for values, option in made if values["attack.faces.0"] == (6,)}
    assert (doomed, safe) == ({"no"}, {"yes"})


def test_it_spends_luck_on_a_poor_roll_and_not_on_one_at_its_weapons_limit():
    made = asked("soak", "second chance", {"attributes": {"agility": 8}}, weapon={"accuracy": 3})
    assert {option for values, option in made if values["attack.hits"] >= 3} == {"no"}
    assert {option for values, option in made if values["attack.hits"] <= 1} == {"yes"}


@pytest.mark.parametrize("game", ["fistfulla6", "66", "push", "soak", "tens", "sums", "volley", "d20"])
def test_planners_fight_each_game_to_its_end(game):
    fight = play_out(start(three_a_side(game, 0, "planner", "planner")))
    assert fight.state.ended is not Ending.ROUND_LIMIT and events(fight, "struck")
