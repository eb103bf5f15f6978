"""A log's story: the places in it that a replay can jump to, and its lines round the step that is shown."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Sequence

from rich.style import Style
from rich.text import Text

from fistful.sim.model.events import FightBegan, RoundStarted, TurnStarted
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep
from fistful.sim.rules.game import Game
from fistful.sim.story import Ink, Line, line, tell_step
from fistful.tui.theme import blend, colours
from fistful.tui.widgets.cards import badges_of
from fistful.tui.widgets.story import StoryLog

WINDOW = 150
"""The steps told on each side of the present one. Telling no more keeps a seek quick in any log."""


def neighbour(marks: Sequence[int], step: int, way: int) -> int | None:
    """Of some step numbers in order, the nearest after `step` (way 1) or before it (way -1)."""
    index = bisect_right(marks, step) if way > 0 else bisect_left(marks, step) - 1
    return marks[index] if 0 <= index < len(marks) else None


class StepIndex:
    """A long log takes seconds to tell, so it is read a stretch at a time, between frames."""

    def __init__(self, steps: Sequence[LogStep], game: Game) -> None:
        self._game = game
        self.steps = steps
        self.turns: list[int] = []
        self.rounds: list[int] = []
        self.moments: list[int] = []
        self._named: dict[str, list[int]] = defaultdict(list)
        self._headed: list[int] = []
        self._words: list[str] = []
        for step in steps:
            kinds = set(map(type, step.events))
            if TurnStarted in kinds:
                self.turns.append(step.number)
            if RoundStarted in kinds or FightBegan in kinds:
                self.rounds.append(step.number)

    @property
    def is_read(self) -> bool:
        return len(self._words) == len(self.steps)

    def read(self, count: int | None = None) -> None:
        """Note the moments, names and words of this many more steps, or of all that are left."""
        done = len(self._words)
        for step in self.steps[done : None if count is None else done + count]:
            lines = tell_step(step, self._game)
            self._words.append("\n".join([told.text for told in lines]).casefold())
            for name in {name for told in lines for name in told.names}:
                self._named[name].append(step.number)
            if any(told.moment for told in lines):
                self.moments.append(step.number)
            if any(not told.depth for told in lines):
                self._headed.append(step.number)

    def moment(self, step: int, way: int) -> int | None:
        while not self.is_read and (len(self._words) <= step or (way > 0 and self.moments[-1:] <= [step])):
            self.read(1000)
        return neighbour(self.moments, step, way)

    def about(self, fighter: str | None) -> Sequence[int]:
        """The steps that are told when the story follows one fighter. Rounds and endings always are."""
        if fighter is None:
            return range(len(self.steps))
        self.read()
        return sorted({*self._named[fighter], *self._headed})

    def found(self, words: str, fighter: str | None) -> list[int]:
        """The steps whose story, as it is filtered, holds these words in any letter case."""
        self.read()
        words = words.casefold()
        steps = [number for number in self.about(fighter) if words in self._words[number]]
        if fighter is None:
            return steps
        return [n for n in steps if any(words in told.text.casefold() for told in self.lines(n, fighter))]

    def lines(self, number: int, fighter: str | None) -> list[Line]:
        """A step's story. Whose turn comes next is added, so that ending a turn is a step one can see."""
        step = self.steps[number]
        lines = tell_step(step, self._game)
        if fighter is not None:
            named = any(fighter in told.names for told in lines)
            return [told for told in lines if named or not told.depth]
        turns = (event.who for event in step.events if isinstance(event, TurnStarted))
        return lines + [line((f"{who}'s turn", Ink.FAINT)) for who in turns]


class ReplayStory(StoryLog, can_focus=False):
    """The present step has a bar beside it, and what is still to come is faint."""

    def __init__(self, step_index: StepIndex, go: Callable[[int], None]) -> None:
        super().__init__()
        self.step_index, self._go = step_index, go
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

    def clicked(self, index: int) -> None:
        self._go(self.numbers[index])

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
