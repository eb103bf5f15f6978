"""The GM's edits to a fight: wounds, numbers, conditions, sheets and the ground."""

from collections.abc import Sequence

from fistful.sim.mechanics.active_traits import share_numbers
from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import parse_lasts
from fistful.sim.model import commands
from fistful.sim.model.attack_events import Adjusted
from fistful.sim.model.commands import Command
from fistful.sim.model.effect_events import Amended, Hurt, Included
from fistful.sim.model.events import Term
from fistful.sim.model.gear import PURE
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules import harm
from fistful.sim.rules.attacks import require_nonlethal
from fistful.sim.rules.conditions import afflict, affliction, relieve
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.enlisting import refit
from fistful.sim.rules.game import game_of
from fistful.sim.rules.game_part import Decider
from fistful.sim.rules.gm import checked_name
from fistful.sim.rules.ground import repainted
from fistful.sim.rules.legality import named, require_footing, require_no_request
from fistful.sim.rules.play import Play
from fistful.sim.rules.tracks import Wounds, lost_on, wounds_of
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import hint, listed, match


def _living(state: State, names: Sequence[str], amount: int = 1) -> list[Fighter]:
    """Those of the named who are not dead. It refuses if that is nobody."""
    require_no_request(state)
    if amount < 1:
        raise IllegalAction("the amount must be 1 or more")
    fighters = {each.name: each for each in (named(state, name) for name in names or ("",))}
    living = [fighter for fighter in fighters.values() if fighter.status is not Status.DEAD]
    if not living:
        raise IllegalAction(f"{listed(fighters)} {'are' if len(fighters) > 1 else 'is'} dead")
    return living


def _track(state: State, name: str | None) -> str | None:
    tracks = game_of(state).file.tracks
    if name and not match(name, tracks):
        raise IllegalAction(f"there is no track called '{name}'{hint(name, tracks)}")
    return match(name, tracks) if name else None


def _hurt(play: Play, command: commands.Hurt) -> None:
    state = play.state
    fighters, track = _living(state, command.who, command.amount), _track(state, command.track)
    require_nonlethal(state, command.nonlethal)
    for fighter in fighters:
        if fighter.status is not Status.DEAD:
            play.emit(Hurt(fighter.name, command.amount, PURE, command.nonlethal, (), None, None, track))
            blow = AttackContext(state, None, fighter, {"type": (PURE,)})
            harm.deal(play, blow, command.amount, command.nonlethal, track)


def _adjust(play: Play, command: commands.Adjust) -> None:
    state = play.state
    require_no_request(state)
    fighter = named(state, command.who)
    require_nonlethal(state, bool(command.nonlethal))
    labels = {
        "lethal": "lethal damage",
        "nonlethal": "non-lethal damage",
        "ap": "AP",
        "mp": "MP",
        "hp_left": "HP",
    }
    now = {name: getattr(fighter, name) for name in labels}
    new = now | {name: value for name in labels if (value := getattr(command, name)) is not None}
    if not 0 <= new["hp_left"] <= fighter.hp:
        raise IllegalAction(f"{fighter.name} can have 0 to {fighter.hp} HP")
    if new == now:
        raise IllegalAction(f"that changes none of {fighter.name}'s numbers")
    if min(new.values()) < 0:
        raise IllegalAction("damage, AP and MP cannot be negative")
    wounds = Wounds(new["lethal"], new["nonlethal"], fighter.tracks)
    if new["hp_left"] != now["hp_left"]:
        wounds = Wounds(fighter.hp - new["hp_left"], 0, fighter.tracks)
    if (lost := wounds.lethal + wounds.nonlethal) > fighter.hp:
        raise IllegalAction(f"{fighter.name}'s track has {fighter.hp} boxes, too few for {lost} damage")
    if wounds != wounds_of(fighter):
        require_footing(state, fighter)
    changed = tuple(Term(label, new[name]) for name, label in labels.items() if new[name] != now[name])
    play.emit(Adjusted(fighter.name, new["ap"], new["mp"], changed))
    if wounds != wounds_of(fighter):
        play.emit(*harm.wounds_set(state, fighter, wounds))


def _impair(play: Play, command: commands.Impair) -> None:
    fighter, attributes = named(play.state, command.who), game_of(play.state).file.attributes
    if not match(command.stat, attributes):
        raise IllegalAction(f"there is no attribute called '{command.stat}'{hint(command.stat, attributes)}")
    event = harm.ability_changed(fighter, command.stat, -command.points, by_gm=True)
    if not event.change:
        raise IllegalAction(f"that leaves {fighter.name}'s {command.stat} as it is")
    play.emit(event)


