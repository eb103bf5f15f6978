"""Cheapest paths over a board, and the masks that they are searched on.

A mask holds a set of cells as the bits of one integer, so a whole frontier takes a step in a few shifts.
"""

from abc import ABC, abstractmethod
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import chain, count
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from fistful.sim.grid.geometry import Cell, Grid

if TYPE_CHECKING:
    from fistful.sim.grid.board import Board

Mask = int
Node = TypeVar("Node")
LONG = 4000
"""A mask of more bits than this is slow to copy, so it is built a row at a time."""
STRIDE = 16
Step = tuple[Cell, int, bool]
"""A cell on a route, what it has cost so far, and whether the count of alternating diagonals is odd."""


class Layout:
    """Which bit is which cell.

    Rows have spare bits between them, so a shift never wraps onto the next row. Hex rows are also sheared
    by one bit every two rows, which makes each of the six directions the same shift for odd and even rows.
    """

    def __init__(self, grid: Grid, width: int, height: int) -> None:
        self.stride = width + 2
        shear = grid is Grid.HEX
        self.starts = [row * self.stride - shear * (row // 2) for row in range(height)]
        self._cells = {
            start + column: (column, row) for row, start in enumerate(self.starts) for column in range(width)
        }
        self._long_mask = lru_cache(maxsize=4)(self._by_rows)  # a turn asks for the same crowd many times

    def bit(self, cell: Cell) -> Mask:
        return 1 << self.starts[cell[1]] + cell[0]

    def mask(self, cells: Iterable[Cell]) -> Mask:
        starts, mask = self.starts, 0
        if starts[-1] > LONG:
            return self._long_mask(tuple(cells))
        for column, row in cells:
            mask |= 1 << starts[row] + column
        return mask

    def _by_rows(self, cells: tuple[Cell, ...]) -> Mask:
        rows: defaultdict[int, Mask] = defaultdict(int)
        for column, row in cells:
            rows[row] |= 1 << column
        return sum(bits << self.starts[row] for row, bits in rows.items())

    def marked(self, rows: Iterable[str], marks: str) -> Mask:
        """The cells of a map that show one of `marks`."""
        bits = ("".join("01"[mark in marks] for mark in reversed(row)) for row in rows)
        return sum(int(row, 2) << start for row, start in zip(bits, self.starts, strict=True))

    def cells(self, mask: Mask) -> list[Cell]:
        """In reading order."""
        found = []
        while mask:
            top = mask.bit_length() - 1
            found.append(self._cells[top])
            mask ^= 1 << top
        found.reverse()
        return found


class Exit(NamedTuple):
    to: Cell
    alternates: bool
    """Whether the step is a diagonal under the alternating rule."""


class Route(NamedTuple):
    cells: tuple[Cell, ...]
    """From the first cell entered to the last."""
    cost: int
    odd_diagonal: bool
    """Whether the next alternating diagonal costs extra."""


def walk(board: "Board", start: Cell, cells: Iterable[Cell], odd_diagonal: bool) -> Route | None:
    """The route through exactly these cells, if the terrain allows each step."""
    cells, cost = tuple(cells), 0
    for cell in cells:
        way = next((way for way in board.exits(start) if way.to == cell), None)
        if way is None:
            return None
        cost += board.costs[board.rows[cell[1]][cell[0]]] + (way.alternates and odd_diagonal)
        start, odd_diagonal = cell, odd_diagonal != way.alternates
    return Route(cells, cost, odd_diagonal)


class Search(ABC, Generic[Node]):
    """The cheapest ways from one cell, explored as far as they are asked about.

    A path may enter a dead end, but not leave it. Its first step is to one of `ways_out`.
    """

    @abstractmethod
    def reached(self, goal: Mask) -> Iterator[list[Cell]]:
        """The cells of `goal` that cost the same to reach, cheapest first, each lot in reading order."""

    @abstractmethod
    def route(self, to: Cell) -> Route | None:
        """The cheapest route. Among equals it leaves the next diagonal cheap, and keeps a straight line."""

    @abstractmethod
    def _end(self, cell: Cell) -> Node:
        """Where the route to a cell that has been reached ends."""

    @abstractmethod
    def _back(self, node: Node) -> tuple[tuple[Cell, ...], Node] | None:
        """The cells that lead to a node from the one before it on its route, and that. None at the start."""

    def _cells_to(self, node: Node) -> tuple[Cell, ...]:
        legs = []
        while step := self._back(node):
            legs.append(step[0])
            node = step[1]
        return tuple(chain.from_iterable(reversed(legs)))

    def openings(self, goal: Mask, length: int) -> dict[tuple[Cell, ...], list[Cell]]:
        """The first `length` cells of the routes to the cells of `goal`, and which cells each leads to.

        Routes that have met share the rest of their way back, so each node is traced once.
        """
        found: dict[tuple[Cell, ...], list[Cell]] = {}
        known: dict[Node, tuple[Cell, ...]] = {}
        for cells in self.reached(goal):
            for end in cells:
                node, trail = self._end(end), []
                while node not in known and (step := self._back(node)):
                    trail.append((node, step[0]))
                    node = step[1]
                opening = known.get(node, ())
                for node, leg in reversed(trail):
                    known[node] = opening = opening if len(opening) == length else (opening + leg)[:length]
                found.setdefault(opening, []).append(end)
        return found


class Paths(Search[Step]):
    """Dijkstra's search with a whole ring of equal cost taking each step at once.

    A ring is a pair of masks: the cells reached with an even count of alternating diagonals, and with an
    odd one.
    """

    def __init__(
        self, board: "Board", start: Cell, odd_diagonal: bool, dead_ends: Mask, ways_out: Mask = -1
    ) -> None:
        here = board.layout.bit(start)
        self._board, self._start, self._ways_out = board, start, ways_out
        self._open = ~dead_ends | here
        self._rings = [(0, here) if odd_diagonal else (here, 0)]
        self._new = [here]  # the cells that each cost is the first to reach
        self._milestones: list[Mask] = []  # all that is reached by the end of each STRIDE of rings
        self._within: dict[int, Mask] = {}
        self._routes: dict[Cell, Route | None] = {}
        self._seen = list(self._rings[0])
        self._costs: dict[Cell, int] = {}  # of the cells that have been asked for
        self.origin = start, odd_diagonal, dead_ends, ways_out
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
        if not len(self._new) % STRIDE:
            self._milestones.append(self._seen[0] | self._seen[1])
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
        if self._milestones:
            cost = max(cost, STRIDE * bisect_left(self._milestones, True, key=lambda seen: seen & goal != 0))
        while goal and (budget is None or cost <= budget) and (cost < len(new) or self._grow()):
            if reached := new[cost] & goal:
                return cost, reached
            cost += 1
        return None

    def reached(self, goal: Mask) -> Iterator[list[Cell]]:
        cost = 0
        while found := self.first(goal, cost):
            cells = self._board.layout.cells(found[1])
            self._costs.update(dict.fromkeys(cells, found[0]))
            yield cells
            cost, goal = found[0] + 1, goal ^ found[1]

    def within(self, budget: int) -> Mask:
        if budget not in self._within:
            while len(self._new) <= budget and self._grow():
                pass
            self._within[budget] = sum(self._new[: budget + 1])
        return self._within[budget]

    def by_way_of(self, stops: Mask, budget: int) -> Mask:
        """The cells that it can get to within the budget, calling at one of `stops` on the way."""
        self.within(budget)
        board, reached = self._board, 0
        known = enumerate(self._rings[: budget + 1])
        rings = {cost: [even & stops, odd & stops] for cost, (even, odd) in known}
        for cost in range(budget + 1):
            for odd, ring in enumerate(rings.pop(cost, ())):
                reached |= ring
                if cost < budget and (ring := ring & self._open):
                    plain, alternating = board.spread(ring)
                    if not cost:
                        plain, alternating = plain & self._ways_out, alternating & self._ways_out
                    for step, cells in board.by_cost:
                        rings.setdefault(cost + step, [0, 0])[odd] |= plain & cells
                        if alternating:
                            rings.setdefault(cost + step + odd, [0, 0])[1 - odd] |= alternating & cells
        return reached

    def route(self, to: Cell) -> Route | None:
        if to not in self._routes:
            found = to in self._costs or any(self.reached(self._board.layout.bit(to)))
            end = self._end(to) if found else None
            self._routes[to] = end and Route(self._cells_to(end), end[1], end[2])
        return self._routes[to]

    def safest(self, to: Cell, budget: int) -> Route | None:
        """Of the routes within the budget, the one that enters fewest hazards, and then the cheapest.

        If none is within the budget, it is the cheapest.
        """
        board, bit, cheapest = self._board, self._board.layout.bit, self.route(to)
        on_the_way = cheapest.cells[:-1] if cheapest and cheapest.cost <= budget else ()
        if not board.layout.mask(on_the_way) & board.hazards:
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

    def _end(self, cell: Cell) -> Step:
        cost = self._costs[cell]
        return cell, cost, not self._rings[cost][0] & self._board.layout.bit(cell)

    def _back(self, node: Step) -> tuple[tuple[Cell, ...], Step] | None:
        cell, cost, odd = node
        board, bit = self._board, self._board.layout.bit
        entry = board.costs.get(board.rows[cell[1]][cell[0]], 0)
        for previous, alternates in board.exits_toward(cell, self._start) if cost else ():
            was_odd = odd != alternates
            before = cost - entry - (alternates and was_odd)
            if before == 0 and not bit(cell) & self._ways_out:
                continue
            if before >= 0 and self._rings[before][was_odd] & bit(previous) & self._open:
                return (cell,), (previous, before, was_odd)
        return None
