"""What opens over a replay: the fight in figures, taking it over from a step, and exporting it."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rich.console import Group
from rich.table import Table
from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.export.page import page
from fistful.sim.log.reader import Log
from fistful.sim.log.store import new_log_path
from fistful.sim.log.summary import HEADINGS, Summary, Totals, figures, summarise
from fistful.sim.log.view.censor import seen_by, teams_in
from fistful.sim.log.writer import branch
from fistful.sim.model.commands import DropScript, HandOver
from fistful.sim.model.dice import fresh_seed
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State, Status
from fistful.sim.model.win_chances import Chances
from fistful.sim.story import verdict
from fistful.sim.util.files import write_text
from fistful.tui.session import Session
from fistful.tui.theme import colours
from fistful.tui.widgets.dialogs import Dialog, ask_for_path, lettered, numbered, question
from fistful.tui.widgets.form import FIELD_HINTS, NEXT_FIELD, field_rows
from fistful.tui.widgets.keybar import CLOSE, Hint, bindings
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import heading, one_line

_NOTABLE = 2
"""The standard deviations beyond which luck is worth a word."""
_SAME, _FRESH = "the same: one choice gives one result", "fresh ones"
_DROP, _FOLLOW = "set the rest of it aside", "play it to its end first"
_FORMS = {
    "h": ("HTML: one page that steps through the fight", ".html", FORMATS["html"]),
    "m": ("Markdown: the story, for a forum or notes", ".md", FORMATS["md"]),
    "c": ("CSV: a row for each roll", ".csv", FORMATS["csv"]),
    "r": ("Recap: a page of story with no sums", "-recap.md", RECAPS["md"]),
}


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


class Takeover(NamedTuple):
    teams: Collection[str]
    """Those that a person plays. Bots have the rest."""
    fresh: bool
    scripted: bool


def take_over(log: Log, step: int, takeover: Takeover) -> Session:
    """A session that goes on from after `step`, in a new log."""
    path = new_log_path(f"{log.scenario.name} what if")
    fight, writer = branch(log, step, path, fresh_seed() if takeover.fresh else None)
    try:
        for fighter in list(fight.state.fighters.values()):
            control = Control.HUMAN if fighter.team in takeover.teams else Control.BOT
            if fighter.control is not control and fighter.status is not Status.DEAD:
                fight.apply(HandOver(who=fighter.name, control=control))
        if fight.state.script_left and not takeover.scripted:
            fight.apply(DropScript())
    except BaseException:
        writer.close()
        raise
    return Session(fight, writer)


class WhatIf(Dialog[Takeover]):
    HINTS = (*FIELD_HINTS, Hint("Enter", "Take over", "begin"), Hint("Esc", "Cancel", "dismiss"))
    BINDINGS = bindings(HINTS, NEXT_FIELD)

    def __init__(self, state: State, step: int) -> None:
        self._sides: dict[str, Collection[str]] = {f"team {team}": [team] for team in state.teams}
        self._sides |= {"every side": state.teams, "nobody: watch the bots": []}
        people = (fighter for fighter in state.fighters.values() if fighter.control is Control.HUMAN)
        likeliest = next(people, state.decider)
        self._side = Stepper(list(self._sides), likeliest and f"team {likeliest.team}")
        self._dice = Stepper((_SAME, _FRESH), _SAME)
        self._script = Stepper((_DROP, _FOLLOW), _DROP if state.script_left else _FOLLOW)
        rows = [("You play", self._side), ("Dice", self._dice)]
        rows += [("Script", self._script)] * bool(state.script_left)
        words = question(f"Play on from step {step}, in a new log. This one does not change.")
        super().__init__("What if", words, *field_rows(rows))

    def action_begin(self) -> None:
        teams = self._sides[self._side.value]
        self.dismiss(Takeover(teams, self._dice.value == _FRESH, self._script.value == _FOLLOW))


async def export(log: Log, chances: Chances) -> Path | None:
    """Ask for a format and a file, and write it. Call this from a worker."""
    stem, titles = log.path.stem, {key: title for key, (title, _, _) in _FORMS.items()}
    key = await lettered("Export", **titles, p="For the players: only what one team saw...").answer()
    if key == "p" and (team := await numbered("As which team?", {t: t for t in teams_in(log)}).answer()):
        log, stem = seen_by(log, team), f"{stem}-players"
        key = await lettered(f"Export as {log.viewer}", **titles).answer()
    if key not in _FORMS:
        return None
    _, ending, text_of = _FORMS[key]
    if text_of is page and chances.progress == 1 and log.viewer is None:
        text_of = partial(page, chances=chances)
    name, keep = stem + ending, log.path
    return await ask_for_path("Export", name, lambda to: write_text(to, text_of(log), force=True), keep=keep)
