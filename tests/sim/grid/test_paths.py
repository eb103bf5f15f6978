from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.sim.grid.paths import Paths, walk
from tests.sim.grid.reference import (
    COSTS,
    KINDS,
    board_of,
    cells_of,
    dijkstra,
    random_rows,
    step_cost,
    steps_from,
)


@pytest.mark.parametrize(("grid", "diagonals"), KINDS)
@given(seed=st.integers(0, 2**32))
def test_costs_routes_and_regions_match_a_plain_dijkstra(grid, diagonals, seed):
    rng = Random(seed)
    rows = random_rows(rng, "......~+#_")
    rows[0] = "." + rows[0][1:]
    cells, board = cells_of(rows), board_of(rows, grid, diagonals)
    ground = [cell for cell in cells if cells[cell] in COSTS]
    start, enemies = rng.choice(ground), rng.choices(ground, k=2)
    began_odd = diagonals == "alternating" and rng.random() < 0.5
    expected = dijkstra(rows, grid, diagonals, start, began_odd, enemies)
    paths = Paths(board, start, began_odd, board.layout.mask(enemies))

    assert {cell: cost for cost, ring in paths.rings() for cell in board.layout.cells(ring)} == expected
    for goal in cells:
        route = paths.route(goal)
        assert (route and route.cost) == expected.get(goal)
        if route and route.cells:
            here, cost, odd = start, 0, began_odd
            for there in route.cells:
                diagonal = dict(steps_from(here, cells, grid, diagonals))[there]
                extra, odd = step_cost(cells[there], diagonal, odd, diagonals)
                here, cost = there, cost + extra
            assert (here, cost, odd) == (goal, route.cost, route.odd_diagonal)
            assert not set(route.cells[:-1]) & set(enemies)
            assert walk(board, start, route.cells, began_odd) == route
    home = {cell for cell, region in board.regions.items() if region == board.regions[start]}
    assert home == set(dijkstra(rows, grid, diagonals, start))


@pytest.mark.parametrize(("rows", "cost"), [([".#", ".."], 2), (["._", "_."], 1), ([".#", "#."], None)])
def test_only_a_wall_beside_a_diagonal_bars_it(rows, cost):
    route = Paths(board_of(rows), (0, 0), False, 0).route((1, 1))
    assert (route and route.cost) == cost
