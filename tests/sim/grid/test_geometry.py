import pytest

from fistful.sim.grid import label, parse_label
from tests.sim.grid.reference import KINDS, board_of, dijkstra

OPEN = ["." * 7] * 6


@pytest.mark.parametrize(("grid", "diagonals"), KINDS)
def test_distance_is_the_cost_of_walking_over_open_ground_either_way(grid, diagonals):
    board = board_of(OPEN, grid, diagonals)
    for start in board:
        for cell, cost in dijkstra(OPEN, grid, diagonals, start).items():
            assert board.distance(start, cell) == board.distance(cell, start) == cost


@pytest.mark.parametrize(("diagonals", "distance"), [("one", 4), ("alternating", 5), ("none", 7)])
def test_four_across_and_three_down(diagonals, distance):
    assert board_of(OPEN, "square", diagonals).distance((0, 0), (4, 3)) == distance


def test_odd_rows_of_hexes_sit_half_a_cell_to_the_right():
    board = board_of(OPEN, "hex")
    assert {way.to for way in board.exits((2, 1))} == {(1, 1), (3, 1), (2, 0), (3, 0), (2, 2), (3, 2)}
    assert {way.to for way in board.exits((2, 2))} == {(1, 2), (3, 2), (1, 1), (2, 1), (1, 3), (2, 3)}


@pytest.mark.parametrize("diagonals", ["alternating", "none"])
def test_the_diagonal_rule_never_touches_hexes(diagonals):
    rows = ["..#..", ".#~..", "_..#.", ".+..."]
    plain, ruled = board_of(rows, "hex"), board_of(rows, "hex", diagonals)
    for a in plain:
        assert ruled.exits(a) == plain.exits(a)
        assert all(ruled.distance(a, b) == plain.distance(a, b) for b in plain)


@pytest.mark.parametrize(
    ("text", "cell"), [("A1", (0, 0)), ("Z9", (25, 8)), ("AA10", (26, 9)), ("BA2", (52, 1))]
)
def test_labels_read_as_in_a_spreadsheet(text, cell):
    assert (label(cell), parse_label(text), parse_label(text.lower())) == (text, cell, cell)
