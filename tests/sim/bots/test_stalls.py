"""Positions in which a bot could go round for ever."""

import pytest

from fistful.sim.bots import footwork
from fistful.sim.bots.autoplay import play_out
from fistful.sim.model.state import Ending
from tests.bench.fixtures import GEAR
from tests.bench.warrens import warren
from tests.helpers import events, played, start

ABLE = {"team": "us", "hp": 20, "skills": {"swords": 5}, "weapons": ["sword"]}
SPENT = {"hp": 8, "mp": 0, "wounds": {"lethal": 7}}
GUARD = {"team": "them", "tactic": "hold", "hp": 3}
STALLS = {
    "a guard on a ring": {
        "map": {"rows": "...........\n.#########.\n..........."},
        "fighters": {"runner": ABLE | {"at": "A1"}, "guard": GUARD | {"at": "J1"}},
        "victory": {"us": {"reach": "K1"}},
    },
    "a guard who strikes at each pass": {
        "map": {"rows": ".........\n.#######.\n........."},
        "fighters": {"runner": ABLE | {"at": "G1", "hp": 60}, "guard": GUARD | {"at": "H1", "hp": 9}},
        "victory": {"us": {"reach": "I1"}},
    },
    "a guard in a tunnel": {
        "map": {"rows": "." * 15},
        "fighters": {
            "runner": ABLE | {"at": "F1", "speed": 2, "weapons": ["spear"]},
            "guard": GUARD | {"at": "I1"},
        },
        "victory": {"us": {"reach": "M1"}},
    },
    "spent allies in a tunnel": {
        "map": {"rows": "." * 9},
        "fighters": {
            "fresh": ABLE | {"at": "D1", "speed": 2, "ap": 1},
            "first": SPENT | {"team": "us", "at": "E1"},
            "second": SPENT | {"team": "us", "at": "F1"},
            "foe": SPENT | {"team": "them", "at": "G1"},
        },
    },
}


@pytest.mark.parametrize("tactic", ["smart", "expert", "planner"])
@pytest.mark.parametrize("name", STALLS)
def test_it_gets_past_a_stall(name, tactic):
    document = {**GEAR, "max_rounds": 25, **STALLS[name]}
    ours = [f"fighters.{who}.tactic={tactic}" for who, f in document["fighters"].items() if f["team"] == "us"]
    assert play_out(start(document, *ours)).state.winner == "us"


@pytest.mark.parametrize("tactic", ["smart", "planner"])
@pytest.mark.parametrize("seed", [0, 1, 2, 3, 73, 421, 453])
def test_a_fight_in_a_warren_comes_to_an_end(seed, tactic):
    assert play_out(start(warren(seed, tactic))).state.ended is not Ending.ROUND_LIMIT


@pytest.mark.parametrize("tactic", ["smart", "hold", "expert", "planner"])
def test_a_shaken_bot_that_cannot_hit_rolls_to_shake_it_off(tactic):
    moves = {"brawling": {"level": 2, "moves": {"jab": {"reach": 1}}}}
    fighters = {
        "a": {"at": "A1", "tactic": tactic, "proficiencies": moves},
        "b": {"at": "B1", "hp": 1, "tactic": "simple"},
    }
    script = [{"who": "a", "do": "use", "target": "b", "dice": [1, 1]}]
    fight = played({"ruleset": "66", "fighters": fighters, "script": script, "after_script": "continue"})
    assert fight.state.bonuses
    assert play_out(fight).state.winner == "a"
    assert len(events(fight, "attacked")) >= 3


@pytest.mark.parametrize("tactic", ["simple", "smart"])
def test_leaving_out_hopeless_routes_changes_no_choice(tactic, monkeypatch):
    crowd = {team: {"team": team, "count": 30, "speed": 2, "tactic": tactic} for team in ("red", "blue")}
    document = {"max_rounds": 1, "map": {"size": [24, 7]}, "fighters": crowd}
    monkeypatch.setattr(footwork, "TRIED_SINGLY", 0)
    sifted = play_out(start(document)).steps
    monkeypatch.setattr(footwork, "TRIED_SINGLY", 30)
    assert play_out(start(document)).steps == sifted
