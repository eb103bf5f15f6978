"""The timeline, and above it a chart of each team's win chances on the same scale."""

from bisect import bisect_left
from collections.abc import Callable, Mapping, Sequence
from math import ceil

from rich.cells import set_cell_size
from rich.text import Text
from textual import events
from textual.geometry import clamp
from textual.reactive import reactive
from textual.widget import Widget

from fistful.sim.model.win_chances import Chances
from fistful.sim.util.words import percent
from fistful.tui.screens.replay.story import StepIndex
from fistful.tui.theme import blend, colours, team_mark
from fistful.tui.widgets.text import one_line, spread, stack

GUTTER = 17
"""The width of the labels on the left."""
TURN = "★"
_BARS = " ▁▂▃▄▅▆▇█"


class StepTrack(Widget):
    """Something drawn along the steps of a log. A click or a drag calls `go` with a step."""

    ALLOW_SELECT = False
    step = reactive(0)

    def __init__(self, last: int, go: Callable[[int], None]) -> None:
        super().__init__()
        self.last, self._go = last, go

    @property
    def columns(self) -> int:
        return max(2, self.size.width - GUTTER)

    def step_at(self, column: int) -> int:
        last_column = self.columns - 1
        return round(clamp(column, 0, last_column) * self.last / last_column)

    def column_of(self, step: int) -> int:
        return round(step * (self.columns - 1) / max(1, self.last))

    def _seek(self, event: events.MouseEvent) -> None:
        self._go(self.step_at(event.get_content_offset_capture(self).x - GUTTER))

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == 1 and event.get_content_offset_capture(self).x >= GUTTER - 1:
            self.capture_mouse()
            self._seek(event)

    def on_mouse_move(self, event: events.MouseMove) -> None:
        if self.app.mouse_captured is self:
            self._seek(event)

    def on_mouse_up(self) -> None:
        self.release_mouse()


class TimelineTrack(StepTrack):
    turns: reactive[tuple[int, ...]] = reactive(())
    """The step at which the fight turned, once that is known."""

    def __init__(self, step_index: StepIndex, go: Callable[[int], None]) -> None:
        super().__init__(len(step_index.steps) - 1, go)
        self.step_index = step_index

    def _marked(self, steps: Sequence[int]) -> set[int]:
        """The columns of these steps, or none if they are so many that they would hide the line."""
        return set(map(self.column_of, steps)) if len(steps) <= self.columns // 2 else set()

    def step_at(self, column: int) -> int:
        """A click on a mark goes to just that step, though a column may stand for several."""
        for steps in (self.turns, self.step_index.moments, self.step_index.rounds):
            if column in self._marked(steps):
                return steps[bisect_left(steps, column, key=self.column_of)]
        return super().step_at(column)

    def render(self) -> Text:
        head = self.column_of(self.step)
        rounds, moments = self._marked(self.step_index.rounds), self._marked(self.step_index.moments)
        turns = self._marked(self.turns)
        count = f"{self.step}/{self.last}"
        text = Text(set_cell_size(f"Step {count}" if len(count) < GUTTER - 5 else count, GUTTER))
        for column in range(self.columns):
            marks = "◇◆" if column in moments else "┼╋" if column in rounds else "─━"
            marks = TURN * 2 if column in turns else marks
            text.append("█" if column == head else marks[column < head])
        text.stylize(colours().faint, GUTTER)
        text.stylize(colours().gold, GUTTER, GUTTER + head + 1)
        text.highlight_regex("[◇◆]", colours().harm)
        text.highlight_regex(TURN, f"bold {colours().gm}")
        return text


class TeamChart(StepTrack):
    """A row of bars for each team: its chance to win, or its HP as a share of the most that it ever has."""

    chances: Chances | None = None
    """None to chart HP."""
    teams: reactive[Sequence[str]] = reactive(())
    """Those in the fight at this step, in the order that gives them their colours."""

    def __init__(self, hp: Mapping[str, Sequence[int | None]], last: int, go: Callable[[int], None]) -> None:
        super().__init__(last, go)
        self._hp, self._rows = hp, 1
        self._peaks = {team: max(filter(None, series), default=1) for team, series in hp.items()}

    def fit(self, room: int) -> int:
        """Give each team as many lines as `room` allows. Returns the lines that all of them take."""
        self._rows = clamp(room // max(1, len(self._hp)), 1, 4)
        self.styles.height = height = self._rows * len(self._hp)
        return height

    def _share(self, team: str, step: int) -> float:
        if self.chances is None:
            return (self._hp[team][step] or 0) / self._peaks[team]
        point = self.chances.at(step)
        return point.win.get(team, 0) if point else 0

    def _figure(self, team: str) -> str:
        if self.chances is None:
            return f"{self._hp[team][self.step]} HP"
        return percent(self._share(team, self.step))

    def _lines(self, team: str, steps: list[int]) -> list[Text]:
        index = self.teams.index(team) if team in self.teams else None
        colour = colours().faint if index is None else colours().team(index)
        name = Text(f"{' ' if index is None else team_mark(index)} {one_line(team)}", colour)
        label = spread(name, Text("" if index is None else self._figure(team)), GUTTER - 1)
        # The top of each chart stays clear, so that it does not run into the one above.
        shares = (self._share(team, step) for step in steps)
        eighths = [ceil(share * (8 * self._rows - 2) - 1e-9) for share in shares]
        past = self.column_of(self.step) + 1
        so_far, later = (blend(colour, colours().paper, fade) for fade in (0.25, 0.72))
        lines = []
        for row in reversed(range(self._rows)):
            bars = "".join(_BARS[clamp(height - 8 * row, 0, 8)] for height in eighths)
            left = Text(" " * (GUTTER - 1)) if row else label
            lines.append(Text.assemble(left, " ", (bars[:past], so_far), (bars[past:], later)))
        return lines

    def render(self) -> Text:
        steps = list(map(self.step_at, range(self.columns)))
        return stack(*(line for team in self._hp for line in self._lines(team, steps)))
