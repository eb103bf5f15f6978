"""Cheapest paths over a board."""

from collections.abc import Container, Iterable
from heapq import heappop, heappush

from attrs import frozen

from sim.grid.board import Board
from sim.grid.cells import Cell

_Node = tuple[Cell, bool]
"""A cell, and whether the next alternating diagonal from it costs extra."""


@frozen
class Route:
    cells: tuple[Cell, ...]
    """From the first cell entered to the last."""
    cost: int
    odd_diagonal: bool
    """Whether the next alternating diagonal costs extra."""


def step_cost(cost: int, diagonal: bool, odd_diagonal: bool) -> tuple[int, bool]:
    """What a step through an `Exit` costs, and the count of diagonals after it."""
    return (cost + odd_diagonal, not odd_diagonal) if diagonal else (cost, odd_diagonal)


def walk(board: Board, start: Cell, cells: Iterable[Cell], odd_diagonal: bool) -> Route | None:
    """The route through exactly these cells, if the terrain allows each step."""
    cells, total = tuple(cells), 0
    for cell in cells:
        way = next((way for way in board.exits(start) if way[0] == cell), None)
        if way is None:
            return None
        cost, odd_diagonal = step_cost(way[1], way[2], odd_diagonal)
        start, total = cell, total + cost
    return Route(cells, total, odd_diagonal)


class Paths:
    """The cheapest way to every cell within a budget. A path may enter a dead end but not leave it."""

    def __init__(
        self, board: Board, start: Cell, budget: int, odd_diagonal: bool, dead_ends: Container[Cell]
    ) -> None:
        self.costs: dict[Cell, int] = {}
        """Cheapest first, and `start` among them."""
        self._last: dict[Cell, _Node] = {}
        self._came_from: dict[_Node, _Node] = {}
        # Among equal costs, leave the next diagonal cheap, then take the straightest line.
        best: dict[_Node, tuple[int, int]] = {(start, odd_diagonal): (0, 0)}
        frontier = [(0, odd_diagonal, 0, start)]
        while frontier:
            spent, odd, bends, cell = heappop(frontier)
            node = (cell, odd)
            if best[node] != (spent, bends):
                continue
            if cell not in self.costs:
                self.costs[cell], self._last[cell] = spent, node
            if spent == budget or (cell in dead_ends and cell != start):
                continue
            for to, cost, diagonal in board.exits(cell):
                cost, to_odd = step_cost(cost, diagonal, odd)
                score = (spent + cost, bends + (to[0] != cell[0]) + (to[1] != cell[1]))
                known = best.get((to, to_odd))
                if score[0] <= budget and (known is None or score < known):
                    best[to, to_odd], self._came_from[to, to_odd] = score, node
                    heappush(frontier, (score[0], to_odd, score[1], to))

    def route(self, to: Cell) -> Route:
        node, cells = self._last[to], []
        while node in self._came_from:
            cells.append(node[0])
            node = self._came_from[node]
        return Route(tuple(reversed(cells)), self.costs[to], self._last[to][1])
