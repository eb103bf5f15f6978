"""Areas of a map: the shapes that an action covers, the way that a push goes, and a field of view."""

from collections.abc import Container, Iterator
from fractions import Fraction
from math import atan2, ceil, floor, sqrt, tau

from fistful.sim.grid.board import Board, Terrain
from fistful.sim.grid.geometry import Cell, Diagonals, Grid, Point

_STRAIGHT = ((2, 0), (0, 2), (-2, 0), (0, -2))
_DIAGONAL = ((2, 2), (-2, 2), (-2, -2), (2, -2))
_HEX = ((2, 0), (1, 3), (-1, 3), (-2, 0), (-1, -3), (1, -3))
_SLICES = 2048
_WHOLE_CIRCLE = (1 << _SLICES) - 1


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
    ahead = _ahead(board, origin, aim, length)
    slope = 3 if board.grid is Grid.HEX else 1  # the cotangent of that angle, at the scale of the points
    return [cell for cell, way, there in ahead if slope * abs(_cross(way, there)) <= _dot(board, way, there)]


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


def _ring(centre: Cell, radius: int) -> Iterator[Cell]:
    x, y = centre
    for step in range(-radius, radius):
        yield from ((x + step, y - radius), (x + radius, y + step))
        yield from ((x - step, y + radius), (x - radius, y - step))


def cells_in_view(board: Board, eye: Cell, wanted: Container[Cell]) -> Iterator[Cell]:
    """Those of `wanted` for which `board.in_view` holds, without drawing a line to every cell.

    It goes outward ring by ring, and keeps a bit for each slice of the circle that lies wholly behind a
    wall. That only spares it cells which are surely out of sight: `in_view` judges the rest.
    """
    geometry, (eye_x, eye_y) = board.geometry, board.geometry.centre(eye)
    stretch = sqrt(geometry.x_weight)

    def bearing(cell: Cell, corner: tuple[int, int] = (0, 0)) -> float:
        x, y = geometry.centre(cell)
        return atan2(y + corner[1] - eye_y, stretch * (x + corner[0] - eye_x)) / tau * _SLICES % _SLICES

    def shadow(wall: Cell) -> int:
        middle, half = bearing(wall), _SLICES / 2
        turns = [(bearing(wall, corner) - middle + half) % _SLICES - half for corner in geometry.corners]
        first, end = ceil(middle + min(turns) + 0.01), floor(middle + max(turns) - 0.01)
        slices = (1 << max(0, end - first)) - 1 << first % _SLICES
        return (slices | slices >> _SLICES) & _WHOLE_CIRCLE

    if eye in wanted:
        yield eye
    dark = nearer = 0  # a wall is trusted to hide only what is two rings beyond it
    for radius in range(1, max(board.width, board.height)):
        cast = 0
        for cell in _ring(eye, radius):
            if cell in board:
                opaque = board.ground(cell).opaque
                lit = (opaque or cell in wanted) and not dark >> int(bearing(cell)) & 1
                if lit and cell in wanted and board.in_view(eye, cell):
                    yield cell
                if lit and opaque:
                    cast |= shadow(cell)
            elif max(-cell[0], -cell[1], cell[0] - board.width + 1, cell[1] - board.height + 1) == 2:
                cast |= shadow(cell)  # a fence round the map, so that the circle can close
        dark, nearer = dark | nearer, cast
        if dark == _WHOLE_CIRCLE:
            return
