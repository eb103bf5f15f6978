import json
from pathlib import Path

import pytest

from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.fighters import add_fighter, copy_fighter, place, remove_fighter
from fistful.sim.scenario.yaml_edit.sketch import sketch_of

B2 = (1, 1)


def sketch(text):
    return sketch_of(text, Path("fight.yaml"))


PLACED = {
    "label": ("ann: {at: A1}  # hers", "ann: {at: B2}  # hers"),
    "quoted": ("ann: {AT: 'a1'}", "ann: {AT: 'B2'}"),
    "pair": ("ann: {at: [0,  0]}", "ann: {at: [1,  1]}"),
    "block pair": ("ann:\n    at:\n    - 0  # x\n    - 0  # y", "ann:\n    at:\n    - 1  # x\n    - 1  # y"),
    "list of one": ("ann: {at: [A1]}", "ann: {at: [B2]}"),
    "empty at": ("ann:\n    at:  # soon\n    speed: 3", "ann:\n    at: B2  # soon\n    speed: 3"),
    "no at": (
        "ann:\n    team: a  # hers\n    speed: 3",
        "ann:\n    team: a  # hers\n    at: B2\n    speed: 3",
    ),
    "no at, in brackets": ("ann: {speed: 3}", "ann: {speed: 3, at: B2}"),
    "no keys": ("ann: {}", "ann: {at: B2}"),
    "nothing": ("ann:  # soon\n  bo: {}", "ann:  # soon\n    at: B2\n  bo: {}"),
    "alias": ("bo: &base {speed: 3}\n  ann: *base", "bo: &base {speed: 3}\n  ann: {<<: *base, at: B2}"),
    "aliased at": (
        "bo: {at: &here A1, size: small}\n  ann: {at: *here}",
        "bo: {at: &here A1, size: small}\n  ann: {at: B2}",
    ),
    "anchor": (
        "ann: &base {at: A1}\n  bo: {<<: *base, at: C1}",
        "ann: &base {at: B2}\n  bo: {<<: *base, at: C1}",
    ),
    "template": (
        "ann: {like: imp}\ntemplates: {imp: {at: A1}}",
        "ann: {like: imp, at: B2}\ntemplates: {imp: {at: A1}}",
    ),
}
COUNTED = {
    "area": ('imp: {count: 3, at: "D1:F1"}', 'imp: {count: 3, at: ["D1", "B2", "F1"]}'),
    "list": ("imp: {count: 2, at: [D1,  E1]}", "imp: {count: 2, at: [D1,  B2]}"),
    "pairs": ("imp: {count: 2, at: [[3, 0], [4, 0]]}", "imp: {count: 2, at: [[3, 0], [1, 1]]}"),
    "block list": (
        "imp:\n    count: 3\n    at:\n      - D1:F1  # a rank",
        "imp:\n    count: 3\n    at:\n      - D1  # a rank\n      - B2\n      - F1",
    ),
}


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [("ann", *case) for case in PLACED.values()] + [("imp-2", *case) for case in COUNTED.values()],
    ids=[*PLACED, *COUNTED],
)
@pytest.mark.parametrize("end", ["\n", ""])
def test_placing_changes_only_at(name, before, after, end):
    assert place(sketch(f"fighters:\n  {before}{end}"), name, B2).text == f"fighters:\n  {after}{end}"


def test_the_rest_of_a_gathered_count_stay_where_they_were():
    start = sketch("fighters:\n  ann: {at: A1}\n  imp: {count: 3}\n")
    cells = {piece.name: piece.at for piece in start.pieces}
    assert {piece.name: piece.at for piece in place(start, "imp-3", B2).pieces} == cells | {"imp-3": B2}


def test_a_fighter_in_a_wall_is_shown_and_can_be_moved_out():
    start = sketch("map: {rows: ['#.', '..']}\nfighters: {ann: {at: A1}}")
    assert (start.scenario, start.piece("ann").at) == (None, (0, 0))
    assert place(start, "ann", B2).scenario.fighters[0].at == B2


def test_moving_one_of_a_count_out_of_a_wall_keeps_the_cells_of_the_others():
    text = "map: {rows: ['.#.', '...']}\nfighters: {imp: {count: 3, at: [A1, B1, C1]}}"
    assert place(sketch(text), "imp-2", B2).text == text.replace("B1", "B2")


