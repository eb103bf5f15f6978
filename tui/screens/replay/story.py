"""The story on either side of the step that is shown."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from rich.style import Style
from rich.text import Text

from fistful.sim.model.state import State
from fistful.tui.screens.replay.step_index import StepIndex
from fistful.tui.theme import blend, colours
from fistful.tui.widgets.badges import badges_of
from fistful.tui.widgets.story import StoryLog

WINDOW = 150
"""The steps told on each side of the present one. Telling no more keeps a seek quick in any log."""


class ReplayStory(StoryLog, can_focus=False):
    """The present step has a bar beside it, and what is still to come is faint."""

    def __init__(self, step_index: StepIndex) -> None:
        super().__init__()
        self.step_index = step_index
        self.fighter: str | None = None
        self.sought = ""
        self.numbers: list[int] = []
        """The step that each line tells of."""
        self._told: Sequence[int] = step_index.about(None)
        self._window = range(0)
        self._cast: object = None
        self._step = 0

    def anchor(self, anchor: bool = True) -> None:
        """This story keeps to the present step, and not to its end."""

    def follow(self, fighter: str | None) -> None:
        self.fighter, self._told, self._window = fighter, self.step_index.about(fighter), range(0)

    def show(self, step: int, state: State) -> None:
        self._step = step
        place, last = bisect_left(self._told, step), len(self._told) - 1
        near = (max(0, min(place - WINDOW // 2, last)), min(place + WINDOW // 2, last))
        if not all(index in self._window for index in near) or badges_of(state) != self._cast:
            self._window = range(max(0, place - WINDOW), min(place + WINDOW, last) + 1)
            self._cast = badges_of(state)
            numbers = (self._told[index] for index in self._window)
            told = [(n, line) for n in numbers for line in self.step_index.lines(n, self.fighter)]
            self.numbers = [number for number, _ in told]
            self.show_lines((line for _, line in told), state)
        self._keep_in_view()
        self.refresh()

    def on_resize(self) -> None:
        self.call_after_refresh(self._keep_in_view)

    def _keep_in_view(self) -> None:
        if len(self._tops) > len(self.numbers):
            top, bottom = (self._tops[find(self.numbers, self._step)] for find in (bisect_left, bisect_right))
            height = self.scrollable_content_region.height
            y = min(top, bottom - height * 3 // 4)
            if bottom == self._tops[-1]:  # how the fight ended matters more than how its last step began
                y = max(y, bottom - height)
            self.scroll_to(y=y, animate=False, immediate=True, force=True)

    def marked(self, row: Text, index: int) -> Text:
        if self.numbers[index] > self._step:
            faint = Style(color=blend(colours().faint, colours().paper, 0.2), italic=self.app.no_color)
            row = Text(row.plain, faint)
        elif self.numbers[index] == self._step and row.plain.startswith(" "):
            row = Text.assemble(("▌", colours().gold), row[1:])
        if self.sought:
            row.highlight_words([self.sought], f"reverse {colours().heading}", case_sensitive=False)
        return row
