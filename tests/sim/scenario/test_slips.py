"""The slips that a newcomer to mechanics makes get a way forward."""

import pytest

from tests.helpers import played, run_cli, story

PAIR = "fighters: {a: {at: A1, initiative: 9, %s}, b: {at: B1}}\n"


@pytest.mark.parametrize(
    ("text", "sheet", "status", "words"),
    [
        ("conditions: {t: {duration: 2 turns}}", "", 2, "did you mean 'lasts'?"),
        ("ruleset: 66\ntraits: {t: {modify: {defend: 1}}}", "", 2, "did you mean 'defence'?"),
        ("ruleset: 66\ninclude: mechanics.yaml", "", 2, "so include mechanics-66.yaml"),
        ("include: bestiary-66.yaml", "", 2, "so include bestiary.yaml"),
        ("actions: {x: {effects: {gain: {hp: 4}}}}", "", 2, "use a 'heal' or a 'damage' effect"),
        ("script: [{who: a, do: rage}]", "", 2, "write 'do: action, with: rage'"),
        ("traits: {t: {on: {hit: {heal: 1}}}}", "traits: t", 0, "this heals the enemy; add 'to: self'"),
        ("actions: {x: {effects: {heal: 4}}}", "actions: x", 0, "or 'target: ally'"),
        (
            "actions: {x: {cost: {ap: 3}, effects: {damage: 1}}}",
            "actions: x",
            0,
            "x costs 3 AP, and a has only 2",
        ),
    ],
)
def test_validate_says_what_to_write(tmp_path, text, sheet, status, words):
    (path := tmp_path / "slip.yaml").write_text(PAIR % sheet + text)
    assert words in run_cli("validate", path, status=status).output


def test_show_takes_a_library_by_the_name_that_includes_it():
    assert "fireball" in run_cli("show", "mechanics.yaml").stdout


def test_what_a_turn_brings_stands_under_a_line_of_its_own():
    text = "traits: {t: {on: {turn_end: {damage: 1}, turn_start: {test: {roll: body + 1, fail: {say: Oh}}}}}}"
    lines = story(played(PAIR % "traits: t" + text + "\nscript: [{do: end_turn}]")).splitlines()
    assert lines[3:5] == ["  a's turn comes.", "    a, t: 3 dice = (body + 1) 3"]
    assert lines[lines.index("  a's turn ends.") + 1] == "    a takes 1 from t."
