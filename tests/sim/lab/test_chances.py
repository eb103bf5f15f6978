import json
import re

import pytest

from fistful.sim.lab.chances import chances_from, turns_of
from fistful.sim.lab.workers import Workers
from tests.helpers import played, run_cli, run_json
from tests.sim.log.helpers import logged

# Each has one die, which fells the other on a 5 or a 6. So whoever is to strike wins 1/3 / (1 - 4/9) = 60%.
SUDDEN_DEATH = """
name: Sudden death
rules: {wound_penalty: 0, surprise_defence: none}
weapons: {pin: {skill: pins, type: edge, damage: 5, defence: -9}}
templates:
  duellist: {tactic: simple, hp: 1, ap: 1, attributes: {dexterity: 1, reflexes: 0}, weapons: [pin]}
fighters:
  ann: {like: duellist, at: A1, initiative: 2}
  bor: {like: duellist, at: B1, initiative: 1}
script:
  - {who: ann, do: attack, target: bor, defence: none, dice: [2]}  # steps 1, 2
  - {who: ann, do: end_turn}                                       # 3
  - {who: bor, do: attack, target: ann, defence: none, dice: [5]}  # 4, 5
"""


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr("fistful.sim.lab.workers.cores", lambda: 1)


def test_the_chances_are_those_of_fresh_dice_from_each_turn(tmp_path):
    logged(path := tmp_path / "a.jsonl", SUDDEN_DEATH)
    found = run_json("replay", path, "--chances")
    assert [point["step"] for point in found["chances"]] == [0, 3, 5]
    assert [point["win"]["ann"] for point in found["chances"]] == pytest.approx([0.6, 0.4, 0], abs=0.05)
    assert (found["chances"][-1]["win"], found["turning_point"]) == ({"ann": 0, "bor": 1}, 5)
    assert (found["winner"], found["played_by"]) == ("bor", ["simple"])


def test_they_are_printed_up_to_a_step_and_charted_on_the_page(tmp_path):
    logged(path := tmp_path / "a.jsonl", SUDDEN_DEATH)
    printed = run_cli("replay", path, "--chances", "--at", 3).stdout
    assert re.search(
        r"\n3 +1 +bor +\d\d% +\d\d% +<- the turning point\n\nIt turned .* 0 and 3: bor went", printed
    )
    page = run_cli("export", path, "--chances").stdout
    assert all("The chances are for simple bots." in text for text in (printed, page))
    chart = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])["chances"]
    assert (chart["turn"], dict(chart["teams"])["bor"][-1]) == (5, [5, 100])


def test_the_answer_is_the_same_however_the_work_is_shared_out(monkeypatch):
    fight = played(SUDDEN_DEATH)
    positions = {0: turns_of(fight.timeline)[0]}
    here, apart = ([*chances_from(fight.scenario, positions, Workers(jobs))][-1] for jobs in (1, 2))
    monkeypatch.setattr("fistful.sim.lab.chances.TASK_SECONDS", -1)
    *_, one_by_one = chances_from(fight.scenario, positions, Workers())
    assert here == apart == one_by_one


def test_a_long_log_is_asked_about_evenly_spaced_turns(monkeypatch):
    monkeypatch.setattr("fistful.sim.util.limits.CHANCES", 3)
    fight = played({"fighters": {"a": {}, "b": {}}, "script": [{"do": "end_turn"}] * 8})
    assert list(turns_of(fight.timeline)) == [0, 3, 6, 8]


def test_a_scene_has_no_chances(tmp_path):
    logged(path := tmp_path / "a.jsonl", "fighters: {ann: {}}")
    assert "only one team" in run_cli("replay", path, "--chances", status=2).stderr
