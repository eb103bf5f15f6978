"""A map: the kinds of ground, by the marks that they are typed in, and a board of them on a grid."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple

from fistful.sim.grid.geometry import HEXES, SQUARES, Cell, Diagonals, Geometry, Grid, is_clear
from fistful.sim.grid.paths import Exit, Layout, Mask, Paths, Search
from fistful.sim.grid.winding import Network, Winding


class Terrain(StrEnum):
    """The marks that every map knows."""

    OPEN = "."
    WALL = "#"
    ROUGH = "~"
    COVER = "+"
    CHASM = "_"


class Ground(NamedTuple):
    """A kind of ground, built in or a designer's own, as far as the map is concerned."""

    name: str
    mark: str
    cost: int | None = 1
    """The movement that it takes to enter. None: it cannot be entered."""
    opaque: bool = False
    hazard: bool = False
    """Whether something happens to whoever enters it."""
    colour: str = ""

    @property
    def like(self) -> Terrain:
        """The built-in terrain that it is, or that it most resembles."""
        if self.mark in BUILT_IN:
            return Terrain(self.mark)
        if self.cost is None:
            return Terrain.WALL if self.opaque else Terrain.CHASM
        return Terrain.OPEN if self.cost == 1 else Terrain.ROUGH


UNSEEN = Ground("unseen", " ")
"""In a team's view, ground that it has not seen. No map can be typed with its mark."""

_GROUNDS = (
    Ground("open", Terrain.OPEN.value),
    Ground("wall", Terrain.WALL.value, None, opaque=True),
    Ground("rough", Terrain.ROUGH.value, 2),
    Ground("cover", Terrain.COVER.value, 2),
    Ground("chasm", Terrain.CHASM.value, None),
)
BUILT_IN = {ground.mark: ground for ground in _GROUNDS}

Rows = tuple[str, ...]
_layout = lru_cache(maxsize=8)(Layout)
_SIDES = [(x, y) for y in (-1, 0, 1) for x in (-1, 0, 1) if x or y]
BITS_A_NODE = 1500
"""A step of a search on masks of this many bits takes about as long as one node of a search by nodes."""


@lru_cache(maxsize=256)
def _disc(geometry: Geometry, row: int, radius: int) -> list[tuple[int, int, int]]:
    """The cells within `radius` of (0, `row`): for each row, how far down it is and its outermost columns."""
    found = []
    for down in range(-radius, radius + 1):
        left, right = -radius, radius
        while geometry.distance((0, row), (left, row + down)) > radius:
            left += 1
        while geometry.distance((0, row), (right, row + down)) > radius:
            right -= 1
        found.append((down, left, right))
    return found


@lru_cache(maxsize=1 << 13)
def _sides(geometry: Geometry, row: int, across: int, down: int) -> list[int]:
    """The places in `_SIDES` round (0, `row`), by their bearing as ways to a goal so far across and down."""
    bearings = [geometry.bearing((0, row), (x, row + y), (across, row + down)) for x, y in _SIDES]
    return sorted(range(len(_SIDES)), key=bearings.__getitem__)


