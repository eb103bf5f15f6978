"""Who is here, each with what the game says matters about them now."""

from collections.abc import Sequence

from attrs import frozen
from rich.console import Console, ConsoleOptions, RenderResult
from rich.table import Column, Table
from rich.text import Text

from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.story.sheets import downtime_notes
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import card_lines, conditions
from fistful.tui.widgets.dialogs import PickList
from fistful.tui.widgets.text import faint, one_line

_POINTER = 2


@frozen
class _Entry:
    """Drawn when its width is known. The state is a copy, since the live one may move on before then."""

    state: State
    name: str
    chosen: bool

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        state, fighter = self.state, self.state.fighters[self.name]
        width, alive = max(8, options.max_width - _POINTER), fighter.status is not Status.DEAD
        # A game without a clock has no healing to plan, so an unhurt fighter's numbers say nothing here.
        numbers = alive and (state.game.file.round_seconds or fighter.hp_left < fighter.hp)
        lines = card_lines(state, fighter, width, 1 + self.chosen if numbers else 0)
        if alive and not numbers and (notes := conditions(state, fighter)):
            lines.append(Text(one_line(", ".join(notes)), colours().warning))
        if alive:
            lines += [faint(note) for note in downtime_notes(state, fighter)]
        rows = Table.grid(Column(width=_POINTER), Column(width=width, overflow="fold"))
        for index, line in enumerate(lines):
            rows.add_row(Text("▶" if self.chosen and not index else "", colours().gold), line)
        yield rows


class Party(PickList):
    def __init__(self) -> None:
        super().__init__()
        self.chosen: str | None = None
        self._state: State | None = None
        self._names: list[str] = []

    def show(self, state: State, people: Sequence[Fighter]) -> None:
        self._state, self._names = state.copy(), [fighter.name for fighter in people]
        if self.chosen not in self._names:
            self.chosen = self._names[0]
        self.set_options(_Entry(self._state, name, name == self.chosen) for name in self._names)
        self.highlighted = self._names.index(self.chosen)

    def watch_highlighted(self, highlighted: int | None) -> None:
        if self._state is not None and highlighted is not None and self._names[highlighted] != self.chosen:
            was, self.chosen = self.chosen, self._names[highlighted]
            for index, name in enumerate(self._names):
                if name in (was, self.chosen):
                    self.replace_option_prompt_at_index(index, _Entry(self._state, name, name != was))
        super().watch_highlighted(highlighted)
