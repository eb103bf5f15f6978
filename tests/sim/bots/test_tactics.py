"""What each tactic does in a position where the right play is plain."""

import pytest

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.grid import label
from fistful.sim.model.commands import EndTurn
from tests.helpers import events, start

GEAR = {
    "weapons": {
        "sword": {"skill": "arms", "type": "edge", "damage": 2},
        "twig": {"skill": "arms", "damage": -1},
        "maul": {"skill": "arms", "damage": 9, "ap": 2},
        "pike": {"skill": "arms", "type": "edge", "damage": 3, "reach": 3, "min_range": 2},
        "spear": {"skill": "arms", "type": "edge", "damage": 2, "reach": 2},
        "bow": {"skill": "arms", "type": "edge", "damage": 2, "range": 12},
        "garrotte": {"skill": "arms", "damage": 9, "reach": 0},
    },
    "spells": {"bolt": {"mp": 2, "damage": 6, "range": 9}, "mend": {"mp": 2, "heal": 3, "range": 1}},
}
FIRST = {"team": "us", "at": "A1", "initiative": 20, "skills": {"arms": 4}, "mp": 0, "tactic": "smart"}
DUMMY = {"hp": 200, "mp": 0}
THINKERS = ["smart", "expert", "planner"]


def fight(me, others, rows="." * 20, **keys):
    fighters = {"me": FIRST | me, **{name: DUMMY | sheet for name, sheet in others.items()}}
    return start({**GEAR, "map": {"rows": rows}, "fighters": fighters, **keys})


def turn(fight):
    """Play the active bot's turn, and give its commands."""
    who, made = fight.state.active, []
    while fight.state.active == who and not (made and isinstance(made[-1], EndTurn)):
        answering = fight.state.pending is not None
        command = fight.apply(choose(fight.state)).command
        made += [] if answering else [command]
    return [command for command in made if not isinstance(command, EndTurn)]


def kinds(commands):
    return [command.kind for command in commands]


def where(fight):
    return label(fight.state.fighters["me"].at)


def test_simple_closes_on_the_nearest_and_uses_the_first_weapon_that_reaches():
    me = {"tactic": "simple", "weapons": ["twig", "sword"], "mp": 9, "at": "E1"}
    game = fight(me, {"far": {"at": "A1", "hp": 1}, "near": {"at": "H1"}})
    move, *attacks = turn(game)
    assert move.to == (6, 0)
    assert [(a.target, a.using, a.mp, a.nonlethal) for a in attacks] == [("near", "twig", 0, False)] * 2


def test_simple_spends_an_odd_ap_on_what_it_can_afford():
    game = fight({"tactic": "simple", "weapons": ["maul"], "ap": 3}, {"foe": {"at": "B1"}})
    assert [attack.using for attack in turn(game)] == ["maul", "unarmed"]


def test_simple_never_sprints():
    game = fight({"tactic": "simple"}, {"foe": {"at": "T1"}})
    assert kinds(turn(game)) == ["move"]
    assert where(game) == "F1"


def test_hold_waits_until_an_enemy_is_in_range():
    me = {"tactic": "hold", "weapons": ["spear"]}
    assert turn(fight(me, {"foe": {"at": "D1"}})) == []
    assert kinds(turn(fight(me, {"foe": {"at": "C1"}})))[:2] == ["attack", "attack"]


@pytest.mark.parametrize("tactic", ["simple", *THINKERS])
def test_every_tactic_that_moves_finds_its_way_round_a_wall(tactic):
    rows = ".#.\n" * 8 + "..."
    game = fight({"tactic": tactic}, {"foe": {"at": "C1", "hp": 3, "tactic": "hold", "ap": 0}}, rows)
    assert play_out(game).state.winner == "us"


def test_smart_sprints_when_it_cannot_reach_anyone():
    game = fight({}, {"foe": {"at": "T1"}})
    assert kinds(turn(game)) == ["sprint", "sprint", "move"]
    assert where(game) == "H1"


def test_smart_sprints_just_enough_to_strike():
    assert kinds(turn(fight({}, {"foe": {"at": "H1"}}))) == ["sprint", "move", "attack"]


@pytest.mark.parametrize("tactic", THINKERS)
def test_it_takes_its_best_weapon(tactic):
    game = fight({"tactic": tactic, "weapons": ["twig", "sword"]}, {"foe": {"at": "B1"}})
    assert turn(game)[0].using == "sword"


