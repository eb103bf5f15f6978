"""Bots with a designer's mechanics. Every name here is nonsense, so only its effect can recommend it."""

import pytest

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.model.state import Ending, Status
from fistful.sim.util.memo import Memo
from tests.bench.mirrors import mirrored
from tests.helpers import events, scenario, start
from tests.sim.bots.positions import deeds, endings, position, turn, wins

USERS = pytest.mark.parametrize("tactic", ["planner", "smart", "hold", "expert"])
WALKERS = pytest.mark.parametrize("tactic", ["planner", "smart", "expert"])
BIG = {"hp": 40}
BLAST = {"target": "cell", "range": 8, "area": {"burst": 1}, "effects": {"damage": 6}}


def having(tactic, action, ann=(), **keys):
    """Ann has one action, `zib`."""
    return position(tactic, ann={"actions": ["zib"], **dict(ann)}, actions={"zib": action}, **keys)


@USERS
def test_it_strips_armour_and_then_strikes(tactic):
    keys = {"conditions": {"wug": {"modify": {"av": -9}}}, "bor": {**BIG, "natural": {"edge": 9, "blunt": 9}}}
    assert deeds(having(tactic, {"effects": {"apply": "wug"}}, **keys)) == ["zib", "sword"]
    assert "zib" not in deeds(having(tactic, {"effects": {"apply": "wug"}}, **keys | {"bor": BIG}))


@USERS
def test_it_goes_round_to_shove_an_enemy_off_a_ledge(tactic):
    rows = [".....", ".....", ".._..", "....."]
    fight, _ = turn(having(tactic, {"effects": {"push": 1}}, bor=BIG, rows=rows))
    assert (fight.state.fighters["bor"].status, fight.state.fighters["ann"].at) == (Status.DEAD, (2, 0))


@WALKERS
def test_it_walks_to_a_door_and_opens_it(tactic):
    keys = {"terrain": {"wug": {"mark": "D", "blocks": ["movement", "sight"]}}}
    rows = [".........#...", ".........#...", ".........D..."]
    action = {"target": "cell", "when": "cell == wug", "effects": {"terrain": "open"}}
    bor = {"at": "M1", "tactic": "hold", "hp": 2, "weapons": []}
    assert wins(having(tactic, action, bor=bor, rows=rows, max_rounds=12, **keys), seeds=2) == 2


@USERS
def test_it_burns_what_regenerates(tactic):
    keys = {
        "conditions": {"wug": {"lasts": "3 turns"}},
        "traits": {"fep": {"on": {"turn_start": {"heal": 8, "when": "not has(wug)"}}}},
    }
    hurt = {**BIG, "wounds": {"lethal": 22}, "natural": {"edge": 2}}
    assert (
        deeds(having(tactic, {"effects": {"apply": "wug"}}, bor={**hurt, "traits": ["fep"]}, **keys)).count(
            "zib"
        )
        == 1
    )
    assert "zib" not in deeds(having(tactic, {"effects": {"apply": "wug"}}, bor=hurt, **keys))


@USERS
def test_it_heals_an_ally_who_needs_it(tactic):
    action, cai = {"target": "ally", "range": 3, "effects": {"heal": 9}}, {"team": "red", "at": "A1"}
    fight, _ = turn(having(tactic, action, bor=BIG, others={"cai": {**cai, "wounds": {"lethal": 9}}}))
    assert fight.state.fighters["cai"].hp_left == 12
    assert "zib" not in deeds(having(tactic, action, bor=BIG, others={"cai": cai}))


@USERS
@pytest.mark.parametrize("bonus, expected", [(12, ["zib", "sword"]), (-2, ["sword", "sword"])])
def test_it_buffs_itself_first_if_that_pays(tactic, bonus, expected):
    conditions = {"wug": {"lasts": "3 turns", "modify": {"damage": bonus}}}
    action = {"target": "self", "effects": {"apply": "wug"}}
    assert deeds(having(tactic, action, bor={"hp": 90}, conditions=conditions)) == expected


@USERS
def test_it_keeps_a_limited_use_for_when_it_counts(tactic):
    potion = {"target": "self", "uses": 1, "cost": {"ap": 0}, "effects": {"heal": 7}}
    assert "zib" not in deeds(having(tactic, potion, ann={"wounds": {"lethal": 1}}, bor=BIG))
    assert "zib" in deeds(having(tactic, potion, ann={"wounds": {"lethal": 7}}, bor=BIG))


@USERS
def test_it_keeps_allies_out_of_a_blast(tactic):
    others = {"cai": {"team": "red", "at": "F2"}, "dan": {"team": "blue", "at": "G3"}}
    document = having(tactic, BLAST, ann={"weapons": ["bow"]}, bor={"at": "G2"}, others=others)
    fighters = turn(document)[0].state.fighters
    assert [fighters[name].hp_left for name in ("ann", "cai", "bor", "dan")] == [12, 12, 0, 0]


@WALKERS
def test_it_closes_to_use_an_action_that_is_its_only_attack(tactic):
    bor = {"at": "X1", "tactic": "hold", "natural": {"edge": 40, "blunt": 40}}
    assert wins(having(tactic, BLAST, bor=bor, rows=["." * 24] * 3, max_rounds=12), seeds=1) == 1


