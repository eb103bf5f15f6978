"""The watch screen. It draws only what its `Follower` gives it, so it has no secret to keep."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, Vertical
from textual.screen import Screen
from textual.widgets import Static

from fistful.sim.log.follower import Follower
from fistful.sim.story import verdict
from fistful.tui.screens.help import HelpScreen
from fistful.tui.screens.navigator import Navigator
from fistful.tui.screens.replay.stage import ReplayMap
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import spread
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.map.legend import legend_text
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.story import StoryLog
from fistful.tui.widgets.text import one_line, plain

POLL_SECONDS = 0.2
_STACKED = 60
"""Below this width, as in half of a split terminal, the turn order goes under the map."""
_FOOTER = (
    Hint("z", "Zoom", "zoom"),
    Hint("↑↓", "Story"),
    Hint("?", "Help", "help"),
    Hint("q", "Quit", "back"),
)
_HELP = {
    "Watching": (
        ("z", "Zoom the map"),
        ("Shift+arrows", "Scroll the map"),
        ("↑ ↓", "Scroll the story; also PgUp and PgDn"),
        ("Click", "On a fighter: open its card"),
        ("q", "Stop watching. The fight goes on"),
    )
}


class WatchScreen(Screen[None]):
    app: Navigator

    CSS_PATH = "watch.tcss"
    AUTO_FOCUS = "StoryLog"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("z", "zoom"),
        Binding("shift+left", "pan(-1, 0)"),
        Binding("shift+right", "pan(1, 0)"),
        Binding("shift+up", "pan(0, -1)"),
        Binding("shift+down", "pan(0, 1)"),
        Binding("question_mark,f1", "help"),
        Binding("q,escape", "back"),
    ]

    def __init__(self, follower: Follower) -> None:
        super().__init__()
        self.follower = follower
        self.map, self.roster, self.story = ReplayMap(), Roster(), StoryLog()
        self._title, self._trouble = Static(classes="titlebar"), Static(id="trouble")
        self._legend = Static(id="legend")

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._trouble
        with Container(id="main"):
            yield Vertical(self.map, self._legend, id="field")
            yield self.roster
        yield self.story
        yield KeyBar(id="footer")

    def on_mount(self) -> None:
        self.query_one(KeyBar).show(*([hint] for hint in _FOOTER))
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show())
        self.set_interval(POLL_SECONDS, self._poll)
        self._show()

    def on_resize(self) -> None:
        self.set_class(self.size.width < _STACKED, "-stacked")
        self._show()

    def _poll(self) -> None:
        if self.follower.poll():
            self._show()

    def _show(self) -> None:
        follower, palette = self.follower, palette_of(self.app)
        state = follower.state
        self.map.show_step(follower.steps[-1], state)
        self.roster.show(state, self.roster.selected if self.roster.selected in state.fighters else None)
        self.story.show_steps(follower.steps, state)
        self._legend.update(legend_text(state.board, palette))
        self._legend.display = bool(state.board.own_shown)
        self._trouble.update(plain(f"! {follower.trouble}. This is how things last stood."))
        self._trouble.display = bool(follower.trouble)
        left = Text.assemble(
            (one_line(state.scenario.name), f"bold {palette.gold}"),
            (one_line(f"  as {follower.team}" if follower.team else "  with every secret"), palette.faint),
        )
        turn = f", {state.active}'s turn" if state.active else ""
        right = Text(one_line(verdict(state) if state.ended else f"Round {state.round}{turn}"), "bold")
        right.truncate(self.size.width // 2, overflow="ellipsis")
        self._title.update(spread(left, right, self.size.width - 2))

    def on_roster_picked(self, message: Roster.Picked) -> None:
        self.roster.select(None if message.name == self.roster.selected else message.name)

    def action_zoom(self) -> None:
        self.map.action_zoom()

    def action_pan(self, across: int, down: int) -> None:
        self.map.pan(across, down)

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(_HELP, legend=True, state=self.follower.state))

    def action_back(self) -> None:
        if self.app.screen is self:
            self.app.back()
