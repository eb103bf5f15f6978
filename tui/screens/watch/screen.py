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
from fistful.sim.util.words import count
from fistful.tui.screens.help import HelpScreen
from fistful.tui.screens.navigator import Navigator
from fistful.tui.screens.replay.replay_map import ReplayMap
from fistful.tui.theme import palette_of
from fistful.tui.widgets.cards import spread
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.map.legend import legend_text
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.story import ResultLog
from fistful.tui.widgets.text import one_line, plain

POLL_SECONDS = 0.2
_STACKED = 60
"""Below this width, as in half of a split terminal, the turn order goes under the map."""
_NARROW_ROSTER = range(17, 27)
"""The turn order takes only so many columns, if that lets the whole map show."""
_FOOTER = (
    Hint("z", "Zoom", "zoom"),
    Hint("↑↓", "Story"),
    Hint("D", "Dice", "dice"),
    Hint("?", "Help", "help"),
    Hint("q", "Quit", "back"),
)
_HELP = {
    "Watching": (
        ("z", "Zoom the map"),
        ("Shift+arrows", "Scroll the map"),
        ("↑ ↓", "Scroll the story; also PgUp and PgDn"),
        ("D", "Open or close the dice and sums of attacks"),
        ("Click", "On a fighter: open its card. On an attack: open its dice"),
        ("q", "Stop watching. The fight goes on"),
    )
}


class WatchScreen(Screen[None]):
    app: Navigator

    CSS_PATH = "watch.tcss"
    AUTO_FOCUS = "ResultLog"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("z", "zoom"),
        Binding("D", "dice"),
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
        self.map, self.roster, self.story = ReplayMap(), Roster(), ResultLog()
        self._title, self._trouble = Static(classes="titlebar"), Static(id="trouble")
        self._legend, self._awaited = Static(id="legend"), Static(id="awaited")

    def compose(self) -> ComposeResult:
        yield self._title
        yield self._trouble
        yield Container(Vertical(self.map, self._legend, id="field"), self.roster, self.story, id="main")
        yield self._awaited
        yield KeyBar(id="footer")

    def on_mount(self) -> None:
        self.query_one(KeyBar).show(*([hint] for hint in _FOOTER))
        self.app.theme_changed_signal.subscribe(self, lambda _: self._show())
        self.set_interval(POLL_SECONDS, self._poll)
        self._show()

    def on_resize(self) -> None:
        self.set_class(self.size.width < _STACKED, "-stacked")
        self._show()
        spare, narrow = self.size.width - self.map.least_width, _STACKED <= self.size.width < 110
        columns = f"1fr {spare}" if narrow and spare in _NARROW_ROSTER else None
        self.query_one("#main").styles.grid_columns = columns

    def _poll(self) -> None:
        if self.follower.poll():
            self._show()
        roll = self.follower.awaited
        words = f"Waiting for {roll.who} to roll {count(roll.dice, 'die', 'dice')}" if roll else ""
        self._awaited.update(Text(one_line(words)), layout=False)
        self._awaited.display = bool(roll)

    def _show(self) -> None:
        follower, palette = self.follower, palette_of(self.app)
        state = follower.state
        self.map.show_step(follower.steps[-1], state)
        self.roster.show(state, self.roster.selected if self.roster.selected in state.fighters else None)
        self.story.show(follower.timeline, state)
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

    def action_dice(self) -> None:
        self.story.toggle_all()

    def action_zoom(self) -> None:
        self.map.action_zoom()

    def action_pan(self, across: int, down: int) -> None:
        self.map.pan(across, down)

    def action_help(self) -> None:
        self.app.push_screen(HelpScreen(_HELP, state=self.follower.state))

    def action_back(self) -> None:
        if self.app.screen is self:
            self.app.back()
