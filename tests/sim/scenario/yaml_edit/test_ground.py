import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fistful.sim.grid import Grid, Terrain
from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.ground import paint, resize, set_grid
from fistful.sim.scenario.yaml_edit.sketch import sketch_of

FIGHTERS = "fighters:\n  ann: {at: C1}  # first\n"


def sketch(text):
    return sketch_of(text, Path("fight.yaml"))


PAINTED = {
    "block": ("map:\n  rows: |  # mine\n    ...\n    .~.\n", "map:\n  rows: |  # mine\n    ...\n    #~.\n"),
    "blank line": ("map:\n  rows: |-\n    ...\n\n    ...  \n", "map:\n  rows: |-\n    ...\n\n    #..  \n"),
    "staggered": (
        "map:\n  grid: hex\n  rows: |\n    . . .\n     . . .\n",
        "map:\n  grid: hex\n  rows: |\n    . . .\n     # . .\n",
    ),
    "anchored": ("map: &m\n  rows: &r |\n    ...\n    ...\n", "map: &m\n  rows: &r |\n    ...\n    #..\n"),
    "plain list": (
        "Map:\n  Rows:\n  - ...  # top\n  - ...  # low\n",
        'Map:\n  Rows:\n  - ...  # top\n  - "#.."  # low\n',
    ),
    "flow list": ("map: {rows: ['...', '...']}\n", "map: {rows: ['...', '#..']}\n"),
    "one string": ('map: {rows: "...\\n...\\n"}\n', 'map: {rows: "...\\n#..\\n"}\n'),
    "size": (
        "map:\n  size: [3, 2]  # small\n  grid: hex\n",
        "map:\n  rows: |  # small\n    . . .\n     # . .\n  grid: hex\n",
    ),
    "flow size": ("map: {size: 3x2, grid: hex}\n", 'map: {rows: ["...", "#.."], grid: hex}\n'),
    "size and rows": (
        "map:\n  size: [3, 2]\n  rows: |\n    ...\n    ...\n",
        "map:\n  size: [3, 2]\n  rows: |\n    ...\n    #..\n",
    ),
    "wide letters": (
        "name: 李\nmap: {rows: [..., ...]} # é\n",
        'name: 李\nmap: {rows: [..., "#.."]} # é\n',
    ),
}


@pytest.mark.parametrize(("before", "after"), PAINTED.values(), ids=PAINTED)
def test_painting_changes_only_the_cell(before, after):
    assert paint(sketch(before + FIGHTERS), [(0, 1)], Terrain.WALL).text == after + FIGHTERS


ROWS = "    #...........\n" + "    ............\n" * 7


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("name: A  # mine\n" + FIGHTERS, "name: A  # mine\nmap:\n  rows: |\n" + ROWS + FIGHTERS),
        (FIGHTERS, FIGHTERS + "map:\n  rows: |\n" + ROWS),
        ("map:  # later\n" + FIGHTERS, "map:  # later\n  rows: |\n" + ROWS + FIGHTERS),
        ("map:\n  grid: square\n" + FIGHTERS, "map:\n  grid: square\n  rows: |\n" + ROWS + FIGHTERS),
    ],
)
def test_painting_a_map_that_was_left_out_writes_it(before, after):
    assert paint(sketch(before), [(0, 0)], Terrain.WALL).text == after


@pytest.mark.parametrize("indent", [None, 2, "\t"])
@pytest.mark.parametrize("area", [None, {}, {"size": [3, 2]}, {"rows": "...\n..."}, {"rows": ["...", "..."]}])
def test_json_stays_json(area, indent):
    data = {"name": "A", **({} if area is None else {"map": area}), "fighters": {"ann": {"at": "C1"}}}
    start = sketch(json.dumps(data, indent=indent))
    after = set_grid(paint(resize(start, 4, 3), [(0, 1)], Terrain.WALL), Grid.HEX)
    assert after.scenario.board.rows == ("....", "#...", "....")
    assert json.loads(after.text) | {"map": None} == data | {"map": None}


def test_a_maps_own_comes_before_that_of_a_file_it_includes(tmp_path):
    (tmp_path / "gear.yaml").write_text("map: {size: [3, 3]}\ntemplates: {imp: {}}\n")
    start = sketch_of("include: [gear.yaml]\n" + FIGHTERS, tmp_path / "fight.yaml")
    painted = paint(start, [(0, 0)], Terrain.WALL)
    assert painted.text == "include: [gear.yaml]\nmap:\n  rows: |\n" + ROWS + FIGHTERS


