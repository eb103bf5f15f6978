"""The lines of a map, made from its tiles."""

from collections.abc import Callable, Iterator
from functools import lru_cache

from attrs import frozen
from rich.segment import Segment
from rich.style import Style

from sim.grid import Board, Cell
from tui.theme import Palette, blend
from tui.widgets.map.tiles import Look, tile
from tui.widgets.map.tiling import Tiling

_RISES = {4: "▂▆", 6: "▁▄▇", 8: "▁▃▅▇", 10: "▁▂▄▆▇"}
"""The left slope of a solid hex: each block is its colour below, and its upper neighbour's above."""
_OUTLINES = {4: (" ╱", " ╲"), 6: (" ╱‾", "‾‾╲"), 8: ("·,-'", "·'-,")}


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

    def line(self, y: int, columns: range) -> list[Segment]:
        """Line `y` of the map, from the left edge of the first of `columns` in an even row."""
        row, line = divmod(y, self.tiling.height)
        if line < self.tiling.slopes:
            return list(self._slopes(row, columns)) if row <= self.board.height else []
        return list(self._bodies(row, line - self.tiling.slopes, columns)) if row < self.board.height else []

    def _fill(self, cell: Cell) -> str | None:
        return tile(self.look(cell), self.tiling.body, self.palette).fill if cell in self.board else None

    def _pen(self, lit: bool, fill: str | None = None) -> Style:
        palette = self.palette
        return _style(palette.gold if lit else _pencil(palette), fill, lit)

    def _bodies(self, row: int, line: int, columns: range) -> Iterator[Segment]:
        tiling = self.tiling
        yield Segment(" " * tiling.indent(row))
        for column in columns:
            if tiling.outlined:
                yield self._side(column, row)
            yield from tile(self.look((column, row)), tiling.body, self.palette).lines[line]
        if tiling.outlined:
            yield self._side(columns.stop, row)

    def _side(self, column: int, row: int) -> Segment:
        """The line to the left of a cell. Beside the cursor it is a bracket, which shows with no colour."""
        if self.cursor in ((column, row), (column - 1, row)):
            return Segment("[" if self.cursor == (column, row) else "]", self._pen(True))
        return Segment("│", self._pen(False))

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
                yield Segment(_OUTLINES[tiling.width][not rising], self._pen(self.cursor in (below, above)))
            else:
                rise = _RISES[tiling.width]
                yield Segment(rise if rising else rise[::-1], _style(lower or self.paper, upper))


@lru_cache
def _pencil(palette: Palette) -> str:
    return blend(palette.faint, palette.paper, 0.4)
