"""Whether a log is exactly what the rules and its seed give, and whether it is fit to be played on."""

from contextlib import suppress
from itertools import zip_longest

from fistful.sim.bots.tactics import choose
from fistful.sim.engine.codec import encode
from fistful.sim.engine.fight import Fight
from fistful.sim.log.changes import briefly, changes, fighter_changes, step_changes
from fistful.sim.log.reader import Log
from fistful.sim.log.redecide import LoggedDice, Mismatch, decide_again, restart
from fistful.sim.model.events import Event, Rolled, Source
from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step
from fistful.sim.story.sheets import full_sheet
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import printable

_REHEARSAL_STEPS = 200
_JUDGES = {"faces": "the seed gives", "successes": "its faces give", "ones": "its faces give"}
"""What vouches for each field of a roll."""


def _mismatch(logged: Event | None, now: Event | None) -> str:
    if logged is None or now is None or logged.kind != now.kind:
        first, second = (f"'{event.kind}'" if event else "nothing more" for event in (logged, now))
        return f"the log has {first} where the rules give {second}"
    path, before, after = next(changes(encode(logged), encode(now)))
    subject, judge = f"'{logged.kind}'", "the rules give"
    if isinstance(logged, Rolled):
        subject, judge = f"{logged.who}'s {logged.label} roll", _JUDGES.get(path, judge)
    return f"{subject} has {path} {briefly(before)} in the log, but {judge} {briefly(after)}"


def _difference(logged: Step, after: State, fight: Fight) -> str | None:
    """A migrated step's events were never the rules' own, so it is judged by its rolls and its state."""
    if logged.migrated:
        for path, before, now in step_changes((logged, after), (fight.steps[-1], fight.state)):
            if not path.endswith(".sheet.tactic"):  # a library's template takes today's default
                return f"{path} is {briefly(before)} in the log, but the rules give {briefly(now)}"
        return None
    pairs = zip_longest(logged.events, fight.steps[-1].events)
    return next((_mismatch(first, second) for first, second in pairs if first != second), None)


def verify(log: Log, last: int | None = None) -> Mismatch | None:
    """The first step, up to `last`, that differs when it is decided again. None if all are as logged."""
    fight = restart(log)
    for path, before, after in fighter_changes(log.timeline.opening, fight.timeline.opening):
        message = f"{path} is {briefly(before)} in the log, but its scenario gives {briefly(after)}"
        return Mismatch(0, log.lines[0], message)
    for (step, state), line in zip(log.timeline.walk(), log.lines[: log.checked(last) + 1], strict=False):
        try:
            if step.number:
                decide_again(fight, step, LoggedDice(step))
        except FistfulError as error:
            return Mismatch(step.number, line, f"the rules refuse this step: {error}")
        if difference := _difference(step, state, fight):
            return Mismatch(step.number, line, difference)
    return None


def given_rolls(log: Log) -> int:
    """How many rolls were typed or scripted, so that no seed can vouch for their faces."""
    events = (event for step in log.timeline.steps for event in step.events)
    return sum(isinstance(event, Rolled) and event.source is not Source.SEED for event in events)


def _rehearse(fight: Fight) -> None:
    game, state = fight.game, fight.state
    with suppress(FistfulError):
        for fighter in state.fighters.values():
            full_sheet(state, fighter)
            for event in game.displaced(fighter):
                event.apply(state.copy())
        for _ in range(_REHEARSAL_STEPS):
            if (command := choose(state)) is None:
                return
            fight.apply(command)


def check_playable(log: Log, step: int) -> tuple[Problem, ...]:
    """A warning if the fight up to `step` is not what the rules give, or an error if it cannot go on.

    The rules trust a state, since they make every one. An edited log can hold a state that they never
    would, so bots first try it on a copy, where a failure costs nothing.
    """
    finding = verify(log, step)
    if finding is None:
        return ()
    doubt = printable(f"step {finding.step} is not what the rules give ({finding.message})")
    try:
        _rehearse(log.fight(step))
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        message = f"{doubt}, and the fight cannot go on from there; it can still be replayed"
        raise log.error(message, finding.line) from None
    return (Problem(str(log.path), finding.line, f"{doubt}; play goes on from the log as it stands"),)
