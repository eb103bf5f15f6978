"""The editor's panes, kept in step with the text."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar

from rich.text import Text
from textual import events, on, work
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical, VerticalScroll
from textual.widgets import Static

from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.sketch import Sketch, sketch_of
from fistful.sim.util.errors import FistfulError
from fistful.tui.screens.editor.checking import Checked, Numbers, Problems, WinRate, check
from fistful.tui.screens.editor.map_editor import Change, MapEditor
from fistful.tui.screens.editor.source import Document, SourceEditor
from fistful.tui.screens.page import Page, in_background
from fistful.tui.theme import colours
from fistful.tui.widgets.keybar import Hint, Hints, KeyBar
from fistful.tui.widgets.map.tiles import Legend
from fistful.tui.widgets.text import faint, heading

WATCH_SECONDS = 1.0
_POLL_SECONDS = 0.04
VIEWS = ("-map", "-numbers", "-text")
_FOOTER: Hints = [
    Hint("Tab", "Pane", "app.focus_next"),
    Hint("^s", "Save", "save"),
    Hint("^p", "Play", "play"),
    Hint("^z", "Undo", "undo"),
    Hint("^y", "Redo", "redo"),
    Hint("F4", "View", "view"),
    Hint("F1", "Help", "help"),
    Hint("Esc", "Back", "escape"),
]


class Panes(Page):
    AUTO_FOCUS = ""
    KEYS_IN_ORDER = True
    VERTICAL_BREAKPOINTS: ClassVar = [(0, "-short"), (36, "-tall")]  # type: ignore[misc]

    def __init__(self, path: Path, encoding: str | None = None) -> None:
        """Raises a `FistfulError` if the file is not text. One that does not exist starts as the starter."""
        super().__init__(classes=VIEWS[0])
        self.document = Document(path, encoding)
        self.source, self.map_editor = self.document.source, MapEditor(self.change)
        self.problems, self.win_rate = Problems(), WinRate()
        self.sketch = sketch_of(self.document.text, self.document.path)
        self.fighter = ""
        """The one whose numbers are shown."""
        self._checked: str | None = None
        """The text that is being checked, or has been."""
        self._stroke: object = None

    def compose(self) -> ComposeResult:
        with Horizontal(id="top"):
            yield Static(id="title", classes="titlebar")
            yield KeyBar(id="corner")
        with Horizontal(id="main"):
            with Vertical(id="left"):
                yield Static(id="caption")
                yield self.map_editor
                yield Legend()
                yield KeyBar(id="tools")
                yield VerticalScroll(Numbers(brief=False, id="whole"), id="sheet")
            yield self.source
        yield Numbers(brief=True, id="brief")
        yield self.problems
        yield self.win_rate
        yield KeyBar(_FOOTER, id="footer")

    def on_mount(self) -> None:
        self._show(self.sketch)
        (self.map_editor if self.sketch.board else self.source).focus()
        self.set_interval(WATCH_SECONDS, self._watch_file)
        self.document.offer_spare()

    def on_screen_resume(self) -> None:
        if self._checked is None:
            self._recheck()
        self._keep_focus()

    def on_unmount(self) -> None:
        with suppress(FistfulError):
            self.document.keep_spare()

    # Focus

    def _keep_focus(self) -> None:
        """Keys always go to a pane that can be seen."""
        pane = self.focused
        in_sight = pane and pane.focusable and pane in self.focus_chain
        if self.app.app_focus and self.is_active and not in_sight:
            self.set_focus(self.map_editor if self.has_class("-map") and self.sketch.board else self.source)

    def on_descendant_blur(self) -> None:
        self.call_later(self._keep_focus)

    def on_descendant_focus(self) -> None:
        if self.map_editor.has_focus and self.map_editor.has_class("-stale"):
            self._show(self.sketch)

    def on_paste(self, event: events.Paste) -> None:
        if self.focused is not self.source:
            self.set_focus(self.source)
            self.source.paste(event.text)

    # Keeping up with the text

    def _stop_checking(self) -> None:
        self.workers.cancel_group(self, "check")
        self._checked = None

    def _recheck(self) -> None:
        self._checked, self.win_rate.result = self.document.text, "…"
        self._check(self._checked)
        self.redraw()

    @work(group="check", exclusive=True, exit_on_error=False)  # no fault may cost the text
    async def _check(self, text: str) -> None:
        checking = partial(check, text, self.document.path, self.sketch.fight)
        await in_background(checking, self._show_checked, _POLL_SECONDS)

    @on(SourceEditor.Changed)
    def _text_changed(self) -> None:
        if self._checked != self.document.text:
            self._recheck()

    def _show_checked(self, checked: Checked) -> None:
        self.win_rate.result = checked.win_rate
        if checked.findings is not self.problems.findings:
            self.problems.show(checked.findings, checked.sketch.file)
            self.source.mark(frozenset(filter(None, map(self.problems.line_of, checked.findings.problems))))
            self._show(checked.sketch)
            self._follow_text_cursor()
            self._keep_focus()
            with self.app.reporting():
                self.document.keep_spare()

    def _watch_file(self) -> None:
        with suppress(FistfulError):
            if self.is_active and not self.document.is_edited and self.document.draft.changed_on_disk():
                self.document.reload()
                self.notify("The file changed on disk, and has been loaded again.")

    def _show(self, sketch: Sketch) -> None:
        self.sketch = sketch
        self.map_editor.draw(sketch, typing=self.focused is self.source)
        self.redraw()

    @on(MapEditor.ToolChanged)
    def redraw(self) -> None:
        map_editor, status = self.map_editor, self.document.status
        colour = colours().warning if status == "not saved" else colours().faint
        name = Text.assemble(faint("Edit  "), heading(self.document.path.name), (f"  {status}", colour))
        if len(self.sketch.fights) > 1 and self.sketch.shown:
            name.append(faint(f"  {self.sketch.shown.name}"))
        self.query_one("#title", Static).update(name, layout=False)
        tally = [Hint("F8", self.problems.tally, "next_problem")] if self.problems.problems else []
        self.query_one("#corner", KeyBar).show([*tally, Hint("^o", "Save as", "save(True)")])
        self.query_one("#caption", Static).update(map_editor.caption(), layout=False)
        self.query_one(Legend).show(map_editor.board)
        self.query_one("#tools", KeyBar).show(*map_editor.hints(self.sketch))
        for numbers in self.query(Numbers):
            numbers.show(self.sketch, self.fighter)

    def on_map_view_cursor_moved(self) -> None:
        self.fighter = self.map_editor.held or next(iter(self.map_editor.under_cursor), self.fighter)
        self.redraw()

    @on(SourceEditor.SelectionChanged)
    def _follow_text_cursor(self) -> None:
        """Show the fight and the fighter that are being typed about."""
        line, sketch = self.source.cursor_location[0] + 1, self.sketch
        in_step = self.source.has_focus and sketch.scenario and sketch.text == self.document.text
        if in_step and len(sketch.fights) > 1 and sketch.fight_at(line) != sketch.fight:
            self.show_fight(sketch.fight_at(line))
        above = [piece for piece in self.sketch.pieces if piece.keys.line and piece.keys.line <= line]
        if self.source.has_focus and above:
            self.fighter = max(above, key=lambda piece: piece.keys.line or 0).name
            self.redraw()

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

    # Changing the text

    def show_fight(self, fight: int) -> None:
        self.map_editor.take_up()
        self._show(sketch_of(self.document.text, self.document.path, fight))
        self._recheck()

    @property
    def current(self) -> Sketch:
        """The sketch of the text as it is now, which the background check may not have reached."""
        text, path = self.document.text, self.document.path
        if (self.sketch.text, self.sketch.file) != (text, path):
            self._show(sketch_of(text, path, self.sketch.fight))
        return self.sketch

    def change(self, change: Change, stroke: object = None) -> bool:
        """Make a change, or else say why not."""
        try:
            self.apply(change, stroke)
        except Refused as error:
            self.app.clear_notifications()
            self.app.warn(f"Not changed: {error}")
            return False
        return True

    def apply(self, change: Change, stroke: object = None) -> Sketch:
        """Changes that share a `stroke` are undone together."""
        before = self.current
        after = change(before)
        if after.text != before.text:
            if stroke is None:
                self.app.clear_notifications()  # an earlier refusal would read as if it were of this change
            amend = stroke is not None and stroke is self._stroke
            self.source.become(self.document.draft.veiled(after.text), amend=amend)
            self._stroke = stroke
            if len(after.pieces) > len(before.pieces):
                self.fighter = after.pieces[-1].name
            self._show(after)
        return after
