"""Whatever someone has typed so far, an edit from the map either does what it says or is refused."""

from contextlib import nullcontext, suppress
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from fistful.sim.grid import Grid, Terrain
from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.fighters import (
    amend,
    copy_fighter,
    include,
    place,
    remove_fighter,
    rename,
    reset,
)
from fistful.sim.scenario.yaml_edit.ground import paint, resize, set_grid
from fistful.sim.scenario.yaml_edit.sketch import sketch_of

TEXTS = (
    "map:\n  grid: hex  # g\n  rows: |\n    . . .\n     . . .\n"
    "fighters:\n  ann:\n    at: A1\n  bo: {count: 2}\n",
    "map:\n  size: [3, 2]\nfighters:\n  ann: &a\n    at:\n    - 0\n    - 0\n  bo: {<<: *a, at: 'C1:C2'}\n",
    "map:\n  rows:\n  - ...\n  - '...'\ntemplates: {t: {at: A1}}\nfighters: {ann: {like: t}, bo: }",
    '{"map": {"rows": "...\\n..."},\n "fighters": {"ann": {"at": [0, 0]}, "bo": null}}',
)
TYPED = st.sampled_from([*" \n\t#:,-|>?[]{}'\"~.1", "", "&x ", "*a", "!!str ", "---\n", "李", "\xa0", "at: "])
TYPOS = st.lists(st.tuples(st.integers(0, 110), st.integers(0, 6), TYPED), max_size=3)


@settings(max_examples=max(150, settings.default.max_examples))
@given(st.sampled_from(TEXTS), TYPOS)
def test_an_edit_is_made_or_refused(text, typos):
    for start, cut, typed in typos:
        text = text[:start] + typed + text[start + cut :]
    before = sketch_of(text, Path("fight.yaml"))
    last = before.pieces[-1].name if before.pieces else "ann"
    edits = (
        (lambda: paint(before, [(0, 0)], Terrain.ROUGH), lambda after: after.board.rows[0][0] == "~"),
        (lambda: resize(before, 5, 3), lambda after: (after.board.width, after.board.height) == (5, 3)),
        (lambda: set_grid(before, Grid.HEX), lambda after: after.board.grid is Grid.HEX),
        (lambda: place(before, "ann", (1, 1)), lambda after: after.piece("ann").at == (1, 1)),
        (lambda: copy_fighter(before, "ann", (1, 1)), lambda after: len(after.pieces) > len(before.pieces)),
        (lambda: remove_fighter(before, last), lambda after: len(after.pieces) < len(before.pieces)),
        (lambda: include(before, "armoury.yaml"), lambda after: "armoury.yaml" in after.text),
        (lambda: amend(before, "ann", ("skills", "axes"), 3), lambda after: "axes" in after.text),
        (
            lambda: reset(amend(before, "ann", ("hp",), 7), "ann", ("hp",)),
            lambda after: "7" not in after.text,
        ),
        (lambda: rename(before, "ann", "eve"), lambda after: "eve" in after.text),
    )
    for edit, is_done in edits:
        with suppress(Refused) if typos else nullcontext():
            after = edit()
            assert is_done(after)
            assert after.scenario or not before.scenario
            assert after.text.count("# g") == text.count("# g")
