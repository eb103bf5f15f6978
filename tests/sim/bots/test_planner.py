"""The planner, in positions where the right play is plain. Everyone has speed 5 and 2 AP."""

import pytest

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.commands import Attack
from fistful.sim.model.state import Ending
from fistful.sim.scenario.load import load_scenario
from tests.bench.mirrors import KINDS, mirrored
from tests.helpers import events, scenario, start
from tests.sim.bots.positions import deeds, endings, gap, position, turn, wins

LONG = ["." * 24] * 5
GAP = ["....#.....", "....#.....", "..........", "....#.....", "....#....."]


def test_it_steps_in_strikes_and_steps_out_of_reach():
    """A foe of speed 2 reaches 4 cells with a sprint. One step in leaves four to get away."""
    fight, made = turn(position(ann={"at": "H3"}, bor={"at": "J3", "speed": 2, "hp": 60}, rows=LONG))
    assert [command.kind for command in made] == ["move", "attack", "attack", "move", "end_turn"]
    assert gap(fight.state) == 5


def test_it_does_not_run_into_reach_with_nothing_left_to_strike_with():
    fight, _ = turn(position(ann={"at": "A3"}, bor={"at": "K3"}, rows=LONG))
    assert 7 < gap(fight.state) < 10


def test_it_ends_in_cover_from_a_bow():
    rows = ["..........", "..+.......", ".........."]
    fight, _ = turn(
        position(
            ann={"at": "A1", "weapons": ["bow"]}, bor={"at": "F2", "weapons": ["bow"], "hp": 60}, rows=rows
        )
    )
    assert fight.state.fighters["ann"].at == (2, 1)


def test_it_does_not_walk_into_a_free_attack_for_nothing():
    fight, _ = turn(position(bor={"hp": 60}, rules={"opportunity_attacks": True}))
    assert gap(fight.state) == 1 and len(events(fight, "struck")) == 2


def test_it_raises_a_fallen_ally_rather_than_scratch_armour():
    others = {"cai": {"team": "red", "at": "A1", "wounds": {"nonlethal": 12}}}
    bor = {"at": "J5", "natural": {"edge": 30, "blunt": 30}}
    fight, _ = turn(position(ann={"spells": ["mend"], "mp": 4}, bor=bor, others=others))
    assert fight.state.fighters["cai"].hp_left > 0


def answer(ann=(), **keys):
    """Ann's answer to bor's sword."""
    fight = start(position(ann={"mp": 6, "initiative": 0, **dict(ann)}, **keys))
    fight.apply(Attack("bor", "ann", "sword"))
    return choose(fight.state)


def test_it_buys_defence_dice_only_against_a_blow_that_could_hurt():
    assert answer().mp > 0
    assert answer({"natural": {"edge": 12}}).mp == 0


def test_it_keeps_mp_back_when_the_run_has_more_fights():
    later = {"party": "red", "next": {"fighters": {"ann": {"at": "A1"}, "cur": {"team": "blue"}}}}
    assert answer(**later).mp < answer().mp


def test_it_pays_for_a_defence_only_if_that_saves_more_than_the_action_would_do():
    costly = {"rules": {"defence_cost": 1}}
    assert answer({"natural": {"edge": 12}, "mp": 0}, **costly).defence == "none"
    assert answer({"mp": 0}, bor={"natural": {"edge": 12, "blunt": 12}}, **costly).defence != "none"


def test_it_outlasts_a_killer_by_keeping_away():
    """The killer covers 7 a round, and would be on a fighter who stood still in the second."""
    killer = {"at": "W3", "tactic": "planner", "skills": {"swords": 12}}
    document = position(
        ann={"at": "K3", "weapons": []}, bor=killer, rows=LONG, victory={"red": {"survive": 3}}
    )
    assert wins(document) == 10


def test_it_does_not_wait_for_an_enemy_who_wins_by_waiting():
    bor = {"at": "K3", "tactic": "hold", "hp": 2, "weapons": []}
    assert wins(position(bor=bor, rows=LONG, victory={"blue": {"survive": 2}})) >= 8


def test_it_runs_for_its_goal_past_a_fight():
    document = position(
        bor={"at": "F1", "tactic": "hold", "hp": 60}, rows=LONG, victory={"red": {"reach": "O5"}}
    )
    assert {(state.winner, state.round) for state in endings(document, 3)} == {("red", 2)}


def test_it_goes_for_the_enemy_whose_fall_wins():
    others = {"cai": {"team": "blue", "at": "F2", "weapons": []}}
    _, made = turn(position(others=others, victory={"red": {"down": "cai"}}))
    assert next(command.target for command in made if command.kind == "attack") == "cai"


