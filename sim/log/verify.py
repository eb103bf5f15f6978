"""Deciding a log's steps again with the dice that they had.

That shows whether the log is what the rules give, and where a change to the scenario would first have told.
"""

from collections import defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from itertools import dropwhile, zip_longest
from typing import Any

from attrs import define, frozen

from fistful.sim.bots.autoplay import choose
from fistful.sim.engine.codec import encode
from fistful.sim.engine.fight import Fight
from fistful.sim.log.diff import briefly, changes, fighter_changes, step_changes
from fistful.sim.log.reader import Log
from fistful.sim.model import effect_events as fx
from fistful.sim.model import events as ev
from fistful.sim.model.attack_events import Asked, Struck, Summed, TrackSet
from fistful.sim.model.dice import Call, Dice, Part, check_shown
from fistful.sim.model.die import HITS, Counts, Shown
from fistful.sim.model.state import State
from fistful.sim.model.timeline import Step
from fistful.sim.rules.game import Game
from fistful.sim.scenario.load import load_document
from fistful.sim.scenario.nodes import Report
from fistful.sim.scenario.overrides import Overrides, read_overrides
from fistful.sim.story import Line, format_sum, sheets, tell_event, tell_step
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import count, fold, listed, printable

_REHEARSAL_STEPS = 200
_JUDGES = {"faces": "the seed gives", "successes": "its faces give", "ones": "its faces give"}
"""What vouches for each field of a roll."""
_ABOUT_BOTS = ("tactic", "tuning", "control", "flees_at")
_ABOUT_DECISIONS = (*_ABOUT_BOTS, "hidden", "script", "after_script", "seeds", "expect")
_BOOKKEEPING = ("moved", "came_from", "exertions")


@frozen
class Mismatch:
    """A place where a fight decided again differs from its log."""

    step: int
    line: int
    message: str
    logged: tuple[Line, ...] = ()
    now: tuple[Line, ...] = ()
    """The step's story in the log and as it is decided now, where that helps to see the difference."""


def rolls_of(step: Step) -> dict[tuple[str, str], deque[ev.Rolled]]:
    """A step's rolls by roller and purpose, each in the order made."""
    rolls: dict[tuple[str, str], deque[ev.Rolled]] = defaultdict(deque)
    for event in step.events:
        if isinstance(event, ev.Rolled):
            rolls[event.who, event.purpose].append(event)
    return rolls


class LoggedDice:
    """A step's typed and scripted dice. The seeded ones are rolled again, which is what checks them."""

    def __init__(self, step: Step) -> None:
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

    def __init__(self, step: Step, fight: Fight | Dice) -> None:
        super().__init__(step)
        if isinstance(fight, Fight):
            fight = Dice(fight.seed_at(step.number), fight.state.stage, fight.state.round, fight.state.rolls)
        self._seeded = fight

    def take(self, call: Call) -> tuple[Shown, ev.Source] | None:
        seeded = self._seeded.roll(call.who, call.purpose, call.label, call.pool)
        roll, dice, die = self._next(call), call.pool.dice, call.pool.die
        if roll is None or (call.part is Part.AUTOMATIC and roll.source is ev.Source.SEED):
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


def decide_again(fight: Fight, step: Step, dice: LoggedDice) -> Step:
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


@define
class Impact:
    """The first change of each kind, with the logged decisions and dice."""

    number: Mismatch | None = None
    """A fighter's number that differs before any result does, such as its HP at the start."""
    pool: Mismatch | None = None
    result: Mismatch | None = None

    @property
    def first(self) -> Mismatch | None:
        found = filter(None, (self.result, self.pool, self.number))
        return min(found, key=lambda finding: finding.step, default=None)


def _result_of(event: ev.Event, game: Game) -> Any:
    """What the table would call the event's result, or None if it has none.

    The figures of other events are bookkeeping, such as the AP left or the terms of a sum. They count as a
    result when they turn a hit into a miss, or make a logged decision illegal.
    """
    match event:
        case ev.Rolled() | ev.Ranked() | Summed() | fx.Tallied() | fx.Gained(paid=True):
            return None
        case Asked():
            return event.kind, event.who, event.choice
        case fx.Hurt():
            return event.kind, event.who, event.damage
        case fx.Mended():
            return event.kind, event.who, event.amount
        case fx.Gained():
            return event.kind, event.who, event.what, event.change
        case fx.Afflicted():
            return event.kind, event.who, event.condition.name, event.condition.stacks
        case fx.TerrainSet():
            return event.kind, event.cells, event.terrain
        case ev.FighterAdded():
            return event.kind, event.fighter.name, event.fighter.at
        case Struck():
            return "strike", event.who, event.target, event.hit, event.damage, event.track
        case TrackSet():
            lost = event.hp_left and event.hp - event.hp_left, [lost for _, lost, _ in event.tracks]
            return "wounds", event.who, game.file.story.tiers and event.tier, event.status, lost
        case ev.Moved() | fx.Shifted():
            return event.kind, event.who, event.path[-1]
        case ev.RoundStarted():
            return event
        case _ if tell_event(event, game):
            return {key: value for key, value in encode(event).items() if isinstance(value, str | bool)}
    return None


