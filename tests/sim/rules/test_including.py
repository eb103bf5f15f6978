"""A library that the GM brings into a fight that has begun."""

import json
import random

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import refusal
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record
from fistful.sim.model.commands import AddFighter, Apply, EndTurn, Hurt, Include, NextFight
from fistful.sim.scenario.catalogue import bundled_include
from fistful.sim.scenario.games import game_named
from fistful.sim.util.errors import InputError
from tests.helpers import events, run_json, simply, start
from tests.sim.random_fights import random_scenario
from tests.sim.random_mechanics import designed_scenario

PESTS = Include(
    "pests",
    json.dumps(
        {
            "numbers": {"fleas": 2},
            "conditions": {"itchy": {"on": {"turn_start": {"damage": "fleas"}}, "lasts": "run"}},
            "templates": {"rat": {"hp": 2}, "cat": {"hp": 3, "conditions": "itchy"}},
        }
    ),
)
RUN = """
templates: {rat: {hp: 7}}
fighters: {ann: {initiative: 3, hp: 9}, bor: {initiative: 2, hp: 9}, cob: {initiative: 1, hp: 9, team: bor}}
next: {fighters: {dud: {initiative: 0}}}
"""


def test_the_round_goes_on_from_where_it_was_and_own_names_win():
    fight = start(RUN)
    for command in (EndTurn("ann"), PESTS, Apply(("ann", "bor", "cob"), "itchy"), EndTurn("bor")):
        fight.apply(command)
    assert [fighter.hp_left for fighter in fight.state.fighters.values()] == [9, 9, 7]
    fight.apply(AddFighter(like="rat", at=(0, 0)))
    assert fight.state.fighters["rat-1"].hp == 7
    assert refusal(fight.state, PESTS) == "this fight has all of pests already"


def test_the_chances_to_win_are_played_with_it(tmp_path, monkeypatch):
    monkeypatch.setattr("fistful.sim.lab.workers.cores", lambda: 1)
    fight = start("{max_rounds: 4, fighters: {ann: {speed: 0, hp: 2}, bor: {speed: 1, hp: 2}}}")
    with record(fight, path := tmp_path / "fight.jsonl"):
        for command in (PESTS, Apply(("ann",), "itchy")):
            fight.apply(command)
    assert run_json("replay", path, "--chances")["chances"][-1]["win"] == {"ann": 0, "bor": 1}


def test_it_serves_the_fights_that_follow():
    fight = start(RUN)
    for command in (PESTS, Apply(("ann",), "itchy"), Hurt(("bor", "cob"), 9), NextFight()):
        fight.apply(command)
    assert (fight.state.stage, fight.state.fighters["ann"].hp_left) == (1, 7)


@pytest.mark.parametrize(
    ("definitions", "reason"),
    [
        ("[" * 9999, "must be a JSON object"),
        ('{"templates": {"imp": {"traits": "sly"}}}', "there is no trait called 'sly'"),
        ('{"conditions": {"keen": {}}}', "'keen' is under both 'traits' and 'conditions'"),
    ],
    ids=["not JSON", "unknown name", "clash"],
)
def test_definitions_that_do_not_fit_are_refused_in_play_and_in_a_log(tmp_path, definitions, reason):
    fight, path = start(RUN, "traits.keen={}"), tmp_path / "fight.jsonl"
    assert reason in refusal(fight.state, Include("bad", definitions))
    with record(fight, path):
        fight.apply(PESTS)
    path.write_text(path.read_text().replace(json.dumps(PESTS.definitions), json.dumps(definitions)))
    with pytest.raises(InputError, match=reason):
        read_log(path)


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("made", [random_scenario, designed_scenario])
def test_a_library_that_nobody_uses_changes_no_roll(tmp_path, ruleset, made):
    for seed in range(2):
        scenario = made(random.Random(seed), ruleset)
        plain, fight = play_out(Fight(scenario, seed), bots=simply), Fight(scenario, seed)
        library, path = bundled_include(game_named(ruleset), "bestiary"), tmp_path / f"{seed}.jsonl"
        with record(fight, path):
            for step in plain.steps[1:]:
                if step.number >= len(plain.steps) // 2 and not (fight.state.included or fight.state.pending):
                    fight.apply(library)
                fight.apply(step.command)
        assert events(fight, "rolled") == events(plain, "rolled")
        assert (fight.state.winner, verify(read_log(path))) == (plain.state.winner, None)
