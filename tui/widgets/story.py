"""The running story."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep, Timeline
from fistful.sim.story import Ink, Line
from fistful.sim.story.results import StoryLine, folded, with_results
from fistful.tui.theme import Palette, blend, colours, team_style
from fistful.tui.widgets.cards import Badge, badges_of
from fistful.tui.widgets.text import breaks, one_line, strip_of

RECENT_STEPS = 2000
"""A fight that is taken up is told from this many steps back."""


@lru_cache
def _inks(palette: Palette) -> dict[Ink, Style]:
    return {
        Ink.PLAIN: Style(),
        Ink.NAME: Style(bold=True),
        Ink.HEADING: Style(color=palette.gold, bold=True),
        Ink.SUCCESS: Style(color=palette.paper, bgcolor=palette.good, bold=True),
        Ink.ONE: Style(color=palette.harm, bgcolor=blend(palette.paper, palette.harm, 0.2), underline=True),
        Ink.FAINT: Style(color=palette.faint),
        Ink.HARM: Style(color=palette.harm, bold=True),
        Ink.HEAL: Style(color=palette.good, bold=True),
        Ink.WARNING: Style(color=palette.warning),
        Ink.SPEECH: Style(italic=True),
        Ink.GM: Style(color=palette.gm, bold=True),
    }


def line_text(line: Line, badges: dict[str, Badge] | None = None) -> Text:
    """A line of story in colour, without its indent."""
    inks, text = _inks(colours()), Text()
    for words, ink in line.parts:
        badge = badges.get(words) if badges and ink is Ink.NAME else None
        text.append(one_line(words), team_style(badge.team) if badge else inks[ink])
    return text


class StoryLog(ScrollView, can_focus=True):
    """Lines of story, wrapped to fit. It scrolls to the end whenever there is more to tell."""

    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self.lines: list[Line] = []
        self._tops = [0]  # the first row of each line, and then the count of rows
        self._width = 0
        self._badges: dict[str, Badge] = {}

    def show_lines(self, lines: Iterable[Line], state: State | None = None) -> None:
        """Show just these lines. `state` gives names their teams' colours."""
        self._badges = badges_of(state) if state else self._badges
        old, self.lines = self.lines, list(lines)
        if old != self.lines:
            changed = (index for index, (a, b) in enumerate(zip(old, self.lines, strict=False)) if a != b)
            del self._tops[next(changed, min(len(old), len(self.lines))) + 1 :]
            self._measure()

    def _indent(self, line: Line) -> int:
        return min(line.depth * (2 if self._width > 60 else 1), self._width // 4)

    def _wrap(self, line: Line) -> list[int]:
        return breaks(one_line(line.text), max(2, self._width - self._indent(line) - 1))

    def _measure(self) -> None:
        if not self._width:
            return
        for line in self.lines[len(self._tops) - 1 :]:
            self._tops.append(self._tops[-1] + 1 + len(self._wrap(line)))
        self.virtual_size = Size(self._width, self._tops[-1])
        self.anchor()
        self.refresh()

    def on_resize(self) -> None:
        if (width := self.scrollable_content_region.width) != self._width:
            self._width, self._tops = width, [0]
            self._measure()

    def _line_at(self, y: int) -> int | None:
        row = y + self.scroll_offset.y
        return bisect_right(self._tops, row) - 1 if 0 <= row < self._tops[-1] else None

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and (index := self._line_at(place.y)) is not None:
            self.clicked(index)

    def clicked(self, index: int) -> None:
        """What a subclass does about a click on the line at `index`."""

    def marked(self, row: Text, index: int) -> Text:
        """A row of the line at `index`, with whatever a subclass draws on it."""
        return row

    def render_line(self, y: int) -> Strip:
        index = self._line_at(y)
        if index is None:
            return Strip.blank(self.size.width, self.rich_style)
        line = self.lines[index]
        row = y + self.scroll_offset.y - self._tops[index]
        words = line_text(line, self._badges).divide(self._wrap(line))[row]
        text = Text.assemble(" " * (self._indent(line) + (row > 0 and line.depth > 0)), words)
        is_heading = not line.depth and line.parts[0][1] is Ink.HEADING
        if is_heading and self._tops[index + 1] - self._tops[index] == 1:
            text.append(" " + "─" * self._width, blend(colours().faint, colours().paper, 0.6))
        strip = strip_of(self.marked(text, index), self.app.console)
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)


class ResultLog(StoryLog):
    """The story with each attack as one line. A click opens that attack's dice and sums."""

    def __init__(self, preface: Sequence[Line] = ()) -> None:
        super().__init__()
        self.all_open = False
        self._preface = preface
        self._toggled: set[int] = set()
        self._attacks: list[int | None] = []
        self._first: int | None = None
        self._told: list[tuple[LogStep, list[StoryLine]]] = []
        self._held_back = 0

    def __contains__(self, attack: object) -> bool:
        """Whether that attack is open."""
        return self.all_open != (attack in self._toggled)

    def show(self, timeline: Timeline, state: State, held_back: int = 0) -> None:
        """Tell all but the last `held_back` lines. Only new steps are put in words, so undo is cheap."""
        if self._first is None or self._first > timeline.last:
            self._first = max(0, timeline.last - RECENT_STEPS)
        steps, told, self._held_back = timeline.steps[self._first :], self._told, held_back
        while len(told) > len(steps) or (told and told[-1][0] is not steps[len(told) - 1]):
            told.pop()
        if new := steps[len(told) :]:
            before = timeline.state_at(new[0].number - 1) if new[0].number else timeline.opening.copy()
            told += [(step, with_results(step, before)) for step in new]
        self._fold(state)

    def _fold(self, state: State | None = None) -> None:
        lines = [line for _, lines in self._told for line in lines]
        shown = [*((line, None) for line in self._preface), *folded(lines[: -self._held_back or None], self)]
        self._attacks = [attack for _, attack in shown]
        self.show_lines((line for line, _ in shown), state)

    def toggle_all(self) -> None:
        self.all_open, self._toggled = not self.all_open, set()
        self._fold()

    def clicked(self, index: int) -> None:
        if (attack := self._attacks[index]) is not None:
            top = self._tops[self._attacks.index(attack)]
            self._toggled ^= {attack}
            self._fold()
            if attack in self:
                self.anchor(False)
                self.call_after_refresh(self.scroll_to, y=top, animate=False)
