"""Files as people save them."""

import json

import pytest

from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.text import read_text
from fistful.sim.util.errors import InputError
from tests.sim.scenario.helpers import BRIDGE, PAIR, load, problem, problems


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "  \n", "\t\r\n"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_every_encoding_and_line_ending_gives_the_same_fight(tmp_path, encoding, ending):
    file = tmp_path / "my fight.YML"
    file.write_bytes(BRIDGE.replace("\n", ending).encode(encoding))
    assert load_scenario(file).document == load(BRIDGE).document


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("damage: 3", "damage: +3"),
        ("damage: 3", 'damage: "3"'),
        ("damage: 3", "damage: 3.0"),
        ("damage: 3", "damage: 03"),
        ("damage: 3", "damage: !!int 3"),
        ("seed: 7", "seed:\t7\t# lucky"),
        ("attacks: true", "attacks: Yes"),
        ("opportunity_attacks", "Opportunity Attacks"),
        ("tie: graze", "TIE: Graze"),
        ("  ", "\xa0 "),
        ("defence", "defense"),
        ("armour", "Armor"),
        ("[longsword]", "longsword"),
        ("[0, 1]", "a2"),
        ('"E2:H2"', "e2:h2"),
        ("name:", "%YAML 1.2\n---\nname:"),
        ('H2"}\n', 'H2"}\n...\n---\n'),
        ("..~.....__", ". . ~ . . . . . _ _\n\n####################"),
        ("|\n    ....##....\n    ..~", "\n    - ....##....\n    - ..~"),
        ("skill: bows, type: edge,", "<<: [{skill: bows}, {skill: no, type: edge, damage: 9}],"),
    ],
)
def test_other_ways_to_type_it_give_the_same_fight(old, new):
    assert old in BRIDGE
    assert load(BRIDGE.replace(old, new)) == load(BRIDGE)


def test_anchors_and_merge_keys():
    ann, bor = load("fighters:\n  ann: &base {ap: 3, speed: 4}\n  bor: {speed: 9, <<: *base}").fighters
    assert (ann.ap, ann.speed, bor.ap, bor.speed, bor.name) == (3, 4, 3, 9, "bor")


@pytest.mark.parametrize("indent", [None, 2, "\t"])
def test_json_loads_too(tmp_path, indent):
    scenario = load(BRIDGE.replace("knight", "knight 🛡"))
    file = tmp_path / "fight.json"
    file.write_text(json.dumps(scenario.document, indent=indent))
    assert load_scenario(file) == scenario


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "empty"),
        ("# only a comment\n", 1, "empty"),
        ("- a\n- b\n", 1, "not a mapping"),
        ("name: x\n", 1, "library"),
        ("name: x\nfighters:\n", 2, "nobody"),
        ("fighters:\n  - ann\n", 1, "leave out the '-'"),
        ("fighters:\n\tann: {}\n", 2, "tab"),
        ("fighters:\n    ann: {}\n  bor: {}\n", 3, "indentation"),
        ("fighters:\n  ann: {ap: 2\n  bor: {}\n", 2, "closing '}'"),
        ("name: Part one: the bridge\n", 1, "in quotes"),
        ("name: 'unclosed\n" + PAIR, 1, "never closed"),
        ("```yaml\n" + PAIR + "```\n", 1, "Markdown fence"),
        ('// mine\n{\n "fighters": {"ann": {}}\n}', 1, "comment starts with '#'"),
        ("name: x\nseed 7\n" + PAIR, 2, "needs a colon"),
        ("fighters:\n  [red]Zoë[/]: {}\n", 2, "quotes"),
        (PAIR + "---\n" + PAIR, 2, "second document"),
        ("fighters: *nobody\n", 1, "anchor"),
        ("fighters: &loop {ann: *loop}\n", 1, "anchor"),
        ("name: !!python/object/apply:os.getcwd []\n" + PAIR, 1, "tags are not allowed"),
        (PAIR + "name: a\x1b[2Jb\n", 2, "control code, U+001B"),
        ("ruleset: 66\nfighters: {ann: {personality: Dry, patient}}", 2, "comma in quotes"),
        (PAIR + "map:\n  rows:\n    ....\n    ....\n", 3, "rows: |"),
        (PAIR + "map:\n  rows: >\n    ....\n    ....\n", 3, "rows: |"),
        (PAIR + "map:\n  rows:\n    ####\n    ....\n", 4, "comment"),
        (PAIR + "map:\n  rows:\n    - ....\n    - #..#\n", 5, "comment"),
        (PAIR + "map:\n  rows:\n    - . . #\n", 4, "comment"),
        (PAIR + "map:\n  rows: |\n     . . .\n    # . #\n", 5, "comment"),
        (PAIR + "map:\n  rows: |\n     . . .\n    . . .\n", 5, "as far as the first"),
        (PAIR + "map:\n  rows: |\n    ....  # the road\n", 4, "comment cannot go inside"),
        (PAIR + "map: {rows: '....', size: [3, 1]}", 2, "not both"),
    ],
)
def test_an_ambiguous_or_broken_file_names_the_cause(text, line, words):
    with pytest.raises(InputError) as caught:
        load(text)
    (found,) = caught.value.problems
    assert found.line == line
    assert words in found.message


def test_rows_that_start_with_a_wall_are_kept_in_a_block():
    assert load(PAIR + "map:\n  rows: |\n    ####\n    #..#\n    ####").board.rows == ("####", "#..#", "####")


def test_every_row_lost_to_a_comment_is_reported():
    assert [found.line for found in problems(PAIR + "map:\n  rows:\n    ####\n    #..#\n")] == [4, 5]


def test_no_message_carries_a_control_code():
    assert "\x1b" not in str(problem(PAIR + '"\\e[2J": 1'))


@pytest.mark.parametrize("data", [bytes(range(256)), b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"])
def test_a_binary_file_is_refused(tmp_path, data):
    file = tmp_path / "fight.yaml"
    file.write_bytes(data)
    with pytest.raises(InputError, match=r"fight\.yaml:1: this is a binary file"):
        load_scenario(file)


@pytest.mark.parametrize("code_page", ["shift-jis", "cp1251", "cp1252"])
def test_no_code_page_is_guessed(tmp_path, code_page):
    (file := tmp_path / "fight.yaml").write_bytes("seed: 1\nname: § …".encode(code_page))
    with pytest.raises(InputError, match=r"fight\.yaml:2: column 7 is not UTF-8 text"):
        read_text(file)
