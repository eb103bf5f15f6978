"""What one cell looks like: its terrain, its highlights and whoever stands in it."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Size

from sim.grid import Cell, Terrain
from tui.theme import Palette, blend, team_mark
from tui.widgets.badges import Badge
from tui.widgets.text import centred

TEXTURES = {Terrain.OPEN: " ", Terrain.WALL: "#", Terrain.ROUGH: "~", Terrain.COVER: "♣", Terrain.CHASM: "░"}
REACH, PATH, THREAT, DANGER, GOAL, FALLEN = "·", "•", "'", "!", "★", "✕"


@frozen
class Overlay:
    """Cells to highlight. Each kind has a mark as well as a colour."""

    reach: Collection[Cell] = frozenset()
    path: Collection[Cell] = frozenset()
    threat: Collection[Cell] = frozenset()
    """Within the reach of the fighter in question."""
    danger: Collection[Cell] = frozenset()
    """Within the reach of its enemies."""


class Piece(NamedTuple):
    badge: Badge
    up: bool
    active: bool
    health: float


class Look(NamedTuple):
    terrain: Terrain = Terrain.OPEN
    shade: int = 0
    """Neighbours differ in this, from 0 to 2."""
    pieces: tuple[Piece, ...] = ()
    cursor: bool = False
    goal: bool = False
    reach: bool = False
    path: bool = False
    threat: bool = False
    danger: bool = False


class Tile(NamedTuple):
    fill: str
    lines: tuple[tuple[Segment, ...], ...]


def _ground(look: Look, palette: Palette) -> str:
    fill: str = (
        palette.ground if look.terrain is Terrain.OPEN else getattr(palette, look.terrain.name.lower())
    )
    if look.terrain in (Terrain.WALL, Terrain.CHASM):
        return fill
    if look.path:
        return blend(fill, palette.reach, 0.8)
    if look.reach:
        fill = blend(fill, palette.reach, 0.3 if look.terrain is Terrain.OPEN else 0.16)
    if look.danger:
        return blend(fill, palette.harm, 0.24)
    return blend(fill, palette.gold, 0.14) if look.threat else fill


def _marks(look: Look, palette: Palette, fill: str, width: int) -> list[Segment]:
    """The terrain's texture, with a highlight's mark in the middle or to either side."""
    ink = palette.paper if look.cursor else palette.text
    grain = Style(color=blend(fill, ink, 0.22 if look.terrain is Terrain.CHASM else 0.5), bgcolor=fill)
    texture = TEXTURES[look.terrain]
    slots = [Segment(texture, grain)] * 3

    def mark(slot: int, text: str, colour: str) -> None:
        slots[slot] = Segment(text, Style(color=ink if look.cursor else colour, bgcolor=fill, bold=True))

    if look.terrain not in (Terrain.WALL, Terrain.CHASM):
        if look.threat:
            mark(0, THREAT, palette.gold)
        if look.danger:
            mark(2, DANGER, palette.harm)
    if look.goal:
        mark(1, GOAL, palette.gold)
    elif look.path:
        mark(1, PATH, palette.text)
    elif look.reach:
        mark(0 if look.danger and texture != " " else 1, REACH, blend(fill, palette.text, 0.6))
    left = (width - 3) // 2
    edge = texture if width == 4 else " "
    return [Segment(edge * left, grain), *slots, Segment(edge * (width - 3 - left), grain)]


def _token(piece: Piece, width: int) -> str:
    """As much of a fighter's token as fits."""
    badge = piece.badge
    mark = team_mark(badge.team) if piece.up else FALLEN
    forms = (mark + badge.tag, badge.tag, badge.tag[0], mark)
    return centred(next((form for form in forms if cell_len(form) <= width), ""), width)


def _piece_style(piece: Piece, palette: Palette, fill: str, cursor: bool) -> Style:
    colour = palette.team(piece.badge.team)
    if piece.up:
        return Style(
            color=palette.paper, bgcolor=fill if cursor else colour, bold=True, underline=piece.active
        )
    return Style(color=palette.paper if cursor else colour, bgcolor=fill)


def _side_by_side(
    look: Look, pieces: Sequence[Piece], palette: Palette, fill: str, width: int
) -> list[Segment]:
    pieces = pieces[:width]
    shares = [(width + index) // len(pieces) for index in reversed(range(len(pieces)))]
    return [
        Segment(_token(piece, share), _piece_style(piece, palette, fill, look.cursor))
        for piece, share in zip(pieces, shares, strict=True)
    ]


def _health(piece: Piece, palette: Palette, fill: str, width: int) -> list[Segment]:
    length = width - 2 if width > 4 else width
    full = max(1, int(piece.health * length))
    margin = Segment(" " * ((width - length) // 2), Style(bgcolor=fill))
    return [
        margin,
        Segment("━" * full, Style(color=palette.paper, bgcolor=fill)),
        Segment("─" * (length - full), Style(color=blend(fill, palette.paper, 0.35), bgcolor=fill)),
        margin,
    ]


@lru_cache(maxsize=4096)
def tile(look: Look, body: Size, palette: Palette) -> Tile:
    width, height = body
    pieces = look.pieces
    if look.cursor:
        fill = palette.gold
    elif pieces and pieces[0].up:
        fill = palette.team(pieces[0].badge.team)
    else:
        fill = blend(_ground(look, palette), palette.text, 0.045 * look.shade)
    middle = (height - 1) // 2
    bare = _marks(Look(look.terrain, cursor=look.cursor), palette, fill, width)
    lines = [[Segment(set_cell_size("", width), Style(bgcolor=fill))] if pieces else bare] * height
    if not pieces:
        lines[middle] = _marks(look, palette, fill, width)
    elif height == 1:
        lines[0] = _side_by_side(look, pieces, palette, fill, width)
    else:
        lines[middle] = _side_by_side(look, pieces[:1], palette, fill, width)
        if len(pieces) > 1:
            lines[middle + 1] = _side_by_side(look, pieces[1:], palette, fill, width)
        elif pieces[0].up:
            lines[middle + 1] = _health(pieces[0], palette, fill, width)
    return Tile(fill, tuple(tuple(Segment.simplify(part for part in line if part.text)) for line in lines))
