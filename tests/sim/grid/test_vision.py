from random import Random

import pytest

from fistful.sim.grid import Board, Grid
from fistful.sim.grid.areas import cells_in_view


@pytest.mark.parametrize("grid", Grid)
@pytest.mark.parametrize("walls", [0.03, 0.15, 0.4])
def test_it_finds_just_the_cells_that_a_line_to_each_would(grid, walls):
    rng = Random(f"{grid} {walls}")
    rows = tuple("".join(".#"[rng.random() < walls] for _ in range(21)) for _ in range(14))
    board = Board(grid, rows)
    for eye in rng.sample([cell for cell in board if board.is_passable(cell)], 10):
        assert set(cells_in_view(board, eye, board)) == {cell for cell in board if board.in_view(eye, cell)}
