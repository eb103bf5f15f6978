"""What the GM and the players do outside the rules: talk, and the GM's changes to the fight."""

from attrs import evolve

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model import commands
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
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
from fistful.sim.model.state import UP, Bonus, State, Status
from fistful.sim.rules import hiding
from fistful.sim.rules.game import Decider
from fistful.sim.rules.legality import named, require_no_request
from fistful.sim.rules.moments import fire
from fistful.sim.rules.movement import require_room
from fistful.sim.rules.newcomers import bring_in, fresh_sheet, numbered_name
from fistful.sim.rules.play import InPlay, Play
from fistful.sim.rules.registry import game_of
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


def _describe(state: State, command: commands.Describe, dice: Dice) -> list[Event]:
    return [Said(Voice.DESCRIBE, None, checked_text(command.text, "text"))]


def _declare(state: State, command: commands.Declare, dice: Dice) -> list[Event]:
    return [Said(Voice.DECLARE, named(state, command.who).name, checked_text(command.text, "text"))]


def _narrate(state: State, command: commands.Narrate, dice: Dice) -> list[Event]:
    by_gm = not command.who or (fold(command.who) == "gm" and not match(command.who, state.fighters))
    teller = None if by_gm else state.fighter(command.who).name
    events: list[Event] = [Said(Voice.NARRATE, teller, checked_text(command.text, "text"))]
    if command.consequence.strip():
        events.append(Said(Voice.CONSEQUENCE, None, checked_text(command.consequence, "consequence")))
    return events


def _note(state: State, command: commands.Note, dice: Dice) -> list[Event]:
    return [Said(Voice.NOTE, None, checked_text(command.text, "note"))]


def _hand_over(state: State, command: commands.HandOver, dice: Dice) -> list[Event]:
    return [HandedOver(named(state, command.who).name, command.control)]


def _real_dice(state: State, command: commands.RealDice, dice: Dice) -> list[Event]:
    names = dict.fromkeys(state.fighter(name).name for name in command.rollers)
    return [RollersChosen(tuple(names), command.everyone)]


def _drop_script(state: State, command: commands.DropScript, dice: Dice) -> list[Event]:
    if not state.script_left:
        raise IllegalAction("no steps of the script are left")
    return [Cued(0)]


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
    for _, fault in game.proofing.faults(sheet, state.rules):
        raise IllegalAction(fault)
    fighter = game.enlist(sheet, state.rules)
    require_room(state, fighter, command.at)
    bring_in(play, fighter)


def _remove_fighter(state: State, command: commands.RemoveFighter, dice: Dice) -> list[Event]:
    require_no_request(state)
    fighter = named(state, command.who)
    if len(state.fighters) == 1:
        raise IllegalAction(f"{fighter.name} is the only fighter left")
    return [*game_of(state).displaced(state, fighter), FighterRemoved(fighter.name)]


def _place(play: Play, command: commands.Place) -> None:
    state = play.state
    require_no_request(state)
    game, fighter = game_of(state), named(state, command.who)
    require_room(state, fighter, command.to)
    arrives = fighter.status is Status.WAITING
    status = UP if fighter.hp_left else Status.DEAD if fighter.status is Status.DEAD else game.fallen(fighter)
    play.emit(*game.displaced(state, fighter), Placed(fighter.name, command.to, status))
    if arrives:
        fire(play, fighter, Moment.FIGHT_START)


def _reorder(state: State, command: commands.Reorder, dice: Dice) -> list[Event]:
    name = named(state, command.who).name
    if name not in state.order:
        raise IllegalAction("there is no turn order yet")
    if not 1 <= command.position <= len(state.order):
        raise IllegalAction(f"the turn order has places 1 to {len(state.order)}")
    order = [other for other in state.order if other != name]
    order.insert(command.position - 1, name)
    return [Reordered(tuple(order), tuple(other for other in order if other in state.queue))]


def _grant(state: State, command: commands.Grant, dice: Dice) -> list[Event]:
    if not command.value:
        raise IllegalAction("a bonus of 0 changes nothing")
    until = state.round + command.rounds - 1 if command.rounds else None
    bonus = Bonus(named(state, command.who).name, checked_name(command.name), command.value, until)
    return [BonusGiven(bonus, by_gm=True)]


DECIDERS: dict[type[Command], Decider | InPlay] = {
    **hiding.DECIDERS,
    commands.Describe: _describe,
    commands.Declare: _declare,
    commands.Narrate: _narrate,
    commands.Note: _note,
    commands.HandOver: _hand_over,
    commands.RealDice: _real_dice,
    commands.DropScript: _drop_script,
    commands.AddFighter: InPlay(_add_fighter),
    commands.RemoveFighter: _remove_fighter,
    commands.Place: InPlay(_place),
    commands.Reorder: _reorder,
    commands.Grant: _grant,
}
