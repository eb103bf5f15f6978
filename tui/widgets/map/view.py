"""The map widget."""

from dataclasses import dataclass

from textual import events
from textual.message import Message

from fistful.sim.grid import Cell
from fistful.tui.widgets.keybar import bindings
from fistful.tui.widgets.map.canvas import MapCanvas


class MapView(MapCanvas):
    """A map with a cursor, worked by keys and by the mouse.

    With `interactive` off it is a picture: it takes no focus, has no cursor, and shrinks further to fit.
    """

    BINDINGS = bindings(
        {"← →": "step({}, 0)", "↑ ↓": "step(0, {})", "Enter": "select", "z": "zoom"},
        {"Shift+← Shift+→": "step({}, 0, 5)", "Shift+↑ Shift+↓": "step(0, {}, 5)"},
    )
    ALLOW_SELECT = False

    @dataclass
    class CursorMoved(Message):
        """The user moved the cursor, by key or by mouse."""

        cell: Cell

    @dataclass
    class Selected(Message):
        """The user clicked a cell, or pressed Enter on it."""

        cell: Cell

    class Zoomed(Message):
        pass

    def action_zoom(self) -> None:
        if not self.is_blank:
            self._zoom = self._tilings().index(self.tiling) + 1
            self._refit()
            self.post_message(self.Zoomed())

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
