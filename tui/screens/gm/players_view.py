"""The command that opens a players' view of the fight, for the GM to copy."""

import os
import shlex
from pathlib import Path
from subprocess import list2cmdline
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.widgets import Static

from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State
from fistful.sim.util.words import fold, listed
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.form import Field
from fistful.tui.widgets.keybar import Hint
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import plain


def watch_command(log: Path, team: str) -> str:
    words = ["fistful", "watch", str(log.absolute()), "--as", team]
    return list2cmdline(words) if os.name == "nt" else shlex.join(words)


def players_team(state: State, hidden: frozenset[str]) -> str:
    """The party. If none is named, a team that people play, and by choice one with nobody hidden."""
    scenario = state.scenario
    if scenario.party in state.teams and (state.stage or scenario.document.get("party")):
        return scenario.party
    played = [fighter.team for fighter in state.fighters.values() if fighter.control is Control.HUMAN]
    hiding = {state.fighters[name].team for name in hidden}
    return min(played or state.teams, key=lambda team: (fold(team) != "party", team in hiding))


class PlayersView(Dialog[bool]):
    CSS = """
    PlayersView .dialog { width: 100%; max-width: 100%; padding: 1 0; border-left: none; border-right: none; }
    PlayersView #command { margin: 1 0; text-style: bold; }
    """
    HINTS = (Hint("←→", "Team"), Hint("c", "Copy", "copy"), Hint("Esc", "Close", "dismiss(True)"))
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("c,enter", "copy", priority=True),
        Binding("escape", "dismiss(True)"),
    ]

    def __init__(self, log: Path, state: State, hidden: frozenset[str]) -> None:
        super().__init__()
        self._log, self._team = log, Stepper(tuple(state.teams), players_team(state, hidden))
        self._hidden = [name for name in state.fighters if name in hidden]

    @property
    def command(self) -> str:
        return watch_command(self._log, self._team.value)

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as box:  # it has no sides, so that a mouse can select the command
            box.border_title = "A view for the players"
            yield Field("Run this in another terminal, for the team", self._team)
            yield Static(plain(self.command), id="command")
            yield Static(plain(f"Hidden now: {listed(self._hidden) or 'nobody'}."))

    def on_stepper_changed(self) -> None:
        self.query_one("#command", Static).update(plain(self.command))

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(self.command)
        self.notify("Copied, if your terminal allows it.")
