"""When a fight is over, and why."""

from fistful.sim.grid import label
from fistful.sim.model.events import Cause, FightEnded, nearest_miss
from fistful.sim.model.scenario import Objective
from fistful.sim.model.state import UP, AnyState, Ending, Status
from fistful.sim.rules.game import AnyGame
from fistful.sim.util.words import fold

_WAITING = Status.WAITING


def _end(
    game: AnyGame,
    state: AnyState,
    ending: Ending,
    cause: Cause,
    winner: str | None,
    subject: str | None = None,
) -> FightEnded:
    clock = state.clock + state.round * game.round_seconds
    return FightEnded(ending, winner, cause, subject, state.round, clock)


def _achieved(state: AnyState, team: str, objective: Objective) -> tuple[Cause, str] | None:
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


def decided(game: AnyGame, state: AnyState) -> FightEnded | None:
    """The ending that holds at this moment, without waiting for the round to finish."""
    if not state.contested:
        return None
    for team, objective in state.scenario.victory.items():
        if achieved := _achieved(state, team, objective):
            return _end(game, state, Ending.VICTORY, achieved[0], team, achieved[1])
    left = None
    for fighter in state.fighters.values():
        if fighter.team != left and (fighter.status is UP or fighter.status is _WAITING):
            if left is not None:
                return None
            left = fighter.team
    if left is None:
        return _end(game, state, Ending.STALEMATE, Cause.NOBODY_STANDING, None)
    return _end(game, state, Ending.VICTORY, Cause.LAST_STANDING, left)


def _can_still_win(state: AnyState, team: str, objective: Objective) -> bool:
    members = [fighter for fighter in state.standing() if fighter.team == team]
    if members and (objective.survive or objective.complete):
        return True
    regions = state.board.regions
    return any(regions.get(cell) == regions[member.at] for member in members for cell in objective.reach)


def _deadlock(game: AnyGame, state: AnyState) -> Cause | None:
    """Why no standing fighter can ever damage an enemy, if that is so."""
    causes = set()
    fighters = state.fighters.values()
    for fighter in fighters:
        if fighter.status is not UP:
            continue
        for enemy in fighters:
            if enemy.team != fighter.team and enemy.status is UP:
                cause = game.harmless(state, fighter, enemy)
                if cause is None:
                    return None
                causes.add(cause)
    if any(fighter.status is _WAITING for fighter in fighters):
        return None
    if any(_can_still_win(state, *objective) for objective in state.scenario.victory.items()):
        return None
    return nearest_miss(causes)


def at_round_end(game: AnyGame, state: AnyState) -> FightEnded | None:
    if state.contested:
        lasted = [
            team
            for team, objective in state.scenario.victory.items()
            if objective.survive is not None
            and state.round >= objective.survive
            and any(fighter.team == team for fighter in state.standing())
        ]
        if len(lasted) == 1:  # two that last together fight on, so that the file's order gives no edge
            return _end(game, state, Ending.VICTORY, Cause.SURVIVED, lasted[0])
        if not state.script_left and (cause := _deadlock(game, state)):
            return _end(game, state, Ending.STALEMATE, cause, None)
    if state.round >= state.scenario.max_rounds:
        return _end(game, state, Ending.ROUND_LIMIT, Cause.ROUND_LIMIT, None)
    return None
