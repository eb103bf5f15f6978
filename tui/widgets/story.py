"""The running story."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells
from rich.style import Style
from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step
from fistful.sim.story import Ink, Line, tell_step
from fistful.tui.theme import Palette, blend, palette_of, team_style
from fistful.tui.widgets.badges import Badge, badges_of
from fistful.tui.widgets.text import one_line, strip_of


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


def line_text(line: Line, palette: Palette, badges: dict[str, Badge] | None = None) -> Text:
    """A line of story in colour, without its indent."""
    inks, text = _inks(palette), Text()
    for words, ink in line.parts:
        badge = badges.get(words) if badges and ink is Ink.NAME else None
        text.append(one_line(words), team_style(palette, badge.team) if badge else inks[ink])
    return text


def _breaks(text: str, width: int) -> list[int]:
    """Where the second and later rows of a wrapped line begin. `Text.wrap` is too slow for a long log."""
    if cell_len(text) <= width:
        return []
    breaks, used = [], 0
    for word in re.finditer(r"\s*\S+\s*", text):
        start, letters = word.span()[0], word[0].rstrip()
        if used and used + cell_len(letters) > width:
            breaks.append(start)
            used = 0
        if cell_len(letters) > width:
            for piece in chop_cells(letters, width)[:-1]:
                breaks.append(start := start + len(piece))
        used += cell_len(text[start : word.end()])
    return breaks


class StoryLog(ScrollView, can_focus=True):
    """Lines of story, wrapped to fit. It scrolls to the end whenever there is more to tell."""

    ALLOW_SELECT = False

    class Clicked(Message):
        def __init__(self, line: int, step: int | None) -> None:
            super().__init__()
            self.line = line
            self.step = step
            """The number of the step that the line tells of, if it came from `show_steps`."""

    def __init__(self, *, id: str | None = None) -> None:
        super().__init__(id=id)
        self.preface: list[Line] = []
        """Lines for `show_steps` to begin with."""
        self.lines: list[Line] = []
        self._steps: list[Step] = []
        self._step_starts: list[int] = []
        self._tops = [0]  # the first row of each line, and then the count of rows
        self._width = 0
        self._badges: dict[str, Badge] = {}

    def show_steps(self, steps: Sequence[Step], state: State) -> None:
        """Tell these steps. Only those that differ from the last call are told anew, so undo is cheap."""
        self._badges = badges_of(state)
        same = min(len(steps), len(self._steps))
        while same and steps[same - 1] is not self._steps[same - 1]:
            same -= 1
        if same == len(steps) == len(self._steps):
            return
        self._truncate(self._step_starts[same] if same < len(self._steps) else len(self.lines) if same else 0)
        del self._steps[same:], self._step_starts[same:]
        if not same:
            self.lines += self.preface
        for step in steps[same:]:
            self._steps.append(step)
            self._step_starts.append(len(self.lines))
            self.lines += tell_step(step, state.game)
        self._measure()

    def show_lines(self, lines: Iterable[Line], state: State | None = None) -> None:
        """Show just these lines. `state` gives names their teams' colours."""
        self._badges = badges_of(state) if state else {}
        self._steps, self._step_starts = [], []
        self._truncate(0)
        self.lines += lines
        self._measure()

    def _truncate(self, count: int) -> None:
        del self.lines[count:], self._tops[count + 1 :]

    def _indent(self, line: Line) -> int:
        return min(line.depth * (2 if self._width > 60 else 1), self._width // 4)

    def _wrap(self, line: Line) -> list[int]:
        return _breaks(one_line(line.text), max(2, self._width - self._indent(line) - 1))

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
            step = (
                self._steps[max(0, bisect_right(self._step_starts, index) - 1)].number
                if self._steps
                else None
            )
            self.post_message(self.Clicked(index, step))

    def render_line(self, y: int) -> Strip:
        index = self._line_at(y)
        if index is None:
            return Strip.blank(self.size.width, self.rich_style)
        line, palette = self.lines[index], palette_of(self.app)
        row = y + self.scroll_offset.y - self._tops[index]
        words = line_text(line, palette, self._badges).divide(self._wrap(line))[row]
        text = Text.assemble(" " * (self._indent(line) + (row > 0 and line.depth > 0)), words)
        if (
            not line.depth
            and line.parts[0][1] is Ink.HEADING
            and self._tops[index + 1] - self._tops[index] == 1
        ):
            text.append(" " + "─" * self._width, blend(palette.faint, palette.paper, 0.6))
        strip = strip_of(text, self.app.console)
        return strip.adjust_cell_length(self.size.width).apply_style(self.rich_style)
