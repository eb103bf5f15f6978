"""The loop: `decide` turns a command into events, and `settle` adds what follows from them."""

from functools import lru_cache

from fistful.sim.mechanics.program import DEFENCE
from fistful.sim.model import attack_events, commands, effect_events
from fistful.sim.model import events as common
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Dice, RollPhase
from fistful.sim.model.events import Cued, Event, Interrupted, TurnEnded
from fistful.sim.model.state import UP, State
from fistful.sim.rules import actions, answers, attacks, endings, gm, movement, stages, turns
from fistful.sim.rules.game import Game
from fistful.sim.rules.game_part import Decider
from fistful.sim.rules.play import Play
from fistful.sim.util.errors import IllegalAction

_AUTOMATIC = RollPhase.AUTOMATIC


@lru_cache(maxsize=64)
def _deciders(game: Game) -> dict[type[Command], Decider]:
    has = {
        commands.Attack: game.attack_command is commands.Attack,
        commands.Sprint: game.file.sprint is not None,
        commands.Defend: DEFENCE in game.choices,
        commands.Impair: bool(game.file.attributes),
    }
    deciders: dict[type[Command], Decider] = {
        commands.Move: movement.decide_move,
        commands.Flee: movement.decide_flee,
        commands.EndTurn: turns.decide_end_turn,
        commands.NextFight: stages.decide_next_fight,
        commands.Sprint: movement.decide_sprint,
        commands.Attack: attacks.decide_attack,
        commands.Defend: answers.decide_answer,
        commands.Choose: answers.decide_answer,
        **{command: decider for part in game.parts for command, decider in part.commands.items()},
        commands.Act: actions.decide_act,
        **gm.DECIDERS,
    }
    return {command: decider for command, decider in deciders.items() if has.get(command, True)}


def commands_of(game: Game) -> dict[str, type[Command]]:
    """Every command that a fight of this game takes, by its name in scripts and logs."""
    return {command.kind: command for command in _deciders(game)}


def events_of(game: Game) -> dict[str, type[Event]]:
    """Every event that a fight of this game can log, by its name."""
    modules = [each.__name__ for each in (common, attack_events, effect_events)]
    shared = (each for each in Event.__subclasses__() if each.__module__ in modules)
    return {event.kind: event for event in (*shared, *(each for part in game.parts for each in part.events))}


def decide(play: Play, command: Command) -> None:
    """Emit the events that a command causes. If it is not allowed, raise `IllegalAction` before any."""
    game = play.state.game
    if (decider := _deciders(game).get(type(command))) is None:
        raise IllegalAction(f"{game.title} has no action '{command.kind}'")
    decider(play, command)


def settle(play: Play, cue: bool = False) -> None:
    """Emit what follows by itself, up to the next decision.

    `cue` says that a script's step is under way; it is done once nothing more is owed.
    """
    state, play.dice.part = play.state, _AUTOMATIC
    while state.pending is None and (command := state.interrupted) is not None:
        play.emit(Interrupted(None))
        if refusal(state, command) is None:
            decide(play, command)
    if state.pending is not None:
        return
    if cue and state.script_left and state.round:  # round 0: the next fight, with a script of its own
        play.emit(Cued(state.script_left - 1))
    if state.ended:
        return
    if state.round and (ending := endings.decided(state)):
        play.emit(ending)
        return
    if state.active is not None:
        if state.fighters[state.active].status is UP:
            return
        play.emit(TurnEnded(state.active, False))
    turns.next_turn(play)


def step(state: State, command: Command, dice: Dice) -> list[Event]:
    """Make a decision on this very state, and go on to the next. To look ahead, pass a copy."""
    play = Play(state, dice)
    decide(play, command)
    settle(play)
    return play.events


class _Allowed(Exception):
    pass


class _DryRun(Play):
    def emit(self, *events: Event) -> None:
        raise _Allowed


def refusal(state: State, command: Command) -> str | None:
    """Why a command is not allowed now, or None if it is. No rule makes that depend on the dice."""
    try:
        decide(_DryRun(state, Dice(0)), command)
    except IllegalAction as error:
        return str(error)
    except _Allowed:
        pass
    return None