def test_json_stays_json():
    data = {"fighters": {"ann": {"team": "a"}, "imp": {"count": 2, "at": "D1:E1"}, "bo": None}}
    after = place(place(place(sketch(json.dumps(data, indent=2)), "ann", B2), "imp-1", (2, 2)), "bo", (0, 4))
    assert json.loads(copy_fighter(after, "ann", (0, 0)).text)["fighters"] == {
        "ann": {"team": "a", "at": "B2"},
        "imp": {"count": 2, "at": ["C3", "E1"]},
        "bo": {"at": "A5"},
        "ann-2": {"like": "ann", "at": "A1"},
    }


def test_adding_a_fighter_takes_a_name_that_is_free():
    text = "fighters:\n  imp:\n    count: 2\n    team: a  # all\n\n# the end\nmax_rounds: 5\n"
    added = copy_fighter(sketch(text), "imp", B2)
    assert added.text == text.replace("# all\n", "# all\n  imp-3: {like: imp, at: B2}\n")
    assert (added.pieces[-1].name, added.pieces[-1].sheet.team) == ("imp-3", "a")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("map: {rows: ['..', '.#']}\nfighters: {ann: {}}", "B2 is a wall"),
        ("fighters: {bo: {at: B2}, ann: {at: A1}}", "bo is already in B2"),
        ("fighters: {bo: {count: 1, at: 'B2:C2'}, ann: {at: A1}}", "bo-1 is already in B2"),
        ("fighters: {ann: {at: &here A1}, bo: {at: *here, size: small}}", "bo shares this 'at'"),
        ("fighters: {<<: {ann: {}}}", "comes from a merge key"),
        ("templates: &all {ann: {}}\nfighters: *all", "'fighters' is an alias"),
    ],
)
def test_refusals_give_the_reason(text, reason):
    with pytest.raises(Refused, match=reason):
        place(sketch(text), "ann", B2)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "\0",
        "- a",
        "fighters: 3",
        "map: 3\nfighters: {a: 3}",
        "fighters: {a: {count: x, at: ZZ9}}",
        "a: [1",
    ],
)
def test_any_text_has_a_sketch(text):
    found = sketch(text)
    assert found.problems
    assert found.scenario is None


def test_a_copy_is_of_the_fighter_even_if_a_template_has_its_name():
    text = "templates: {orc: {hp: 5}}\nfighters:\n  orc: {like: orc, team: a, speed: 9, count: 1}\n"
    copy = copy_fighter(sketch(text), "orc", B2).pieces[-1].sheet
    assert (copy.name, copy.hp, copy.speed, copy.at) == ("orc-2", 5, 9, B2)


def test_whoever_joins_the_players_is_a_player():
    before = sketch("templates: {elf: {}}\nfighters: {ann: {team: a, control: human}, bo: {team: b}}")
    assert [add_fighter(before, "elf", B2, team).pieces[-1].sheet.control for team in "abc"] == [
        "human",
        "bot",
        "bot",
    ]


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("ann", "\n  # red\n  ann:  # first\n    hp: 3\n  bo: {}\n", "\n  # red\n  bo: {}\n"),
        ("bo", "\n  ann: {}\n  bo:", "\n  ann: {}\n"),
        ("ann", " {ann: {}, bo: {}}", " {bo: {}}"),
        ("bo", " {ann: {}, bo: {}}", " {ann: {}}"),
        ("ann", "\n  ann: {}\nseed: 1", "\nseed: 1"),
        ("imp-2", " {imp: {count: 3, at: 'A1:C1'}}", " {imp: {count: 2, at: ['A1', 'C1']}}"),
        ("ann", " {ann: {hp: 3}, bo: {like: ann}}", " {ann: {hp: 3, count: 0}, bo: {like: ann}}"),
    ],
)
def test_deleting_takes_out_only_that_fighter(name, before, after):
    assert remove_fighter(sketch(f"fighters:{before}"), name).text == f"fighters:{after}"


def test_a_fighter_that_an_objective_names_is_not_deleted():
    with pytest.raises(Refused, match="no fighter called 'bo'"):
        remove_fighter(sketch("fighters: {ann: {}, bo: {}}\nvictory: {ann: {down: bo}}"), "bo")


def test_deleting_never_passes_a_name_in_use_to_another_fighter():
    three = sketch("fighters: {ann: {}, imp: {count: 3}}\nvictory: {ann: {down: Imp 2}}")
    for name in ("imp-1", "imp-2"):
        with pytest.raises(Refused, match="the text names imp-2"):
            remove_fighter(three, name)
    assert "count: 2" in remove_fighter(three, "imp-3").text
