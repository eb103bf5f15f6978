"""Where fighters stand when nobody has said."""

from collections.abc import Container, Iterable, Mapping
from heapq import nsmallest
from math import cos, sin, tau

from fistful.sim.grid import Board, Cell
from fistful.sim.util.errors import IllegalAction


def nearest_free(board: Board, wanted: Cell, taken: Container[Cell]) -> Cell | None:
    """`wanted` if it is free, or else the closest cell that is, on the same ground where possible."""
    if board.is_passable(wanted) and wanted not in taken:
        return wanted
    home = board.regions.get(wanted)
    free = (cell for cell in board.regions if cell not in taken)
    return min(free, key=lambda c: (board.regions[c] != home, board.distance(wanted, c), c), default=None)


def gather(
    board: Board, sizes: Mapping[str, int], taken: Iterable[Cell], placed: Mapping[str, Cell] | None = None
) -> dict[str, list[Cell]]:
    """Cells for `sizes[team]` fighters of each team, with the teams spread evenly round the map's edge.

    A team in `placed` already has someone in that cell, and gathers there. List every team in `sizes`,
    with 0 for those that need no cells. On open ground, two teams stand half a turn of the map apart.
    """
    taken, placed = set(taken), placed or {}
    free = [cell for cell in board if board.is_passable(cell) and cell not in taken]
    if sum(sizes.values()) > len(free):
        raise IllegalAction(f"the map has room for only {len(free)} of {sum(sizes.values())} more fighters")
    centre = board.geometry.centre
    right, bottom = board.width - 1, board.height - 1
    first_side = 0.5 if placed and next(iter(placed.values()))[0] > right / 2 else 0.0
    teams = [*placed, *(team for team in sizes if team not in placed)]
    cells = {}
    for index, team in enumerate(teams):
        angle = tau * (first_side + index / len(teams))
        across, down = -round(cos(angle), 9), -round(sin(angle), 9)
        across, down = across / max(abs(across), abs(down)), down / max(abs(across), abs(down))
        flip = 1 if (across, down) < (0, 0) else -1
        row = (down + 1) / 2 * bottom
        anchor = placed.get(team) or (round((across + 1) / 2 * right), int(row + (flip < 0) * 0.5))
        x, y = centre(anchor)
        size = sizes.get(team, 0)
        # Looking near the anchor first keeps many small teams cheap on a large map.
        nearby = [c for c in board.around(anchor, size + 1) if board.is_passable(c) and c not in taken]
        ranked = (
            (board.distance(anchor, c), abs(centre(c)[0] - x), flip * (y - centre(c)[1]), flip * c[0], c)
            for c in (nearby if len(nearby) >= size else [c for c in free if c not in taken])
        )
        cells[team] = [rank[-1] for rank in nsmallest(size, ranked)]
        taken.update(cells[team])
    return cells