class Board:
    """A board never changes, so it remembers its answers, and every fight on it shares them."""

    def __init__(
        self, grid: Grid, rows: Rows, diagonals: Diagonals = Diagonals.ONE, own: tuple[Ground, ...] = ()
    ) -> None:
        self.grid, self.rows, self.diagonals = grid, rows, diagonals
        self.own = own
        """The designer's own kinds of ground, whether or not the map shows them."""
        self.legend = BUILT_IN | {ground.mark: ground for ground in own}
        self.width, self.height = len(rows[0]), len(rows)
        self.geometry = HEXES if grid is Grid.HEX else SQUARES[diagonals]
        self.distance: Callable[[Cell, Cell], int] = self.geometry.distance
        self.layout = _layout(grid, self.width, self.height)
        self._marks = lru_cache(maxsize=64)(partial(self.layout.marked, rows))
        shown = [self.legend[mark] for mark in sorted(set().union(*rows))]
        self.own_shown = tuple(ground for ground in shown if ground in own)
        self.costs = {ground.mark: ground.cost for ground in shown if ground.cost}
        """What it takes to enter each mark that can be entered."""
        costs = sorted(set(self.costs.values()))
        self.by_cost = [(cost, self.marked(each for each in shown if each.cost == cost)) for cost in costs]
        self.passable = sum(cells for _, cells in self.by_cost)
        self.hazards = self.marked(ground for ground in shown if ground.hazard) & self.passable
        self._opaque = {ground.mark for ground in shown if ground.opaque}
        self._walls = self.marked(ground for ground in shown if ground.opaque and ground.cost is None)
        self.clear = self.marked(ground for ground in shown if not ground.opaque)
        self._views = lru_cache(maxsize=1 << 10)(lambda target: [0, 0])
        """For each target: the cells that were asked about, and those of them that have it in view."""
        self.sees = lru_cache(maxsize=1 << 14)(self._sees)
        self.reaches = lru_cache(maxsize=1 << 13)(self._reaches)
        self.exits = lru_cache(maxsize=None)(self._exits)
        self._exits_by_side = lru_cache(maxsize=None)(self._by_side)
        self.exits_toward = lru_cache(maxsize=1 << 12)(self._exits_toward)
        self.in_sight = lru_cache(maxsize=1 << 10)(self._in_sight)
        self.band = lru_cache(maxsize=1 << 12)(self._band)
        self.bearing = lru_cache(maxsize=1 << 13)(self.geometry.bearing)
        self.paths = lru_cache(maxsize=max(8, (1 << 18) // (self.width * self.height)))(partial(Paths, self))
        self._winding = lru_cache(maxsize=8)(partial(Winding, Network(self)))
        self.cover_mask = self.layout.marked(rows, Terrain.COVER)
        self.cover = frozenset(self.layout.cells(self.cover_mask))

    def marked(self, grounds: Iterable[Ground]) -> Mask:
        marks = "".join(ground.mark for ground in grounds)
        return self._marks(marks) if marks else 0

    def painted(self, cells: Iterable[Cell], mark: str) -> "Board":
        """The same map with this mark in these cells."""
        rows = list(self.rows)
        for column, row in cells:
            rows[row] = rows[row][:column] + mark + rows[row][column + 1 :]
        return _board(self.grid, tuple(rows), self.diagonals, self.own)

    def __reduce__(self) -> tuple[type["Board"], tuple[object, ...]]:
        return Board, (self.grid, self.rows, self.diagonals, self.own)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(self.rows)

    def __contains__(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.width and 0 <= cell[1] < self.height

    def __iter__(self) -> Iterator[Cell]:
        """Every cell, in reading order."""
        return ((column, row) for row in range(self.height) for column in range(self.width))

    def ground(self, cell: Cell) -> Ground:
        return self.legend[self.rows[cell[1]][cell[0]]]

    def is_passable(self, cell: Cell) -> bool:
        return cell in self and self.rows[cell[1]][cell[0]] in self.costs

    def on_edge(self, cell: Cell) -> bool:
        return cell[0] in (0, self.width - 1) or cell[1] in (0, self.height - 1)

    def _reaches(self, a: Cell, b: Cell, near: int, far: int) -> bool:
        """Whether `b` is in sight of `a`, and from `near` to `far` cells away."""
        return near <= self.distance(a, b) <= far and (not self._opaque or self.sees(a, b))

    def around(self, cell: Cell, radius: int) -> Iterator[Cell]:
        """The cells no farther than `radius`, in reading order."""
        columns = range(max(0, cell[0] - radius), min(self.width, cell[0] + radius + 1))
        for row in range(max(0, cell[1] - radius), min(self.height, cell[1] + radius + 1)):
            yield from ((column, row) for column in columns if self.distance(cell, (column, row)) <= radius)

    @cached_property
    def edge(self) -> Mask:
        return self.layout.mask(filter(self.on_edge, self))

    @cached_property
    def _corner_gates(self) -> list[tuple[int, Mask]]:
        """For each downward diagonal: its shift, and the squares it can leave without clipping a wall."""
        if self.grid is Grid.HEX or self.diagonals is Diagonals.NONE:
            return []
        stride, walls = self.layout.stride, self._walls
        return [(stride + 1, ~(walls >> stride | walls >> 1)), (stride - 1, ~(walls >> stride | walls << 1))]

    def spread(self, cells: Mask) -> tuple[Mask, Mask]:
        """The bits a step from `cells`, passable or not: by plain steps, and by alternating diagonals."""
        stride = self.layout.stride
        plain, diagonal = cells << 1 | cells >> 1 | cells << stride | cells >> stride, 0
        if self.grid == "hex":
            return plain | cells << stride - 1 | cells >> stride - 1, 0
        for shift, gate in self._corner_gates:
            diagonal |= (cells & gate) << shift | cells >> shift & gate
        return (plain, diagonal) if self.diagonals == "alternating" else (plain | diagonal, 0)

    def waves(self, frontier: Mask, ground: Mask) -> Iterator[Mask]:
        """`frontier`, then the cells of `ground` that are one step from it, then two, whatever they cost."""
        while frontier:
            yield frontier
            ground &= ~frontier
            plain, alternating = self.spread(frontier)
            frontier = (plain | alternating) & ground

    def toward(self, goal: Mask, tolls: Iterable[tuple[int, Mask]] = ()) -> Iterator[Mask]:
        """The cells from which the goal costs 0, then 1, and so on. Diagonals count as plain steps.

        `tolls` gives cells a cost in place of their own, even if they could not be entered.
        """
        costs, priced = [], 0
        for cost, cells in (*tolls, *self.by_cost):
            if cells := cells & ~priced:
                costs.append((cost, cells))
                priced |= cells
        due, now = {0: goal}, 0
        while due:
            ring = due.pop(now, 0) & priced
            yield ring
            priced ^= ring
            for cost, cells in costs:
                if entered := ring & cells:
                    plain, alternating = self.spread(entered)
                    due[now + cost] = due.get(now + cost, 0) | plain | alternating
            now += 1

    @cached_property
    def is_winding(self) -> bool:
        """Whether its ways are so narrow and long that a search is quicker by nodes than by masks."""
        bits, steps, unseen = self.passable.bit_length(), 0, self.passable
        while unseen and bits > BITS_A_NODE:
            waves = list(self.waves(unseen & -unseen, unseen))
            steps, unseen = max(steps, len(waves)), unseen ^ sum(waves)
        return steps * (5 + bits // BITS_A_NODE) > self.passable.bit_count()

    def far(self, paths: Paths) -> Search[Any]:
        """The same ways as `paths`, by the search that suits long routes on this map."""
        return self._winding(*paths.origin) if self.is_winding else paths

    @cached_property
    def regions(self) -> dict[Cell, Cell]:
        """For each passable cell, the first cell of the ground that can be walked to from it."""
        found: dict[Cell, Cell] = {}
        unseen = self.passable
        while unseen:
            region = sum(self.waves(unseen & -unseen, unseen))
            cells = self.layout.cells(region)
            found.update(dict.fromkeys(cells, cells[0]))
            unseen ^= region
        return found

    def can_get_within(self, start: Cell, target: Cell, near: int, far: int, stride: int = 1000) -> bool:
        """Whether someone at `start` could walk to a cell from which it reaches `target`.

        `stride` is the most movement it can have in a turn. It cannot enter ground that costs more.
        """
        if stride < self.by_cost[-1][0] if self.by_cost else True:
            within = sum(cells for cost, cells in self.by_cost if cost <= stride)
            ground = sum(self.waves(self.layout.bit(start), within))
            return any(self.sees(c, target) for c in self.layout.cells(ground & self.band(target, near, far)))
        regions = self.regions
        home = regions[start]
        if near <= min(1, far) and regions[target] == home:
            return True
        return any(regions.get(cell) == home for cell in self.in_sight(target, near, far))

    @cached_property
    def _wall_columns(self) -> list[list[int]]:
        return [[column for column, mark in enumerate(row) if mark in self._opaque] for row in self.rows]

    def _sees(self, a: Cell, b: Cell) -> bool:
        return Terrain.WALL not in (self.rows[a[1]][a[0]], self.rows[b[1]][b[0]]) and self.in_view(a, b)

    def in_view(self, a: Cell, b: Cell) -> bool:
        """Whether nothing between two cells blocks sight. Neither hides itself, even if it is a wall."""
        left, right = min(a[0], b[0]) - 1, max(a[0], b[0]) + 1
        walls = (
            (column, row)
            for row in range(min(a[1], b[1]), max(a[1], b[1]) + 1)
            for columns in [self._wall_columns[row]]
            for column in columns[bisect_left(columns, left) : bisect_right(columns, right)]
            if (column, row) != a and (column, row) != b
        )
        return is_clear(self.geometry, a, b, walls)

    def seeing(self, target: Cell, cells: Mask) -> Mask:
        """Those of the cells that have the target in view."""
        if not (self._opaque and cells):
            return cells
        view = self._views(target)
        if unknown := cells & ~view[0]:
            view[0] |= unknown
            view[1] |= self.layout.mask([c for c in self.layout.cells(unknown) if self.in_view(c, target)])
        return cells & view[1]

    def _in_sight(self, cell: Cell, near: int, far: int) -> frozenset[Cell]:
        return frozenset(other for other in self.around(cell, far) if self.reaches(cell, other, near, far))

    def _band(self, cell: Cell, near: int, far: int) -> Mask:
        """The cells from `near` to `far` away, in sight or not."""
        if near > 0:
            return self.band(cell, 0, far) & ~self.band(cell, 0, near - 1)
        (column, row), starts, mask = cell, self.layout.starts, 0
        for down, left, right in _disc(self.geometry, row & 1, min(far, self.width + self.height)):
            if 0 <= row + down < self.height:
                first, last = max(0, column + left), min(self.width - 1, column + right)
                mask |= (1 << max(0, last - first + 1)) - 1 << starts[row + down] + first
        return mask

    def _exits(self, cell: Cell) -> tuple[Exit, ...]:
        """The steps between this cell and its passable neighbours, which are the same both ways."""
        plain, alternating = self.spread(self.layout.bit(cell))
        ways = [Exit(to, False) for to in self.layout.cells(plain & self.passable)]
        return (*ways, *(Exit(to, True) for to in self.layout.cells(alternating & self.passable)))

    def _by_side(self, cell: Cell) -> dict[int, Exit]:
        return {_SIDES.index((way.to[0] - cell[0], way.to[1] - cell[1])): way for way in self.exits(cell)}

    def _exits_toward(self, cell: Cell, goal: Cell) -> list[Exit]:
        ways = self._exits_by_side(cell)
        sides = _sides(self.geometry, cell[1] & 1, goal[0] - cell[0], goal[1] - cell[1])
        return [ways[side] for side in sides if side in ways]


_board = lru_cache(maxsize=32)(Board)
"""Fights that change the ground in the same way share what the new board has worked out."""
