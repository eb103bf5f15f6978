"""Long paths through narrow ways, where a frontier is a few cells and a mask of the whole map is waste."""

from collections.abc import Container, Iterator
from heapq import heappop, heappush
from itertools import groupby
from math import inf
from typing import TYPE_CHECKING, NamedTuple

from fistful.sim.grid.geometry import Cell
from fistful.sim.grid.paths import Mask, Route, Search

if TYPE_CHECKING:
    from fistful.sim.grid.board import Board


class Corridor(NamedTuple):
    """A walk with no choice in it, to the next fork or stop."""

    to: int
    cost: int
    cells: tuple[Cell, ...]


class Network:
    """A board as forks and the passages between them.

    A node is a cell's number, doubled, plus 1 if the next alternating diagonal costs extra.
    """

    def __init__(self, board: "Board") -> None:
        self.board, self._width = board, board.width
        self.known: dict[int, list[Corridor]] = {}
        """The passages from each fork, where no stop cuts them short."""

    def node(self, cell: Cell, odd: bool = False) -> int:
        return 2 * (cell[1] * self._width + cell[0]) + odd

    def cell(self, node: int) -> Cell:
        row, column = divmod(node // 2, self._width)
        return column, row

    def passages(self, node: int, stops: Container[Cell] = ()) -> list[Corridor]:
        board, start, found = self.board, self.cell(node), []
        for way in board.exits(start):
            last, odd, cost, cells = start, bool(node & 1), 0, []
            while True:
                cell, alternates = way
                cost += board.costs[board.rows[cell[1]][cell[0]]] + (alternates and odd)
                odd = odd != alternates
                cells.append(cell)
                if len(ways := board.exits(cell)) != 2 or cell in stops or cell == start:
                    break
                way, last = ways[ways[0].to == last], cell
            found.append(Corridor(self.node(cell, odd), cost, tuple(cells)))
        return found


class Winding(Search[int]):
    """Dijkstra's search from fork to fork. It finds just the routes that `Paths` does."""

    def __init__(
        self, network: Network, start: Cell, odd_diagonal: bool, dead_ends: Mask, ways_out: Mask = -1
    ) -> None:
        self._network, self._start, self._ways_out = network, start, ways_out
        self._first = network.node(start, odd_diagonal)
        self._dead_ends = set(network.board.layout.cells(dead_ends)) - {start}
        self._stops: set[Cell] = set()
        """The cells at which a passage ends, though they may not be forks."""
        self._routes: dict[Cell, Route | None] = {}
        self._stop_at({start, *self._dead_ends})

    def _stop_at(self, cells: set[Cell]) -> None:
        """Begin again, with the passages through these cells cut there."""
        network, bit, stops = self._network, self._network.board.layout.bit, self._stops
        stops |= cells
        ends = {way.cells[-1] for cell in stops for way in network.passages(network.node(cell), stops)}
        self._cut = {
            node: [] if cell in self._dead_ends else network.passages(node, stops)
            for cell in stops | ends
            for node in (network.node(cell), network.node(cell, True))
        }
        self._cut[self._first] = [way for way in self._cut[self._first] if bit(way.cells[0]) & self._ways_out]
        self._costs, self._due = {self._first: 0}, [(0, self._first)]
        self._came: dict[int, tuple[tuple[Cell, ...], int]] = {}

    def _search(self, wanted: set[int]) -> None:
        """Go on until one of `wanted` is left, and all else that costs as little."""
        costs, due, came, cut, known = self._costs, self._due, self._came, self._cut, self._network.known
        enough = None
        while due and (enough is None or due[0][0] == enough):
            cost, node = heappop(due)
            if cost > costs[node]:
                continue
            if node in wanted:
                enough = cost
            passages = cut[node] if node in cut else known.get(node)
            if passages is None:
                passages = known[node] = self._network.passages(node)
            for beyond, length, cells in passages:
                total, best = cost + length, costs.get(beyond)
                if best is None or total < best:
                    costs[beyond], came[beyond] = total, (cells, node)
                    heappush(due, (total, beyond))
                elif total == best:
                    came[beyond] = min(came[beyond], (cells, node), key=self._crookedness)

    def _crookedness(self, arrival: tuple[tuple[Cell, ...], int]) -> int:
        cells, node = arrival
        before = cells[-2] if len(cells) > 1 else self._network.cell(node)
        return [way.to for way in self._network.board.exits_toward(cells[-1], self._start)].index(before)

    def reached(self, goal: Mask) -> Iterator[list[Cell]]:
        network = self._network
        left = set(network.board.layout.cells(goal & network.board.passable))
        if not left <= self._stops:
            self._stop_at(left)
        while left:
            ends = ((self._costs.get(self._end(cell), -1), cell[1], cell) for cell in left)
            unsure = self._due[0][0] if self._due else inf
            done = sorted(end for end in ends if 0 <= end[0] < unsure)
            for _, lot in groupby(done, key=lambda end: end[0]):
                cells = [end[2] for end in lot]
                left.difference_update(cells)
                yield cells
            if not done and not self._due:
                return
            if not done:
                self._search({network.node(cell, odd) for cell in left for odd in (False, True)})

    def route(self, to: Cell) -> Route | None:
        if to not in self._routes:
            found = any(self.reached(self._network.board.layout.bit(to)))
            end = self._end(to)
            self._routes[to] = Route(self._cells_to(end), self._costs[end], bool(end & 1)) if found else None
        return self._routes[to]

    def _end(self, cell: Cell) -> int:
        even, costs = self._network.node(cell), self._costs
        return even + (even + 1 in costs and (even not in costs or costs[even + 1] < costs[even]))

    def _back(self, node: int) -> tuple[tuple[Cell, ...], int] | None:
        return self._came.get(node)
