"""A map on screen: its cursor, its zoom, its scrolling and its labels."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass

from rich.segment import Segment
from rich.style import Style
from textual import events, on
from textual.geometry import Region, Size, clamp
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from fistful.sim.grid import Board, Cell, Grid, column_label
from fistful.sim.model.scenario import Objective
from fistful.sim.model.state import UP, State
from fistful.tui.theme import colours
from fistful.tui.widgets import cards, keybar
from fistful.tui.widgets.map.drawing import Drawing, Tiling, tilings
from fistful.tui.widgets.map.tiles import Look, MapToken, Overlay
from fistful.tui.widgets.text import centred

_NO_BOARD = Board(Grid.SQUARE, (".",))


def _scrolled(offset: int, view: int, start: int, end: int) -> int:
    """The offset, along one axis, that brings a span into view."""
    spare = view - (end - start)
    if spare < 0:
        return start - spare // 2
    lead = min(view // 4, spare // 2)
    return start - lead if start < offset else end + lead - view if end > offset + view else offset


class MapView(ScrollView, can_focus=True):
    """It draws only what is in view, at the largest zoom that fits, and keeps each line until it changes.

    With `interactive` off it is a picture: it takes no focus, has no cursor, and shrinks further to fit.
    """

    BINDINGS = keybar.bindings({"← →": "step({}, 0)", "↑ ↓": "step(0, {})", "Enter": "select"})
    BINDINGS += keybar.bindings({"Shift+← Shift+→": "step({}, 0, 5)", "Shift+↑ Shift+↓": "step(0, {}, 5)"})
    ALLOW_SELECT = False

    @dataclass
    class CursorMoved(Message):
        """The user moved the cursor, by key or by mouse."""

        cell: Cell

    @dataclass
    class Selected(Message):
        """The user clicked a cell, or pressed Enter on it."""

        cell: Cell

    def __init__(self, *, interactive: bool = True) -> None:
        super().__init__()
        self.interactive = interactive
        self.can_focus &= interactive
        self.board = _NO_BOARD
        self.cursor: Cell | None = None
        self.overlay = Overlay()
        self.tiling = Tiling(False, 3, 1, False)
        self._zoom: int | None = None
        self._room: Size | None = None
        self._gutter_width = 2  # of the row numbers
        self._following: Cell | None = None
        self._margin = (0, 0)
        self._cut = 0
        """The lines left off the top of the map, and as many off the bottom, to make it fit."""
        self._pieces: dict[Cell, tuple[MapToken, ...]] = {}
        self._goals: set[Cell] = set()
        self._strips: dict[int, Strip] = {}
        self._drawn_for: object = None
        self._drawing: Drawing | None = None

    @property
    def is_blank(self) -> bool:
        return self.board is _NO_BOARD

    def show(self, state: State, overlay: Overlay | None = None, hidden: Container[str] = ()) -> None:
        """Draw a state. Call it again whenever the state changes."""
        self.overlay, badges, pieces = overlay or Overlay(), cards.badges_of(state), []
        for each in sorted(state.fighters.values(), key=lambda fighter: fighter.status is not UP):
            up, active, health = each.status is UP, each.name == state.active, each.hp_left / max(1, each.hp)
            afflicted, unseen = bool(each.conditions), each.name in hidden
            pieces.append((each.at, MapToken(badges[each.name], up, active, health, afflicted, unseen)))
        self.set_up(state.board, pieces, state.scenario.victory.values())

    def set_up(
        self, board: Board, pieces: list[tuple[Cell | None, MapToken]], aims: Iterable[Objective]
    ) -> None:
        self.board, self._gutter_width, self._pieces = board, len(str(board.height)) + 1, {}
        for cell, piece in pieces:
            if cell is not None:
                self._pieces[cell] = (*self._pieces.get(cell, ()), piece)
        self._goals = {cell for objective in aims for cell in objective.reach}
        if self.interactive:
            self.cursor = self._nearest(self.cursor or next(iter(self._pieces), (0, 0)))
        self._fit()

    def set_overlay(self, overlay: Overlay) -> None:
        """Change the highlights, and redraw only the rows that differ."""
        old, self.overlay = self.overlay, overlay
        for kind in ("reach", "path", "threat", "danger", "area"):
            before, after = getattr(old, kind), getattr(overlay, kind)
            if before is not after:
                self._redraw(set(before) ^ set(after))

    def move_cursor(self, cell: Cell, *, follow: bool = True) -> None:
        """Put the cursor on a cell. This posts no message."""
        old, self.cursor = self.cursor, self._nearest(cell)
        self._redraw(filter(None, (old, self.cursor)))
        self.refresh(Region(0, self._margin[1], self.size.width, 1))
        if follow:
            self.follow(self.cursor)

    def follow(self, cell: Cell) -> None:
        """Scroll, if need be, to show a cell and its neighbours.

        It scrolls a quarter of the view further, as a map that shifts at every step is hard on the eye.
        """
        self._following, tiling = cell, self.tiling
        region = tiling.region(cell).grow((tiling.height, tiling.width, tiling.height, tiling.width))
        width, height = self.scrollable_content_region.size
        if width and height:
            x = _scrolled(self.scroll_offset.x, width - self._gutter_width, *region.column_span)
            y = _scrolled(self.scroll_offset.y, height - 1, *region.line_span)
            if (x, y) != self.scroll_offset:
                self.scroll_to(x, y, animate=False, immediate=True, force=True)

    def extent_for(self, room: Size) -> Size:
        """The size of the whole map if it were given this much room."""
        return self._extent(self._tiling_for(room))

    @property
    def least_width(self) -> int:
        """The columns that the whole map takes, at the zoom that was chosen or else the smallest."""
        return self.extent_for(Size()).width

    def height_of_rows(self, room: Size) -> int:
        """The fewest lines in which every row would show, at the zoom for this much room."""
        return self._trimmed(self._tiling_for(room)).height

    # Zoom

    @property
    def room(self) -> Size:
        """The size to choose a zoom for. Set it to keep one zoom while the widget shrinks and grows."""
        return self._room or self.content_region.size

    @room.setter
    def room(self, room: Size) -> None:
        if room != self._room:
            self._room = room
            self._refit()

    @property
    def overflows(self) -> bool:
        """Whether some of the map lies outside its room, at this zoom."""
        return not self.room.region.contains_region(self._trimmed(self.tiling).region)

    def _nearest(self, cell: Cell) -> Cell:
        return clamp(cell[0], 0, self.board.width - 1), clamp(cell[1], 0, self.board.height - 1)

    def _tilings(self) -> list[Tiling]:
        return tilings(self.board.grid, getattr(self.app, "outlined", False))

    def _extent(self, tiling: Tiling) -> Size:
        return tiling.extent(self.board) + (self._gutter_width, 1)  # noqa: RUF005  (a Size adds by parts)

    def _trimmed(self, tiling: Tiling) -> Size:
        """Its size without the outer tips of its hexes, or its top and bottom lines."""
        return self._extent(tiling) - (0, 2 * tiling.rim)

    def _tiling_for(self, room: Size) -> Tiling:
        zooms = self._tilings()
        if self._zoom is not None:
            return zooms[self._zoom % len(zooms)]
        # Hexes one line high look like bricks, so a map that is played on scrolls instead.
        zooms = [zoom for zoom in zooms if zoom.rim or not (zoom.hexes and self.interactive)]
        fitting = (zoom for zoom in reversed(zooms) if room.region.contains_region(self._extent(zoom).region))
        return next(fitting, zooms[0])

    def _fit(self) -> None:
        if self.is_blank or not self.is_attached:
            return
        room = self.content_region.size
        self.tiling = self._tiling_for(self.room)
        extent, trimmed = self._extent(self.tiling), self._trimmed(self.tiling)
        self._cut = self.tiling.rim if trimmed.height <= room.height < extent.height else 0
        self.virtual_size = extent = trimmed if self._cut else extent
        self._margin = (max(0, room.width - extent.width) // 2, max(0, room.height - extent.height) // 2)
        self._strips, self._drawing = {}, None
        self.refresh()

    @on(events.Resize)
    def _refit(self) -> None:
        self._fit()
        self.call_after_refresh(self._follow_again)

    def _follow_again(self) -> None:
        if self._following is not None:
            self.follow(self._following)

    def notify_style_update(self) -> None:
        super().notify_style_update()
        self._fit()

    # Drawing

    def _redraw(self, cells: Iterable[Cell]) -> None:
        self._drawing = None
        for row in {row for _, row in cells}:
            _, top, _, height = self.tiling.region((0, row))
            for y in range(top, top + height):
                self._strips.pop(y, None)
            top += 1 + self._margin[1] - self._cut - self.scroll_offset.y
            self.refresh(Region(0, top, self.size.width, height))

    def _look(self, cell: Cell) -> Look:
        ground = self.board.ground(cell)
        return Look(
            ground.like,
            self.tiling.shade(cell),
            self._pieces.get(cell, ()),
            cell == self.cursor,
            cell in self._goals,
            self.overlay.highlight(cell),
            getattr(self.app, "marked", False),
            ground if ground in self.board.own else None,
        )

    def _label(self, text: str, lit: bool) -> Segment:
        return Segment(text, Style(color=colours().gold if lit else colours().faint, bold=lit))

    def _column_labels(self, columns: range) -> Iterator[Segment]:
        yield Segment(" " * self.tiling.outlined)
        for column in columns:
            text = centred(column_label(column), self.tiling.body.width).ljust(self.tiling.width)
            yield self._label(text, self.cursor is not None and self.cursor[0] == column)

    def _row_label(self, y: int) -> Segment:
        row, line = divmod(y, self.tiling.height)
        shown = line == self.tiling.rim + (self.tiling.body.height - 1) // 2 and row < self.board.height
        lit = self.cursor is not None and self.cursor[1] == row
        return self._label(f"{row + 1 if shown else '':>{self._gutter_width - 1}} ", lit)

    def render_line(self, y: int) -> Strip:
        width, (left, top), base = self.size.width, self._margin, self.rich_style
        if self.is_blank or y < top:
            return Strip.blank(width, base)
        scroll, pitch = self.scroll_offset, self.tiling.width
        if self._drawn_for != (scroll.x, width):
            self._drawn_for, self._strips = (scroll.x, width), {}
        map_y = y - top - 1 + scroll.y + self._cut
        if y > top and map_y in self._strips:
            return self._strips[map_y]
        first = max(0, scroll.x // pitch - 1)
        columns = range(first, min(self.board.width, (scroll.x + width) // pitch + 1))
        if y == top:
            label, segments = Segment(" " * self._gutter_width), list(self._column_labels(columns))
        else:
            if self._drawing is None:
                paper = self.background_colors[1].hex
                self._drawing = Drawing(self.board, self.tiling, colours(), paper, self._look, self.cursor)
            label, segments = self._row_label(map_y), self._drawing.line(map_y, columns)
        start = scroll.x - first * pitch
        cells = Strip(segments).crop(start, start + width)
        strip = Strip([Segment(" " * left), label, *cells]).adjust_cell_length(width).apply_style(base)
        if y > top:
            self._strips[map_y] = strip
        return strip

    # Keys and the mouse

    def action_zoom(self) -> None:
        if not self.is_blank:
            self._zoom = self._tilings().index(self.tiling) + 1
            self._refit()

    def _point_at(self, cell: Cell, follow: bool) -> None:
        if cell != self.cursor:
            self.move_cursor(cell, follow=follow)
            self.post_message(self.CursorMoved(cell))

    def action_step(self, across: int, down: int, cells: int = 1) -> None:
        if self.cursor is not None:
            cell = self.cursor[0] + across * cells, self.cursor[1] + down * cells
            self._point_at(self._nearest(cell), follow=True)

    def action_select(self) -> None:
        if self.cursor is not None:
            self.post_message(self.Selected(self.cursor))

    def _cell_under(self, event: events.MouseEvent) -> Cell | None:
        place = event.get_content_offset(self)
        if self.is_blank or place is None or not self.interactive:
            return None
        x, y = place - self._margin - (self._gutter_width, 1)
        cell = self.tiling.cell_at(x + self.scroll_offset.x, y + self.scroll_offset.y + self._cut)
        return cell if x >= 0 and y >= 0 and cell in self.board else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if cell := self._cell_under(event):
            self._point_at(cell, follow=False)

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self._point_at(cell, follow=False)

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self.post_message(self.Selected(cell))
