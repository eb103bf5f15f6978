import json

import pytest

from tests.helpers import run_cli, run_json
from tests.sim.arena import arena, attack


@pytest.fixture
def save(tmp_path):
    def write(data):
        path = tmp_path / "a fight.json"
        path.write_text(json.dumps(data), "utf-8")
        return path

    return write


def test_run_stops_after_a_script_and_gives_the_outcome(save):
    fields = {"status": "up", "hp": 12, "nonlethal": 0, "mp": 6}
    assert run_json("run", save(arena(attack(3, 1))), "--seed", 9) == {
        "winner": None,
        "ended": None,
        "rounds": 1,
        "steps": 2,
        "seed": 9,
        "fight": 1,
        "fighters": {
            "ann": {**fields, "team": "red", "at": [1, 1], "hp_left": 12, "lethal": 0, "penalty": 0},
            "bor": {**fields, "team": "blue", "at": [2, 1], "hp_left": 5, "lethal": 7, "penalty": 4},
        },
    }


def test_an_outcome_gives_what_is_left_of_each_track(save):
    file = save({"ruleset": "soak", "fighters": {"ann": {"wounds": {"stun": 4}}}})
    assert run_json("run", file)["fighters"]["ann"]["tracks"] == {"physical": 10, "stun": 6}


def test_run_tells_the_story_and_the_end(save):
    lines = run_cli("run", save(arena(attack(7), name="Short")), "--seed", 9).stdout.splitlines()
    assert lines[0] == "Short (FistFulla6, seed 9)"
    assert {"  ann attacks bor with sword.", "    bor is dead.", "Winner: red, after 1 round"} <= set(lines)
    assert lines[-1].endswith("[XXX|XXX|XXX|XXX]")


def test_the_seed_is_the_flags_or_the_files_or_a_fresh_one_that_can_be_used_again(save):
    seeded = save(arena(seed=3))
    assert [run_json("run", seeded, *flag)["seed"] for flag in ([], ["--seed", 0])] == [3, 0]
    fresh = run_json("run", "duel")
    assert run_json("run", "duel", "--seed", fresh["seed"]) == fresh


def test_set_changes_the_fight(save):
    outcome = run_json("run", save(arena(attack(1))), "--set", "weapons.sword.damage=5")
    assert outcome["fighters"]["bor"]["lethal"] == 5 + 1 + 3


def test_names_show_as_typed_and_wide_ones_keep_the_columns(save):
    path = save({"max_rounds": 1, "fighters": {"[red]Zoë[/]": {"team": "a"}, "李": {"team": "b"}}})
    *_, zoe, li = run_cli("run", path).stdout.splitlines()
    assert zoe.startswith("  [red]Zoë[/]  a") and li.startswith("  李" + " " * 9 + "  b")


def test_a_bad_script_is_bad_input_even_with_json(save):
    path = save(arena(attack(1, with_="axe")))
    assert "nothing called 'axe'" in run_cli("run", path, status=2).stderr
    (problem,) = run_json("run", path, status=2)["problems"]
    assert (problem["file"], problem["line"]) == (str(path), 1)


def test_show_gives_where_each_can_move_and_what_it_threatens(save):
    data = arena(rows=[".~.#", "...."], ann={"at": "A1", "speed": 2}, bor={"at": "B2"})
    ann = run_json("show", save(data))["fighters"]["ann"]
    assert (ann["moves"], ann["threatens"]) == ([[0, 1], [1, 0]], [[0, 1], [1, 0], [1, 1]])
    assert (ann["attack"], ann["defence"]) == (
        {"sword": 8, "unarmed": 4},
        {"dodge": 5, "block": None, "parry": 7},
    )


def test_show_draws_the_map_and_the_arithmetic(save):
    text = run_cli("show", save(arena(rows=[".~.#", "...."], bor={"arrives": 2}))).stdout
    assert "  1 . ~ . #\n  2 . 1 . .\n" in text
    assert "sword: 8 dice = swords 3 + dexterity 4 + accuracy 1" in text
    assert "arrives in round 2" in text


def test_an_unknown_scenario_suggests_a_bundled_one():
    assert "did you mean 'duel'" in run_cli("run", "dual", status=2).stderr
