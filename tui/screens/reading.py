"""Pages that open over the fight: a full sheet, and the whole story."""

from textual.containers import VerticalScroll
from textual.widgets import Static

from fistful.sim.engine.fight import Fight
from fistful.sim.model.state import State
from fistful.sim.story import tell_step
from fistful.tui.screens.help import HelpScreen
from fistful.tui.widgets.cards import sheet_of
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import CLOSE, Hint, bindings
from fistful.tui.widgets.story import StoryLog


class SheetPage(Dialog[None]):
    HINTS = (
        Hint("←", "Previous", "turn(-1)"),
        Hint("→", "Next", "turn(1)"),
        Hint("?", "What the words mean", "help"),
        CLOSE,
    )
    BINDINGS = bindings(HINTS, {"Enter i q": "dismiss", "Tab": "turn(1)"}, priority=True)

    def __init__(self, state: State, name: str) -> None:
        self._sheet = Static(sheet_of(state, state.fighters[name]))
        super().__init__("", VerticalScroll(self._sheet))
        self._state, self._index = state, list(state.fighters).index(name)

    def action_help(self) -> None:
        HelpScreen({}, state=self._state).open()

    def action_turn(self, by: int) -> None:
        fighters = list(self._state.fighters.values())
        self._index = (self._index + by) % len(fighters)
        self._sheet.update(sheet_of(self._state, fighters[self._index]))


class StoryPage(Dialog[None]):
    HINTS = (Hint("↑↓ PgUp PgDn", "Scroll"), CLOSE)
    BINDINGS = bindings({"Enter o q": "dismiss"})

    def __init__(self, fight: Fight) -> None:
        story = StoryLog()
        super().__init__("", story)
        story.remove_class("dialog")  # it fills the window
        story.show_lines((line for step in fight.steps for line in tell_step(step, fight.game)), fight.state)
