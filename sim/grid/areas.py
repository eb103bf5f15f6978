"""The shapes that an action can cover, and the way that a push goes. All in exact arithmetic."""

from collections.abc import Iterator
from fractions import Fraction

from fistful.sim.grid.board import Board
from fistful.sim.grid.geometry import Cell, Diagonals, Grid, Point
from fistful.sim.grid.terrain import Terrain

_STRAIGHT = ((2, 0), (0, 2), (-2, 0), (0, -2))
_DIAGONAL = ((2, 2), (-2, 2), (-2, -2), (2, -2))
_HEX = ((2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3), (1, -3))


def _offset(board: Board, start: Cell, end: Cell) -> Point:
    (x, y), (far_x, far_y) = board.geometry.centre(start), board.geometry.centre(end)
    return far_x - x, far_y - y


def _dot(board: Board, a: Point, b: Point) -> int:
    return board.geometry.x_weight * a[0] * b[0] + a[1] * b[1]


def _cross(a: Point, b: Point) -> int:
    """Positive if `b` lies clockwise of `a` on the screen."""
    return a[0] * b[1] - a[1] * b[0]


def burst(board: Board, centre: Cell, radius: int, aim: Cell | None = None) -> list[Cell]:
    """The cells in range and in view of the centre. No wall is among them unless it is aimed at."""
    in_view = (cell for cell in board.around(centre, radius) if board.in_view(centre, cell))
    return [cell for cell in in_view if cell == (aim or centre) or board.ground(cell).mark != Terrain.WALL]


def _ahead(board: Board, origin: Cell, aim: Cell, length: int) -> Iterator[tuple[Cell, Point, Point]]:
    way = _offset(board, origin, aim)
    for cell in burst(board, origin, length, aim):
        if _dot(board, way, there := _offset(board, origin, cell)) > 0:
            yield cell, way, there


def line(board: Board, origin: Cell, aim: Cell, length: int) -> list[Cell]:
    """The cells whose centres are within half a cell of the line. Half a cell is 1 along a row."""
    ahead = _ahead(board, origin, aim, length)
    return [cell for cell, way, there in ahead if _cross(way, there) ** 2 <= _dot(board, way, way)]


def cone(board: Board, origin: Cell, aim: Cell, length: int) -> list[Cell]:
    """The cells whose centres are within 45 degrees of the line, or 30 on hexes."""
    quarters = 3 if board.grid is Grid.HEX else 2  # the squared cosine of that angle
    return [
        cell
        for cell, way, there in _ahead(board, origin, aim, length)
        if 4 * _dot(board, way, there) ** 2 >= quarters * _dot(board, way, way) * _dot(board, there, there)
    ]


def shoved(board: Board, origin: Cell, start: Cell, toward: bool) -> Iterator[Cell]:
    """The cells straight away from `origin`, or toward it, from `start` to the map's edge or a barred corner.

    The way is that of the neighbour nearest the direction, and a tie goes clockwise.
    """
    way = _offset(board, start, origin) if toward else _offset(board, origin, start)
    squares = _STRAIGHT if board.diagonals is Diagonals.NONE else _STRAIGHT + _DIAGONAL

    def nearness(step: Point) -> tuple[Fraction, int]:
        along = _dot(board, way, step)
        return Fraction(along * abs(along), _dot(board, step, step)), _cross(way, step)

    across, down = max(_HEX if board.grid is Grid.HEX else squares, key=nearness)
    cell = start
    while origin != start:
        row = cell[1] + (down > 0) - (down < 0)
        there = (board.geometry.centre(cell)[0] + across) // 2, row
        if there not in board or not board.layout.bit(there) & sum(board.spread(board.layout.bit(cell))):
            return
        yield (cell := there)
