"""Bringing a fighter into a fight that has begun, for the GM and for a summons."""

import re
from itertools import count

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.mechanics.active_traits import outfit, share_numbers
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.events import FighterAdded
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import Ending, Fighter, State
from fistful.sim.rules.initiative import precedence, roll_initiative, rolls_once
from fistful.sim.rules.moments import fire
from fistful.sim.rules.play import Play
from fistful.sim.util.words import fold


def numbered_name(state: State, like: str) -> str:
    taken = {*map(fold, state.fighters), *(fold(sheet.name) for sheet in state.scenario.fighters)}
    numbered = (f"{re.sub(r'-[0-9]+$', '', like)}-{number}" for number in count(1))
    return next(name for name in numbered if fold(name) not in taken)


def fresh_sheet(sheet: Sheet, name: str, team: str, at: Cell) -> Sheet:
    return evolve(sheet, name=name, team=team, at=at, surprised=False, arrives=1)


def bring_in(play: Play, fighter: Fighter, by: str | None = None) -> None:
    state, name, team = play.state, fighter.name, fighter.team
    outfit(fighter, state.mechanics)
    share_numbers([fighter], state.mechanics, state.fighters.values())
    fighter.score, rolls = (rolls_once(state) and roll_initiative(play, fighter)) or (None, [])
    rank = precedence(state, fighter)
    slower = (i for i, other in enumerate(state.order) if precedence(state, state.fighters[other]) < rank)
    place = next(slower, len(state.order))
    order = (*state.order[:place], name, *state.order[place:])
    # It acts this round only if its place comes after everyone whose turn has begun.
    waiting = {*state.queue, *(each.name for each in state.in_turn_order() if state.is_surprised(each))}
    still_to_come = waiting.difference(state.passed).issuperset(state.order[place:])
    queue = tuple(other for other in order if other in state.queue or (other == name and still_to_come))
    contested = state.contested or any(other != team for other in state.teams)
    reopens = state.ended is Ending.STALEMATE or (state.ended is Ending.VICTORY and team != state.winner)
    clock = state.clock - reopens * state.round * state.game.file.round_seconds  # its next ending adds them
    play.emit(FighterAdded(fighter, order, queue, contested, reopens, clock, by), *rolls)
    fire(play, state.fighters[name], Moment.FIGHT_START)
