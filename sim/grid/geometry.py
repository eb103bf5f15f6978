"""Cells and their labels, the shape of each grid, and lines of sight on it, in exact arithmetic."""

import re
from collections.abc import Callable, Iterable
from enum import StrEnum

from fistful.sim.util.classes import frozen

Cell = tuple[int, int]
"""Column and row, from 0."""
Point = tuple[int, int]

_LABEL = re.compile(r"([A-Za-z]{1,3})\s*([0-9]{1,6})")


def column_label(column: int) -> str:
    more, letter = divmod(column, 26)
    return (column_label(more - 1) if more > 0 else "") + chr(ord("A") + letter)


def label(cell: Cell) -> str:
    return f"{column_label(cell[0])}{cell[1] + 1}"


def parse_label(text: str) -> Cell | None:
    """The cell that a label such as `A2` names."""
    found = _LABEL.fullmatch(text.strip())
    if not found:
        return None
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1, int(found[2]) - 1


class Grid(StrEnum):
    SQUARE = "square"
    HEX = "hex"


class Diagonals(StrEnum):
    ONE = "one"
    ALTERNATING = "alternating"
    NONE = "none"


@frozen(eq=False)
class Geometry:
    """Points are scaled so that every centre and corner is whole, which keeps sight exact."""

    distance: Callable[[Cell, Cell], int]
    centre: Callable[[Cell], Point]
    corners: tuple[Point, ...]
    """Offsets from a cell's centre."""
    x_weight: int
    """True squared length is proportional to `x_weight * x**2 + y**2`."""

    def bearing(self, origin: Cell, cell: Cell, goal: Cell) -> tuple[int, int]:
        """Ranks `cell` as a way from `origin` to `goal`: nearest as the crow flies, then to the left.

        Unlike reading order, this is the same when the map is turned round, so it favours neither side.
        """
        (ox, oy), (x, y), (gx, gy) = self.centre(origin), self.centre(cell), self.centre(goal)
        return self.x_weight * (gx - x) ** 2 + (gy - y) ** 2, (gx - ox) * (y - oy) - (gy - oy) * (x - ox)


def _straight_distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def _king_distance(a: Cell, b: Cell) -> int:
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return across if across > down else down


def _alternating_distance(a: Cell, b: Cell) -> int:
    across, down = abs(a[0] - b[0]), abs(a[1] - b[1])
    return across + down // 2 if across > down else down + across // 2


def _hex_distance(a: Cell, b: Cell) -> int:
    (ax, ay), (bx, by) = a, b
    down, half_cells = abs(ay - by), abs(2 * (ax - bx) + (ay & 1) - (by & 1))
    return (down + half_cells) // 2 if half_cells > down else down


def _square_centre(cell: Cell) -> Point:
    return 2 * cell[0], 2 * cell[1]


def _hex_centre(cell: Cell) -> Point:
    return 2 * cell[0] + (cell[1] & 1), 3 * cell[1]


_CORNERS = ((1, 1), (-1, -1), (1, -1), (-1, 1))
SQUARES = {
    Diagonals.ONE: Geometry(_king_distance, _square_centre, _CORNERS, 1),
    Diagonals.ALTERNATING: Geometry(_alternating_distance, _square_centre, _CORNERS, 1),
    Diagonals.NONE: Geometry(_straight_distance, _square_centre, _CORNERS, 1),
}
HEXES = Geometry(_hex_distance, _hex_centre, ((0, 2), (0, -2), *_CORNERS), 3)


def is_clear(geometry: Geometry, a: Cell, b: Cell, walls: Iterable[Cell]) -> bool:
    """Whether the line neither enters one of `walls` nor squeezes between two of them."""
    (ax, ay), (bx, by) = geometry.centre(a), geometry.centre(b)
    dx, dy = bx - ax, by - ay
    length = geometry.x_weight * dx * dx + dy * dy
    girth = max(dx * y - dy * x for x, y in geometry.corners)
    grazed: dict[Point, bool] = {}  # each wall corner on the line, and the side its wall is on
    for wall in walls:
        x, y = geometry.centre(wall)
        x, y = x - ax, y - ay
        side = dx * y - dy * x
        if abs(side) > girth or not 0 < geometry.x_weight * dx * x + dy * y < length:
            continue
        if abs(side) < girth:
            return False
        for cx, cy in geometry.corners:
            on_line = dx * (y + cy) == dy * (x + cx)
            if on_line and grazed.setdefault((x + cx, y + cy), side > 0) != (side > 0):
                return False
    return True
