"""When a fight is over, and why."""

from fistful.sim.grid import label
from fistful.sim.model.events import Cause, FightEnded
from fistful.sim.model.scenario import Objective
from fistful.sim.model.state import UP, Ending, State, Status
from fistful.sim.rules.stalemates import stalemate
from fistful.sim.util.words import fold

_WAITING = Status.WAITING


def _end(state: State, cause: Cause, winner: str | None = None, subject: str | None = None) -> FightEnded:
    drawn = Ending.ROUND_LIMIT if cause is Cause.ROUND_LIMIT else Ending.STALEMATE
    clock = state.clock + state.round * state.game.file.round_seconds
    return FightEnded(drawn if winner is None else Ending.VICTORY, winner, cause, subject, state.round, clock)


def _achieved(state: State, team: str, objective: Objective) -> tuple[Cause, str] | None:
    quarry = state.fighters.get(objective.down or "")
    if quarry and quarry.status in (Status.DOWN, Status.DEAD):
        return Cause.DOWNED, quarry.name
    for passed_by, name in state.completed:
        if passed_by == team and objective.complete and fold(name) == fold(objective.complete):
            return Cause.COMPLETED, name
    for fighter in state.standing() if objective.reach else ():
        if fighter.team == team and fighter.at in objective.reach:
            return Cause.REACHED, label(fighter.at)
    return None


def decided(state: State) -> FightEnded | None:
    """The ending that holds at this moment, without waiting for the round to finish."""
    if not state.contested:
        return None
    victory = state.scenario.victory
    for team, objective in victory.items() if victory else ():
        if achieved := _achieved(state, team, objective):
            return _end(state, achieved[0], team, achieved[1])
    fighters = state.fighters.values()
    for first in fighters:
        if first.status is UP or first.status is _WAITING:
            for other in reversed(fighters):  # teams are mostly listed one after another
                if other.team != first.team and (other.status is UP or other.status is _WAITING):
                    return None
            return _end(state, Cause.LAST_STANDING, first.team)
    return _end(state, Cause.NOBODY_STANDING)


def at_round_end(state: State) -> FightEnded | None:
    if state.contested:
        goals = state.scenario.victory.items()
        due = [team for team, goal in goals if goal.survive is not None and state.round >= goal.survive]
        lasted = [team for team in due if any(fighter.team == team for fighter in state.standing())]
        if len(lasted) == 1:  # two that last together fight on, so that the file's order gives no edge
            return _end(state, Cause.SURVIVED, lasted[0])
        if not state.script_left and (cause := stalemate(state)):
            return _end(state, cause)
    if state.round >= state.scenario.max_rounds:
        return _end(state, Cause.ROUND_LIMIT)
    return None