def _describe(event: ev.Event, game: Game) -> str:
    match event:
        case Struck():
            return f"{event.who} " + (f"hits for {event.damage}" if event.hit else "misses")
        case TrackSet():
            in_tiers = event.hp_left and game.file.story.tiers
            state = f"in wound tier {event.tier}" if in_tiers else event.status
            return f"{event.who} is {state} with {event.hp_left}/{event.hp} HP"
        case Asked():
            return f"{event.who} has the choice of {event.choice}"
        case ev.RoundStarted():
            return f"round {event.round} goes {listed(event.order, 'then')}"
    return tell_event(event, game)[0].text.rstrip(".")


def _changed_result(logged: Step, now: Step, game: Game) -> str | None:
    earlier, later = ([event for event in step.events if _result_of(event, game)] for step in (logged, now))
    for before, after in zip_longest(earlier, later):
        if before and after and _result_of(before, game) == _result_of(after, game):
            continue
        if type(before) is type(after):
            return f"{_describe(after, game)}; in the log, {_describe(before, game)}"
        if not before or (after and type(after) not in map(type, earlier)):
            return f"this is new: {_describe(after, game)}"
        return f"this no longer happens: {_describe(before, game)}"
    return None


def _pool(roll: ev.Rolled | None) -> str:
    if roll is None:
        return "no roll"
    return count(roll.dice, "die", "dice") + (f" ({format_sum(roll.terms)})" if roll.terms else "")


def _changed_pool(logged: Step, now: Step) -> str | None:
    earlier, later = rolls_of(logged), rolls_of(now)
    for tally in later | earlier:
        for before, after in zip_longest(earlier[tally], later[tally]):
            if (before and before.dice) != (after and after.dice):
                roll = after or before
                return f"{roll.who}'s {roll.label} has {_pool(after)}; in the log, {_pool(before)}"
    return None


def idle_overrides(overrides: Overrides) -> Iterator[Problem]:
    """A warning for each change that logged decisions cannot show. A change of seed is refused."""
    for change in read_overrides(overrides, Report()):
        path = [*dropwhile("next".__eq__, map(fold, change.path)), "", ""]
        key = path[2] if path[0] in ("fighters", "templates") else path[0]
        if key == "seed":
            fix = "play it again with `fistful run --seed`, or take over in the replay with fresh dice"
            message = f"verify uses the logged dice, so the seed cannot change; {fix}"
            raise InputError(change.value.problem(message))
        if key in _ABOUT_DECISIONS:
            yield change.value.problem(f"verify repeats the logged decisions, so '{key}' makes no difference")


def impact_of(log: Log, overrides: Overrides) -> Impact:
    """Make the decisions of a log that verifies again under `overrides`, for as long as they stay legal."""
    fight, impact, game = restart(log, overrides), Impact(), log.scenario.game
    for (step, state), line in zip(log.timeline.walk(), log.lines, strict=True):
        number = step.number
        try:
            now = decide_again(fight, step, FittedDice(step, fight)) if number else fight.steps[0]
        except FistfulError as error:
            refused = f"the logged decision is no longer allowed: {error}"
            impact.result = impact.result or Mismatch(number, line, refused, tuple(tell_step(step, game)))
            break
        if not impact.pool and (message := _changed_pool(step, now)):
            impact.pool = Mismatch(number, line, message)
        if not impact.result and (message := _changed_result(step, now, game)):
            stories = tuple(tell_step(step, game)), tuple(tell_step(now, fight.game))
            impact.result = Mismatch(number, line, message, *stories)
        numbers = fighter_changes(state, fight.state, "sheet", "control", *_BOOKKEEPING)
        if not (impact.number or impact.result) and (found := next(numbers, None)):
            message = f"{found.path} is {briefly(found.after)}; in the log, {briefly(found.before)}"
            impact.number = Mismatch(number, line, message)
        if impact.pool and impact.result:
            break
    return impact
