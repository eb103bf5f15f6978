"""Line of sight, from centre to centre, in exact arithmetic."""

from collections.abc import Iterable

from fistful.sim.grid.cells import Cell
from fistful.sim.grid.geometry import Geometry, Point


def is_clear(geometry: Geometry, a: Cell, b: Cell, walls: Iterable[Cell]) -> bool:
    """Whether the line neither enters one of `walls` nor squeezes between two of them."""
    ax, ay = geometry.centre(a)
    bx, by = geometry.centre(b)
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
