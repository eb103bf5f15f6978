import json
from pathlib import Path

import pytest

from fistful.sim.model.views import Entry
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.fighters import amend, include, rename, reset, slots_of
from fistful.sim.scenario.yaml_edit.sketch import sketch_of

HEAD = "include: armoury\nfighters:\n"


def sketch(text):
    return sketch_of(text, Path("fight.yaml"))


@pytest.mark.parametrize(
    ("before", "path", "value", "after"),
    [
        (" {}", "skills.axes", 3, " {skills: {axes: 3}}"),
        ("\n    skills: {Axes: 1}  # few\n", "skills.axes", 3, "\n    skills: {Axes: 3}  # few\n"),
        ("\n    hp: 3\n", "hidden", True, "\n    hp: 3\n    hidden: true\n"),
        (" {weapons: axe}", "weapons", ["axe", "bow"], " {weapons: [axe, bow]}"),
        ("\n    weapons:\n    - axe\n    hp: 3", "weapons", [], "\n    weapons: []\n    hp: 3"),
        (" {armor: mail}", "armour", None, " {armor: null}"),
        (" {}", "team", "a: [b]", ' {team: "a: [b]"}'),
    ],
)
def test_a_value_is_written_in_the_style_of_its_sheet(before, path, value, after):
    assert (
        amend(sketch(f"{HEAD}  ann:{before}"), "ann", tuple(path.split(".")), value).text
        == f"{HEAD}  ann:{after}"
    )


def test_a_reset_value_is_inherited_again_and_leaves_no_empty_mapping():
    text = "templates: {orc: {skills: {axes: 2}}}\nfighters:\n  ann: {like: orc}\n"
    path = ("skills", "axes")
    assert reset(amend(sketch(text), "ann", path, 5), "ann", path).text == text
    with pytest.raises(Refused, match="does not set 'axes' itself"):
        reset(sketch(text), "ann", path)


def test_those_like_a_renamed_fighter_follow_it():
    before = sketch("fighters: {ann: {hp: 3}, bo: {like: ann}}")
    assert rename(before, "ann", "Zoë").text == "fighters: {Zoë: {hp: 3}, bo: {like: Zoë}}"
    with pytest.raises(Refused, match="already a fighter"):
        rename(before, "ann", "BO")


@pytest.mark.parametrize("name", ["mage", "rooftops"])
def test_writing_back_what_the_form_reads_changes_no_sheet(name):
    before = sketch_of(bundled_scenarios()[name].read_text(), bundled_scenarios()[name])
    entry, after = before.pieces[0].entry, before
    for slot in slots_of(before, entry)[1:]:
        if slot.entry is not Entry.NEW_KEY and slot.path[0] != "task":
            after = amend(after, entry, slot.path, slot.value)
    assert after.text != before.text
    assert after.scenario.fighters == before.scenario.fighters


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# mine\n", "# mine\ninclude: [armoury.yaml]\n"),
        ("name: A  # b\n", "name: A  # b\ninclude: [armoury.yaml]\n"),
        ("include:\n", "include: [armoury.yaml]\n"),
        ("include: duel\n", "include: [armoury.yaml, duel]\n"),
        ("include: [duel]\n", "include: [armoury.yaml, duel]\n"),
        ("include:\n- duel  # d\n", "include:\n- armoury.yaml\n- duel  # d\n"),
        ("include: [armoury.yaml]\n", "include: [armoury.yaml]\n"),
    ],
)
def test_a_library_is_included_first_and_once(before, after):
    rest = "fighters: {ann: {}}\n"
    assert include(sketch(before + rest), "armoury.yaml").text == after + rest


def test_json_stays_json():
    after = amend(
        include(sketch('{"fighters": {"ann": {}}}'), "armoury.yaml"), "ann", ("tuning", "spare"), True
    )
    assert json.loads(after.text) == {
        "include": ["armoury.yaml"],
        "fighters": {"ann": {"tuning": {"spare": True}}},
    }


def test_an_include_may_not_change_whom_a_fighter_is_like(tmp_path):
    (tmp_path / "zoo.yaml").write_text("templates: {wolf: {hp: 9}}")
    before = sketch_of("fighters: {wolf: {hp: 3}, cub: {like: wolf}}", tmp_path / "fight.yaml")
    with pytest.raises(Refused, match="cub is like a fighter whose name"):
        include(before, "zoo.yaml")
