"""Deciding a logged step again, with the dice that it had."""

from collections import defaultdict, deque

from attrs import frozen

from fistful.sim.engine.fight import Fight
from fistful.sim.log.reader import Log
from fistful.sim.model.dice import Call, Dice, Part
from fistful.sim.model.die import HITS
from fistful.sim.model.entered_dice import check_shown
from fistful.sim.model.events import Cued, Rolled, Source
from fistful.sim.model.faces import Counts, Shown
from fistful.sim.model.timeline import Step
from fistful.sim.scenario.load import load_document
from fistful.sim.scenario.overrides import Overrides
from fistful.sim.story import Line


@frozen
class Mismatch:
    """A place where a fight decided again differs from its log."""

    step: int
    line: int
    message: str
    logged: tuple[Line, ...] = ()
    now: tuple[Line, ...] = ()
    """The step's story in the log and as it is decided now, where that helps to see the difference."""


def rolls_of(step: Step) -> dict[tuple[str, str], deque[Rolled]]:
    """A step's rolls by roller and purpose, each in the order made."""
    rolls: dict[tuple[str, str], deque[Rolled]] = defaultdict(deque)
    for event in step.events:
        if isinstance(event, Rolled):
            rolls[event.who, event.purpose].append(event)
    return rolls


class LoggedDice:
    """A step's typed and scripted dice. The seeded ones are rolled again, which is what checks them."""

    def __init__(self, step: Step) -> None:
        self._rolls = rolls_of(step)

    def _next(self, call: Call) -> Rolled | None:
        waiting = self._rolls[call.who, call.purpose]
        return waiting.popleft() if waiting else None

    def take(self, call: Call) -> tuple[Shown, Source] | None:
        roll = self._next(call)
        if roll is None or roll.source is Source.SEED:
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

    def take(self, call: Call) -> tuple[Shown, Source] | None:
        seeded = self._seeded.roll(call.who, call.purpose, call.label, call.pool)
        roll, dice, die = self._next(call), call.pool.dice, call.pool.die
        if roll is None or (call.part is Part.AUTOMATIC and roll.source is Source.SEED):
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
    return fight.apply(step.command, dice, cue=any(isinstance(event, Cued) for event in step.events))
