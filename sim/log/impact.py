"""What a change of rules does to a logged fight: the rolls and results that it alters."""

from collections.abc import Iterator
from itertools import dropwhile, zip_longest
from typing import Any

from attrs import define

from fistful.sim.engine.codec import encode
from fistful.sim.log.diff import briefly, fighter_changes
from fistful.sim.log.reader import Log
from fistful.sim.log.verify import FittedDice, Mismatch, decide_again, restart, rolls_of
from fistful.sim.model import effect_events as fx
from fistful.sim.model import events as ev
from fistful.sim.model.attack_events import Asked, Struck, Summed, TrackSet
from fistful.sim.model.timeline import LogStep
from fistful.sim.rules.game import Game
from fistful.sim.scenario.nodes import Report
from fistful.sim.scenario.overrides import Overrides, read_overrides
from fistful.sim.story import format_sum, tell_event, tell_step
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import count, fold, listed

_ABOUT_BOTS = ("tactic", "tuning", "control", "flees_at")
_ABOUT_DECISIONS = (*_ABOUT_BOTS, "hidden", "script", "after_script", "seeds", "expect")
_BOOKKEEPING = ("moved", "came_from", "exertions")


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


def _changed_result(logged: LogStep, now: LogStep, game: Game) -> str | None:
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


def _changed_pool(logged: LogStep, now: LogStep) -> str | None:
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
