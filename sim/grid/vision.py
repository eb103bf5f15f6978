"""All the cells that can be seen from one, without drawing a line to every cell of a large map."""

from collections.abc import Container, Iterator
from math import atan2, ceil, floor, sqrt, tau

from fistful.sim.grid.board import Board
from fistful.sim.grid.geometry import Cell

_SLICES = 2048
_WHOLE_CIRCLE = (1 << _SLICES) - 1


def _ring(centre: Cell, radius: int) -> Iterator[Cell]:
    x, y = centre
    for step in range(-radius, radius):
        yield from ((x + step, y - radius), (x + radius, y + step))
        yield from ((x - step, y + radius), (x - radius, y - step))


def cells_in_view(board: Board, eye: Cell, wanted: Container[Cell]) -> Iterator[Cell]:
    """Those of `wanted` for which `board.in_view` holds.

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
