"""When a fight is over, and why."""

from fistful.sim.grid import label
from fistful.sim.mechanics.active_traits import actions_of, active_traits, held
from fistful.sim.model.events import Cause, FightEnded, nearest_miss
from fistful.sim.model.scenario import Objective
from fistful.sim.model.state import UP, Ending, State, Status
from fistful.sim.rules.game import Game
from fistful.sim.util.words import fold

_WAITING = Status.WAITING


def _end(
    game: Game,
    state: State,
    ending: Ending,
    cause: Cause,
    winner: str | None,
    subject: str | None = None,
) -> FightEnded:
    clock = state.clock + state.round * game.round_seconds
    return FightEnded(ending, winner, cause, subject, state.round, clock)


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


def decided(game: Game, state: State) -> FightEnded | None:
    """The ending that holds at this moment, without waiting for the round to finish."""
    if not state.contested:
        return None
    victory = state.scenario.victory
    for team, objective in victory.items() if victory else ():
        if achieved := _achieved(state, team, objective):
            return _end(game, state, Ending.VICTORY, achieved[0], team, achieved[1])
    fighters = state.fighters.values()
    for first in fighters:
        if first.status is UP or first.status is _WAITING:
            for other in reversed(fighters):  # teams are mostly listed one after another
                if other.team != first.team and (other.status is UP or other.status is _WAITING):
                    return None
            return _end(game, state, Ending.VICTORY, Cause.LAST_STANDING, first.team)
    return _end(game, state, Ending.STALEMATE, Cause.NOBODY_STANDING, None)


def _can_still_win(state: State, team: str, objective: Objective) -> bool:
    members = [fighter for fighter in state.standing() if fighter.team == team]
    if members and (objective.survive or objective.complete):
        return True
    regions = state.board.regions
    return any(regions.get(cell) == regions[member.at] for member in members for cell in objective.reach)


def _anything_may_happen(state: State) -> bool:
    """Whether anyone alive has an action or an `on`, or the map has an `on`."""
    book = state.mechanics
    traits = [book.by_mark[ground.mark] for ground in state.board.own_shown]
    for fighter in state.fighters.values():
        if fighter.status not in (Status.DEAD, Status.FLED):
            if actions_of(state, fighter):
                return True
            wielded = held(book, fighter.sheet.gear_traits)
            traits += [*active_traits(state, fighter).held, *(each.trait for each in wielded)]
    traits += [book.by_name[trait.aura.gives] for trait in traits if trait.aura]
    return any(trait.on or trait.actions for trait in traits)


def _deadlock(game: Game, state: State) -> Cause | None:
    """Why no standing fighter can ever damage an enemy, nor heal someone who then could, if that is so."""
    if state.mechanics is not None and _anything_may_happen(state):
        return None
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
    if combat := game.combat:
        for healed in (each for healer in state.standing() for each in combat.revived(state, healer)):
            if any(game.harmless(state, healed, enemy) is None for enemy in state.enemies(healed)):
                return None
    return nearest_miss(causes)


def at_round_end(game: Game, state: State) -> FightEnded | None:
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
