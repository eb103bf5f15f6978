"""The play screen's widgets, and how they share the window."""

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.geometry import Region, Size, clamp
from textual.widget import AwaitMount, Widget
from textual.widgets import Static

from fistful.tui.screens.play.replies import Replies
from fistful.tui.screens.play.result import ResultView
from fistful.tui.screens.play.suggestion import Suggestion
from fistful.tui.widgets.form import FormView
from fistful.tui.widgets.keybar import HELP, Hint, KeyBar
from fistful.tui.widgets.map.view import MapView
from fistful.tui.widgets.roster import Roster
from fistful.tui.widgets.story import ResultLog
from fistful.tui.widgets.text import lines_of

_ROOMY = Size(110, 34)
_STORY_LINES, _LEAST_LINES = 4, 3
"""Under the map, the story gives up all but the least, if that lets the whole map show."""
_ROSTER_WIDTH, _LEAST_WIDTH = 26, 17
"""Beside the map, the turn order does the same."""

Panel = FormView | Replies | Suggestion | ResultView


class PlayLayout(Vertical):
    """A large window has the map on the left, and the rest in a column. A small one has a story below."""

    def __init__(self, story: ResultLog) -> None:
        super().__init__()
        self.title = Static(id="title", markup=False)
        self.map, self.roster, self.story = MapView(), Roster(), story
        self.status = Static(id="status")
        self.actions = KeyBar(id="actions")
        self.panel: Panel | None = None
        self._briefing = Static(id="briefing")
        self._briefing_text, self._status_lines = Text(), 1
        self._side = Container(id="side")

    def compose(self) -> ComposeResult:
        corner = Hint("/", "All", "palette"), Hint("u", "Undo", "undo"), Hint("m", "Menu", "menu"), HELP
        yield Horizontal(self.title, KeyBar(*corner, id="corner"), id="head")
        yield self._briefing
        yield Container(self.map, self.roster, self.status, self.story, self._side, id="main")
        yield self.actions

    def brief(self, text: Text) -> None:
        if text != self._briefing_text:
            self._briefing_text = text
            self._briefing.update(text)

    def say(self, words: Text) -> None:
        """The status line wraps, so that no figure is cut off."""
        self.status.update(words, layout=False)
        if (lines := min(3, lines_of(words, self.app.size.width - 2))) != self._status_lines:
            self._status_lines = lines
            self.share_window()

    def set_panel(self, panel: Panel | None) -> AwaitMount:
        """Put a form, a choice or a result in the panel. While one has the keys, the map does not."""
        if self.panel is not None:
            self.panel.display = False
            self.panel.remove()
        self.panel = panel
        self.map.can_focus = panel is None
        if panel is None:
            self.screen.set_focus(self.map)
        return self._side.mount(*filter(None, [panel]))

    def share_window(self) -> None:
        width, height = self.app.size
        roomy = width >= _ROOMY.width and height >= _ROOMY.height
        self.set_class(roomy, "roomy").set_class(not roomy, "cramped")
        self._briefing.display = bool(self._briefing_text)
        briefing = lines_of(self._briefing_text, width - 2) * self._briefing.display
        self.actions.styles.height = hints = self.actions.lines_at(width)  # `auto` can lag behind
        main = Region(0, 0, width, height - 1 - briefing - hints)
        places = self._in_a_column(main) if roomy else self._stacked(main)
        for widget in (self.map, self.roster, self.status, self.story, self._side):
            place = places.get(widget, Region())
            widget.display = place.width > 0 and place.height > 0
            if widget.display:
                widget.styles.offset, (widget.styles.width, widget.styles.height) = place.offset, place.size

    def _in_a_column(self, main: Region) -> dict[Widget, Region]:
        """The map keeps its place and its zoom whatever opens."""
        self.map.room = Size(main.width - clamp(main.width * 27 // 100, 38, 60), main.height - 1)
        side = clamp(main.width - self.map.extent_for(self.map.room).width - 2, 38, 64)
        field, column = main.split_horizontal(-1)[0].split_vertical(-side)
        status = main.split_horizontal(-self._status_lines)[1]
        column = column.shrink((0, 0, status.height - 1, 0))
        if isinstance(self.panel, ResultView):
            return {self._side: field, self.story: column, self.status: status}
        panel = min(self.panel.lines(side - 2, stacked=True) + 1, column.height - 6) if self.panel else 0
        column, under = column.split_horizontal(column.height - panel)
        roster, story = column.split_horizontal(min(self.roster.lines_wanted(side), column.height * 2 // 3))
        beside: dict[Widget, Region] = {self.roster: roster, self.story: story, self._side: under}
        return {self.map: field, self.status: status, **beside}

    def _stacked(self, main: Region) -> dict[Widget, Region]:
        """A panel takes the story's place, and then lines from the map, which scrolls."""
        free, spare = main.height - self._status_lines, main.width - self.map.least_width
        side = min(spare, _ROSTER_WIDTH) if spare >= _LEAST_WIDTH else _ROSTER_WIDTH * (main.width >= 60)
        room = Size(main.width - side, max(3, main.height - 1 - _STORY_LINES))
        needed = self.map.height_of_rows(Size(room.width, 0))
        if room.height < needed <= main.height - _LEAST_LINES:
            room = Size(room.width, needed)
        self.map.room = room
        drawn = self.map.extent_for(room).height
        panel = self.panel.lines(main.width - 3, stacked=False) if self.panel else 0
        if isinstance(self.panel, ResultView):
            above, below = main.split_horizontal(clamp(panel, 1, max(1, main.height - _LEAST_LINES)))
            return {self._side: above, self.story: below}
        whole = self.map.height_of_rows(room)
        if isinstance(self.panel, FormView | Replies) and self.panel.least_lines <= free - whole:
            self.panel.styles.min_height = panel
            panel = min(panel, free - whole)  # sums scroll before the map
        top = min(room.height, max(drawn, self.roster.lines_wanted(side or _ROSTER_WIDTH)))
        above, below = main.split_horizontal(max(3, min(top, free - panel)))
        field, roster = above.split_vertical(main.width - side)
        field = field.split_horizontal(min(drawn, field.height))[0]  # so it does not shift under the mouse
        status, below = below.split_horizontal(self._status_lines)
        places: dict[Widget, Region] = {self.map: field, self.roster: roster, self.status: status}
        if not panel or below.height - panel > 1:
            places[self.story], places[self._side] = below.split_horizontal(below.height - panel)
        else:
            places[self._side] = below
            if isinstance(self.panel, Replies) and roster.height > 8:  # the last attack bears on this choice
                places[self.roster], places[self.story] = roster.split_horizontal(-4)
        return places
