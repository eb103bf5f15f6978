"""Where each cell of a map is drawn, and the lines that its tiles make."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from attrs import field, frozen
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region, Size

from fistful.sim.grid import UNSEEN, Board, Cell, Grid
from fistful.tui.theme import Palette
from fistful.tui.widgets.map.tiles import CURSOR_RANK, Look, Tile, tile

_SIZES = {Grid.HEX: ((4, 1), (4, 2), (6, 3), (8, 3), (10, 4)), Grid.SQUARE: ((3, 1), (4, 2), (6, 3), (8, 4))}
_RISES = {4: "▂▆", 6: "▁▄▇", 8: "▁▃▅▇", 10: "▁▂▄▆▇"}
"""The left slope of a solid hex: each block is its colour below, and its upper neighbour's above."""
_CORNERS = tuple("┌┬┐├┼┤└┴┘")
_OUTLINES = {4: (" \u2571", " \u2572"), 6: ("_.'", "^'."), 8: ("_.-'", "^'-."), 10: ("_.--'", "^'--.")}
"""The rising and the falling slope of an outlined hex."""


@frozen
class Tiling:
    """A hex is a line of slopes, which it shares with the row above, and then the lines of its body."""

    hexes: bool
    width: int
    height: int
    outlined: bool
    """Whether cells are parted by lines. If not, they are parted by shades of colour."""

    @property
    def rim(self) -> int:
        """The lines between one row's bodies and the next's."""
        return int(self.height > 1 and (self.hexes or self.outlined))

    @property
    def body(self) -> Size:
        return Size(self.width - self.outlined, self.height - self.rim)

    def indent(self, row: int) -> int:
        return self.width // 2 if self.hexes and row % 2 else 0

    def shade(self, cell: Cell) -> int | None:
        """A number that differs from each neighbour's, where shades are what parts the cells.

        None for an outlined hex, which a fill would make look like a box.
        """
        column, row = cell
        if self.outlined and self.rim:
            return None if self.hexes else 0
        return (column + 2 * (row % 2)) % 3 if self.hexes and not self.outlined else (column + row) % 2

    def extent(self, board: Board) -> Size:
        stagger = self.indent(min(1, board.height - 1))
        return Size(board.width * self.width + stagger + self.outlined, board.height * self.height + self.rim)

    def region(self, cell: Cell) -> Region:
        x, y = cell[0] * self.width + self.indent(cell[1]), cell[1] * self.height
        return Region(x, y, self.width + self.outlined, self.height + self.rim)

    def column_at(self, x: int, row: int) -> int:
        return (x - self.indent(row)) // self.width

    def cell_at(self, x: int, y: int) -> Cell:
        row, line = divmod(y, self.height)
        if self.hexes and line < self.rim:
            across = (x - self.indent(row)) % self.width
            if not self.width / 4 <= across < self.width * 3 / 4:  # the tip of the hex above
                row -= 1
        return self.column_at(x, row), row


def tilings(grid: Grid, outlined: bool) -> list[Tiling]:
    """Every zoom, from the smallest."""
    hexes = grid is Grid.HEX
    return [Tiling(hexes, max(width, 3 + outlined), height, outlined) for width, height in _SIZES[grid]]


@lru_cache(maxsize=4096)
def _style(colour: str | None, fill: str | None, bold: bool = False) -> Style:
    return Style(color=colour, bgcolor=fill, bold=bold)


@frozen
class Drawing:
    board: Board
    tiling: Tiling
    palette: Palette
    paper: str
    look: Callable[[Cell], Look]
    cursor: Cell | None
    _tiles: dict[Cell, Tile] = field(factory=dict, init=False)

    def line(self, y: int, columns: range) -> list[Segment]:
        """Line `y` of the map, from the left edge of the first of `columns` in an even row."""
        row, line = divmod(y, self.tiling.height)
        if line < self.tiling.rim:
            rim = self._slopes if self.tiling.hexes else self._rule
            return list(rim(row, columns)) if row <= self.board.height else []
        return list(self._bodies(row, line - self.tiling.rim, columns)) if row < self.board.height else []

    def _tile(self, cell: Cell) -> Tile:
        if cell not in self._tiles:
            self._tiles[cell] = tile(self.look(cell), self.tiling.body, self.palette)
        return self._tiles[cell]

    def _fill(self, cell: Cell) -> str | None:
        return self._tile(cell).fill if cell in self.board else None

    def _stroke(self, text: str, *cells: Cell, fill: str | None = None) -> Segment:
        """The line between these cells. Unseen ground has none, which shows with no colour."""
        cells = tuple(cell for cell in cells if cell in self.board)
        if cells and self.cursor not in cells and all(self.board.ground(cell) == UNSEEN for cell in cells):
            return Segment(" " * len(text), _style(None, self.palette.unseen))
        plain = tile(Look(), self.tiling.body, self.palette).edge
        edges = () if text in _CORNERS else (self._tile(cell).edge for cell in cells)
        rank, colour = max(edges, default=plain)
        return Segment(text, _style(colour, fill, rank == CURSOR_RANK))

    def _bodies(self, row: int, line: int, columns: range) -> Iterator[Segment]:
        tiling = self.tiling
        yield Segment(" " * tiling.indent(row))
        for column in columns:
            if tiling.outlined:
                yield self._side(column, row)
            yield from self._tile((column, row)).lines[line]
        if tiling.outlined:
            yield self._side(columns.stop, row)

    def _side(self, column: int, row: int) -> Segment:
        """The line to the left of a cell. Beside the cursor it is a bracket, which shows with no colour."""
        right, left = (column, row), (column - 1, row)
        if self.cursor in (left, right):
            return self._stroke("[" if self.cursor == right else "]", left, right)
        ground = None if self.tiling.rim or left not in self.board else self._fill(right)
        return self._stroke("│", left, right, fill=ground)

    def _rule(self, row: int, columns: range) -> Iterator[Segment]:
        """The line above a row of outlined squares."""
        corners = _CORNERS[3 * ((row > 0) + (row == self.board.height)) :]
        for column in range(columns.start, columns.stop + 1):
            around = ((column - x, row - y) for x in (0, 1) for y in (0, 1))
            yield self._stroke(corners[(column > 0) + (column == self.board.width)], *around)
            if column < columns.stop:
                yield self._stroke("─" * self.tiling.body.width, (column, row), (column, row - 1))

    def _slopes(self, row: int, columns: range) -> Iterator[Segment]:
        tiling = self.tiling
        half = tiling.width // 2
        for index in range(2 * columns.start, 2 * columns.stop + 1):
            below = (tiling.column_at(index * half, row), row)
            above = (tiling.column_at(index * half, row - 1), row - 1)
            rising = (index + row) % 2 == 0
            lower, upper = self._fill(below), self._fill(above)
            if lower is None and upper is None:
                yield Segment(" " * half)
            elif tiling.outlined:
                yield self._stroke(_OUTLINES[tiling.width][not rising], below, above)
            else:
                rise = _RISES[tiling.width]
                yield Segment(rise if rising else rise[::-1], _style(lower or self.paper, upper))
