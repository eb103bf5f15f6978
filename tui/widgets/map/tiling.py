"""Where each cell of a map is drawn, in terminal columns and lines."""

from attrs import frozen
from textual.geometry import Region, Size

from fistful.sim.grid import Board, Cell, Grid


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


_SIZES = {Grid.HEX: ((4, 1), (4, 2), (6, 3), (8, 3), (10, 4)), Grid.SQUARE: ((3, 1), (4, 2), (6, 3), (8, 4))}


def tilings(grid: Grid, outlined: bool) -> list[Tiling]:
    """Every zoom, from the smallest."""
    hexes = grid is Grid.HEX
    return [Tiling(hexes, max(width, 3 + outlined), height, outlined) for width, height in _SIZES[grid]]
