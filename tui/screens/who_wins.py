"""Who wins from here: one position's chances, as they are worked out."""

from collections.abc import Callable

from rich.table import Column, Table
from rich.text import Text
from textual import on, work
from textual.containers import VerticalScroll
from textual.events import Mount
from textual.geometry import clamp
from textual.widgets import Static

from fistful.sim.lab.chances import MARGIN, chances_from
from fistful.sim.lab.workers import Workers, cores
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import State
from fistful.sim.model.win_chances import Chances
from fistful.sim.story import verdict
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import percent
from fistful.tui.screens.page import in_background
from fistful.tui.theme import colours, team_mark
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import bindings
from fistful.tui.widgets.text import one_line, plain

_BAR = 24


async def work_out(
    scenario: Scenario, positions: Callable[[], dict[int, State]], show: Callable[[Chances], None], jobs: int
) -> None:
    """Up to `jobs` other processes play, and leave a core to the screen. Call this from a worker."""
    workers = Workers(clamp(cores() - 1, 1, jobs), apart=True)
    await in_background(lambda _: chances_from(scenario, positions(), workers), show, 0.25)


class WhoWinsDialog(Dialog[None]):
    DEFAULT_CSS = "WhoWinsDialog VerticalScroll { height: auto; max-height: 12; margin-bottom: 1; }"
    BINDINGS = bindings({"Enter c C q": "dismiss"})

    def __init__(self, scenario: Scenario, state: State, step: int) -> None:
        self._bars, self._note = Static(), Static()
        super().__init__("Who wins from here?", VerticalScroll(self._bars), self._note)
        self._scenario, self._state, self._step = scenario, state.copy(), step

    @on(Mount)
    @work
    async def _work_out(self) -> None:
        self._show(Chances())
        try:
            await work_out(self._scenario, lambda: {self._step: self._state}, self._show, jobs=1)
        except FistfulError as error:
            self._note.update(plain(error))

    def _show(self, chances: Chances) -> None:
        state, chance = self._state, chances.at(self._step)
        rows = [
            (f"{team_mark(index)} {team}", colours().team(index), chance.win[team] if chance else None)
            for index, team in enumerate(state.teams)
        ]
        if chance and (draw := 1 - sum(chance.win.values())) > 1e-9:
            rows.append(("  a draw", colours().faint, draw))
        columns = Column(max_width=20, no_wrap=True), Column(width=4, justify="right")
        table = Table.grid(*columns, padding=(0, 1))
        for who, colour, share in rows:
            figure = "…" if share is None else percent(share)
            table.add_row(Text(one_line(who), colour), figure, Text("█" * round(_BAR * (share or 0)), colour))
        self._bars.update(table)
        if state.ended or not state.contested:
            note = f"{verdict(state)}."
        elif chances.progress < 1 or not chance:
            so_far = f": {chance.fights} fights so far" if chance else ""
            note = f"Bots are playing on with fresh dice{so_far}."
        else:
            margin = f"Good to about {100 * MARGIN:.0f} points."
            note = f"From {chance.fights} fights on fresh dice. {chances.heading} {margin}"
        self._note.update(plain(note))