RESIZED = {
    "block": (
        "map:\n  rows: |\n    ..#\n    ~..\n  # end\n",
        "map:\n  rows: |\n    ..#.\n    ~...\n    ....\n  # end\n",
    ),
    "hex": (
        "map:\n  grid: hex\n  rows: |\n    . . .\n",
        "map:\n  grid: hex\n  rows: |\n    . . . .\n     . . . .\n    . . . .\n",
    ),
    "cut": ("map:\n  rows: |\n" + "    ....#\n" * 5, "map:\n  rows: |\n" + "    ....\n" * 3),
    "list": (
        "map:\n  rows:\n    - '...'  # top\n",
        "map:\n  rows:\n    - '....'  # top\n" + "    - '....'\n" * 2,
    ),
    "cut list": ("map:\n  rows:\n" + "    - ....\n" * 5, "map:\n  rows:\n" + "    - ....\n" * 3),
    "size": ("map: {size: [9, 9]}\n", "map: {size: [4, 3]}\n"),
    "size in words": ("map: {size: 9x9}\n", "map: {size: 4x3}\n"),
    "both": ("map: {size: [3, 1], rows: [...]}\n", "map: {size: [4, 3], rows: [...., ...., ....]}\n"),
    "none": ("name: A\n", "name: A\nmap: {size: [4, 3]}\n"),
}


@pytest.mark.parametrize(("before", "after"), RESIZED.values(), ids=RESIZED)
def test_resizing(before, after):
    fighters = FIGHTERS.replace("C1", "A1")
    assert resize(sketch(before + fighters), 4, 3).text == after + fighters


def test_a_new_grid_lays_the_rows_out_for_itself_and_keeps_comments_in_line():
    square = "map:\n  grid: square   # or hex\n  rows: |\n    #..\n    .~.\n" + FIGHTERS
    hexes = "map:\n  grid: hex      # or hex\n  rows: |\n    # . .\n     . ~ .\n" + FIGHTERS
    assert set_grid(sketch(square), Grid.HEX).text == hexes
    assert set_grid(sketch(hexes), Grid.SQUARE).text == square


@pytest.mark.parametrize(
    ("text", "edit", "reason"),
    [
        (FIGHTERS, lambda s: paint(s, [(2, 0)], Terrain.WALL), "ann cannot start there: C1 is a wall"),
        (FIGHTERS, lambda s: resize(s, 2, 2), "C1 is off the map"),
        (FIGHTERS, lambda s: resize(s, 201, 2), "from 1 to 200"),
        ("map: {rows: [..., ..]}\n" + FIGHTERS, lambda s: resize(s, 5, 5), r"mend the text first \(line 1\)"),
        ("fighters: [", lambda s: set_grid(s, Grid.HEX), "mend the text first"),
        (
            "next: {map: &m {size: [3, 3]}, fighters: {bo: {}}}\nmap: *m\n" + FIGHTERS,
            lambda s: paint(s, [(0, 0)], Terrain.WALL),
            "is an alias",
        ),
    ],
)
def test_refusals_give_the_reason(text, edit, reason):
    with pytest.raises(Refused, match=reason):
        edit(sketch(text))


def test_a_mistake_elsewhere_does_not_stop_painting():
    text = "map: {rows: ['...']}\nfighters:\n  ann: {at: C1, weapons: [sord]}\n"
    painted = paint(sketch(text), [(0, 0)], Terrain.ROUGH)
    assert painted.text == text.replace("'...'", "'~..'")
    assert painted.piece("ann").at == (2, 0)


STROKES = st.one_of(
    st.tuples(st.integers(0, 5), st.integers(1, 5), st.sampled_from(Terrain)),
    st.tuples(st.integers(3, 6), st.integers(1, 6)),
    st.sampled_from(Grid),
)


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(st.sampled_from([before for before, _ in PAINTED.values()]), st.lists(STROKES, max_size=6))
def test_any_run_of_edits_gives_the_map_that_was_drawn(before, strokes):
    now = sketch("# above\n" + before + FIGHTERS)
    grid, marks = now.board.grid, {cell: now.board.ground(cell).like for cell in now.board}
    for stroke in strokes:
        if isinstance(stroke, Grid):
            now, grid = set_grid(now, stroke), stroke
        elif len(stroke) == 2:
            now = resize(now, *stroke)
            marks = {(x, y): marks.get((x, y), ".") for x in range(stroke[0]) for y in range(stroke[1])}
        elif stroke[:2] in marks:
            now, marks[stroke[:2]] = paint(now, [stroke[:2]], stroke[2]), stroke[2]
    board = now.scenario.board
    assert (board.grid, {cell: board.ground(cell).like for cell in board}) == (grid, marks)
    assert now.text.startswith("# above\n")
    assert now.text.endswith(FIGHTERS)