def test_it_holds_a_gap_against_a_runner():
    document = position(
        ann={"at": "B1"}, bor={"at": "J1"}, rows=GAP, victory={"blue": {"reach": ["A2", "A3", "A4"]}}
    )
    assert turn(document)[0].state.fighters["ann"].at in {(3, 2), (4, 2), (5, 2)}


def test_it_escorts_by_standing_between_its_ward_and_the_enemy():
    others = {"cai": {"team": "red", "at": "C3", "weapons": [], "speed": 0}}
    document = position(
        ann={"at": "B1"}, bor={"at": "J1"}, others=others, rows=GAP, victory={"blue": {"down": "cai"}}
    )
    assert turn(document)[0].state.fighters["ann"].at in {(3, 2), (4, 2), (5, 2)}


def test_it_sees_to_the_task_that_wins():
    task = {"name": "lock", "stat": "dexterity", "tn": "1", "at": "A5"}
    document = position(
        ann={"task": task}, bor={"at": "X3"}, rows=LONG, victory={"red": {"complete": "lock"}}
    )
    assert all(state.completed == (("red", "lock"),) for state in endings(document, 3))


def test_on_a_post_it_answers_a_longer_weapon_and_is_not_drawn_away():
    lancer = {"at": "J3", "weapons": ["poleaxe"], "tactic": "smart", "mp": 0}
    loaded = scenario(position(ann={"at": "C3", "hp": 30, "tuning": {"post": 3}}, bor=lancer, rows=LONG))
    for fight in (play_out(Fight(loaded, seed)) for seed in range(5)):
        stops = [move.path[-1] for move in events(fight, "moved") if move.who == "ann"]
        assert stops and all(loaded.board.distance((2, 2), stop) <= 3 for stop in stops)
        assert fight.state.winner == "red"


def test_on_a_post_it_lets_an_idle_enemy_be():
    document = position(ann={"tuning": {"post": 2}}, bor={"at": "J5", "tactic": "hold"}, max_rounds=12)
    assert [state.fighters["ann"].at for state in endings(document, 1)] == [(1, 1)]


@pytest.mark.parametrize("target, expected", [("nearest", "bor"), ("weakest", "cai"), ("strongest", "dan")])
def test_tuning_picks_its_target(target, expected):
    others = {"cai": {"team": "blue", "at": "E2", "hp": 5}, "dan": {"team": "blue", "at": "E4", "hp": 30}}
    _, made = turn(position(ann={"tuning": {"target": target}}, others=others))
    assert next(command.target for command in made if command.kind == "attack") == expected


def test_tuning_sets_its_spending_and_its_mercy():
    def first(**tuning):
        return next(
            c
            for c in turn(position(ann={"mp": 8, "tuning": tuning}, bor={"hp": 60}))[1]
            if c.kind == "attack"
        )

    assert 0 == first(mp="never").mp <= first().mp < first(mp="free").mp
    assert first(spare=True).nonlethal and not first().nonlethal


def test_tuning_makes_it_retreat():
    ann = {"at": "J3", "wounds": {"lethal": 3}, "tuning": {"retreat_at": 1}}
    document = position(ann=ann, bor={"at": "L3"}, rows=LONG)
    assert deeds(document) == [] and gap(turn(document)[0].state) > 7


def test_a_stand_off_is_broken_by_whoever_acts_later():
    document = position(ann={"at": "A2"}, bor={"at": "I2", "tactic": "planner"}, rows=["." * 9] * 3)
    fight = play_out(start(document))
    assert events(fight, "moved")[0].who == "bor" and fight.state.ended is Ending.VICTORY


def test_a_planner_that_can_harm_nobody_does_not_run_for_ever():
    ring = ["." * 15, "." + "#" * 13 + ".", "." * 15]
    bor = {"at": "O3", "tactic": "planner", "wounds": {"lethal": 11}, "weapons": []}
    assert wins(position(ann={"at": "A1"}, bor=bor, rows=ring), seeds=1) == 1


def test_a_spent_planner_makes_way_in_a_tunnel():
    spent = {"wounds": {"lethal": 11}, "attributes": {"dexterity": 1}, "tactic": "planner"}
    others = {"cai": {"team": "red", "at": "C1", "tactic": "planner"}}
    document = position(ann={**spent, "at": "D1"}, bor={**spent, "at": "E1"}, others=others, rows=["." * 8])
    assert wins(document, seeds=3) == 3


@pytest.mark.parametrize("kind", [kind for kind in KINDS if not kind[2]], ids=str)
def test_two_planners_finish_their_fight(kind):
    assert endings(mirrored(kind, 1, "planner", "planner"), 1)[0].ended is not Ending.ROUND_LIMIT


def test_it_plays_66():
    loaded = load_scenario("rooftops", ["tactic=planner"])
    assert {sheet.tactic for sheet in loaded.fighters} >= {"planner"}
    assert all(play_out(Fight(loaded, seed)).state.ended is Ending.VICTORY for seed in range(3))
