"""Deciding a log's steps again with the dice that they had.

That shows whether the log is what the rules give, and where a change to the scenario would first have told.
"""

from collections import defaultdict, deque
from contextlib import suppress
from itertools import zip_longest

from attrs import frozen

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.codec import encode
from fistful.sim.engine.fight import Fight
from fistful.sim.log.diff import briefly, changes, fighter_changes, step_changes
from fistful.sim.log.reader import Log
from fistful.sim.model import events as ev
from fistful.sim.model.dice import Call, Dice, RollPhase, check_shown
from fistful.sim.model.die import HITS, Counts, Shown
from fistful.sim.model.state import State
from fistful.sim.model.timeline import LogStep
from fistful.sim.scenario.load import load_document
from fistful.sim.scenario.overrides import Overrides
from fistful.sim.story import Line, sheets
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import printable

_REHEARSAL_STEPS = 200
_JUDGES = {"faces": "the seed gives", "successes": "its faces give", "ones": "its faces give"}
"""What vouches for each field of a roll."""


@frozen
class Mismatch:
    """A place where a fight decided again differs from its log."""

    step: int
    line: int
    message: str
    logged: tuple[Line, ...] = ()
    now: tuple[Line, ...] = ()
    """The step's story in the log and as it is decided now, where that helps to see the difference."""


def rolls_of(step: LogStep) -> dict[tuple[str, str], deque[ev.Rolled]]:
    """A step's rolls by roller and purpose, each in the order made."""
    rolls: dict[tuple[str, str], deque[ev.Rolled]] = defaultdict(deque)
    for event in step.events:
        if isinstance(event, ev.Rolled):
            rolls[event.who, event.purpose].append(event)
    return rolls


class LoggedDice:
    """A step's typed and scripted dice. The seeded ones are rolled again, which is what checks them."""

    def __init__(self, step: LogStep) -> None:
        self._rolls = rolls_of(step)

    def _next(self, call: Call) -> ev.Rolled | None:
        waiting = self._rolls[call.who, call.purpose]
        return waiting.popleft() if waiting else None

    def take(self, call: Call) -> tuple[Shown, ev.Source] | None:
        roll = self._next(call)
        if roll is None or roll.source is ev.Source.SEED:
            return None
        shown = Counts(roll.successes, roll.ones) if roll.faces is None else roll.faces
        check_shown(shown, call)
        return shown, roll.source

    def finish(self) -> None:
        """A roll that is left over shows when the events are compared."""


class FittedDice(LoggedDice):
    """A step's dice in pools of any size: the first faces in a smaller one, and the seed's in a larger."""

    def __init__(self, step: LogStep, fight: Fight | Dice) -> None:
        super().__init__(step)
        if isinstance(fight, Fight):
            fight = Dice(fight.seed_at(step.number), fight.state.stage, fight.state.round, fight.state.rolls)
        self._seeded = fight

    def take(self, call: Call) -> tuple[Shown, ev.Source] | None:
        seeded = self._seeded.roll(call.who, call.purpose, call.label, call.pool)
        roll, dice, die = self._next(call), call.pool.dice, call.pool.die
        if roll is None or (call.part is RollPhase.AUTOMATIC and roll.source is ev.Source.SEED):
            return None
        fits = call.pool.by_counts if roll.faces is None else set(roll.faces) <= set(die.faces)
        if roll.sides != len(die.faces) or not fits:
            return None  # the game has changed, and these dice cannot show what was logged
        extra = (seeded.faces or ())[roll.dice :]
        if roll.faces is not None:
            return roll.faces[:dice] + extra, roll.source
        if die.explode and dice == roll.dice:
            return Counts(roll.successes, roll.ones), roll.source
        successes = min(dice, roll.successes + die.read(HITS, extra))
        return Counts(successes, min(dice - successes, roll.ones + extra.count(1))), roll.source


def restart(log: Log, overrides: Overrides = ()) -> Fight:
    """The log's scenario at step 0, under today's rules."""
    scenario = load_document(log.scenario.document, overrides, file=str(log.path))
    fight = Fight(scenario, log.seed, given=FittedDice(log.timeline.steps[0], Dice(log.seed, round=1)))
    fight.reseeds = dict(log.reseeds)
    return fight


def decide_again(fight: Fight, step: LogStep, dice: LoggedDice) -> LogStep:
    assert step.command is not None
    return fight.apply(step.command, dice, cue=any(isinstance(event, ev.Cued) for event in step.events))


def _mismatch(logged: ev.Event | None, now: ev.Event | None) -> str:
    if logged is None or now is None or logged.kind != now.kind:
        first, second = (f"'{event.kind}'" if event else "nothing more" for event in (logged, now))
        return f"the log has {first} where the rules give {second}"
    path, before, after = next(changes(encode(logged), encode(now)))
    subject, judge = f"'{logged.kind}'", "the rules give"
    if isinstance(logged, ev.Rolled):
        subject, judge = f"{logged.who}'s {logged.label} roll", _JUDGES.get(path, judge)
    return f"{subject} has {path} {briefly(before)} in the log, but {judge} {briefly(after)}"


def _difference(logged: LogStep, after: State, fight: Fight) -> str | None:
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


def _rehearse(fight: Fight) -> None:
    game, state = fight.game, fight.state
    with suppress(FistfulError):
        for fighter in state.fighters.values():
            sheets.full_sheet(state, fighter)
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
