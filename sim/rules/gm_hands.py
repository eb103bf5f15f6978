"""The GM's changes that go through a game's `Combat`: hurting, healing, conditions, sheets and the ground."""

from collections.abc import Sequence

from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import PURE, parse_lasts
from fistful.sim.model import commands
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice
from fistful.sim.model.effect_events import Amended, Hurt, Included
from fistful.sim.model.events import Event
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules import harm
from fistful.sim.rules.conditions import afflict, affliction, relieve
from fistful.sim.rules.game import Decider
from fistful.sim.rules.gm import checked_name
from fistful.sim.rules.legality import named, require_footing, require_no_request
from fistful.sim.rules.play import InPlay, Play
from fistful.sim.rules.registry import combat_of, game_of
from fistful.sim.rules.verbs import repainted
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


def _hurt(play: Play, command: commands.Hurt) -> None:
    fighters = _living(play.state, command.who, command.amount)
    if command.nonlethal and (dialect := game_of(play.state).dialect) and "nonlethal" in dialect.lacks:
        raise IllegalAction(f"{game_of(play.state).title} has no non-lethal damage")
    for fighter in fighters:
        if fighter.status is not Status.DEAD:
            play.emit(Hurt(fighter.name, command.amount, PURE, command.nonlethal, (), None, None))
            harm.deal(play, command.amount, (PURE,), command.nonlethal, {"target": fighter})


def _heal(play: Play, command: commands.Heal) -> None:
    fighters = _living(play.state, command.who, command.amount)
    if all(fighter.hp_left == fighter.hp for fighter in fighters):
        raise IllegalAction(f"there is no damage to heal on {listed(each.name for each in fighters)}")
    for fighter in fighters:
        harm.mend(play, fighter, command.amount, None)


def _book(state: State) -> Definitions:
    book: Definitions | None = state.mechanics
    if book is None or not book.conditions:
        raise IllegalAction("this scenario defines no conditions; include mechanics.yaml, or write some")
    return book


def _apply(play: Play, command: commands.Apply) -> None:
    condition = _book(play.state).condition(command.using)
    parse_lasts(command.lasts or condition.lasts)
    for fighter in _living(play.state, command.who, command.stacks):
        afflict(play, fighter, condition, command.stacks, command.lasts, fighter, None)


def _remove(play: Play, command: commands.Remove) -> None:
    if not command.using and not any(each.conditions for each in play.state.fighters.values()):
        raise IllegalAction("nobody has a condition")
    name, fighters = _book(play.state).condition(command.using).name, _living(play.state, command.who)
    if not any(affliction(fighter, name) for fighter in fighters):
        raise IllegalAction(f"{name} is not on {listed((each.name for each in fighters), 'or')}")
    for fighter in fighters:
        relieve(play, fighter, name, None, None)


def _amend(state: State, command: commands.Amend, dice: Dice) -> list[Event]:
    require_no_request(state)
    game, fighter = game_of(state), named(state, command.who)
    assert state.scenario.amend
    sheet = state.scenario.amend(state, fighter.sheet, command.changes)
    if sheet == fighter.sheet:
        raise IllegalAction(f"that changes nothing on {fighter.name}'s sheet")
    changed = combat_of(state).refit(fighter, sheet, state.rules)
    if changed.status is not Status.DEAD:
        require_footing(state, fighter)
    changed.team = match(sheet.team, state.teams) or sheet.team
    if sheet.control is not fighter.sheet.control:
        changed.control = sheet.control
    for name, value in sheet.numbers.items():
        if fighter.sheet.numbers.get(name) != value:
            changed.set_resource(name, value)
    amended = Amended(changed, command.changes)
    return [amended] if changed.status is UP else [amended, *game.displaced(state, fighter)]


def _paint(state: State, command: commands.Paint, dice: Dice) -> list[Event]:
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
        return [*events]
    raise IllegalAction(f"nothing would change: each cell is {terrain} already, or is occupied")


def _defined(scenario: Scenario) -> int:
    book = scenario.mechanics or Definitions()
    return sum(map(len, (scenario.templates, book.by_name, book.actions, *scenario.library.values())))


def _include(state: State, command: commands.Include, dice: Dice) -> list[Event]:
    require_no_request(state)
    library = checked_name(command.library)
    if len(state.included) >= limits.INCLUDED:
        raise IllegalAction(f"the GM is limited to {limits.INCLUDED} libraries in a run")
    if _defined(state.scenario.including(command.definitions)) == _defined(state.scenario):
        raise IllegalAction(f"this fight has all of {library} already")
    return [Included(library, command.definitions)]


DECIDERS: dict[type[Command], Decider | InPlay] = {
    commands.Hurt: InPlay(_hurt),
    commands.Heal: InPlay(_heal),
    commands.Apply: InPlay(_apply),
    commands.Remove: InPlay(_remove),
    commands.Amend: _amend,
    commands.Paint: _paint,
    commands.Include: _include,
}
