"""The command that opens a players' view of the fight, for the GM to copy."""

import os
import shlex
from pathlib import Path
from subprocess import list2cmdline

from textual.widgets import Static

from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State
from fistful.sim.util.words import fold, listed
from fistful.tui.screens.navigator import Navigator
from fistful.tui.widgets.dialogs import Dialog
from fistful.tui.widgets.form import FieldRow
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.stepper import Stepper
from fistful.tui.widgets.text import plain


def players_team(state: State, hidden: frozenset[str]) -> str:
    """The party. If none is named, a team that people play, and by choice one with nobody hidden."""
    scenario = state.scenario
    if scenario.party in state.teams and (state.stage or scenario.document.get("party")):
        return scenario.party
    played = [fighter.team for fighter in state.fighters.values() if fighter.control is Control.HUMAN]
    hiding = {state.fighters[name].team for name in hidden}
    return min(played or state.teams, key=lambda team: (fold(team) != "party", team in hiding))


class PlayersView(Dialog[bool]):
    app: Navigator

    CSS = """
    PlayersView .dialog { width: 100%; max-width: 100%; padding: 1 0; border-left: none; border-right: none; }
    PlayersView #command { margin: 1 0; text-style: bold; }
    """
    HINTS = (Hint("←→", "Team"), Hint("c", "Copy", "copy"), Hint("Esc", "Close", "dismiss(True)"))
    BINDINGS = bindings(HINTS, {"Enter": "copy"}, priority=True)

    def __init__(self, log: Path, state: State, hidden: frozenset[str]) -> None:
        self._log, self._team = log, Stepper(tuple(state.teams), players_team(state, hidden))
        self._command = Static(plain(self.command), id="command")
        names = listed(name for name in state.fighters if name in hidden) or "nobody"
        team = FieldRow("Run this in another terminal, for the team", self._team)
        # The box has no sides, so that a mouse can select the command.
        super().__init__(
            "A view for the players", team, self._command, Static(plain(f"Hidden now: {names}."))
        )

    @property
    def command(self) -> str:
        words = ["fistful", "watch", str(self._log.absolute()), "--as", self._team.value]
        return list2cmdline(words) if os.name == "nt" else shlex.join(words)

    def on_stepper_changed(self) -> None:
        self._command.update(plain(self.command))

    def action_copy(self) -> None:
        self.app.copy(self.command)
