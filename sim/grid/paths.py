"""Cheapest paths over a board."""

from collections.abc import Callable, Iterable, Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple, Protocol

from fistful.sim.grid.cells import Cell
from fistful.sim.grid.masks import Layout, Mask


class Exit(NamedTuple):
    to: Cell
    alternates: bool
    """Whether the step is a diagonal under the alternating rule."""


class Walkable(Protocol):
    """What a search needs of a board."""

    layout: Layout
    rows: tuple[str, ...]
    costs: dict[str, int]
    by_cost: list[tuple[int, Mask]]
    hazards: Mask

    @property
    def exits(self) -> Callable[[Cell], tuple[Exit, ...]]: ...
    @property
    def exits_toward(self) -> Callable[[Cell, Cell], list[Exit]]: ...
    def spread(self, cells: Mask) -> tuple[Mask, Mask]: ...


class Route(NamedTuple):
    cells: tuple[Cell, ...]
    """From the first cell entered to the last."""
    cost: int
    odd_diagonal: bool
    """Whether the next alternating diagonal costs extra."""


def walk(board: Walkable, start: Cell, cells: Iterable[Cell], odd_diagonal: bool) -> Route | None:
    """The route through exactly these cells, if the terrain allows each step."""
    cells, cost = tuple(cells), 0
    for cell in cells:
        way = next((way for way in board.exits(start) if way.to == cell), None)
        if way is None:
            return None
        cost += board.costs[board.rows[cell[1]][cell[0]]] + (way.alternates and odd_diagonal)
        start, odd_diagonal = cell, odd_diagonal != way.alternates
    return Route(cells, cost, odd_diagonal)


class Paths:
    """The cheapest ways from one cell, explored as far as they are asked about.

    This is Dijkstra's search with a whole ring of equal cost taking each step at once. A ring is a pair of
    masks: the cells reached with an even count of alternating diagonals, and with an odd one.
    A path may enter a dead end, but not leave it. Its first step is to one of `ways_out`.
    """

    def __init__(
        self, board: Walkable, start: Cell, odd_diagonal: bool, dead_ends: Mask, ways_out: Mask = -1
    ) -> None:
        here = board.layout.bit(start)
        self._board, self._start = board, start
        self._open = ~dead_ends | here
        self._rings = [(0, here) if odd_diagonal else (here, 0)]
        self._new = [here]  # the cells that each cost is the first to reach
        self._routes: dict[Cell, Route | None] = {}
        self._seen = list(self._rings[0])
        self._ways_out = ways_out
        dearest = 1 + max(board.costs.values(), default=1)  # an alternating diagonal into the hardest ground
        self._due = [[0, 0] for _ in range(dearest)]  # what the next few costs will reach

    def _grow(self) -> bool:
        """Add the next ring, unless the search has nowhere left to go."""
        board, due, seen = self._board, self._due, self._seen
        for odd, ring in enumerate(self._rings[-1]):
            if ring := ring & self._open:
                plain, alternating = board.spread(ring)
                if len(self._rings) == 1:
                    plain, alternating = plain & self._ways_out, alternating & self._ways_out
                for cost, cells in board.by_cost:
                    due[cost - 1][odd] |= plain & cells
                    if alternating:
                        due[cost - 1 + odd][1 - odd] |= alternating & cells
        even, odd = due[0][0] & ~seen[0], due[0][1] & ~seen[1]
        if not (even or odd or any(map(any, due[1:]))):
            return False
        self._due = [*due[1:], [0, 0]]
        self._rings.append((even, odd))
        self._new.append((even | odd) & ~(seen[0] | seen[1]))
        self._seen = [seen[0] | even, seen[1] | odd]
        return True

    def rings(self, budget: int | None = None) -> Iterator[tuple[int, Mask]]:
        """Each cost from 0 up, and the cells that cost just that much to reach."""
        cost = 0
        while (budget is None or cost <= budget) and (cost < len(self._new) or self._grow()):
            yield cost, self._new[cost]
            cost += 1

    def first(self, goal: Mask, cost: int = 0, budget: int | None = None) -> tuple[int, Mask] | None:
        """The lowest cost, from `cost` up, that reaches any of `goal`, and the cells of it so reached."""
        new = self._new
        while goal and (budget is None or cost <= budget) and (cost < len(new) or self._grow()):
            if reached := new[cost] & goal:
                return cost, reached
            cost += 1
        return None

    def within(self, budget: int) -> Mask:
        while len(self._new) <= budget and self._grow():
            pass
        return sum(self._new[: budget + 1])

    def route(self, to: Cell) -> Route | None:
        """The cheapest route. Among equals it leaves the next diagonal cheap, and keeps a straight line."""
        if to not in self._routes:
            found = self.first(self._board.layout.bit(to))
            self._routes[to] = found and self._trace(to, found[0])
        return self._routes[to]

    def safest(self, to: Cell, budget: int) -> Route | None:
        """Of the routes within the budget, the one that enters fewest hazards, and then the cheapest.

        If none is within the budget, it is the cheapest.
        """
        board, bit, cheapest = self._board, self._board.layout.bit, self.route(to)
        if (
            not cheapest
            or cheapest.cost > budget
            or not board.layout.mask(cheapest.cells[:-1]) & board.hazards
        ):
            return cheapest
        tick, settled = count(), dict[tuple[Cell, bool], int]()
        frontier = [(0, 0, 0, self._start, bool(self._rings[0][1]), tuple[Cell, ...]())]
        while True:  # the cheapest route is there to be found
            hazards, cost, _, cell, odd, cells = heappop(frontier)
            if cell == to:
                return Route(cells, cost, odd)
            if settled.get((cell, odd), budget + 1) <= cost or not bit(cell) & self._open:
                continue
            settled[cell, odd] = cost
            for there, alternates in board.exits_toward(cell, to):
                spent = cost + board.costs[board.rows[there[1]][there[0]]] + (alternates and odd)
                if spent <= budget and (cells or bit(there) & self._ways_out):
                    met = hazards + bool(bit(there) & board.hazards)
                    heappush(frontier, (met, spent, next(tick), there, odd != alternates, (*cells, there)))

    def _trace(self, to: Cell, total: int) -> Route:
        board, bit = self._board, self._board.layout.bit
        cell, cost, cells = to, total, []
        odd = ends_odd = not self._rings[total][0] & bit(to)
        while cost:
            cells.append(cell)
            entry = board.costs[board.rows[cell[1]][cell[0]]]
            for previous, alternates in board.exits_toward(cell, self._start):
                was_odd = odd != alternates
                before = cost - entry - (alternates and was_odd)
                if before == 0 and not bit(cell) & self._ways_out:
                    continue
                if before >= 0 and self._rings[before][was_odd] & self._open & bit(previous):
                    cell, cost, odd = previous, before, was_odd
                    break
        return Route(tuple(reversed(cells)), total, ends_odd)
