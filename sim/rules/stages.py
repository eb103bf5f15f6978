"""How fighters enter a fight: at the start of a run, from the last fight, or once it has begun."""

import re
from itertools import count

from attrs import evolve

from fistful.sim.grid import Cell
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.mechanics.traits import outfit, share_numbers
from fistful.sim.model.commands import NextFight
from fistful.sim.model.events import FightBegan, FighterAdded
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import Ending, Fighter, State, Status
from fistful.sim.rules import legality, moments, placement
from fistful.sim.rules.enlisting import carry_over, enlist
from fistful.sim.rules.initiative import precedence, roll_initiative, rolls_once
from fistful.sim.rules.play import Play
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold


def _held_back(fighter: Fighter) -> Fighter:
    if fighter.sheet.arrives > 1:
        fighter.status, fighter.at = Status.WAITING, None
    return fighter


def _is_contested(fighters: dict[str, Fighter]) -> bool:
    return len({fighter.team for fighter in fighters.values()}) > 1


def opening_state(scenario: Scenario) -> State:
    """The state before step 0. It is shared by every fight of the scenario: copy it to change it."""
    if "opening" not in scenario.memo:
        game = scenario.game
        fighters = {each.name: _held_back(enlist(game, each, scenario.rules)) for each in scenario.fighters}
        for fighter in fighters.values():
            outfit(fighter, scenario.mechanics)
        share_numbers(fighters.values(), scenario.mechanics)
        if scenario.saved:
            opening = state_with(scenario, scenario.saved.restored(game, fighters))
            scenario.saved.settle_edits(opening)
            fighters = opening.fighters
        scenario.memo["opening"] = state_with(scenario, fighters)
    state: State = scenario.memo["opening"]
    return state


def state_with(scenario: Scenario, fighters: dict[str, Fighter]) -> State:
    """The state before step 0, given its fighters. It calls no rule, so a log's reader can use it."""
    state = State(
        scenario=scenario.blind,
        board=scenario.board,
        rules=scenario.rules,
        game=scenario.game,
        mechanics=scenario.mechanics,
        fighters=fighters,
        contested=_is_contested(fighters),
        script_left=len(scenario.script),
    )
    if scenario.saved:
        scenario.saved.resume(state)
    return state


def _muster(state: State, following: Scenario) -> dict[str, Fighter]:
    """The next fight's own fighters and the party's survivors, who keep their condition."""
    game, rules = state.game, following.rules
    party = {fighter.name: fighter for fighter in state.members(state.scenario.party)}
    listed = {sheet.name: sheet for sheet in following.fighters}
    joining = [f for f in party.values() if f.name not in listed and f.status is not Status.DEAD]
    team = state.scenario.party
    placed = {sheet.team: sheet.at for sheet in reversed(following.fighters) if sheet.at}
    taken = [sheet.at for sheet in following.fighters if sheet.at]
    cells = placement.gather(following.board, {team: len(joining)}, taken, placed)[team]
    sheets = [
        evolve(fighter.sheet, at=cell, surprised=False, hidden=False, arrives=1, conditions=())
        for fighter, cell in zip(joining, cells, strict=True)
    ]
    fighters = {}
    for sheet in (*sheets, *following.fighters):
        veteran = party.get(sheet.name)
        if veteran is None:
            fighters[sheet.name] = opening_state(following).fighters[sheet.name].copy()
        elif veteran.status is not Status.DEAD:
            fighters[sheet.name] = _held_back(carry_over(game, veteran, evolve(sheet, team=team), rules))
            fighters[sheet.name].control = veteran.control
            outfit(fighters[sheet.name], following.mechanics, veteran)
    veterans = (fighters[name] for name in party if name in fighters)
    share_numbers(fighters.values(), following.mechanics, veterans)
    return fighters


def decide_next_fight(play: Play, command: NextFight) -> None:
    state = play.state
    legality.require_no_request(state)
    following = state.scenario.next
    if following is None:
        raise IllegalAction("the scenario names no next fight")
    if not state.can_go_on:
        raise IllegalAction(f"only a win for {state.scenario.party} leads on to the next fight")
    if state.script_left > 1:
        raise IllegalAction("this must be the script's last step; the next fight has a script of its own")
    fighters = _muster(state, following)
    wiped_out = all(fighter.status is Status.DEAD for fighter in state.members(state.scenario.party))
    everyone, contested = tuple(fighters.values()), _is_contested(fighters) or wiped_out
    play.emit(FightBegan(state.stage + 1, following.name, everyone, contested, len(following.script)))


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
    moments.fire(play, state.fighters[name], Moment.FIGHT_START)
