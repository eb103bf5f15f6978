"""What one cell looks like, on the map and in its legend: its terrain, highlights and fighters."""

from collections.abc import Collection, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from attrs import frozen
from rich.cells import cell_len
from rich.segment import Segment
from rich.style import Style
from rich.text import Text
from textual.color import Color, ColorParseError
from textual.geometry import Size
from textual.widgets import Static

from fistful.sim.grid import UNSEEN, Board, Cell, Ground, Terrain
from fistful.sim.model.state import State
from fistful.sim.story.sheets import explained
from fistful.tui.theme import Palette, blend, colours, team_mark
from fistful.tui.widgets.cards import Badge
from fistful.tui.widgets.text import centred, faint, one_line

TEXTURES = {Terrain.OPEN: " ", Terrain.WALL: "#", Terrain.ROUGH: "~", Terrain.COVER: "♣", Terrain.CHASM: "░"}
GOAL, FALLEN, AFFLICTED, HIDDEN = "★", "✕", "*", "◌"
CURSOR_RANK = 4
_SOLID = (Terrain.WALL, Terrain.CHASM)


class Highlight(StrEnum):
    """A cell has one at most. Each is a tint, and its value is its mark where there are too few colours."""

    AREA = "◎"
    PATH = "•"
    DANGER = "!"
    REACH = "·"
    THREAT = "†"


@frozen
class Overlay:
    """Cells to highlight."""

    reach: Collection[Cell] = frozenset()
    path: Collection[Cell] = frozenset()
    threat: Collection[Cell] = frozenset()
    """Where the fighter in question can strike."""
    danger: Collection[Cell] = frozenset()
    """Where its enemies can strike. This shows only on the cells in `reach`."""
    area: Collection[Cell] = frozenset()
    """Where an action that is being aimed would fall."""

    def highlight(self, cell: Cell) -> Highlight | None:
        if cell in self.area:
            return Highlight.AREA
        if cell in self.path:
            return Highlight.PATH
        if cell in self.reach:
            return Highlight.DANGER if cell in self.danger else Highlight.REACH
        return Highlight.THREAT if cell in self.threat else None


class MapToken(NamedTuple):
    badge: Badge
    up: bool = True
    active: bool = False
    health: float = 1
    afflicted: bool = False
    hidden: bool = False


class Look(NamedTuple):
    terrain: Terrain = Terrain.OPEN
    shade: int | None = 0
    """From 0 to 2. None leaves the ground unpainted, and colours the outline instead."""
    pieces: tuple[MapToken, ...] = ()
    cursor: bool = False
    goal: bool = False
    highlight: Highlight | None = None
    marked: bool = False
    """Whether the highlight has its mark as well as its tint."""
    own: Ground | None = None
    """A designer's own terrain, for which `terrain` is the nearest that is built in."""

    @property
    def area(self) -> bool:
        return self.highlight is Highlight.AREA


class Tile(NamedTuple):
    fill: str
    edge: tuple[int, str]
    lines: tuple[tuple[Segment, ...], ...]


def _own_colour(ground: Ground, palette: Palette) -> str:
    try:
        return Color.parse(ground.colour.replace("grey", "gray").replace(" ", "")).hex6
    except ColorParseError:
        return palette.harm if ground.hazard else palette.gm


def _fill(look: Look, palette: Palette) -> str:
    if look.cursor:
        return palette.gold
    if look.pieces and look.pieces[0].up and not look.pieces[0].hidden:
        return _team_fill(look.pieces[0], look, palette)
    if look.own == UNSEEN:
        return palette.unseen
    grounds = palette.ground, palette.wall, palette.rough, palette.cover, palette.chasm
    fill = grounds[list(Terrain).index(look.terrain)]
    if look.own:
        fill = blend(palette.ground, _own_colour(look.own, palette), 0.35)
    if look.shade is None:
        return fill if look.terrain in _SOLID else palette.paper
    if look.area:
        return blend(fill, palette.warning, 0.5 + 0.05 * look.shade)
    if look.highlight and look.terrain not in _SOLID:
        hazard = look.own is not None and look.own.hazard  # it must not be overlooked under a tint
        tints = palette.warning, palette.path, palette.danger, palette.reach, palette.threat
        fill = blend(fill, tints[list(Highlight).index(look.highlight)], 0.3 if hazard else 1)
    return blend(fill, palette.text, 0.045 * look.shade)


def _edge(look: Look, palette: Palette) -> tuple[int, str]:
    """The colour of its outline, and a rank that settles a line shared with a neighbour."""
    if look.cursor:
        return CURSOR_RANK, palette.gold
    if look.area:
        return 3, palette.warning
    if look.shade is None and look.highlight and look.terrain not in _SOLID:
        inks = {Highlight.PATH: palette.text, Highlight.DANGER: palette.harm, Highlight.REACH: palette.path}
        return 1 + (look.highlight is not Highlight.REACH), inks.get(look.highlight, palette.gold)
    return 0, blend(palette.faint, palette.paper, 0.45)


def _grain(look: Look, palette: Palette, fill: str) -> str:
    if look.own and not look.cursor:
        return blend(_own_colour(look.own, palette), palette.text, 0.35)
    if look.terrain in _SOLID:
        return blend(fill, palette.chasm if look.terrain is Terrain.WALL else palette.wall, 0.55)
    if look.shade is None and not look.cursor:
        return palette.warning if look.terrain is Terrain.ROUGH else palette.good
    return blend(fill, palette.paper if look.cursor else palette.text, 0.55)