def test_smart_finishes_the_wounded():
    fresh = {"at": "A1", "hp": 16, "weapons": ["sword"], "skills": {"arms": 9}, "team": "them"}
    foes = {"fresh": fresh, "hurt": fresh | {"at": "C1", "wounds": {"lethal": 11}}}
    assert turn(fight({"at": "B1", "weapons": ["sword"]}, foes))[0].target == "hurt"


@pytest.mark.parametrize(
    ("target", "chosen"), [("weakest", "weak"), ("strongest", "strong"), ("nearest", "near")]
)
def test_tuning_picks_the_target(target, chosen):
    foes = {"near": {"at": "C1", "hp": 9}, "weak": {"at": "E1", "hp": 5}, "strong": {"at": "G1", "hp": 20}}
    assert turn(fight({"weapons": ["bow"], "tuning": {"target": target}}, foes))[0].target == chosen


@pytest.mark.parametrize("tactic", THINKERS)
def test_an_archer_shoots_and_backs_out_of_a_charge(tactic):
    foe = {"at": "L1", "weapons": ["sword"], "skills": {"arms": 4}}
    game = fight({"tactic": tactic, "at": "H1", "weapons": ["bow"], "hp": 10}, {"foe": foe})
    assert kinds(turn(game)) == ["attack", "attack", "move"]
    assert where(game) == "D1"  # eight cells off: one more than speed 5, a sprint and reach 1


def test_a_spear_strikes_from_its_full_reach_and_gives_ground():
    foe = {"at": "H1", "weapons": ["sword"], "skills": {"arms": 4}, "speed": 2}
    game = fight({"at": "E1", "weapons": ["spear"]}, {"foe": foe})
    step_in, *_, step_back = turn(game)
    assert (label(step_in.to), label(step_back.to)) == ("F1", "C1")  # out of speed 2, a sprint and reach 1


def test_it_stays_put_when_backing_off_would_draw_a_free_attack():
    foe = {"foe": {"at": "E1", "weapons": ["sword"]}}
    game = fight({"at": "D1", "weapons": ["spear"]}, foe, rules={"opportunity_attacks": True})
    assert kinds(turn(game)) == ["attack", "attack"]


def test_an_archer_steps_clear_before_shooting_if_melee_costs_dice():
    game = fight({"at": "D1", "weapons": ["bow"]}, {"foe": {"at": "E1"}}, rules={"ranged_in_melee": 1})
    assert kinds(turn(game))[:2] == ["move", "attack"]


def test_expert_waits_outside_a_charge_where_smart_runs_in():
    foe = {"foe": {"at": "K1", "weapons": ["sword"], "skills": {"arms": 4}, "hp": 10}}
    ends = {}
    for tactic in ("smart", "expert"):
        game = fight({"tactic": tactic, "weapons": ["sword"], "hp": 10}, foe)
        turn(game)
        ends[tactic] = where(game)
    assert ends == {"smart": "H1", "expert": "C1"}  # speed 5, a sprint and reach 1 get to D1


def test_two_experts_do_not_wait_for_ever():
    me = {"tactic": "expert", "weapons": ["sword"], "hp": 10}
    assert play_out(fight(me, {"foe": me | {"at": "T1", "skills": {"arms": 4}}})).state.winner


def test_tuning_sets_how_freely_it_buys_dice():
    def bought(spending):
        me = {"weapons": ["sword"], "mp": 20, "tuning": {"mp": spending}}
        return turn(fight(me, {"foe": {"at": "B1", "hp": 8}}))[0].mp

    assert 0 == bought("never") < bought("careful") < bought("free")


def test_it_buys_dice_for_a_defence():
    game = fight({"weapons": ["sword"]}, {"foe": {"at": "B1", "hp": 20, "mp": 4}})
    turn(game)
    assert events(game, "defended")[0].bought > 0


def test_simple_keeps_its_last_ap_for_a_turn_it_has_not_had():
    game = fight({"weapons": ["twig"]}, {"foe": {"at": "B1", "tactic": "simple"}}, rules={"defence_cost": 1})
    turn(game)
    assert [event.defence for event in events(game, "defended")] == ["dodge", "none"]


def test_sparing_lives_means_non_lethal_attacks():
    game = fight({"tuning": {"spare": True}}, {"foe": {"at": "B1"}})
    assert [attack.nonlethal for attack in turn(game)] == [True, True]


def test_a_hurt_bot_retreats_if_tuned_to():
    me = {"at": "H1", "hp": 8, "wounds": {"lethal": 2}, "tuning": {"retreat_at": 1}}
    game = fight(me, {"foe": {"at": "K1"}})
    assert kinds(turn(game)) == ["sprint", "sprint", "move"]
    assert where(game) == "A1"


