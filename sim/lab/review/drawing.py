"""The charts of a review's page, as HTML and SVG that need no script."""

from collections.abc import Iterable, Mapping
from html import escape
from math import sqrt
from typing import NamedTuple

from fistful.sim.grid import Board, Cell, Diagonals, Grid, Terrain, label
from fistful.sim.grid.geometry import geometry_of
from fistful.sim.lab.figures import with_interval
from fistful.sim.lab.stats import Estimate
from fistful.sim.util.words import printable

_CLASSES = {Terrain.WALL: "wall", Terrain.CHASM: "chasm"}
_SQUARE = (-1, -1), (1, -1), (1, 1), (-1, 1)
_HEXAGON = (0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1)


def text(words: object) -> str:
    return escape(printable(str(words)))


class Row(NamedTuple):
    label: str
    share: Estimate
    colour: str = "plain"


def bars(title: str, rows: Iterable[Row]) -> str:
    """Shares from 0 to 100%, each with its interval."""
    drawn = (
        f'<div class="row"><span>{text(name)}</span><span>{text(with_interval(share))}</span></div>'
        '<svg height="14" aria-hidden="true"><rect class="track" width="100%" height="14"/>'
        f'<rect class="{colour}" width="{share.value:.2%}" height="14"/>'
        f'<line class="span" x1="{share.low:.2%}" x2="{share.high:.2%}" y1="7" y2="7"/>'
        + "".join(
            f'<line class="span" x1="{end:.2%}" x2="{end:.2%}" y1="3" y2="11"/>' for end in share.interval
        )
        + "</svg>"
        for name, share, colour in rows
    )
    return f"<figure><h3>{text(title)}</h3>{''.join(drawn)}</figure>"


def heat_map(title: str, board: Board, counts: Mapping[Cell, int], fights: int, colour: str) -> str:
    """The deeper the colour, the more often. A cell's title gives its figure."""
    centre, hexes = geometry_of(board.grid, Diagonals.ONE).centre, board.grid is Grid.HEX
    squash, corners = (1 / sqrt(3), _HEXAGON) if hexes else (1.0, _SQUARE)

    def outline(cell: Cell) -> str:
        x, y = centre(cell)
        return "M" + " ".join(f"{x + dx},{round((y + dy) * squash, 2):g}" for dx, dy in corners) + "Z"

    kinds: dict[str, list[str]] = {}
    marks = []
    for cell in board:
        ground = board.ground(cell)
        kinds.setdefault(_CLASSES.get(ground.like, "floor"), []).append(outline(cell))
        if ground.mark not in (Terrain.OPEN, *_CLASSES):
            x, y = centre(cell)
            marks.append(f'<text class="mark" x="{x}" y="{y * squash:.2f}">{text(ground.mark)}</text>')
    most = max(counts, key=lambda cell: (counts[cell], cell))
    heat = (
        f'<path class="{colour}" fill-opacity="{sqrt(count / counts[most]):.2f}" d="{outline(cell)}">'
        f"<title>{label(cell)}: {count / fights:.3f} a fight</title></path>"
        for cell, count in sorted(counts.items())
    )
    top, height = corners[0][1] * squash, (centre((0, board.height - 1))[1] - 2 * corners[0][1]) * squash
    grounds = (f'<path class="{kind}" d="{"".join(outlines)}"/>' for kind, outlines in kinds.items())
    return (
        f'<figure><h3>{text(title)}</h3><svg class="map" role="img" aria-label="{text(title)}" '
        f'viewBox="-1 {top:.2f} {2 * board.width + hexes} {height:.2f}">'
        f"{''.join((*grounds, *heat, *marks))}</svg><figcaption>"
        f"Deepest: {label(most)}, {counts[most] / fights:.2f} times a fight.</figcaption></figure>"
    )
