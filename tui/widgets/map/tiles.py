"""What one cell looks like: its terrain, its highlights and whoever stands in it."""

from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from textual.color import Color, ColorParseError
from textual.geometry import Size

from fistful.sim.grid import Cell, Ground, Terrain
from fistful.sim.grid.terrain import UNSEEN
from fistful.tui.theme import Palette, blend, team_mark
from fistful.tui.widgets.badges import Badge
from fistful.tui.widgets.text import centred

TEXTURES = {Terrain.OPEN: " ", Terrain.WALL: "#", Terrain.ROUGH: "~", Terrain.COVER: "♣", Terrain.CHASM: "░"}
REACH, PATH, THREAT, DANGER, GOAL, FALLEN = "·", "•", "†", "!", "★", "✕"
AREA, AFFLICTED, FOG = "◎", "*", "?"
CURSOR_RANK = 4
_SOLID = (Terrain.WALL, Terrain.CHASM)


@frozen
class Overlay:
    """Cells to highlight. Each kind has a mark as well as a colour."""

    reach: Collection[Cell] = frozenset()
    path: Collection[Cell] = frozenset()
    threat: Collection[Cell] = frozenset()
    """Within the reach of the fighter in question."""
    danger: Collection[Cell] = frozenset()
    """Within the reach of its enemies."""
    area: Collection[Cell] = frozenset()
    """Where an action that is being aimed would fall."""


class Piece(NamedTuple):
    badge: Badge
    up: bool
    active: bool
    health: float
    afflicted: bool = False


class Look(NamedTuple):
    terrain: Terrain = Terrain.OPEN
    shade: int | None = 0
    """From 0 to 2. None leaves the ground unpainted, and colours the outline instead."""
    pieces: tuple[Piece, ...] = ()
    cursor: bool = False
    goal: bool = False
    reach: bool = False
    path: bool = False
    threat: bool = False
    danger: bool = False
    area: bool = False
    own: Ground | None = None
    """A designer's own terrain, for which `terrain` is the nearest that is built in."""


class Tile(NamedTuple):
    fill: str
    edge: tuple[int, str]
    lines: tuple[tuple[Segment, ...], ...]


def _terrain_colour(terrain: Terrain, palette: Palette) -> str:
    return (palette.ground, palette.wall, palette.rough, palette.cover, palette.chasm)[
        list(Terrain).index(terrain)
    ]


def _own_colour(ground: Ground, palette: Palette) -> str:
    try:
        return Color.parse(ground.colour.replace("grey", "gray").replace(" ", "")).hex6
    except ColorParseError:
        return palette.harm if ground.hazard else palette.gm


def _is_hazard(look: Look) -> bool:
    """Such ground keeps its own looks under the highlights of a move, so that it is not overlooked."""
    return look.own is not None and look.own.hazard


def _fill(look: Look, palette: Palette) -> str:
    if look.cursor:
        return palette.gold
    if look.pieces and look.pieces[0].up:
        return _team_fill(look.pieces[0], look, palette)
    fill = _terrain_colour(look.terrain, palette)
    if look.own == UNSEEN:
        return palette.paper
    if look.own:
        fill = blend(palette.ground, _own_colour(look.own, palette), 0.35)
    if look.area and look.shade is not None:
        return blend(fill, palette.warning, 0.5 + 0.05 * look.shade)
    if look.shade is None:
        return fill if look.terrain in _SOLID else palette.paper
    tint = (None, palette.reach, palette.danger, palette.risk)[look.reach + 2 * look.danger]
    if look.path:
        fill = palette.path
    elif look.terrain is Terrain.OPEN and not look.own:
        fill = blend(tint or fill, palette.text, 0.04 * look.threat)
    elif tint and look.terrain not in _SOLID and not _is_hazard(look):
        fill = blend(fill, tint, 0.3)
    if look.terrain is Terrain.OPEN:
        return blend(fill, palette.text, 0.055 * look.shade)
    return blend(fill, palette.chasm, 0.1 * look.shade)


def _edge(look: Look, palette: Palette) -> tuple[int, str]:
    """The colour of its outline, and a rank that settles a line shared with a neighbour."""
    if look.cursor:
        return CURSOR_RANK, palette.gold
    if look.area:
        return 3, palette.warning
    if look.shade is None and look.terrain not in _SOLID:
        if look.path:
            return 3, palette.text
        if look.danger:
            return 2, blend(palette.gm if look.reach else palette.harm, palette.paper, 0.35)
        if look.reach:
            return 1, blend(palette.path, palette.paper, 0.1)
    return 0, blend(palette.faint, palette.paper, 0.45)


