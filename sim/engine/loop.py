"""The loop: `decide` turns a command into events, and `settle` adds what follows from them."""

from collections.abc import Iterator
from functools import cache

from fistful.sim.model import events as common
from fistful.sim.model import hiding
from fistful.sim.model.commands import Command, EndTurn, Flee, Move, NextFight
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import BonusEnded, Cued, Event, Interrupted, Rolled, TurnEnded
from fistful.sim.model.state import UP, AnyState
from fistful.sim.rules import gm
from fistful.sim.rules.endings import decided
from fistful.sim.rules.game import AnyGame, Decider
from fistful.sim.rules.movement import decide_flee, decide_move
from fistful.sim.rules.registry import game_of
from fistful.sim.rules.stages import decide_next_fight
from fistful.sim.rules.turns import decide_end_turn, next_turn
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.record import records_in


@cache
def _deciders(game: AnyGame) -> dict[type[Command], Decider]:
    return {
        Move: decide_move,
        Flee: decide_flee,
        EndTurn: decide_end_turn,
        NextFight: decide_next_fight,
        **game.deciders,
        **gm.DECIDERS,
    }


def commands_of(game: AnyGame) -> dict[str, type[Command]]:
    """Every command that a fight of this game takes, by its name in scripts and logs."""
    return {command.kind: command for command in _deciders(game)}


def events_of(game: AnyGame) -> dict[str, type[Event]]:
    """Every event that a fight of this game can log, by its name."""
    bases = (common.Request, common.Strike, common.HealthSet)
    shared = (event for module in (common, hiding) for event in records_in(module, Event))
    return {event.kind: event for event in (*shared, *game.events) if event not in bases}


def decide(game: AnyGame, state: AnyState, command: Command, dice: Dice) -> list[Event]:
    """The events that a command causes. Changes nothing, and raises `IllegalAction` if it is not allowed."""
    decider = _deciders(game).get(type(command))
    if decider is None:
        raise IllegalAction(f"{game.title} has no action '{command.kind}'")
    events = decider(state, command, dice)
    if state.bonuses:
        rollers = {event.who for event in events if isinstance(event, Rolled)}
        events += [
            BonusEnded(bonus) for bonus in state.bonuses if bonus.until is None and bonus.who in rollers
        ]
    return events


def settle(game: AnyGame, state: AnyState, seed: int, cue: bool = False) -> Iterator[Event]:
    """What follows by itself, up to the next decision. Apply each event before asking for the next.

    `cue` says that a script's step is under way; it is done once nothing more is owed.
    """
    if state.pending is None and (command := state.interrupted) is not None:
        yield Interrupted(None)
        if refusal(state, command) is None:
            yield from decide(game, state, command, Dice(seed, state.stage, state.round, state.rolls))
    if state.pending is not None:
        return
    if cue and state.script_left and state.round:  # round 0: the next fight, with a script of its own
        yield Cued(state.script_left - 1)
    if state.ended:
        return
    if state.round and (ending := decided(game, state)):
        yield ending
        return
    if state.active is not None:
        if state.fighters[state.active].status is UP:
            return
        yield TurnEnded(state.active, False)
    yield from next_turn(game, state, seed)


def refusal(state: AnyState, command: Command) -> str | None:
    """Why a command is not allowed now, or None if it is. No rule makes that depend on the dice."""
    try:
        decide(game_of(state), state, command, Dice(0))
    except IllegalAction as error:
        return str(error)
    return None
