"""The fight in figures."""

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

from fistful.sim.log.reader import Log
from fistful.sim.log.summary import HEADINGS, Summary, Totals, figures, summarise
from fistful.sim.story import verdict
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.keybar import CLOSE, Hint, bindings
from fistful.tui.widgets.text import heading, one_line

_NOTABLE = 2
"""The standard deviations beyond which luck is worth a word."""


def _luck(team: str, tally: Totals) -> str:
    rolled = f"{team} rolled {tally.successes} successes against {tally.expected:.1f} expected"
    if abs(tally.deviations) < 1:
        return f"{rolled}: ordinary luck."
    degree = "very" if abs(tally.deviations) >= _NOTABLE else "a little"
    return f"{rolled}: {degree} {'lucky' if tally.luck > 0 else 'unlucky'}."


class SummaryModal(Dialog[None]):
    BINDINGS = bindings({"s q": "dismiss"})

    def __init__(self, log: Log, whole: Summary, step: int) -> None:
        self._body = Static()
        super().__init__("Summary", VerticalScroll(self._body))
        self._log, self._whole, self._step = log, whole, step

    def on_mount(self) -> None:
        self.action_span(True)

    def action_span(self, whole: bool) -> None:
        timeline = self._log.timeline
        summary = self._whole if whole else summarise(timeline, self._step)
        state = timeline.state_at(timeline.last if whole else self._step)
        table = Table(box=None, padding=(0, 1, 0, 0), header_style=colours().faint, expand=True)
        table.add_column(overflow="fold")
        for title in HEADINGS:
            table.add_column(title, justify="left" if title == "Defences" else "right", overflow="fold")
        for name, tally, is_team in summary.rows():
            colour = colours().team(state.teams.index(name)) if is_team and name in state.teams else ""
            label = Text(" " * (not is_team) + one_line(name), colour)
            table.add_row(label, *map(Text, figures(tally)), style="bold" if is_team else None)
        luck = (Text(one_line(_luck(team, tally))) for team, tally in summary.teams.items() if tally.dice)
        self._body.update(Group(heading(verdict(state)), "", table, "", *luck))
        so_far = Hint("t", f"To step {self._step}", "span(False)", not whole)
        self.keys.show(Hint("w", "Whole fight", "span(True)", whole), so_far, CLOSE)
