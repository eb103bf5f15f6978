"""Decisions that no person makes: the script's, and the bots'."""

from collections.abc import Callable
from typing import Any

from attrs import evolve

from fistful.sim.bots.tactics import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.model.commands import Command, EndTurn
from fistful.sim.model.entered_dice import scripted
from fistful.sim.model.scenario import AfterScript, ScriptStep
from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step
from fistful.sim.util.errors import IllegalAction, InputError, OutOfTurn, Problem

Chooser = Callable[[State], Command | None]
"""Gives the next decision, or None when there is nothing more to do."""


def script_step(fight: Fight) -> Step:
    """Make the next decision of the script, which must have steps left."""
    script = fight.scenario.chain[fight.state.stage].script
    step = script[len(script) - fight.state.script_left]
    try:
        return _follow(fight, step)
    except IllegalAction as error:
        raise InputError(Problem(step.file, step.line, f"{step.command.kind}: {error}")) from error


def _follow(fight: Fight, step: ScriptStep) -> Step:
    state = fight.state
    given = None if step.dice is None else scripted(step.dice)
    if state.pending is not None:
        largest = fight.game.playbook.largest_reply(state)
        if state.pending.free:
            return fight.apply(largest, cue=True)
        reply: Any = step.reply
        return fight.apply(evolve(reply, who=state.pending.who) if reply else largest, given, cue=True)
    try:
        return fight.apply(step.command, given, cue=True)
    except OutOfTurn:
        return fight.apply(EndTurn(passed=True))


def play_script(fight: Fight) -> None:
    while fight.state.script_left:
        script_step(fight)


def stops_after_script(fight: Fight, default: AfterScript) -> bool:
    scenario = fight.state.scenario
    return bool(scenario.script) and (scenario.after_script or default) is AfterScript.STOP


def play_out(
    fight: Fight,
    after_script: AfterScript = AfterScript.CONTINUE,
    bots: Chooser = choose,
    hurry: bool = False,
) -> Fight:
    """Play the script, then everyone as a bot, to the end of the run. `after_script` is the default.

    In a `hurry` the events are the same, but are not kept as a step for each decision.
    """
    state, stage = fight.state, -1
    while True:
        while state.stage != stage:
            stage = state.stage
            play_script(fight)
            if state.stage == stage and stops_after_script(fight, after_script):
                return fight
        if hurry and state.contested and not state.ended:
            fight.hurry(bots)
        command = bots(state)
        if command is None:
            return fight
        fight.apply(command)
