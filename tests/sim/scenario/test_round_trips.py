"""Whatever Fistful writes, it reads back the same."""

import csv

import pytest
from hypothesis import assume, example, given
from hypothesis import strategies as st

from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.document import json_text
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.load import load_document, load_scenario
from fistful.sim.scenario.position import position_text
from fistful.sim.scenario.spreadsheet import import_sheet
from fistful.sim.scenario.yaml_edit.draft import Draft
from fistful.sim.scenario.yaml_edit.fighters import add_fighter, place
from fistful.sim.scenario.yaml_edit.sketch import sketch_of
from fistful.sim.util.files import write_text
from fistful.sim.util.words import fold, is_blank
from tests.sim.scenario.helpers import PAIR, load

AWKWARD = [
    *"?:#-,[]{}&*!|>'\"%@`\\=~. a1é李😀\xa0\u200d\ufeff\uffff",
    "null",
    "no",
    "<<",
    "---",
    ": ",
    " #",
    "1e3",
]
PIECES = st.sampled_from(AWKWARD) | st.characters(categories=["L", "M", "N", "P", "S", "Zs"])
NAMES = (
    st.lists(PIECES, min_size=1, max_size=5)
    .map(lambda pieces: "".join(pieces).strip())
    .filter(lambda name: not is_blank(name) and fold(name) not in ("none", "ann", "bor"))
)


@given(NAMES, NAMES)
@example("<<", "???")
@example("null", "a:\xa0b")
def test_an_imported_sheet(tmp_path, name, skill):
    name = " ".join(name.split())
    assume(skill[0] not in "[{#" and skill.lower() not in ("-", "–", "—", "null", "na"))
    assume("\uffff" not in name + skill)  # which no text file may hold
    with (tmp_path / "sheet.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "skill", "damage"), (name, skill, 3)])
    imported = import_sheet(tmp_path / "sheet.csv", "weapons", game_named("fistfulla6"))
    for library, text in (("gear.yaml", imported.text), ("gear.json", json_text(imported.data))):
        write_text(tmp_path / library, text, force=True)
        loaded = load(f"include: {library}\n{PAIR}", folder=tmp_path)
        assert loaded.document["weapons"] == {name: {"skill": skill, "damage": 3}}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("# é\r\nfighters:\r\n  ann:\r\n    at: A1\r\n", "utf-8-sig"),
        ("fighters: {ann: {at: 'A1'}}", "utf-16"),
        ('{"fighters": {"ann": {"at": [0, 0]}}}', "utf-8"),
    ],
    ids=["block", "flow", "json"],
)
@given(name=NAMES)
@example(name="<<")
@example(name="a:\xa0b")
def test_what_the_editor_saves(tmp_path, text, encoding, name):
    (file := tmp_path / "fight.yaml").write_bytes(text.encode(encoding))
    draft = Draft(file)
    sketch = add_fighter(sketch_of(draft.saved, file), "ann", (1, 1), name)
    sketch = place(sketch, "ann-2", (3, 3))
    draft.save(sketch.text)
    assert Draft(file).saved == sketch.text
    fighters = [(sheet.team, sheet.at) for sheet in load_scenario(file).fighters]
    assert fighters == [("ann", (0, 0)), (name, (3, 3))]


@given(NAMES, NAMES)
@example("<<", "???")
@example("?", "\uffff")
def test_the_names_in_a_saved_position(name, other):
    ann = {"team": other, "weapons": [name], "skills": {other: 2}}
    document = {"name": other, "weapons": {name: {"skill": other}}, "fighters": {name: ann, "bor": {}}}
    scenario = load_document(document)
    saved = load(position_text(Fight(scenario, 1).state))
    assert (saved.name, saved.fighters) == (other, scenario.fighters)
