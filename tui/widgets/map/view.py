"""The map widget."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.message import Message

from fistful.sim.grid import Cell
from fistful.tui.widgets.map.canvas import MapCanvas


class MapView(MapCanvas):
    """A map with a cursor, worked by keys and by the mouse.

    With `interactive` off it is a picture: it takes no focus, has no cursor, and shrinks further to fit.
    """

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "step(-1, 0)", "Cursor left", show=False),
        Binding("right", "step(1, 0)", "Cursor right", show=False),
        Binding("up", "step(0, -1)", "Cursor up", show=False),
        Binding("down", "step(0, 1)", "Cursor down", show=False),
        Binding("shift+left", "step(-5, 0)", show=False),
        Binding("shift+right", "step(5, 0)", show=False),
        Binding("shift+up", "step(0, -5)", show=False),
        Binding("shift+down", "step(0, 5)", show=False),
        Binding("enter", "select", "Choose the cell", show=False),
        Binding("z", "zoom", "Zoom", show=False),
    ]
    ALLOW_SELECT = False

    class CellMessage(Message):
        def __init__(self, cell: Cell) -> None:
            super().__init__()
            self.cell = cell

    class CursorMoved(CellMessage):
        """The user moved the cursor, by key or by mouse."""

    class Selected(CellMessage):
        """The user clicked a cell, or pressed Enter on it."""

    class Dragged(CellMessage):
        """The mouse button went down on a cell, or came into one while held."""

    class Zoomed(Message):
        pass

    def action_zoom(self) -> None:
        if self.state is not None:
            self._zoom = self._tilings().index(self.tiling) + 1
            self._refit()
            self.post_message(self.Zoomed())

    def _point_at(self, cell: Cell, follow: bool) -> None:
        if cell != self.cursor:
            self.move_cursor(cell, follow=follow)
            self.post_message(self.CursorMoved(cell))

    def action_step(self, across: int, down: int) -> None:
        if self.cursor is not None:
            self._point_at(self._nearest((self.cursor[0] + across, self.cursor[1] + down)), follow=True)

    def action_select(self) -> None:
        if self.cursor is not None:
            self.post_message(self.Selected(self.cursor))

    def _cell_under(self, event: events.MouseEvent) -> Cell | None:
        place = event.get_content_offset(self)
        if self.state is None or place is None or not self.interactive:
            return None
        x, y = place - self._margin - (self._gutter_width, 1)
        cell = self.tiling.cell_at(x + self.scroll_offset.x, y + self.scroll_offset.y + self._cut)
        return cell if x >= 0 and y >= 0 and cell in self.state.board else None

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if (cell := self._cell_under(event)) and cell != self.cursor:
            self._point_at(cell, follow=False)
            if event.button == 1:
                self.post_message(self.Dragged(cell))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self._point_at(cell, follow=False)
            self.post_message(self.Dragged(cell))

    def on_click(self, event: events.Click) -> None:
        if event.button == 1 and (cell := self._cell_under(event)):
            self.post_message(self.Selected(cell))