def _grain(look: Look, palette: Palette, fill: str) -> str:
    if look.own == UNSEEN:
        return blend(palette.faint, palette.paper, 0.55)
    if look.own and not look.cursor:
        return blend(_own_colour(look.own, palette), palette.text, 0.35)
    if look.terrain in _SOLID:
        return blend(fill, palette.chasm if look.terrain is Terrain.WALL else palette.wall, 0.55)
    if look.shade is None and not look.cursor:
        return palette.warning if look.terrain is Terrain.ROUGH else palette.good
    return blend(fill, palette.paper if look.cursor else palette.text, 0.55)


def _marks(look: Look, palette: Palette, fill: str, width: int) -> list[Segment]:
    """The terrain's texture, with a highlight's mark in the middle or to either side."""
    grain = Style(color=_grain(look, palette, fill), bgcolor=fill)
    texture, middle = TEXTURES[look.terrain], (width - 1) // 2
    if look.own == UNSEEN:
        texture = FOG
    elif look.own:  # a mark that is not one column wide would bend the grid
        texture = look.own.mark if cell_len(look.own.mark) == 1 and look.own.mark.isprintable() else "?"
    slots = [Segment(texture if width < 5 or 0 < x < width - 1 else " ", grain) for x in range(width)]

    def mark(slot: int, text: str, colour: str) -> None:
        slots[slot] = Segment(
            text, Style(color=palette.paper if look.cursor else colour, bgcolor=fill, bold=True)
        )

    left, right = (middle - 1, middle + 1) if width < 6 else (middle - 1, middle + 2)
    if look.terrain not in _SOLID:
        if look.threat:
            mark(left, THREAT, palette.gold)
        if look.danger:
            mark(right, DANGER, palette.harm)
    if look.area:
        mark(middle, AREA, palette.text)
    elif look.goal:
        mark(middle, GOAL, palette.gold)
    elif look.path:
        mark(middle, PATH, palette.text)
    elif look.reach and not (_is_hazard(look) and width < 5):
        # Beside two other marks, the last sign of the terrain matters more.
        crowded = look.threat and look.danger and texture != " " and width < 4
        mark(left if crowded else middle, REACH, blend(fill, palette.text, 0.7))
    return slots


def _token(piece: Piece, width: int, caught: bool) -> str:
    """As much of a fighter's token as fits. `caught` says that it is in the area being aimed."""
    badge = piece.badge
    mark = FALLEN if not piece.up else AREA if caught else team_mark(badge.team)
    forms: tuple[str, ...] = (mark + badge.tag, mark + badge.tag[0], badge.tag[0] if piece.up else mark, mark)
    if piece.afflicted and piece.up and not caught:
        starred = (mark + badge.tag + AFFLICTED, AFFLICTED + badge.tag)
        forms = (*starred, *forms)
    if width >= 6:
        return centred(f"{mark} {badge.tag}{AFFLICTED * piece.afflicted}", width)
    return centred(next((form for form in forms if cell_len(form) <= width), ""), width)


def _team_fill(piece: Piece, look: Look, palette: Palette) -> str:
    """Shades keep a rank of friends from merging into one blot."""
    return blend(palette.team(piece.badge.team), palette.paper, 0.1 * (look.shade or 0))


def _piece_style(piece: Piece, look: Look, palette: Palette, fill: str) -> Style:
    colour = _team_fill(piece, look, palette)
    if piece.up:
        return Style(color=palette.paper, bgcolor=colour, bold=True, underline=piece.active)
    return Style(color=palette.paper if look.cursor else colour, bgcolor=fill)


def _rimmed(line: list[Segment], colour: str) -> list[Segment]:
    """A token with its blank ends in another colour, or if it has none, its first character."""
    (text, style, _), *rest = line
    rim, token = (style or Style()) + Style(bgcolor=colour), text.strip(" ")
    if token != text:
        before, _, after = text.partition(token) if token else (text, "", "")
        return [Segment(before, rim), Segment(token, style), Segment(after, rim), *rest]
    return [Segment(text[0], rim), Segment(text[1:], style), *rest]


def _side_by_side(
    look: Look, pieces: Sequence[Piece], palette: Palette, fill: str, width: int
) -> list[Segment]:
    pieces = pieces[:width]
    shares = [(width + index) // len(pieces) for index in reversed(range(len(pieces)))]
    return [
        Segment(_token(piece, share, look.area), _piece_style(piece, look, palette, fill))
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
    fill = _fill(look, palette)
    middle = (height - 1) // 2
    bare = _marks(Look(look.terrain, look.shade, cursor=look.cursor, own=look.own), palette, fill, width)
    lines = [[Segment(" " * width, Style(bgcolor=fill))] if pieces else bare] * height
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
    if pieces and pieces[0].up and (look.cursor or look.area):
        lines[middle] = _rimmed(lines[middle], palette.gold if look.cursor else palette.warning)
    return Tile(
        fill,
        _edge(look, palette),
        tuple(tuple(Segment.simplify(part for part in line if part.text)) for line in lines),
    )
