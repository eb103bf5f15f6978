"""Taking hold, breaking a hold, and letting go."""

from contextlib import suppress

from fistful.sim.games.fistfulla6.attack import declare
from fistful.sim.games.fistfulla6.blows import blow
from fistful.sim.games.fistfulla6.commands import Escape, Grapple, Release
from fistful.sim.games.fistfulla6.events import Mode, Released
from fistful.sim.games.fistfulla6.fighter import Fighter, Play, State
from fistful.sim.games.fistfulla6.wounds import lets_go
from fistful.sim.grid.paths import walk
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event
from fistful.sim.model.state import UP
from fistful.sim.rules.legality import on_turn, require_up, target_of
from fistful.sim.rules.movement import require_free_to_move, require_movement, require_way_out, travel
from fistful.sim.rules.prices import require_allowed
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import listed


def pinned(fighter: Fighter) -> str | None:
    return (
        f"{fighter.name} is held by {listed(fighter.held_by)}, and cannot move" if fighter.held_by else None
    )


def holds_ended(fighter: Fighter) -> list[Event]:
    """Every hold that a fighter is part of ends when it leaves its cell, by whatever means."""
    events: list[Event] = [*lets_go(fighter)]
    for holder in fighter.held_by:
        events.append(Released(holder, fighter.name, False))
    return events


def decide_grapple(play: Play, command: Grapple) -> None:
    state = play.state
    grappler = on_turn(state, command.who)
    require_allowed(state, grappler, "grapple", "act")
    target = target_of(state, grappler, command.target)
    require_up(target)
    if grappler.holding == target.name:
        raise IllegalAction(f"{grappler.name} already holds {target.name}")
    declared = declare(state, grappler, blow(grappler, state.rules, Mode.GRAPPLE, ""), target, command.mp)
    if grappler.at == target.at:
        play.emit(declared)
        return
    require_free_to_move(state, grappler)
    require_way_out(state, grappler, target.cell)
    route = walk(state.board, grappler.cell, [target.cell], grappler.odd_diagonal)
    if route is None:
        raise IllegalAction(
            f"{target.name} is out of reach: a grapple starts one step away, or in the same cell"
        )
    require_movement(state, grappler, route)
    if travel(play, grappler, route, command) and grappler.at == target.at and grappler.status is UP:
        with suppress(IllegalAction):  # the ground that it entered may have left it unable
            decide_grapple(play, command)


def decide_escape(state: State, command: Escape, dice: Dice) -> list[Event]:
    captive = on_turn(state, command.who)
    require_allowed(state, captive, "break free", "act")
    if not captive.held_by:
        raise IllegalAction(f"{captive.name} is not held")
    holder = state.fighter(command.target or captive.held_by[0])
    if holder.name not in captive.held_by:
        raise IllegalAction(f"{captive.name} is not held by {holder.name}")
    return [declare(state, captive, blow(captive, state.rules, Mode.ESCAPE, ""), holder, command.mp)]


def decide_release(state: State, command: Release, dice: Dice) -> list[Event]:
    holder = state.fighter(command.who) if state.ended and command.who else on_turn(state, command.who)
    if holder.holding is None:
        raise IllegalAction(f"{holder.name} is not holding anyone")
    if command.target and state.fighter(command.target).name != holder.holding:
        raise IllegalAction(f"{holder.name} holds {holder.holding}, not {command.target}")
    return [*lets_go(holder)]
