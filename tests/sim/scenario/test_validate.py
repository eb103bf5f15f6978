from pathlib import Path

import pytest

from fistful.sim.scenario.bundled import bundled_files
from fistful.sim.scenario.validate import validate_file, validate_text
from tests.sim.scenario.helpers import BRIDGE, PAIR, save

FILE = Path("fight.yaml")


@pytest.mark.parametrize("name", bundled_files())
def test_every_bundled_file_is_valid(name):
    assert validate_file(name).problems == ()


def test_a_sound_scenario_has_no_findings():
    found = validate_text(BRIDGE, FILE)
    assert (found.scenario.name, found.problems, found.warnings) == ("Zoë's toll bridge", (), ())


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("{swords: 4}", "{dodge: 4}", 21, "without its skill, swords"),
        ("{swords: 4}", "{swords: 4, dodeg: 1}", 20, "did you mean 'dodge'?"),
        ("{bows: 1}", "{}", 15, "bandit-1 uses shortbow without its skill"),
        ("..~.....__", "..~_....__", 23, "town and raiders cannot reach each other"),
        ("edge: 3, blunt: 1", "edge: 30, blunt: 30", 23, "can never get through knight's armour"),
        ("count: 3", "count: 5", 23, "room for 4 of the 5"),
    ],
)
def test_a_likely_mistake_is_one_warning_on_its_line(old, new, line, words):
    text = BRIDGE.replace(old, new)
    found = validate_text(text.replace("....##....", "...###...."), FILE)
    (warning,) = found.warnings
    assert (found.problems, warning.line, warning.source) == ((), line, text.splitlines()[line - 1])
    assert words in warning.message


def test_an_objective_that_names_no_task_is_pointed_out():
    text = "fighters: {ann: {task: {name: the lock}}, bor: {}}\nvictory: {ann: {complete: lock}}"
    (warning,) = validate_text(text, FILE).warnings
    assert (warning.line, warning.message) == (2, "no test is called 'lock'; did you mean 'the lock'?")


def test_the_script_is_played():
    found = validate_text(BRIDGE + "script:\n  - {who: knight, do: move, to: E1}\n", FILE)
    (problem,) = found.problems
    assert (problem.line, problem.source) == (25, "  - {who: knight, do: move, to: E1}")
    assert found.scenario is not None


def test_the_script_of_a_later_fight_is_played():
    text = "fighters: {ann: {}}\nnext:\n  fighters: {orc: {}}\n  script: [{who: anne, do: end_turn}]\n"
    (problem,) = validate_text(text, FILE).problems
    assert problem.line == 4
    assert "did you mean 'ann'?" in problem.message


def test_a_library_is_accepted_and_still_checked():
    sound = validate_text("templates: {orc: {weapons: axe}}", FILE)
    assert (sound.scenario, sound.problems) == (None, ())
    assert "no 'axe'" in sound.warnings[0].message
    faulty = validate_text("weapons: {axe: {damage: x}}\ntemplates: {orc: {weapons: axes}}", FILE)
    assert [problem.line for problem in faulty.problems] == [1, 2]


def test_what_an_include_cannot_lend_is_pointed_out(tmp_path):
    save(tmp_path, other="map: {size: [3, 3]}\n" + PAIR, fight="include: other.yaml\n" + PAIR)
    (warning,) = validate_file(tmp_path / "fight.yaml").warnings
    assert warning.message == "the 'map' and 'fighters' of an included file will not be used"


def test_a_missing_file_is_a_problem(tmp_path):
    assert "no such file" in validate_file(tmp_path / "gone.yaml").problems[0].message


def test_every_bad_name_in_a_script_is_reported_at_once():
    text = """\
fighters: {ann: {}, bor: {speed: fast}}
script:
  - {who: anne, do: sprint}
  - {who: ann, do: attack, target: zed}
  - {who: ann, do: attack, target: bor, with: axe}
  - {who: GM, do: narrate, text: Rain.}
"""
    assert sorted(problem.line for problem in validate_text(text, Path("a.yaml")).problems) == [1, 3, 4, 5]


def test_a_log_is_not_taken_for_a_broken_scenario():
    (problem,) = validate_text('{"log":"fistful","format":1}\n{"step":1}\n', Path("a.jsonl")).problems
    assert "fistful replay" in problem.message


def test_a_range_of_zero_keeps_its_meaning_and_is_pointed_out():
    found = validate_text(BRIDGE.replace("range: 20", "range: 0"), FILE)
    assert found.scenario.fighters[1].weapons[0].range == 0
    assert [warning.line for warning in found.warnings if "melee" in warning.message] == [11]
    assert validate_text("spells: {ward: {range: 0}}", FILE).warnings == ()


@pytest.mark.parametrize("name", ["\u200b", "\u200d \u2060", "\u3164", "\ufe0f"], ids=ascii)
@pytest.mark.parametrize("text", ["fighters: {'?': {}, b: {}}", "fighters: {a: {team: '?'}, b: {}}"])
def test_a_name_must_have_something_to_see(name, text):
    assert "cannot be seen" in validate_text(text.replace("?", name), FILE).problems[0].message
    assert validate_text(text.replace("?", f"x{name}y"), FILE).problems == ()
