"""The watch screen. It draws only what its `Follower` gives it, so it has no secret to keep."""

from typing import ClassVar

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container
from textual.widgets import Static

from fistful.sim.log.follower import Follower
from fistful.sim.util.words import count
from fistful.tui.screens.replay.viewer import Viewer
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar, bindings
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.story import ResultLog
from fistful.tui.widgets.text import one_line, plain

POLL_SECONDS = 0.2
_STACKED = 60
"""Below this width, as in half of a split terminal, the turn order goes under the map."""
_NARROW_ROSTER = range(17, 27)
"""The turn order takes only so many columns, if that lets the whole map show."""
_KEYS = (
    Hint("z", "Zoom the map"),
    Hint("Shift+arrows", "Scroll the map"),
    Hint("↑ ↓", "Scroll the story; also PgUp and PgDn"),
    Hint("D", "Open or close the dice and sums of attacks", "dice"),
    Hint("Click", "On a fighter: open its card. On an attack: open its dice"),
    Hint("q", "Stop watching. The fight goes on"),
)


class WatchScreen(Viewer):
    CSS_PATH = "watch.tcss"
    AUTO_FOCUS = "ResultLog"
    KEYS: ClassVar = {"Watching": _KEYS}
    BINDINGS = bindings(_KEYS)

    def __init__(self, follower: Follower) -> None:
        super().__init__()
        self.follower, self.story = follower, ResultLog()
        self._trouble, self._awaited = Static(id="trouble"), Static(id="awaited")

    def compose(self) -> ComposeResult:
        yield self.titlebar
        yield self._trouble
        yield Container(self.field, self.roster, self.story, id="main")
        yield self._awaited
        looking = Hint("z", "Zoom", "zoom"), Hint("↑↓", "Story"), Hint("D", "Dice", "dice")
        yield KeyBar(*looking, HELP, Hint("q", "Quit", "back"))

    def on_mount(self) -> None:
        self.set_interval(POLL_SECONDS, self._poll)
        self.redraw()

    def on_resize(self) -> None:
        self.set_class(self.size.width < _STACKED, "-stacked")
        self.redraw()
        spare, narrow = self.size.width - self.map.least_width, _STACKED <= self.size.width < 110
        columns = f"1fr {spare}" if narrow and spare in _NARROW_ROSTER else None
        self.query_one("#main").styles.grid_columns = columns

    def _poll(self) -> None:
        if self.follower.poll():
            self.redraw()
        roll = self.follower.awaited
        words = f"Waiting for {roll.who} to roll {count(roll.dice, 'die', 'dice')}" if roll else ""
        self._awaited.update(Text(one_line(words)), layout=False)
        self._awaited.display = bool(roll)

    def redraw(self) -> None:
        follower, state, selected = self.follower, self.follower.state, self.roster.selected
        self.show_step(follower.timeline.steps[-1], state, selected if selected in state.fighters else None)
        self.story.show(follower.timeline, state)
        self._trouble.update(plain(f"! {follower.trouble}. This is how things last stood."))
        self._trouble.display = bool(follower.trouble)
        viewer = f"as {follower.team}" if follower.team else "with every secret"
        self.show_title("", viewer, f"Round {state.round}" + f", {state.active}'s turn" * bool(state.active))

    def on_roster_picked(self, message: Roster.Picked) -> None:
        self.roster.select(None if message.name == self.roster.selected else message.name)

    def action_dice(self) -> None:
        self.story.toggle_all()