def _heal(play: Play, command: commands.Heal) -> None:
    fighters = _living(play.state, command.who, command.amount)
    track = _track(play.state, command.track)
    if not any(lost_on(play.state.game, fighter, track) for fighter in fighters):
        raise IllegalAction(f"there is no damage to heal on {listed(each.name for each in fighters)}")
    for fighter in fighters:
        harm.mend(play, fighter, command.amount, None, track)


def _conditions(state: State) -> Definitions:
    definitions: Definitions = state.mechanics
    if not definitions.conditions:
        raise IllegalAction("this scenario defines no conditions; include mechanics.yaml, or write some")
    return definitions


def _apply(play: Play, command: commands.Apply) -> None:
    condition = _conditions(play.state).condition(command.using)
    parse_lasts(command.lasts or condition.lasts)
    for fighter in _living(play.state, command.who, command.stacks):
        afflict(play, fighter, condition, command.stacks, command.lasts, fighter, None)


def _remove(play: Play, command: commands.Remove) -> None:
    if not command.using and not any(each.conditions for each in play.state.fighters.values()):
        raise IllegalAction("nobody has a condition")
    name, fighters = _conditions(play.state).condition(command.using).name, _living(play.state, command.who)
    if not any(affliction(fighter, name) for fighter in fighters):
        raise IllegalAction(f"{name} is not on {listed((each.name for each in fighters), 'or')}")
    for fighter in fighters:
        relieve(play, fighter, name, None, None)


def _amend(play: Play, command: commands.Amend) -> None:
    state = play.state
    require_no_request(state)
    game, fighter = game_of(state), named(state, command.who)
    assert state.scenario.amend
    sheet = state.scenario.amend(state, fighter.sheet, command.changes)
    if sheet == fighter.sheet:
        raise IllegalAction(f"that changes nothing on {fighter.name}'s sheet")
    changed = refit(state, fighter, sheet)
    if changed.status is not Status.DEAD:
        require_footing(state, fighter)
    changed.team = match(sheet.team, state.teams) or sheet.team
    if changed.team != fighter.team:
        share_numbers([changed], state.mechanics, state.fighters.values())
    if sheet.control is not fighter.sheet.control:
        changed.control = sheet.control
    for name, value in sheet.numbers.items():
        if fighter.sheet.numbers.get(name) != value:
            changed.set_resource(name, value)
    amended = Amended(changed, command.changes)
    play.emit(*([amended] if changed.status is UP else [amended, *game.displaced(fighter)]))


def _paint(play: Play, command: commands.Paint) -> None:
    state = play.state
    require_no_request(state)
    board = state.board
    names = [ground.name for ground in board.legend.values()]
    terrain = match(command.terrain, names)
    if terrain is None:
        raise IllegalAction(f"there is no terrain called '{command.terrain}'{hint(command.terrain, names)}")
    if not command.at:
        raise IllegalAction("say which cells of the map, such as B2 or B2:D4")
    for cell in command.at:
        if cell not in board:
            raise IllegalAction(f"{list(cell)} is off the map, which is {board.width} by {board.height}")
    if events := repainted(state, dict.fromkeys(command.at), terrain, None):
        play.emit(*events)
        return
    raise IllegalAction(f"nothing would change: each cell is {terrain} already, or is occupied")


def _defined(scenario: Scenario) -> int:
    definitions = scenario.mechanics
    return sum(
        map(len, (scenario.templates, definitions.by_name, definitions.actions, *scenario.library.values()))
    )


def _include(play: Play, command: commands.Include) -> None:
    state = play.state
    require_no_request(state)
    library = checked_name(command.library)
    if len(state.included) >= limits.INCLUDED:
        raise IllegalAction(f"the GM is limited to {limits.INCLUDED} libraries in a run")
    if _defined(state.scenario.including(command.definitions)) == _defined(state.scenario):
        raise IllegalAction(f"this fight has all of {library} already")
    play.emit(Included(library, command.definitions))


DECIDERS: dict[type[Command], Decider] = {
    commands.Hurt: _hurt,
    commands.Heal: _heal,
    commands.Adjust: _adjust,
    commands.Impair: _impair,
    commands.Apply: _apply,
    commands.Remove: _remove,
    commands.Amend: _amend,
    commands.Paint: _paint,
    commands.Include: _include,
}
