"""The editor screen: it keeps the map and the readouts in step with the text."""

import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import on, work
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.screen import Screen
from textual.widgets import Static

from fistful.sim.engine.fight import Fight
from fistful.sim.grid import Grid, Terrain
from fistful.sim.scenario.load import load_text
from fistful.sim.scenario.splice import Refused, Sketch, add_fighter, free_name, resize, set_grid, sketch_of
from fistful.sim.util.errors import FistfulError
from fistful.tui.screens.editor.checking import Check
from fistful.tui.screens.editor.files import Document
from fistful.tui.screens.editor.keys import BINDINGS, FOOTER, HELP, INTRO, tool_hints
from fistful.tui.screens.editor.map_editor import MapEditor
from fistful.tui.screens.editor.readouts import Numbers, Problems, WinRate
from fistful.tui.screens.editor.source import Source
from fistful.tui.screens.help import HelpScreen
from fistful.tui.screens.navigator import Navigator
from fistful.tui.session import Session
from fistful.tui.theme import palette_of
from fistful.tui.widgets.dialogs import Ask, Item, Menu
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.text import one_line

WATCH_SECONDS = 1.0
_SIZE = re.compile(r"\D*?([0-9]{1,6})(?:\s*(?:[x×*,]|by)\s*|\s+)([0-9]{1,6})\D*", re.IGNORECASE)
_VIEWS = ("-map", "-numbers", "-text")


