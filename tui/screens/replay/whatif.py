"""Taking over a logged fight from one of its steps."""

from collections.abc import Collection
from typing import NamedTuple

from fistful.sim.log.reader import Log
from fistful.sim.log.store import new_log_path
from fistful.sim.log.writer import branch
from fistful.sim.model.commands import DropScript, HandOver
from fistful.sim.model.dice import fresh_seed
from fistful.sim.model.sheet import Control
from fistful.sim.model.state import State, Status
from fistful.tui.session import Session
from fistful.tui.widgets.dialogs import Dialog, question
from fistful.tui.widgets.form import FIELD_HINTS, NEXT_FIELD, field_rows
from fistful.tui.widgets.keybar import Hint, bindings
from fistful.tui.widgets.stepper import Stepper

_SAME, _FRESH = "the same: one choice gives one result", "fresh ones"
_DROP, _FOLLOW = "set the rest of it aside", "play it to its end first"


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
        script = [("Script", self._script)] * bool(state.script_left)
        words = question(f"Play on from step {step}, in a new log. This one does not change.")
        super().__init__(
            "What if", words, *field_rows([("You play", self._side), ("Dice", self._dice), *script])
        )

    def action_begin(self) -> None:
        teams = self._sides[self._side.value]
        self.dismiss(Takeover(teams, self._dice.value == _FRESH, self._script.value == _FOLLOW))