def _marks(look: Look, palette: Palette, fill: str, width: int) -> list[Segment]:
    """The terrain's texture, with one mark at most in the middle."""
    grain = Style(color=_grain(look, palette, fill), bgcolor=fill)
    texture = TEXTURES[look.terrain]
    if look.own == UNSEEN:
        texture = " "
    elif look.own:  # a mark that is not one column wide would bend the grid
        texture = look.own.mark if cell_len(look.own.mark) == 1 and look.own.mark.isprintable() else "?"
    slots = [Segment(texture if width < 5 or 0 < x < width - 1 else " ", grain) for x in range(width)]
    marked = (look.marked or look.shade is None) and (look.area or look.terrain not in _SOLID)
    if mark := GOAL if look.goal else look.highlight if marked else None:
        colour = {GOAL: palette.gold, Highlight.DANGER: palette.harm}.get(mark, palette.text)
        style = Style(color=palette.paper if look.cursor else colour, bgcolor=fill, bold=True)
        slots[(width - 1) // 2] = Segment(str(mark), style)
    return slots


def _token(piece: MapToken, width: int, caught: bool) -> str:
    """As much of a fighter's token as fits. `caught` says that it is in the area being aimed."""
    badge = piece.badge
    mark = FALLEN if not piece.up else Highlight.AREA if caught else team_mark(badge.team)
    if piece.hidden and piece.up and not caught:
        mark = HIDDEN
    forms = [mark + badge.tag, badge.tag, badge.tag[0], mark] if piece.up else [mark + badge.tag, mark]
    if piece.afflicted and piece.up and not (caught or piece.hidden):
        forms = [mark + badge.tag + AFFLICTED, AFFLICTED + badge.tag, *forms]
    if width >= 6:
        return centred(f"{mark} {badge.tag}{AFFLICTED * piece.afflicted}", width)
    return centred(next((form for form in forms if cell_len(form) <= width), ""), width)


def _team_fill(piece: MapToken, look: Look, palette: Palette) -> str:
    """Shades keep a rank of friends from merging into one blot."""
    return blend(palette.team(piece.badge.team), palette.paper, 0.1 * (look.shade or 0))


def _piece_style(piece: MapToken, look: Look, palette: Palette, fill: str) -> Style:
    colour = _team_fill(piece, look, palette)
    if piece.up and not piece.hidden:
        return Style(color=palette.paper, bgcolor=colour, bold=True, underline=piece.active)
    return Style(color=palette.paper if look.cursor else colour, bgcolor=fill, italic=piece.hidden)


def _rimmed(line: list[Segment], colour: str) -> list[Segment]:
    """A token with its blank ends in another colour, or if it has none, its first character."""
    (text, style, _), *rest = line
    rim, token = (style or Style()) + Style(bgcolor=colour), text.strip(" ")
    if token != text:
        before, _, after = text.partition(token) if token else (text, "", "")
        return [Segment(before, rim), Segment(token, style), Segment(after, rim), *rest]
    return [Segment(text[0], rim), Segment(text[1:], style), *rest]


def _side_by_side(
    look: Look, pieces: Sequence[MapToken], palette: Palette, fill: str, width: int
) -> list[Segment]:
    pieces = pieces[:width]
    shares = [(width + index) // len(pieces) for index in reversed(range(len(pieces)))]
    return [
        Segment(_token(piece, share, look.area), _piece_style(piece, look, palette, fill))
        for piece, share in zip(pieces, shares, strict=True)
    ]


def _health(piece: MapToken, palette: Palette, fill: str, width: int) -> list[Segment]:
    length = width - 2 if width > 4 else width
    full = max(1, int(piece.health * length))
    margin = Segment(" " * ((width - length) // 2), Style(bgcolor=fill))
    left = Segment("━" * full, Style(color=palette.paper, bgcolor=fill))
    lost = Segment("─" * (length - full), Style(color=blend(fill, palette.paper, 0.35), bgcolor=fill))
    return [margin, left, lost, margin]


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
        elif pieces[0].up and not pieces[0].hidden:
            lines[middle + 1] = _health(pieces[0], palette, fill, width)
    if pieces and pieces[0].up and (look.cursor or look.area):
        lines[middle] = _rimmed(lines[middle], palette.gold if look.cursor else palette.warning)
    joined = (tuple(Segment.simplify(part for part in line if part.text)) for line in lines)
    return Tile(fill, _edge(look, palette), tuple(joined))


def format_ground(state: State, ground: Ground) -> str:
    """A team's view has no definitions, and knows only what the map does."""
    if ground.mark in state.mechanics.by_mark:
        return one_line(f"{ground.name}: {explained(state, state.mechanics.by_mark[ground.mark])}")
    if ground == UNSEEN:
        return "Ground that the team has not seen"
    facts = ["blocks movement" if ground.cost is None else f"costs {ground.cost} to enter"]
    facts += ["blocks sight"] * ground.opaque + ["acts on whoever enters"] * ground.hazard
    return one_line(f"{ground.name}: {', '.join(facts)}")


def sample(look: Look, width: int) -> Text:
    """A cell as the map draws it, one line high."""
    segments = tile(look, Size(width, 1), colours()).lines[0]
    return Text.assemble(*((part.text, part.style or "") for part in segments))


def legend_text(board: Board) -> Text:
    """Each own terrain that the map shows, as it is drawn and by name."""
    entries = (sample(Look(each.like, own=each), 1) + faint(f" {each.name}") for each in board.own_shown)
    return Text("  ").join(entries)


class Legend(Static):
    """It is hidden while the map has no such terrain."""

    def show(self, board: Board) -> None:
        self.set_class(not board.own_shown, "-empty")
        if board.own_shown:
            self.update(legend_text(board))
