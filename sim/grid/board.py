"""A map: terrain on a grid."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from enum import StrEnum
from functools import cached_property, lru_cache

from sim.grid.cells import Cell
from sim.grid.geometry import Diagonals, Grid, geometry_of
from sim.grid.sight import is_clear


class Terrain(StrEnum):
    OPEN = "."
    WALL = "#"
    ROUGH = "~"
    COVER = "+"
    CHASM = "_"


ENTRY_COST: dict[str, int] = {Terrain.OPEN: 1, Terrain.ROUGH: 2, Terrain.COVER: 2}
"""Terrain that is not listed cannot be entered."""

Exit = tuple[Cell, int, bool]
"""A neighbour, the cost of entering it, and whether the step counts as an alternating diagonal."""


class Board:
    """A board never changes, so it remembers its answers, and every fight on it shares them."""

    def __init__(self, grid: Grid, rows: tuple[str, ...], diagonals: Diagonals = Diagonals.ONE) -> None:
        self.grid = grid
        self.rows = rows
        self.diagonals = diagonals
        self.width = len(rows[0])
        self.height = len(rows)
        self.geometry = geometry_of(grid, diagonals)
        self.distance: Callable[[Cell, Cell], int] = self.geometry.distance
        self.sees = lru_cache(maxsize=1 << 16)(self._sees)
        self.exits = lru_cache(maxsize=None)(self._exits)
        self.in_sight = lru_cache(maxsize=1 << 11)(self._in_sight)

    def __reduce__(self) -> tuple[type["Board"], tuple[Grid, tuple[str, ...], Diagonals]]:
        return Board, (self.grid, self.rows, self.diagonals)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.rows)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def __iter__(self) -> Iterator[Cell]:
        """Every cell, in reading order."""
        return ((column, row) for row in range(self.height) for column in range(self.width))

    def terrain(self, cell: Cell) -> Terrain:
        return Terrain(self.rows[cell[1]][cell[0]])

    def is_passable(self, cell: Cell) -> bool:
        return cell in self and self.rows[cell[1]][cell[0]] in ENTRY_COST

    def on_edge(self, cell: Cell) -> bool:
        return cell[0] in (0, self.width - 1) or cell[1] in (0, self.height - 1)

    def reaches(self, a: Cell, b: Cell, near: int, far: int) -> bool:
        """Whether `b` is in sight of `a`, and from `near` to `far` cells away."""
        return near <= self.distance(a, b) <= far and self.sees(a, b)

    def around(self, cell: Cell, radius: int) -> Iterator[Cell]:
        """The cells no farther than `radius`, in reading order."""
        columns = range(max(0, cell[0] - radius), min(self.width, cell[0] + radius + 1))
        for row in range(max(0, cell[1] - radius), min(self.height, cell[1] + radius + 1)):
            yield from ((column, row) for column in columns if self.distance(cell, (column, row)) <= radius)

    @cached_property
    def cover(self) -> frozenset[Cell]:
        return frozenset(cell for cell in self if self.rows[cell[1]][cell[0]] == Terrain.COVER)

    @cached_property
    def regions(self) -> dict[Cell, Cell]:
        """For each passable cell, the first cell of the ground that can be walked to from it."""
        found: dict[Cell, Cell] = {}
        for first in self:
            if first in found or not self.is_passable(first):
                continue
            found[first] = first
            frontier = [first]
            while frontier:
                for cell, _, _ in self.exits(frontier.pop()):
                    if cell not in found:
                        found[cell] = first
                        frontier.append(cell)
        return found

    def can_get_within(self, start: Cell, target: Cell, near: int, far: int) -> bool:
        """Whether someone at `start` could walk to a cell from which it reaches `target`."""
        if self.reaches(start, target, near, far):
            return True
        regions = self.regions
        home = regions[start]
        if near <= 1 and regions[target] == home:
            return True
        return any(regions.get(cell) == home for cell in self.in_sight(target, near, far))

    @cached_property
    def _wall_columns(self) -> list[list[int]]:
        return [[column for column, mark in enumerate(row) if mark == Terrain.WALL] for row in self.rows]

    def _sees(self, a: Cell, b: Cell) -> bool:
        if Terrain.WALL in (self.rows[a[1]][a[0]], self.rows[b[1]][b[0]]):
            return False
        left, right = min(a[0], b[0]) - 1, max(a[0], b[0]) + 1
        walls = (
            (column, row)
            for row in range(min(a[1], b[1]), max(a[1], b[1]) + 1)
            for columns in [self._wall_columns[row]]
            for column in columns[bisect_left(columns, left) : bisect_right(columns, right)]
        )
        return is_clear(self.geometry, a, b, walls)

    def _in_sight(self, cell: Cell, near: int, far: int) -> frozenset[Cell]:
        return frozenset(other for other in self.around(cell, far) if self.reaches(cell, other, near, far))

    def _exits(self, cell: Cell) -> tuple[Exit, ...]:
        column, row = cell
        exits = []
        for across, down in self.geometry.offsets[row & 1]:
            to = (column + across, row + down)
            if not self.is_passable(to):
                continue
            diagonal = self.grid is Grid.SQUARE and across != 0 and down != 0
            if diagonal and Terrain.WALL in (self.rows[row][to[0]], self.rows[to[1]][column]):
                continue
            cost = ENTRY_COST[self.rows[to[1]][to[0]]]
            exits.append((to, cost, diagonal and self.diagonals is Diagonals.ALTERNATING))
        return tuple(exits)
