"""Sets of cells held as the bits of one integer, so that a whole frontier takes a step in a few shifts."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from fistful.sim.grid.geometry import Cell, Grid

Mask = int
LONG = 4000
"""A mask of more bits than this is slow to copy, so it is built a row at a time."""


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
