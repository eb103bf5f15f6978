"""Pages that open over the fight: a full sheet, and the whole story."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalScroll
from textual.widgets import Static

from fistful.sim.engine.fight import Fight
from fistful.sim.model.state import State
from fistful.tui.screens.help import HelpScreen
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import sheet_of
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.story import StoryLog

_CLOSE = Hint("Esc", "Close", "dismiss")


class SheetPage(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape,enter,i,q", "dismiss"),
        Binding("left", "turn(-1)", priority=True),
        Binding("right,tab", "turn(1)", priority=True),
        Binding("question_mark", "help"),
    ]

    def __init__(self, state: State, name: str) -> None:
        super().__init__()
        self._state, self._index = state, list(state.fighters).index(name)

    def compose(self) -> ComposeResult:
        with VerticalScroll(classes="dialog"):
            yield Static()
        yield KeyBar()

    def on_mount(self) -> None:
        turns = Hint("←", "Previous", "turn(-1)"), Hint("→", "Next", "turn(1)")
        self.query_one(KeyBar).show([*turns, Hint("?", "What the words mean", "help"), _CLOSE])
        self.action_turn(0)

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen({}, state=self._state))

    def action_turn(self, by: int) -> None:
        fighters = list(self._state.fighters.values())
        self._index = (self._index + by) % len(fighters)
        self.query_one(Static).update(sheet_of(self._state, fighters[self._index], palette_of(self.app)))


class StoryPage(Dialog[None]):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("escape,enter,o,q", "dismiss")]

    def __init__(self, fight: Fight) -> None:
        super().__init__()
        self._fight = fight

    def compose(self) -> ComposeResult:
        yield StoryLog()
        yield KeyBar()

    def on_mount(self) -> None:
        self.query_one(KeyBar).show([Hint("↑↓ PgUp PgDn", "Scroll"), _CLOSE])
        self.query_one(StoryLog).show_steps(self._fight.steps, self._fight.state)