class EditorScreen(Screen[None]):
    app: Navigator

    CSS_PATH = "editor.tcss"
    AUTO_FOCUS = ""
    VERTICAL_BREAKPOINTS: ClassVar = [(0, "-short"), (36, "-tall")]  # type: ignore[misc]
    BINDINGS: ClassVar[list[BindingType]] = [*BINDINGS]

    def __init__(self, path: Path) -> None:
        """Raises a `FistfulError` if the file is not text. One that does not exist starts as the starter."""
        super().__init__(classes=_VIEWS[0])
        self.document = Document(path)
        self.source, self.map_editor = self.document.source, MapEditor()
        self.problems, self.win_rate = Problems(), WinRate()
        self.sketch = sketch_of(self.document.text, self.document.path)
        self.fighter = ""
        """The one whose numbers are shown."""
        self._check: Check | None = None
        self._stroke: object = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield Static(id="title", classes="titlebar")
            yield KeyBar(id="corner")
        with Horizontal(id="main"):
            with Vertical(id="left"):
                yield Static(id="caption")
                yield self.map_editor
                yield KeyBar(id="tools")
                yield VerticalScroll(Numbers(brief=False, id="whole"), id="sheet")
            yield self.source
        yield Numbers(brief=True, id="brief")
        yield self.problems
        yield self.win_rate
        yield KeyBar(id="footer")

    def on_mount(self) -> None:
        self.query_one("#footer", KeyBar).show(FOOTER)
        self._show(self.sketch)
        (self.map_editor if self.sketch.board else self.source).focus()
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show_labels())
        self.set_interval(WATCH_SECONDS, self._watch_file)
        for guess in self.document.draft.guesses:
            self.app.warn(guess)

    def on_screen_resume(self) -> None:
        if self._check is None:
            self._recheck()

    def on_unmount(self) -> None:
        self._stop_checking()

    # Keeping up with the text

    def _stop_checking(self) -> None:
        if self._check is not None:
            self._check.cancel()
        self._check = None

    def _recheck(self) -> None:
        self._stop_checking()
        self._check = Check(self.document.text, self.document.path, self.post_message)
        self.win_rate.show("…")
        self.run_worker(self._check.run, thread=True, exit_on_error=False)  # no fault may cost the text
        self._show_labels()

    @on(Source.Changed)
    def _text_changed(self) -> None:
        if self._check is None or self._check.text != self.document.text:
            self._recheck()

    def on_check_read(self, message: Check.Read) -> None:
        if message.check is self._check:
            self.problems.show(message.findings, message.sketch.file)
            self.source.mark(frozenset(filter(None, map(self.problems.line_of, message.findings.problems))))
            self._show(message.sketch)
            self._follow_text_cursor()

    def on_check_played(self, message: Check.Played) -> None:
        if message.check is self._check:
            self.win_rate.show(message.result)

    def _watch_file(self) -> None:
        with suppress(FistfulError):
            if self.is_active and not self.document.is_edited and self.document.draft.changed_on_disk():
                self.document.reload()
                self.notify("The file changed on disk, and has been loaded again.")

    def _show(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.map_editor.draw(sketch)
        self._show_labels()

    @on(MapEditor.ToolChanged)
    def _show_labels(self) -> None:
        palette, map_editor, status = palette_of(self.app), self.map_editor, self.document.status
        name = Text.assemble(
            ("Edit  ", palette.faint),
            (one_line(self.document.path.name), f"bold {palette.gold}"),
            (f"  {status}", palette.warning if status == "not saved" else palette.faint),
        )
        self.query_one("#title", Static).update(name, layout=False)
        tally = [Hint("F8", self.problems.tally, "next_problem")] if self.problems.problems else []
        self.query_one("#corner", KeyBar).show([*tally, Hint("^o", "Save as", "save_as")])
        self.query_one("#caption", Static).update(map_editor.caption(), layout=False)
        self.query_one("#tools", KeyBar).show(
            *tool_hints(map_editor.brush, map_editor.stroke is not None, self.sketch.board)
        )
        for numbers in self.query(Numbers):
            numbers.show(self.sketch, self.fighter)

    def on_map_view_cursor_moved(self) -> None:
        self.fighter = self.map_editor.held or next(iter(self.map_editor.under_cursor), self.fighter)
        self._show_labels()

    @on(Source.SelectionChanged)
    def _follow_text_cursor(self) -> None:
        """Show the numbers of the fighter that is being typed about."""
        line = self.source.cursor_location[0] + 1
        above = [piece for piece in self.sketch.pieces if piece.line and piece.line <= line]
        if self.source.has_focus and above:
            self.fighter = max(above, key=lambda piece: piece.line or 0).name
            self._show_labels()

    @on(Problems.OptionSelected)
    def _go_to_problem(self) -> None:
        if self.problems.problems:
            problem = self.problems.problems[self.problems.highlighted or 0]
            if line := self.problems.line_of(problem):
                self.source.go_to(line)
            self.source.focus()

    def action_next_problem(self) -> None:
        self.problems.action_cursor_down()
        self._go_to_problem()

    # Changing the map

    def _change(self, change: Callable[[Sketch], Sketch], stroke: object = None) -> bool:
        text, path = self.document.text, self.document.path
        before = (
            self.sketch if (self.sketch.text, self.sketch.file) == (text, path) else sketch_of(text, path)
        )
        try:
            after = change(before)
        except Refused as error:
            self.app.clear_notifications()
            self.app.warn(f"Not changed: {error}")
            return False
        if after.text != text:
            if stroke is None:
                self.app.clear_notifications()  # an earlier refusal would read as if it were of this change
            amend = stroke is not None and stroke is self._stroke
            self.source.become(self.document.draft.veiled(after.text), amend=amend)
            self._stroke = stroke
            self._show(after)
        return True

    def on_map_editor_edit(self, message: MapEditor.Edit) -> None:
        self._change(message.change, message.stroke)

    def action_brush(self, mark: str) -> None:
        self.map_editor.take_up(brush=Terrain(mark))
        self.map_editor.focus()

    def action_pen(self) -> None:
        self.map_editor.take_up(pen=self.map_editor.stroke is None)
        self.map_editor.focus()

    def action_grid(self) -> None:
        self._change(lambda now: set_grid(now, Grid.SQUARE if now.ground.grid is Grid.HEX else Grid.HEX))

    @work
    async def action_resize(self) -> None:
        board = self.sketch.board
        question = "How many columns and rows? It grows or shrinks at the right and the bottom."
        ask = Ask("Resize the map", question, f"{board.width}x{board.height}" if board else "", "Resize")
        if (answer := await self.app.push_screen_wait(ask)) is None:
            return
        if size := _SIZE.fullmatch(answer):
            self._change(lambda now: resize(now, int(size[1]), int(size[2])))
        else:
            self.app.warn(f"'{answer}' is not a size, such as 12x8")

    async def _pick(self, title: str, names: list[str]) -> str | None:
        if not names:
            self.app.warn("There is nobody to choose from; write a fighter in the text first.")
            return None
        items = [Item(str(number) if number < 10 else "", name) for number, name in enumerate(names, 1)]
        choice = await self.app.push_screen_wait(Menu(title, items))
        self.map_editor.focus()
        return None if choice is None else names[choice]

    @work
    async def action_pick_fighter(self) -> None:
        if name := await self._pick("Place whom?", [piece.name for piece in self.sketch.pieces]):
            self.fighter = name
            self.map_editor.take_up(held=name)

    @work
    async def action_add_fighter(self) -> None:
        models = dict.fromkeys([*(piece.entry for piece in self.sketch.pieces), *self.sketch.templates])
        like, cell = (
            await self._pick("Add a fighter like which?", list(models)),
            self.map_editor.cursor or (0, 0),
        )
        name = None
        with self.app.reporting():
            if like:
                name = await self.app.push_screen_wait(
                    Ask("Add a fighter", "Its name:", free_name(self.sketch, like))
                )
                self.map_editor.focus()
        if like and name and self._change(lambda now: add_fighter(now, like, cell, name)):
            self.fighter = self.sketch.pieces[-1].name
            self.map_editor.take_up(held=self.fighter)

    def action_undo(self) -> None:
        self.map_editor.take_up()
        self.source.undo()

    def action_redo(self) -> None:
        self.map_editor.take_up()
        self.source.redo()

    # The file, and other screens

    def action_view(self) -> None:
        now = next(index for index, view in enumerate(_VIEWS) if self.has_class(view))
        view = _VIEWS[(now + 1) % len(_VIEWS)]
        self.remove_class(_VIEWS[now]).add_class(view)
        if view != "-map":
            self.source.focus()

    @work
    async def action_save(self) -> None:
        path = self.document.path
        await self.document.save()
        self._show_labels()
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

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(HELP, INTRO))

    async def may_leave(self) -> bool:
        """The app asks this before it quits."""
        return await self.document.may_close()

    @work
    async def action_back(self) -> None:
        if self.app.screen is not self:  # a second Escape can arrive before the first has been acted on
            return
        if self.map_editor.held is not None or self.map_editor.stroke is not None:
            self.map_editor.take_up()
        elif not self.map_editor.has_focus and self.has_class("-map") and self.sketch.board:
            self.map_editor.focus()
        elif await self.may_leave():
            self.app.back()
