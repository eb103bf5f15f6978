"""The end of a fight: who won, and at what cost."""

from collections import Counter

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

from fistful.sim.log.summary import format_dealt, summarise
from fistful.sim.model.state import UP, State, Status
from fistful.sim.model.timeline import Timeline
from fistful.sim.story import verdict
from fistful.tui.theme import colours
from fistful.tui.widgets.cards import name_text, team_text
from fistful.tui.widgets.text import heading


def _cost(timeline: Timeline, state: State, team: str) -> Text:
    """Wounds that its fighters began with are no cost of this fight."""
    members = [each for each in state.fighters.values() if each.team == team and not each.summoner]
    start = next((now for _, now in timeline.walk() if now.stage == state.stage), state).fighters
    had = sum(start[each.name].hp_left if each.name in start else each.hp for each in members)
    lost = max(0, had - sum(each.hp_left for each in members))
    counts = Counter(each.status for each in members)
    costs = [f" lost {lost} of {had} HP", f"{counts[UP]} of {len(members)} standing"]
    costs += [f"{counts[status]} {status}" for status in Status if status is not UP and counts[status]]
    return Text.assemble(team_text(state, team), ", ".join(costs))


class ResultView(VerticalScroll):
    def __init__(self, timeline: Timeline, state: State) -> None:
        teams = sorted(state.teams, key=lambda team: team != state.winner)
        costs, tallies = [_cost(timeline, state, team) for team in teams], summarise(timeline).fighters
        table = Table(box=None, header_style=f"not bold {colours().faint}", padding=(0, 2, 0, 0))
        table.add_column("In the run so far" if state.stage else "", no_wrap=True, max_width=24)
        for title in ("HP left", "Attacks hit", "Dealt", "Taken", "Luck"):
            table.add_column(title, justify="right")
        for fighter in sorted(state.fighters.values(), key=lambda each: each.team != state.winner):
            tally = tallies[fighter.name]
            health = f"{fighter.hp_left}/{fighter.hp}" if fighter.status is UP else fighter.status
            figures = f"{tally.hits} of {tally.attacks}", format_dealt(tally), str(tally.taken)
            table.add_row(name_text(state, fighter), health, *figures, f"{tally.luck:+z.1f}")
        super().__init__(Static(Group(heading(verdict(state)), "", *costs, "", table)))
        self._lines = len(teams) + len(state.fighters) + 6

    def lines(self, width: int, stacked: bool) -> int:
        return self._lines

    def on_mount(self) -> None:
        self.focus()
