"""The editor's map, and the tools that change it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.message import Message

from fistful.sim.grid import Cell, Terrain, label
from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.fighters import include, place
from fistful.sim.scenario.yaml_edit.ground import paint
from fistful.sim.scenario.yaml_edit.sketch import Piece, Sketch
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import badges_for
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.map import tiles
from fistful.tui.widgets.map.view import MapView
from fistful.tui.widgets.text import bold, faint, heading, one_line

Change = Callable[[Sketch], Sketch]
MAP_KEYS = (
    Hint("Arrows", "Move the cursor; with Shift, by five cells"),
    Hint("1 2 3 4 5", "Pick a brush: open, wall, rough, cover or chasm"),
    Hint("t", "Pick a brush of your own terrain, or a bundled one"),
    Hint(". # ~ + _", "Write that mark in the cell"),
    Hint("Enter, Space", "Paint; pick a fighter up; put it down", "select"),
    Hint("Click, drag", "The same, by mouse"),
    Hint("d", "Draw: the cursor paints as it moves, until d again"),
    Hint("f", "Choose a fighter to place"),
    Hint("a", "Search creatures, gear and traits, and add one"),
    Hint("e", "Edit the fighter's sheet in a form"),
    Hint("x, Delete", "Delete the fighter", "screen.remove_fighter"),
    Hint("[ ]", "Go to the previous or the next fighter", "jump({})"),
    Hint("n", "Show the next fight of a run", "screen.next_fight"),
    Hint("r", "Resize the map"),
    Hint("g", "Switch between squares and hexes"),
    Hint("z", "Zoom", "zoom"),
    Hint("u p ?", "Undo, play and help"),
)


class Brush(NamedTuple):
    name: str
    mark: str
    include: str = ""
    """The bundled file that defines it, if the text lacked that when it was chosen."""

    def painted(self, sketch: Sketch, cells: list[Cell]) -> Sketch:
        """In a stroke, a cell that is refused does not spoil the rest."""
        if self.include and self.name not in (ground.name for ground in sketch.ground.own):
            sketch = include(sketch, self.include)
        # An included terrain gives up its mark if the scenario has a use for it.
        mark = next((ground.mark for ground in sketch.ground.own if ground.name == self.name), self.mark)
        try:
            return paint(sketch, cells, mark)
        except Refused:
            if len(cells) == 1:
                raise
        for cell in cells:
            with suppress(Refused):
                sketch = paint(sketch, [cell], mark)
        return sketch


BRUSHES = tuple(Brush(terrain.name.lower(), terrain.value) for terrain in Terrain)


class Stamp(NamedTuple):
    """A fighter to add, again at each press."""

    name: str
    added: Callable[[Sketch, Cell], Sketch]


def _between(start: Cell, end: Cell) -> list[Cell]:
    """The cells after `start` on the way to `end`, which a quick mouse jumps over."""
    (x, y), across, down = start, end[0] - start[0], end[1] - start[1]
    steps = max(abs(across), abs(down), 1)
    return [(x + round(across * n / steps), y + round(down * n / steps)) for n in range(1, steps + 1)]


class MapEditor(MapView):
    """A press on a fighter picks it up, and anywhere else paints. It holds no text itself."""

    BINDINGS = bindings(MAP_KEYS, {"u": "screen.undo", "p": "screen.play", "?": "screen.help"})

    class ToolChanged(Message):
        """The brush, the pen or the fighter in hand is another."""

    def __init__(self, edit: Callable[[Change, object], object]) -> None:
        """`edit` makes a change. It is also given the `stroke`, whose changes are undone together."""
        super().__init__()
        self._edit = edit
        self.brush = BRUSHES[1]
        self.held = ""
        """The fighter that has been picked up, if any."""
        self.stamp: Stamp | None = None
        self.stroke: object = None
        """Set while the mouse button or the pen is down, and the cursor paints as it moves."""
        self.pieces: tuple[Piece, ...] = ()
        self._last: Cell = (0, 0)
        self._pressed: Cell | None = None

    def draw(self, sketch: Sketch, *, typing: bool = False) -> None:
        """The last map stays up, dimmed, if there is no other, or while a mistake is being typed.

        Latecomers are shown where they will arrive, and no sheet need be sound.
        """
        mistaken = typing and bool(sketch.problems) and not self.is_blank
        self.set_class(sketch.board is None or mistaken, "-stale")
        if not self.has_class("-stale"):
            self.pieces = sketch.pieces
            badges = badges_for(tuple((piece.name, piece.sheet.team) for piece in self.pieces))
            tokens = [(piece.at, tiles.MapToken(badges[piece.name])) for piece in self.pieces]
            self.set_up(sketch.ground, tokens, sketch.shown.victory.values() if sketch.shown else ())

    @property
    def under_cursor(self) -> list[str]:
        return [piece.name for piece in self.pieces if piece.at and piece.at == self.cursor]

    def caption(self) -> Text:
        if self.cursor is None:
            return Text("Mend the text to use the map", colours().warning)
        if self.has_class("-stale"):
            return Text("The last good map, until the text is mended", colours().warning)
        text = Text.assemble(heading(label(self.cursor)), " ")
        if self.held:
            return text.append(bold(f"Enter or click puts {self.held} here"))
        if self.stamp is not None:
            return text.append(bold(f"Enter adds {self.stamp.name}; Esc stops"))
        text.append(one_line(self.board.ground(self.cursor).name))
        if names := self.under_cursor:
            return text.append(f", {one_line(', '.join(names))}").append(faint("  Enter picks up"))
        return text.append(faint(f"  Enter paints {self.brush.name}"))

    def hints(self, sketch: Sketch) -> Iterator[Hint]:
        board, own = sketch.board, self.brush not in BRUSHES
        for index, brush in enumerate(BRUSHES):
            yield Hint(str(index + 1), brush.name.capitalize(), f"brush({index})", brush == self.brush)
        yield Hint("t", self.brush.name[:12].capitalize() if own else "Terrain", "browse('terrain')", own)
        yield Hint("d", "Draw", "pen", self.stroke is not None)
        yield Hint("r", f"{board.width}×{board.height}" if board else "Size", "resize")
        yield Hint("g", board.grid.capitalize() if board else "Grid", "grid")
        yield from (Hint("a", "Add", "browse"), Hint("e", "Sheet", "edit_sheet"))
        yield from (Hint("x", "Delete", "remove_fighter"), Hint("f", "Place", "pick_fighter"))
        if len(sketch.fights) > 1:
            yield Hint("n", f"Fight {sketch.fight + 1}/{len(sketch.fights)}", "next_fight")

    def take_up(
        self, brush: Brush | None = None, held: str = "", stamp: Stamp | None = None, pen: bool = False
    ) -> None:
        """Change the tool. Whatever was held is put back."""
        self.brush, self.held, self.stamp = brush or self.brush, held, stamp
        self.stroke = object() if pen else None
        self.post_message(self.ToolChanged())
        if pen and self.cursor:
            self._last = self.cursor
            if brush is None:
                self._paint([self.cursor])

    def _paint(self, cells: list[Cell]) -> None:
        self._edit(partial(self.brush.painted, cells=cells), self.stroke)

    def on_key(self, event: events.Key) -> None:
        """Typing a mark writes it in the cell, as it would in the text."""
        mark = event.character or ""
        if self.cursor and mark in self.board.legend and not (mark.isalnum() or mark in "?[]"):
            event.stop()
            self._edit(partial(paint, cells=[self.cursor], mark=mark), None)

    def action_jump(self, by: int) -> None:
        """Go to the next fighter, in the order of the text."""
        if cells := list(dict.fromkeys(piece.at for piece in self.pieces if piece.at)):
            index = cells.index(self.cursor) + by if self.cursor in cells else min(by, 0)
            self._point_at(cells[index % len(cells)], follow=True)

    def action_select(self) -> None:
        cell, held = self.cursor, self.held
        if cell is None:
            return
        if stamp := self.stamp:
            self._edit(lambda sketch: stamp.added(sketch, cell), None)
        elif held:
            self.take_up()
            self._edit(lambda sketch: place(sketch, held, cell), None)
        elif names := self.under_cursor:
            self.take_up(held=names[0])
        else:
            self._paint([cell])

    def on_map_view_cursor_moved(self, message: MapView.CursorMoved) -> None:
        if self.stroke is not None and message.cell != self._last:
            self._paint(_between(self._last, message.cell))
            self._last = message.cell

    def on_mouse_move(self, event: events.MouseMove) -> None:
        """A mouse that only passes over must not drag the keyboard's pen along."""
        if self.stroke is not None and self._pressed is None:
            event.prevent_default()

    def on_blur(self) -> None:
        if self.stroke is not None:
            self.take_up()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        event.prevent_default()
        if event.button != 1 or (cell := self._cell_under(event)) is None:
            return
        self._point_at(cell, follow=False)
        self._pressed = cell
        self.capture_mouse()
        if self.held or self.stamp or self.under_cursor:
            self.action_select()
        else:
            self.take_up(pen=True)

    def on_mouse_up(self, event: events.MouseUp) -> None:
        self.release_mouse()
        pressed, self._pressed = self._pressed, None
        if pressed is None or self.stamp is not None:
            return
        if (cell := self._cell_under(event)) is not None:
            self._point_at(cell, follow=False)
            self.on_map_view_cursor_moved(self.CursorMoved(cell))
        if not self.held:
            self.take_up()
        elif cell not in (pressed, None):
            self.action_select()
