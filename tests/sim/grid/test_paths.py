from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fistful.sim.grid.paths import Paths, walk
from fistful.sim.grid.winding import Network, Winding
from tests.bench.warrens import maze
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


@pytest.mark.parametrize(("grid", "diagonals"), KINDS)
def test_both_searches_find_the_same_routes_and_openings(grid, diagonals):
    for seed in range(25):
        rng = Random(seed)
        rows = maze(rng, 9, 7, loops=seed % 6) if seed % 2 else random_rows(rng, ".....##~")
        rows = ["".join(rng.choice("....~") if mark == "." else mark for mark in row) for row in rows]
        rows[0] = "." + rows[0][1:]
        board = board_of(rows, grid, diagonals)
        ground, mask = board.layout.cells(board.passable), board.layout.mask
        began_odd = diagonals == "alternating" and rng.random() < 0.5
        origin = (
            rng.choice(ground),
            began_odd,
            mask(rng.choices(ground, k=2)),
            ~mask(rng.choices(ground, k=3)),
        )
        by_masks, by_forks = Paths(board, *origin), Winding(Network(board), *origin)
        for _ in range(6):
            goal = mask(rng.choices(ground, k=3))
            assert list(by_forks.reached(goal)) == list(by_masks.reached(goal))
            routes = {cell: by_masks.route(cell) for cell in board.layout.cells(goal)}
            assert routes == {cell: by_forks.route(cell) for cell in routes}
            expected = {cell: route.cells[:3] for cell, route in routes.items() if route}
            for search in (by_masks, by_forks):
                found = search.openings(goal, 3)
                assert {cell: opening for opening, cells in found.items() for cell in cells} == expected


@pytest.mark.parametrize(("grid", "diagonals"), KINDS)
def test_a_band_is_the_cells_at_those_distances(grid, diagonals):
    board = board_of(["." * 7] * 6, grid, diagonals)
    for cell in board:
        for near, far in ((0, -1), (0, 0), (0, 1), (2, 3), (1, 50)):
            expected = [other for other in board if near <= board.distance(cell, other) <= far]
            assert board.layout.cells(board.band(cell, near, far)) == expected
