"""Decisions that no person makes: the script's, and the bots'."""

from collections.abc import Callable

from fistful.sim.bots.flight import flee
from fistful.sim.bots.simple import THRIFTY, default_answer, simple, simple_answer
from fistful.sim.engine.fight import Fight
from fistful.sim.model.attack_events import Attacked
from fistful.sim.model.commands import Choose, Command, Defend, EndTurn, NextFight
from fistful.sim.model.dice import scripted
from fistful.sim.model.die import Sides
from fistful.sim.model.events import Rolled, Source
from fistful.sim.model.scenario import AfterScript, ScriptStep
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep
from fistful.sim.util.errors import IllegalAction, InputError, OutOfTurn, Problem
from fistful.sim.util.words import fold

_SIMPLE = Tactic.SIMPLE


def choose(state: State) -> Command | None:
    """What a bot would do next, or None when bots have nothing more to do."""
    if state.pending is not None:
        me = state.fighters[state.pending.who]
        if me.sheet.tactic is _SIMPLE:
            return simple_answer(state, me)
        from fistful.sim.bots.planner.answers import best_answer  # slow to import, and `simple` needs none

        return best_answer(state, me)
    if state.active is None or not state.contested:
        if not state.can_go_on:
            return None
        return state.game.camp(state) or NextFight()
    me = state.fighters[state.active]
    tactic, flees_at = me.sheet.tactic, me.sheet.flees_at
    if flees_at is not None and me.tier >= flees_at and (command := flee(state, me)):
        return command
    if tactic is _SIMPLE:
        return simple(state, me)
    from fistful.sim.bots.planner.turn import plan_turn

    return plan_turn(state, me, tactic)


Chooser = Callable[[State], Command | None]
"""Gives the next decision, or None when there is nothing more to do."""


def script_step(fight: Fight) -> LogStep:
    """Make the next decision of the script, which must have steps left."""
    script = fight.scenario.chain[fight.state.stage].script
    step = script[len(script) - fight.state.script_left]
    try:
        return _follow(fight, step)
    except IllegalAction as error:
        raise InputError(Problem(step.file, step.line, f"{step.command.kind}: {error}")) from error


def _follow(fight: Fight, step: ScriptStep) -> LogStep:
    asked = fight.state.pending
    if asked is None:
        try:
            return fight.apply(step.command, None if step.dice is None else scripted(step.dice), cue=True)
        except OutOfTurn:
            return fight.apply(EndTurn(passed=True))
    if asked.attack.free:
        return fight.apply(default_answer(asked), cue=True)
    answer = default_answer(asked)
    if isinstance(answer, Choose):
        answer = Choose(asked.who, step.choose.get(fold(asked.choice)))
    elif step.defend:
        answer = step.defend.but(who=asked.who)
    if step.dice is None:
        return fight.apply(answer, cue=True)
    earlier = _rolled_before_pause(fight, isinstance(step.dice, Sides))
    return fight.apply(answer, scripted(step.dice, earlier, asked.attack.attacker), cue=True)


def _rolled_before_pause(fight: Fight, last_attack_only: bool) -> list[Rolled]:
    """The scripted rolls that the waiting command has made, or only those of its latest attack."""
    rolls: list[Rolled] = []
    for step in reversed(fight.steps):
        for event in reversed(step.events):
            if last_attack_only and isinstance(event, Attacked):
                return rolls
            if isinstance(event, Rolled) and event.source is Source.SCRIPT:
                rolls.append(event)
        if not isinstance(step.command, Defend | Choose):
            break
    return rolls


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

    In a `hurry` there is no step for each decision, and no pause for a choice of `simple`.
    """
    state, stage = fight.state, -1
    while True:
        while state.stage != stage:
            stage = state.stage
            play_script(fight)
            if state.stage == stage and stops_after_script(fight, after_script):
                return fight
        if hurry and state.contested and not state.ended:
            fight.hurry(bots, {Tactic.SIMPLE: THRIFTY} if bots is choose else {})
        command = bots(state)
        if command is None:
            return fight
        fight.apply(command)
