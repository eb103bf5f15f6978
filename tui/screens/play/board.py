"""The play screen's widgets, and how they share the window."""

from collections.abc import Sequence

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.geometry import Size
from textual.widget import AwaitMount, Widget
from textual.widgets import Static

from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step
from fistful.sim.story import tell_step
from fistful.tui.screens.play.replies import Replies
from fistful.tui.screens.play.sheet import SheetView
from fistful.tui.screens.play.suggestion import Suggestion
from fistful.tui.widgets.form import FormView
from fistful.tui.widgets.keybar import Hint, KeyBar
from fistful.tui.widgets.map import MapView
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.story import StoryLog

_ROOMY = Size(110, 34)
_STORY_LINES = 7
"""Enough for one attack, from its declaration to its wound."""
_LEAST_LINES = 3
"""The story gives up all but these, if that lets the whole map show."""
_PANEL_LINES = 5
_AREA_LINES = 9
_SIDE_LINES = 13
_BARS = 2
_RECENT_STEPS = 8
_RECENT_LINES = 9


class Board(Vertical):
    """The map and the turn order stand above the story. A panel goes beside the story, or under it."""

    def __init__(self) -> None:
        super().__init__()
        self.title = Static(id="title", markup=False)
        self.corner = KeyBar(id="corner")
        self.map = MapView()
        self.roster = Roster()
        self.status = Static(id="status")
        self.story = StoryLog()
        self.story.can_focus = False
        self.actions = KeyBar(id="actions")
        self.panel: Widget | None = None
        self.roomy = False
        self._briefing = Static(id="briefing")
        self._briefing_lines: list[Text] = []
        self._recent = StoryLog(id="recent")
        """The story's last lines, under the turn order, while a choice of defence has the story's place."""
        self._recent.can_focus = False
        self._column = Vertical(self.roster, self._recent, id="column")
        self._top = Horizontal(self.map, self._column, id="top")
        self._hint_lines = 1
        self.sheet = SheetView()
        self._side = Container(self.sheet, id="side")

    def compose(self) -> ComposeResult:
        yield Horizontal(self.title, self.corner, id="head")
        yield self._briefing
        yield self._top
        yield self.status
        yield Container(self.story, self._side, id="bottom")
        yield self.actions

    def brief(self, lines: list[Text]) -> None:
        if lines != self._briefing_lines:
            self._briefing_lines = lines
            self._briefing.update(Text("\n").join(lines))

    def tell(self, steps: Sequence[Step], state: State) -> None:
        self.story.show_steps(steps, state)
        if state.pending is not None:
            self._recent.show_lines(
                [line for step in steps[-_RECENT_STEPS:] for line in tell_step(step, state.game)], state
            )

    def show_hints(self, hints: list[Hint]) -> None:
        self.actions.show(*([hint] for hint in hints))
        if (lines := self.actions.lines_at(self.app.size.width)) != self._hint_lines:
            self._hint_lines = lines
            self.share_window()

    def say(self, words: Text) -> None:
        if words.cell_len > self.status.size.width:  # so that the chance of a condition still shows
            words = Text().join(words.split(" expected"))
        self.status.update(words, layout=False)

    def set_panel(self, panel: Widget | None) -> AwaitMount:
        """Put a form, a choice or a result in the panel. While one has the keys, the map does not."""
        if self.panel is not None:
            self.panel.display = False
            self.panel.remove()
        self.panel = panel
        self.map.can_focus = panel is None or isinstance(panel, Static)
        if self.map.can_focus:
            self.screen.set_focus(self.map)
        self.share_window()
        return self._side.mount(*filter(None, [panel]))

    def share_window(self) -> None:
        width, height = self.app.size
        self.roomy = width >= _ROOMY.width and height >= _ROOMY.height
        self.set_class(self.roomy, "roomy").set_class(not self.roomy, "cramped")
        briefing = sum(len(line.wrap(self.app.console, max(1, width - 2))) for line in self._briefing_lines)
        self._briefing.display = briefing > 0
        free = height - _BARS - self._hint_lines - briefing
        roster = 34 if self.roomy else 26 if width >= 60 else 0
        room = Size(width - roster, max(3, free - (_SIDE_LINES if self.roomy else _STORY_LINES)))
        if not self.roomy:
            needed = self.map.least_height(room.width)
            if room.height < needed <= free - _LEAST_LINES:
                room = Size(room.width, needed)
        cards = 2 * len(self.map.state.fighters) + 5 if self.map.state else 0
        top = min(room.height, max(self.map.height_for(room), cards))
        panel = 0
        if isinstance(self.panel, Replies | Suggestion) and not self.roomy:
            panel = self.panel.lines
            top = min(top, max(self.map.height_for(room), free - panel - _STORY_LINES))
        elif isinstance(self.panel, FormView) and self.panel.has_class("wide") and not self.roomy:
            top = min(top, max(self.map.height_for(room), free - _AREA_LINES))
            panel = max(free - top, _PANEL_LINES)
        elif isinstance(self.panel, FormView) and not self.roomy:
            panel = max(len(self.panel.form.inputs) + 1, min(free - top, _STORY_LINES), _PANEL_LINES)
        top = max(3, min(top, free - panel))
        self.map.room = room
        self._column.display, self._column.styles.width = roster > 0, roster
        self._top.styles.height = top
        self.story.display = self.roomy or free - top - panel > (2 if panel else 0)
        self._recent.display = isinstance(self.panel, Replies) and not self.story.display
        self._recent.styles.height = min(_RECENT_LINES, top // 2)
        self.sheet.display = self.panel is None
        self._side.display = self.roomy or panel > 0
        self._side.styles.height = "100%" if self.roomy else panel if self.story.display else "1fr"
