"""The start of a fight: the first of a run, or the next."""

from attrs import evolve

from fistful.sim.mechanics.active_traits import outfit, share_numbers
from fistful.sim.model.commands import NextFight
from fistful.sim.model.events import FightBegan
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.rules.enlisting import carry_over, enlist
from fistful.sim.rules.legality import require_no_request
from fistful.sim.rules.placement import gather
from fistful.sim.rules.play import Play
from fistful.sim.util.errors import IllegalAction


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
    state: State = State(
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
    cells = gather(following.board, {team: len(joining)}, taken, placed)[team]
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
    require_no_request(state)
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
