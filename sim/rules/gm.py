"""What the GM and the players do outside the rules: talk, and the GM's changes to the fight."""

from attrs import evolve

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model import commands
from fistful.sim.model.commands import Command
from fistful.sim.model.events import (
    BonusGiven,
    Cued,
    Event,
    FighterRemoved,
    HandedOver,
    Placed,
    Reordered,
    RollersChosen,
    Said,
    Voice,
)
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import Bonus, State, Status
from fistful.sim.rules import hiding
from fistful.sim.rules.enlisting import enlist
from fistful.sim.rules.game import game_of
from fistful.sim.rules.game_part import Decider
from fistful.sim.rules.legality import named, require_no_request
from fistful.sim.rules.moments import fire
from fistful.sim.rules.movement import require_room
from fistful.sim.rules.newcomers import bring_in, fresh_sheet, numbered_name
from fistful.sim.rules.play import Play
from fistful.sim.rules.sheet_checks import faults
from fistful.sim.rules.tracks import standing_status
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold, hint, is_blank, match, printable


def checked_text(text: str, what: str, limit: int = limits.TEXT_LENGTH) -> str:
    if not text.strip():
        raise IllegalAction(f"the {what} is empty")
    if len(text) > limit:
        raise IllegalAction(f"the {what} is past the limit of {limit} characters")
    return printable(text.strip())


def checked_name(name: str) -> str:
    if is_blank(name):
        raise IllegalAction("the name is empty")
    return " ".join(checked_text(name, "name", limits.NAME_LENGTH).split())


def _describe(play: Play, command: commands.Describe) -> None:
    play.emit(Said(Voice.DESCRIBE, None, checked_text(command.text, "text")))


def _declare(play: Play, command: commands.Declare) -> None:
    state = play.state
    play.emit(Said(Voice.DECLARE, named(state, command.who).name, checked_text(command.text, "text")))


def _narrate(play: Play, command: commands.Narrate) -> None:
    state = play.state
    by_gm = not command.who or (fold(command.who) == "gm" and not match(command.who, state.fighters))
    teller = None if by_gm else state.fighter(command.who).name
    events: list[Event] = [Said(Voice.NARRATE, teller, checked_text(command.text, "text"))]
    if command.consequence.strip():
        events.append(Said(Voice.CONSEQUENCE, None, checked_text(command.consequence, "consequence")))
    play.emit(*(events))


def _note(play: Play, command: commands.Note) -> None:
    play.emit(Said(Voice.NOTE, None, checked_text(command.text, "note")))


def _hand_over(play: Play, command: commands.HandOver) -> None:
    state = play.state
    play.emit(HandedOver(named(state, command.who).name, command.control))


def _real_dice(play: Play, command: commands.RealDice) -> None:
    state = play.state
    names = dict.fromkeys(state.fighter(name).name for name in command.rollers)
    play.emit(RollersChosen(tuple(names), command.everyone))


def _drop_script(play: Play, command: commands.DropScript) -> None:
    state = play.state
    if not state.script_left:
        raise IllegalAction("no steps of the script are left")
    play.emit(Cued(0))


def models(state: State) -> dict[str, Sheet]:
    """What `AddFighter.like` can name. A template comes before a fighter of the same name."""
    scenario = state.scenario
    sheets = {name: fighter.sheet for name, fighter in state.fighters.items()}
    sheets |= {sheet.name: sheet for sheet in scenario.fighters if sheet.name not in sheets}
    return {**scenario.templates, **sheets, **scenario.templates}


def _add_fighter(play: Play, command: commands.AddFighter) -> None:
    state = play.state
    require_no_request(state)
    if len(state.fighters) >= limits.FIGHTERS:
        raise IllegalAction(f"a fight is limited to {limits.FIGHTERS} fighters")
    like = match(command.like, models(state))
    if like is None:
        raise IllegalAction(
            f"no template or fighter is called '{command.like}'{hint(command.like, models(state))}"
        )
    sheet = models(state)[like]
    name = checked_name(command.name or numbered_name(state, like))
    if match(name, state.fighters):
        raise IllegalAction(f"there is already a fighter called '{name}'")
    team = checked_name(command.team or sheet.team or name)
    team = match(team, state.teams) or team
    game = game_of(state)
    sheet = fresh_sheet(sheet, name, team, command.at)
    if command.hidden is not None:
        sheet = evolve(sheet, hidden=command.hidden)
    for _, fault in faults(game, sheet, state.rules):
        raise IllegalAction(fault)
    fighter = enlist(game, sheet, state.rules)
    require_room(state, fighter, command.at)
    bring_in(play, fighter)


def _remove_fighter(play: Play, command: commands.RemoveFighter) -> None:
    state = play.state
    require_no_request(state)
    fighter = named(state, command.who)
    if len(state.fighters) == 1:
        raise IllegalAction(f"{fighter.name} is the only fighter left")
    play.emit(*game_of(state).displaced(fighter), FighterRemoved(fighter.name))


def _place(play: Play, command: commands.Place) -> None:
    state = play.state
    require_no_request(state)
    game, fighter = game_of(state), named(state, command.who)
    require_room(state, fighter, command.to)
    arrives = fighter.status is Status.WAITING
    status = standing_status(state, fighter)
    play.emit(*game.displaced(fighter), Placed(fighter.name, command.to, status))
    if arrives:
        fire(play, fighter, Moment.FIGHT_START)


def _reorder(play: Play, command: commands.Reorder) -> None:
    state = play.state
    name = named(state, command.who).name
    if name not in state.order:
        raise IllegalAction("there is no turn order yet")
    if not 1 <= command.position <= len(state.order):
        raise IllegalAction(f"the turn order has places 1 to {len(state.order)}")
    order = [other for other in state.order if other != name]
    order.insert(command.position - 1, name)
    play.emit(Reordered(tuple(order), tuple(other for other in order if other in state.queue)))


def _grant(play: Play, command: commands.Grant) -> None:
    state = play.state
    if not command.value:
        raise IllegalAction("a bonus of 0 changes nothing")
    until = state.round + command.rounds - 1 if command.rounds else None
    bonus = Bonus(named(state, command.who).name, checked_name(command.name), command.value, until)
    play.emit(BonusGiven(bonus, by_gm=True))


DECIDERS: dict[type[Command], Decider] = {
    **hiding.DECIDERS,
    commands.Describe: _describe,
    commands.Declare: _declare,
    commands.Narrate: _narrate,
    commands.Note: _note,
    commands.HandOver: _hand_over,
    commands.RealDice: _real_dice,
    commands.DropScript: _drop_script,
    commands.AddFighter: _add_fighter,
    commands.RemoveFighter: _remove_fighter,
    commands.Place: _place,
    commands.Reorder: _reorder,
    commands.Grant: _grant,
}