def test_a_bot_runs_for_the_edge_and_flees():
    me = {"at": "C3", "hp": 8, "wounds": {"lethal": 2}, "flees_at": 1}
    game = fight(me, {"foe": {"at": "D3"}}, ".....\n" * 5)
    assert kinds(turn(game)) == ["move", "flee"]


def test_a_cornered_bot_fights_on():
    me = {"at": "B2", "weapons": ["sword"], "hp": 8, "wounds": {"lethal": 2}, "flees_at": 1}
    assert kinds(turn(fight(me, {"foe": {"at": "C2"}}, "####\n#..#\n####"))) == ["attack", "attack"]


def test_a_caster_casts():
    me = {"spells": ["bolt"], "attributes": {"magic": 5}, "mp": 4}
    assert kinds(turn(fight(me, {"foe": {"at": "J1"}})))[:2] == ["cast", "cast"]


def test_a_healer_goes_to_a_fallen_ally():
    others = {"ally": {"team": "us", "at": "D1", "hp": 6, "wounds": {"nonlethal": 6}}, "foe": {"at": "T1"}}
    game = fight({"spells": ["mend"], "mp": 2}, others)
    assert kinds(turn(game))[:2] == ["move", "cast"]
    assert game.state.fighters["ally"].status == "up"


def test_a_reach_0_weapon_is_worth_a_grapple():
    game = fight({"weapons": ["garrotte"]}, {"foe": {"at": "C1", "attributes": {"reflexes": 0}}}, seed=2)
    made = turn(game)
    assert kinds(made) == ["move", "grapple", "attack"]
    assert made[-1].using == "garrotte"


def test_a_held_pikeman_tries_to_break_free():
    script = [{"who": "me", "do": "grapple", "target": "foe", "dice": [6, 6, 2, 2]}, {"do": "end_turn"}]
    foe = {"at": "B1", "weapons": ["pike"], "skills": {"arms": 6, "grapple": 4}}
    game = play_out(fight({}, {"foe": foe}, script=script, max_rounds=1))
    assert [event.mode for event in events(game, "attacked")][:2] == ["grapple", "escape"]


def test_a_runner_makes_for_its_goal():
    game = fight({"at": "J1"}, {"foe": {"at": "K1"}}, victory={"us": {"reach": "C1"}})
    assert kinds(turn(game)) == ["sprint", "sprint", "move"]
    assert game.state.winner == "us"


def test_it_goes_for_the_fighter_whose_fall_wins():
    foes = {"minion": {"at": "B1", "hp": 1}, "boss": {"at": "H1", "hp": 20}}
    game = fight({"weapons": ["bow"]}, foes, victory={"us": {"down": "boss"}})
    assert turn(game)[0].target == "boss"


def test_a_bot_walks_to_its_task_and_stays_there():
    task = {"name": "lock", "skill": "arms", "tn": "50/round", "at": "D1"}
    game = fight({"task": task}, {"foe": {"at": "G1"}})
    assert kinds(turn(game)) == ["move", "test"]
    assert where(game) == "C1"


def test_bots_have_nothing_to_do_with_one_team():
    assert choose(fight({}, {"ally": {"team": "us", "at": "B1"}}).state) is None


@pytest.mark.parametrize("tactic", THINKERS)
@pytest.mark.parametrize("weapon", ["sword", "spear", "pike", "bow"])
def test_a_longer_weapon_is_no_reason_to_idle_behind_a_wall(tactic, weapon):
    rows = ".#...\n" * 12 + "....."
    foe = {"at": "C1", "hp": 3, "tactic": "hold", "weapons": ["twig"]}
    game = play_out(
        fight({"tactic": tactic, "weapons": [weapon], "hp": 50}, {"foe": foe}, rows, max_rounds=9)
    )
    assert game.state.winner == "us"


def test_simple_steps_in_to_bite_a_larger_creature():
    game = fight({"tactic": "simple", "size": "small", "weapons": ["garrotte"]}, {"foe": {"at": "D1"}})
    step, *bites = turn(game)
    assert (label(step.to), [bite.using for bite in bites]) == ("D1", ["garrotte", "garrotte"])


@pytest.mark.parametrize(("tactic", "defence"), [("simple", "dodge"), ("smart", "none")])
def test_only_simple_pays_for_a_defence_with_no_dice(tactic, defence):
    foe = {"at": "B1", "tactic": tactic, "attributes": {"reflexes": 0}}
    game = fight({}, {"foe": foe}, rules={"defence_cost": 1})
    turn(game)
    assert events(game, "defended")[0].defence == defence
