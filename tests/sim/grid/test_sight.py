from itertools import combinations
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.sim.grid.reference import board_of, cells_of, random_rows, sees


@pytest.mark.parametrize(
    ("grid", "rows", "clear"),
    [
        ("square", ["a#b"], False),
        ("square", ["a_~+b"], True),
        ("square", ["a#", ".b"], True),  # through a corner with a wall on one side
        ("square", ["a#", "#b"], False),
        ("square", ["a#.", "...", ".#b"], True),  # two corners, each with one wall
        ("square", ["a#.", "..b"], False),
        ("hex", ["a.", "#.", "b."], True),  # along the map's edge and a wall's
        ("hex", [".a.", "#..", ".b."], True),
        ("hex", [".a.", "##.", ".b."], False),
    ],
)
def test_lines_through_walls_corners_and_edges(grid, rows, clear):
    ends = {mark: cell for cell, mark in cells_of(rows).items()}
    board = board_of([row.replace("a", ".").replace("b", ".") for row in rows], grid)
    assert board.sees(ends["a"], ends["b"]) is clear


@pytest.mark.parametrize("grid", ["square", "hex"])
@given(seed=st.integers(0, 2**32))
def test_sight_matches_exact_clipping_and_is_the_same_both_ways(grid, seed):
    rng = Random(seed)
    rows = random_rows(rng, "....._#", most=8)
    board = board_of(rows, grid)
    pairs = list(combinations([cell for cell, mark in cells_of(rows).items() if mark != "#"], 2))
    for a, b in rng.sample(pairs, min(80, len(pairs))):
        assert board.sees(a, b) == board.sees(b, a) == sees(rows, grid, a, b), (rows, a, b)
