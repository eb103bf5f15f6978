import json
import subprocess
import sys

import pytest

import fistful
from tests.helpers import run_cli, run_json

BOUT = """\
weapons:
  sword: {skill: swords, damage: 3}
map: {size: [4, 1]}
fighters:
  ann: {team: red, at: A1, weapons: [sword], skills: {swords: 1}, initiative: 9, tactic: simple}
  bor: {team: blue, at: B1, attributes: {body: 4, constitution: 3}, tactic: simple}
"""
ATTACK = {"do": "attack", "target": "bor"}


@pytest.fixture
def bout(tmp_path):
    path = tmp_path / "bout.yaml"
    path.write_text(BOUT)
    return path


def idle(position):
    return {"do": "defend", "defence": "none"} if position.pending else {"do": "end_turn"}


def test_the_public_names_are_these():
    assert dir(fistful) == [
        *("Action", "AttackOdds", "Batch", "Bot", "Fight", "FistfulError", "IllegalAction", "InputError"),
        *("Outcome", "Position", "Scenario", "batch", "load", "replay", "run"),
    ]
    assert all(getattr(fistful, name) for name in fistful.__all__)
    assert not hasattr(fistful, "play")


def test_imports_wait_until_they_are_needed():
    code = (
        "import sys\n"
        "def loaded(*names): return [name for name in names if name in sys.modules]\n"
        "import fistful, fistful.pytest_plugin\n"
        "print(loaded('fistful.sim', 'attrs', 'syrupy'))\n"
        "fistful.run('duel', 1).story(), fistful.batch('duel', 2, 1)\n"
        "print(loaded('fistful.sim', 'textual', 'rich', 'click', 'syrupy'))\n"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == [
        "[]",
        "['fistful.sim']",
    ]


@pytest.mark.parametrize("name", ["duel", "rooftops", "parley", "long-day"])
def test_a_run_is_the_one_that_the_command_plays(name, tmp_path):
    fight, log = fistful.run(name, seed=3), tmp_path / "command.jsonl"
    assert fight.story() + "\n" == run_cli("run", name, "--seed", 3, "--log", log).stdout
    assert fight.outcome.as_dict() == run_json("run", name, "--seed", 3)
    lines = [json.loads(line) for line in log.read_text().splitlines()]
    assert fight.events == [event for line in lines for event in line["events"]]
    fight.save(tmp_path / "python.jsonl")
    assert (tmp_path / "python.jsonl").read_bytes() == log.read_bytes()
    assert fistful.replay(log).outcome == fight.outcome


def test_overrides_are_a_mapping_or_set_strings(bout):
    for overrides in ({"fighters.bor.hp": 13}, ["fighters.bor.hp=13"]):
        scenario = fistful.load(bout, overrides)
        assert fistful.Fight(scenario).outcome.fighters["bor"].hp == 13
    assert (scenario.ruleset, scenario.teams) == ("fistfulla6", {"red": ["ann"], "blue": ["bor"]})


def test_a_bad_file_names_its_line(bout):
    bout.write_text(BOUT.replace("initiative", "initative"))
    with pytest.raises(fistful.InputError) as raised:
        fistful.load(bout)
    assert [(problem.file, problem.line) for problem in raised.value.problems] == [(str(bout), 5)]


def test_stepping_through_an_attack_and_taking_it_back(bout):
    fight = fistful.Fight(bout, seed=1)
    start = fight.outcome
    assert (fight.round, fight.decider, fight.pending, fight.map) == (1, "ann", None, ["...."])
    fight.push(ATTACK)
    assert (fight.decider, fight.pending["attacker"]) == ("bor", "ann")
    assert [action["defence"] for action in fight.legal_actions()] == ["dodge", "none"]
    fight.push({"do": "defend", "defence": "none", "dice": [6, 5, 2]})
    assert fight.fighters["bor"].hp_left == 10 - (3 + 2 + 2)
    assert fight.at(1).fighters["bor"]["hp_left"] == 10
    fight.undo()
    fight.undo()
    assert (fight.outcome, fight.decider) == (start, "ann")
    with pytest.raises(fistful.IllegalAction, match="nothing to undo"):
        fight.undo()


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ({"do": "move", "to": "B1"}, "bor"),
        ({"do": "atack"}, "did you mean 'attack'"),
        (ATTACK | {"wth": "sword"}, "did you mean 'with'"),
        (ATTACK | {"defence": "none"}, "a decision of its own"),
        (ATTACK | {"dice": [6, 6, 6]}, "give them with the defence"),
        ({"do": "test", "stat": "body", "dice": [6]}, "needs 2 dice"),
        ({"do": "attack", "who": "bor", "target": "ann"}, "it is ann's turn"),
        ("attack", "must be a mapping"),
        (None, "must be a mapping"),
    ],
)
def test_a_refusal_gives_its_reason_and_changes_nothing(bout, action, reason):
    fight = fistful.Fight(bout, seed=1)
    assert reason in fight.why_not(action)
    with pytest.raises(fistful.IllegalAction, match=reason):
        fight.push(action)
    assert fight.outcome.steps == 0


