"""The loop: `decide` turns a command into events, and `settle` adds what follows from them."""

from functools import cache

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model import effect_events, hiding
from fistful.sim.model import events as common
from fistful.sim.model.commands import Act, Command, EndTurn, Flee, Move, NextFight
from fistful.sim.model.dice import Dice, Part
from fistful.sim.model.events import Cued, Event, Interrupted, Mishap, TurnEnded
from fistful.sim.model.state import UP, State
from fistful.sim.rules import gm, gm_hands
from fistful.sim.rules.actions import decide_act
from fistful.sim.rules.endings import decided
from fistful.sim.rules.game import Decider, Game
from fistful.sim.rules.moments import fire
from fistful.sim.rules.movement import decide_flee, decide_move
from fistful.sim.rules.play import InPlay, Play
from fistful.sim.rules.registry import game_of
from fistful.sim.rules.stages import decide_next_fight
from fistful.sim.rules.turns import decide_end_turn, next_turn
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.record import records_in

_AUTOMATIC = Part.AUTOMATIC


@cache
def _deciders(game: Game) -> dict[type[Command], Decider | InPlay]:
    return {
        Move: InPlay(decide_move),
        Flee: decide_flee,
        EndTurn: decide_end_turn,
        NextFight: decide_next_fight,
        **game.deciders,
        **({Act: InPlay(decide_act), **gm_hands.DECIDERS} if game.combat else {}),
        **gm.DECIDERS,
    }


def commands_of(game: Game) -> dict[str, type[Command]]:
    """Every command that a fight of this game takes, by its name in scripts and logs."""
    return {command.kind: command for command in _deciders(game)}


def events_of(game: Game) -> dict[str, type[Event]]:
    """Every event that a fight of this game can log, by its name."""
    bases = (common.Request, common.Strike, common.HealthSet)
    modules = (common, hiding, *[effect_events] * bool(game.combat))
    shared = (event for module in modules for event in records_in(module, Event))
    return {event.kind: event for event in (*shared, *game.events) if event not in bases}


def decide(game: Game, play: Play, command: Command) -> None:
    """Emit the events that a command causes. If it is not allowed, raise `IllegalAction` before any."""
    decider, state = _deciders(game).get(type(command)), play.state
    if decider is None:
        raise IllegalAction(f"{game.title} has no action '{command.kind}'")
    if isinstance(decider, InPlay):
        decider.decide(play, command)
    elif state.mechanics is None:
        play.emit(*decider(state, command, play.dice))
    else:
        events = decider(state, command, play.dice)
        play.emit(*events)
        for event in events:
            if isinstance(event, Mishap):
                play.spend_bonuses()
                fire(
                    play,
                    state.fighters[event.who],
                    Moment(event.mishap) if event.mishap == "oddity" else Moment.FUMBLE,
                )
    if state.bonuses:
        play.spend_bonuses()


def settle(game: Game, play: Play, cue: bool = False) -> None:
    """Emit what follows by itself, up to the next decision.

    `cue` says that a script's step is under way; it is done once nothing more is owed.
    """
    state, play.dice.part = play.state, _AUTOMATIC
    if state.pending is None and (command := state.interrupted) is not None:
        play.emit(Interrupted(None))
        if refusal(state, command) is None:
            decide(game, play, command)
    if state.pending is not None:
        return
    if cue and state.script_left and state.round:  # round 0: the next fight, with a script of its own
        play.emit(Cued(state.script_left - 1))
    if state.ended:
        return
    if state.round and (ending := decided(game, state)):
        play.emit(ending)
        return
    if state.active is not None:
        if state.fighters[state.active].status is UP:
            return
        play.emit(TurnEnded(state.active, False))
    next_turn(game, play)


def step(state: State, command: Command, dice: Dice) -> list[Event]:
    """Make a decision on this very state, and go on to the next. To look ahead, pass a copy."""
    game, play = game_of(state), Play(state, dice)
    decide(game, play, command)
    settle(game, play)
    return play.events


class _Allowed(Exception):
    pass


class _DryRun(Play):
    def emit(self, *events: Event) -> None:
        raise _Allowed


def refusal(state: State, command: Command) -> str | None:
    """Why a command is not allowed now, or None if it is. No rule makes that depend on the dice."""
    try:
        decide(game_of(state), _DryRun(state, Dice(0)), command)
    except IllegalAction as error:
        return str(error)
    except _Allowed:
        pass
    return None