def embers(tactic, rows):
    terrain = {"wug": {"mark": "^", "on": {"enter": {"damage": 2}}}}
    bor = {"at": "I2", "tactic": "hold", "hp": 1, "weapons": []}
    return play_out(start(position(tactic, bor=bor, rows=rows, terrain=terrain, max_rounds=15)))


@WALKERS
def test_it_goes_round_harmful_ground_and_crosses_it_only_if_it_must(tactic):
    around = embers(tactic, ["....^^....", "....^^....", "....^^....", "....^^....", ".........."])
    across = embers(tactic, ["....^....."] * 3)
    assert (around.state.winner, len(events(around, "hurt"))) == ("red", 0)
    assert (across.state.winner, len(events(across, "hurt"))) == ("red", 1)


@USERS
def test_it_steps_off_ground_that_hurts_to_stay_on(tactic):
    terrain = {"wug": {"mark": "^", "on": {"turn_end": {"damage": 2}}}}
    fight, _ = turn(position(tactic, bor=BIG, rows=["....", ".^..", "...."], terrain=terrain))
    assert fight.state.fighters["ann"].hp_left == 12


def test_the_planner_strikes_from_ground_that_helps():
    terrain = {"wug": {"mark": "^", "modify": {"attack": 4}}}
    fight, _ = turn(position(bor=BIG, rows=["...^", "....", "...."], terrain=terrain))
    assert events(fight, "rolled")[0].dice == 12


def test_the_planner_leaps_a_chasm_to_its_goal():
    leap = {"target": "cell", "range": 3, "effects": {"place": "cell"}}
    keys = {"rows": [".._....."] * 3, "victory": {"red": {"reach": "H2"}}, "max_rounds": 4}
    assert wins(having("planner", leap, bor={"at": "A1", "weapons": [], **BIG}, **keys), seeds=1) == 1


def test_the_planner_picks_the_defence_that_sets_something_off():
    """Its dodge has two dice fewer than its parry."""
    traits = {"fep": {"on": {"was_missed": {"damage": 12, "to": "attacker", "when": "defence == dodge"}}}}
    fight, _ = turn(position(ann={"traits": ["fep"], "initiative": 0}, traits=traits))
    assert events(fight, "defended")[0].defence == "dodge"


@USERS
def test_it_reloads(tactic):
    document = having(
        tactic,
        {"target": "self", "when": "wug == 0", "effects": {"gain": {"wug": 1}}},
        ann={"weapons": ["gun"]},
        bor={**BIG, "natural": {"blunt": 20}},
        numbers={"wug": 0},
    )
    document["weapons"] = {
        **document["weapons"],
        "gun": {"skill": "swords", "type": "edge", "damage": 6, "range": 6, "cost": {"wug": 1}},
    }
    assert deeds(document) == ["zib", "gun"]


@pytest.mark.parametrize("tactic", ["simple", "planner", "smart", "hold", "expert"])
@pytest.mark.parametrize("ban", ["act", "move", "defend", "weapons", "cast", "parry"])
def test_no_bot_chooses_what_it_cannot_do(tactic, ban):
    ann = {"traits": ["fep"], "weapons": ["gun", "sword"], "spells": ["spark", "mend"], "mp": 6}
    document = position(
        tactic, ann=ann, bor={"at": "E2"}, traits={"fep": {"cannot": [ban]}}, numbers={"wug": 1}, max_rounds=3
    )
    document["weapons"] = {
        **document["weapons"],
        "gun": {"type": "edge", "damage": 1, "range": 6, "cost": {"wug": 1}},
    }
    assert endings(document, 1)[0].ended


def test_simple_takes_no_actions():
    assert deeds(having("simple", BLAST, bor=BIG)) == ["sword", "sword"]


def test_what_trials_have_shown_changes_no_choice(monkeypatch):
    document = mirrored(("duel", "hex", True), 2, "planner", "expert")
    loaded = scenario(document)
    remembering = [play_out(Fight(loaded, seed)) for seed in range(3)][-1]
    monkeypatch.setattr(Memo, "SIZE", 0)
    fresh = start(document, seed=2)
    for step in remembering.steps[1:]:
        assert step.number % 10 or choose(fresh.state) == step.command
        fresh.apply(step.command)
    assert remembering.state.ended is Ending.VICTORY


@USERS
def test_it_shoots_a_weapon_that_it_must_then_make_ready_again(tactic):
    keys = {
        "conditions": {"wug": {}},
        "traits": {
            "fep": {"on": {"hit": {"apply": "wug", "to": "self"}, "miss": {"apply": "wug", "to": "self"}}}
        },
    }
    ready = {"target": "self", "effects": {"remove": "wug"}}
    document = having(tactic, ready, ann={"weapons": ["gun"]}, bor={**BIG, "at": "F2"}, **keys)
    gun = {
        "skill": "swords",
        "type": "edge",
        "damage": 9,
        "range": 6,
        "when": "not has(wug)",
        "traits": ["fep"],
    }
    document["weapons"] = {**document["weapons"], "gun": gun}
    assert deeds(document) == ["gun", "zib"]