@pytest.mark.parametrize("name", ["mage", "wrestler", "rooftops", "lockpick", "long-day"])
def test_actions_are_plain_data_that_play_the_same_fight(name):
    fight = fistful.Fight(name, seed=2)
    while action := fight.bot_action():
        if fight.outcome.steps % 15 == 0:
            assert [legal for legal in fight.legal_actions() if fight.why_not(legal)] == []
        fight.push(json.loads(json.dumps(action)))
    assert fight.events == fistful.Fight(name, seed=2).play_out().events


def test_undo_stops_at_the_script(bout):
    bout.write_text(BOUT + "script: [{who: ann, do: sprint}]")
    with pytest.raises(fistful.IllegalAction, match="nothing to undo"):
        fistful.Fight(bout).undo()


def test_odds_are_exact_and_sheets_are_derived(bout):
    fight = fistful.Fight(bout)
    assert fight.attack_odds("ann", "bor", defence="none").hit == pytest.approx(1 - (2 / 3) ** 3)
    assert fight.sheet("ann")["attack"] == {"sword": 3, "unarmed": 2}
    assert fight.distance([0, 0], [3, 0]) == 3


def test_a_saved_log_is_not_overwritten_and_a_torn_one_warns(bout, tmp_path):
    fight, log = fistful.run(bout, 1), tmp_path / "fight.jsonl"
    fight.save(log)
    with pytest.raises(fistful.InputError, match="exists"):
        fight.save(log)
    log.write_bytes(log.read_bytes()[:-20])
    with pytest.warns(UserWarning, match="torn"):
        again = fistful.replay(log)
    assert again.play_out().outcome == fight.outcome


def test_a_bot_plays_its_team_and_a_fighters_own_comes_first(bout):
    assert fistful.run(bout, 1, bots={"RED": idle}).outcome.fighters["bor"].hp_left == 10
    usual = fistful.run(bout, 1, bots={"red": idle, "ann": lambda position: None})
    assert usual.events == fistful.run(bout, 1).events
    with pytest.raises(fistful.FistfulError, match="did you mean 'blue'"):
        fistful.run(bout, bots={"bleu": idle})


def test_a_bot_sees_no_seed(bout):
    bout.write_text(BOUT + "seed: 987654")
    seen = []
    fistful.run(bout, bots={"ann": seen.append})
    assert type(seen[0]) is fistful.Position
    assert seen[0].fighters["bor"].hp_left == 10, "a position stays as it was"
    assert "987654" not in repr(seen[0]._state.scenario)


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ({"do": "adjust", "who": "bor", "lethal": 10}, "only the GM"),
        ({"do": "remove_fighter", "who": "bor"}, "only the GM"),
        ({"do": "test", "stat": "body", "dice": [6, 6]}, "cannot choose its dice"),
        ({"do": "attack", "target": "ann"}, "ann's bot chose .* in round 1: ann cannot be their own target"),
    ],
)
def test_a_bot_is_held_to_the_rules(bout, action, reason):
    with pytest.raises(fistful.IllegalAction, match=reason):
        fistful.run(bout, bots={"ann": lambda position: action})


def test_a_batch_is_the_commands_and_takes_bots(bout):
    assert (
        fistful.batch(bout, 20, seed=5).as_dict().items()
        <= run_json("batch", bout, "-n", 20, "--seed", 5, "--jobs", 1).items()
    )
    assert fistful.batch(bout, 10, seed=5, bots={"blue": idle}).wins == {"red": 10, "blue": 0}


def test_a_bot_that_never_ends_its_turn_is_stopped(bout, monkeypatch):
    monkeypatch.setattr("fistful._position.DECISIONS_A_ROUND", 2)

    def dither(position):
        return {"do": "move", "to": [2 if position.fighters["bor"].at[0] != 2 else 3, 0]}

    with pytest.raises(fistful.IllegalAction, match="2 decisions without ending its turn"):
        fistful.run(bout, 1, bots={"ann": idle, "bor": lambda p: idle(p) if p.pending else dither(p)})


@pytest.mark.parametrize("seed", ["3", 1.5, True])
def test_a_seed_that_a_log_could_not_hold_is_refused(seed):
    for call in (fistful.run, fistful.Fight, lambda name, seed: fistful.batch(name, 1, seed)):
        with pytest.raises(fistful.FistfulError, match="whole number"):
            call("duel", seed)
