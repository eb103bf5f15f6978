import json
import os

import pytest

from fistful.sim.scenario.load import load_document
from tests.sim.scenario.helpers import PAIR, load, problem, save, sheets


def test_a_file_beats_its_includes_and_a_later_include_beats_an_earlier(tmp_path):
    (tmp_path / "gear").mkdir()
    save(tmp_path / "gear", base="weapons: {axe: {damage: 1, reach: 2}, bow: {damage: 1}, club: {damage: 1}}")
    save(tmp_path / "gear", all="include: base.yaml\nrules: {tie: graze}\ntemplates: {orc: {ap: 3}}")
    save(tmp_path, more="include: gear/base.yaml\nweapons: {bow: {damage: 2}}")
    scenario = load(
        "include: [gear/all.yaml, more]\nweapons: {Axe: {damage: 3}}\nfighters: {ann: {like: orc}}",
        folder=tmp_path,
    )
    weapons = scenario.library["weapons"]
    assert {name: weapon.damage for name, weapon in weapons.items()} == {"Axe": 3, "bow": 2, "club": 1}
    assert (weapons["Axe"].reach, scenario.fighters[0].ap, scenario.rules.tie) == (1, 3, "graze")
    assert "include" not in scenario.document
    assert str(tmp_path) not in json.dumps(scenario.document)


def test_a_shared_include_does_not_undo_what_an_earlier_one_changed(tmp_path):
    save(tmp_path, base="weapons: {axe: {damage: 1}}")
    save(tmp_path, sharp="include: base.yaml\nweapons: {axe: {damage: 5}}", orcs="include: base.yaml")
    assert load("include: [sharp, orcs]\n" + PAIR, folder=tmp_path).library["weapons"]["axe"].damage == 5


def test_the_armoury_beside_the_file_comes_before_the_bundled_one(tmp_path):
    text = "include: [armoury.yaml]\n" + PAIR
    assert len(load(text, folder=tmp_path).library["weapons"]) > 1
    save(tmp_path, armoury="weapons: {spoon: {}}")
    assert list(load(text, folder=tmp_path).library["weapons"]) == ["spoon"]


def test_an_included_scenario_lends_its_gear_alone(tmp_path):
    save(tmp_path, other="rules: {tie: graze}\nweapons: {axe: {}}\nfighters: {orc: {}}")
    scenario = load("include: other.yaml\n" + PAIR, folder=tmp_path)
    assert (list(sheets(scenario)), scenario.rules.tie) == (["ann", "bor"], "miss")
    assert list(scenario.library["weapons"]) == ["axe"]


def test_a_fault_in_an_include_names_that_file(tmp_path):
    save(tmp_path, gear="weapons:\n  axe: {damge: 1}")
    found = problem("include: gear.yaml\n" + PAIR, folder=tmp_path)
    assert (found.file, found.line, found.source) == (str(tmp_path / "gear.yaml"), 2, "  axe: {damge: 1}")


def test_a_missing_include_is_one_problem_and_not_one_for_each_weapon(tmp_path):
    save(tmp_path, gear="weapons: {axe: {}}")
    found = problem("include: gaer.yaml\nfighters: {ann: {weapons: axe, like: orc}}", folder=tmp_path)
    assert (found.line, found.message) == (
        1,
        "there is no file 'gaer.yaml' beside this one; did you mean 'gear.yaml'?",
    )


@pytest.mark.parametrize("key", ["include", "next"])
def test_a_cycle_is_named(tmp_path, key):
    save(tmp_path, a=f"{key}: b.yaml\n{PAIR}", b=f"{PAIR}{key}: a.yaml")
    found = problem(f"{key}: a.yaml\n{PAIR}", folder=tmp_path)
    assert (found.file, found.line) == (str(tmp_path / "b.yaml"), 2)
    assert "a.yaml -> b.yaml -> a.yaml" in found.message


@pytest.mark.parametrize("key", ["include", "next"])
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("diary.txt", "weapons: {private: {private: 1}}"),
        ("diary.yaml", "private: private"),
        ("diary.yaml", "name: private\nprivate: [private"),
        ("diary.yaml", "name: *private"),
        ("diary.yaml", "private words"),
        ("diary.yaml", "name: [private]\ndescription: private\nrules: {private: private}"),
        ("diary.yaml", "include: private.yaml\ntemplates: {private: {private: private}}"),
        ("diary.json", '{"private": 1, "private": 2}'),
    ],
)
def test_a_file_that_is_not_a_scenario_is_never_quoted(tmp_path, key, name, text):
    (tmp_path / name).write_text(text)
    found = problem(f"{key}: {name}\n{PAIR}", folder=tmp_path)
    assert found.file.endswith("fight.yaml")
    assert "private" not in found.message + found.source


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs pipes and links")
@pytest.mark.parametrize("name", ["pipe.yaml", "link.yaml", "folder.yaml"])
def test_only_a_regular_scenario_file_is_opened(tmp_path, name):
    os.mkfifo(tmp_path / "pipe.yaml")
    (tmp_path / "folder.yaml").mkdir()
    (tmp_path / "notes.txt").write_text("weapons: {}")
    (tmp_path / "link.yaml").symlink_to(tmp_path / "notes.txt")
    assert (
        "is not a .yaml, .yml or .json file" in problem(f"include: {name}\n{PAIR}", folder=tmp_path).message
    )


def test_a_run_hands_down_its_rules_gear_and_party(tmp_path):
    save(
        tmp_path,
        second="rules: {fumble: lose_ap}\nfighters: {orc: {}}\nnext: {fighters: {ANN: {weapons: axe}}}",
    )
    first = load(
        """
        rules: {tie: graze}
        weapons: {axe: {damage: 4}}
        fighters: {wolf: {}, Ann: {team: town, control: human}}
        camp: 2 hours
        next: second.yaml
        """,
        folder=tmp_path,
    )
    assert [(fight.name, fight.rules.tie, fight.rules.fumble, fight.party) for fight in first.chain] == [
        ("fight", "graze", "note", "town"),
        ("second", "graze", "lose_ap", "town"),
        ("Fight 3", "graze", "lose_ap", "town"),
    ]
    assert first.camp == 7200
    assert sheets(first.chain[2])["Ann"].weapons[0].damage == 4
    assert load_document(first.document) == first


def test_a_party_member_who_is_listed_again_starts_from_its_earlier_sheet():
    first = load("""
        templates: {recruit: {ap: 1}}
        fighters:
          ann: {team: town, speed: 7, surprised: true}
          guard: {team: town, count: 2, speed: 3}
          bor: {team: town, speed: 9}
          orc: {speed: 8}
        next:
          fighters: {ann: {at: B2, ap: 3}, guard: {at: "A1:A2"}, bor: {like: recruit}, orc: {}}
    """)
    assert [(sheet.name, sheet.speed, sheet.ap) for sheet in first.next.fighters] == [
        ("ann", 7, 3),
        ("guard-1", 3, 2),
        ("guard-2", 3, 2),
        ("bor", 5, 1),
        ("orc", 5, 2),
    ]
    assert (first.next.fighters[0].team, first.next.fighters[0].surprised) == ("town", False)


def test_a_later_fight_may_name_the_party():
    first = load(PAIR + "next: {fighters: {orc: {}}, victory: {ann: {survive: 2}, orc: {down: ann}}}")
    assert (first.next.victory["ann"].survive, first.next.victory["orc"].down) == (2, "ann")


def test_a_run_keeps_to_one_game():
    assert "must be fistfulla6" in problem(PAIR + "next: {ruleset: 66, fighters: {orc: {}}}").message
