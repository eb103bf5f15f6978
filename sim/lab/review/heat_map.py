"""The shapes of a heat map, for the review's page to draw as SVG. A cell is 2 units wide."""

from collections.abc import Mapping
from math import sqrt
from typing import Any

from fistful.sim.grid import Board, Cell, Diagonals, Grid, Terrain, column_label, label
from fistful.sim.grid.geometry import geometry_of

_CLASSES = {Terrain.WALL: "wall", Terrain.CHASM: "chasm"}
_SQUARE = (-1, -1), (1, -1), (1, 1), (-1, 1)
_HEXAGON = (0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)
_MOST_LABELS = 16


def heat_map(board: Board, counts: Mapping[Cell, int], fights: int) -> dict[str, Any]:
    """The deeper a cell's colour, the higher its count."""
    centre, hexes = geometry_of(board.grid, Diagonals.ONE).centre, board.grid is Grid.HEX
    squash, corners = (1 / sqrt(3), _HEXAGON) if hexes else (1.0, _SQUARE)

    def place(cell: Cell) -> tuple[int, float]:
        return centre(cell)[0], round(centre(cell)[1] * squash, 2)

    def outline(cell: Cell) -> str:
        x, y = centre(cell)
        return "M" + " ".join(f"{x + dx},{round((y + dy) * squash, 2):g}" for dx, dy in corners) + "Z"

    def shade(count: float) -> dict[str, str]:
        return {"opacity": f"{sqrt(count / counts[most]):.2f}", "times": f"{count / fights:.2g}"}

    outlines: dict[str, list[str]] = {}
    marks, grounds = [], {}
    for cell in board:
        ground = board.ground(cell)
        kind = _CLASSES.get(ground.like, "floor")
        outlines.setdefault(kind, []).append(outline(cell))
        mark = "" if ground.mark in (Terrain.OPEN, *_CLASSES) else ground.mark
        marks += [(*place(cell), mark)] * bool(mark)
        grounds[ground.name] = kind, mark
    most = max(counts, key=lambda cell: (counts[cell], cell))
    every = -(-max(board.width, board.height) // _MOST_LABELS)  # a large map labels only some rows
    margin, edge = 1.2 + 1.6 * every, -1.2 - 0.7 * every
    height = place((0, board.height - 1))[1] + 1.2 + margin
    return {
        "box": f"{-margin:g} {-margin:g} {2 * board.width - 1 + hexes + margin:g} {height:g}",
        "outlines": {kind: "".join(paths) for kind, paths in outlines.items()},
        "heat": [
            {"cell": label(cell), "outline": outline(cell), **shade(n)} for cell, n in sorted(counts.items())
        ],
        "marks": marks,
        "label_size": every,
        "labels": [
            *((place((x, 0))[0], edge, column_label(x)) for x in range(0, board.width, every)),
            *((edge, place((0, y))[1], y + 1) for y in range(0, board.height, every)),
        ],
        "scale": [shade(counts[most] * part) for part in (0.05, 0.25, 0.5, 1)],
        "grounds": grounds,
        "most": label(most),
    }
