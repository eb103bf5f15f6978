"""The editor screen: its brushes, its file, and the ways out of it."""

import re

from textual import work

from fistful.sim.engine.fight import Fight
from fistful.sim.grid import Grid
from fistful.sim.scenario.load import load_text
from fistful.sim.scenario.yaml_edit.ground import resize, set_grid
from fistful.tui.screens.editor import keys
from fistful.tui.screens.editor.add_fighters import AddFighters
from fistful.tui.screens.editor.map_editor import BRUSHES
from fistful.tui.screens.editor.panes import VIEWS
from fistful.tui.session import Session
from fistful.tui.widgets.dialogs import Ask

_SIZE = re.compile(r"\D*?([0-9]{1,6})(?:\s*(?:[x×*,]|by)\s*|\s+)([0-9]{1,6})\D*", re.IGNORECASE)


class EditorScreen(AddFighters):
    CSS_PATH = "editor.tcss"
    INTRO, KEYS, BINDINGS = keys.INTRO, keys.KEYS, keys.BINDINGS

    def action_brush(self, index: int) -> None:
        self.map_editor.take_up(brush=BRUSHES[index], pen=self.map_editor.stroke is not None)
        self.map_editor.focus()

    def action_pen(self) -> None:
        self.map_editor.take_up(pen=self.map_editor.stroke is None)
        self.map_editor.focus()

    def action_next_fight(self) -> None:
        """A fight that has a file of its own opens in an editor of its own."""
        sketch = self.current
        self.map_editor.focus()
        if len(sketch.fights) < 2:
            self.app.warn("This scenario has no next fight.")
            return
        fight = (sketch.fight + 1) % len(sketch.fights)
        if sketch.file_of(fight) == sketch.file:
            self.show_fight(fight)
            self.source.go_to(sketch.fights[fight].child("map").line or 1)
        else:
            self.show_fight(0)
            self._stop_checking()
            self.edit(sketch.file_of(fight))

    def action_grid(self) -> None:
        self.change(lambda now: set_grid(now, Grid.SQUARE if now.ground.grid is Grid.HEX else Grid.HEX))

    @work
    async def action_resize(self) -> None:
        board = self.sketch.board
        question = "How many columns and rows? It grows or shrinks at the right and the bottom."
        ask = Ask("Resize the map", question, f"{board.width}x{board.height}" if board else "", "Resize")
        if (answer := await ask.answer()) is None:
            return
        if size := _SIZE.fullmatch(answer):
            self.change(lambda now: resize(now, int(size[1]), int(size[2])))
        else:
            self.app.warn(f"'{answer}' is not a size, such as 12x8")

    def action_undo(self) -> None:
        self.map_editor.take_up()
        self.source.undo()

    def action_redo(self) -> None:
        self.map_editor.take_up()
        self.source.redo()

    # The file, and other screens

    def action_view(self) -> None:
        now = next(index for index, view in enumerate(VIEWS) if self.has_class(view))
        view = VIEWS[(now + 1) % len(VIEWS)]
        self.remove_class(VIEWS[now]).add_class(view)
        if view != "-map":
            self.source.focus()

    @work
    async def action_save(self) -> None:
        path = self.document.path
        await self.document.save()
        self.redraw()
        if self.document.path != path:  # its includes are now those beside the new file
            self._recheck()

    @work
    async def action_save_as(self) -> None:
        if await self.document.save_as():
            self._recheck()

    def action_play(self) -> None:
        """Play the text as it stands, saved or not."""
        document = self.document
        with self.app.reporting():
            fight = Fight(load_text(document.text, document.path))
            session = Session(fight, source=None if document.status == "not saved" else document.path)
            session.begin_log()
            self._stop_checking()
            self.app.open_play(session)

    async def may_leave(self) -> bool:
        """The app asks this before it quits."""
        return await self.document.may_close()

    @work
    async def action_escape(self) -> None:
        if self.app.screen is not self:  # a second Escape can arrive before the first has been acted on
            return
        if self.map_editor.is_busy:
            self.map_editor.take_up()
        elif not self.map_editor.has_focus and self.has_class("-map") and self.sketch.board:
            self.map_editor.focus()
        elif await self.may_leave():
            self.action_back()
