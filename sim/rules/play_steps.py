"""The first runner: it takes the steps once, rolls their dice, and pauses where someone has a choice."""

from collections.abc import Iterable
from typing import Protocol

from attrs import evolve

from fistful.sim.mechanics.program import DEFENCE, NONE, YES, Program
from fistful.sim.model.attack_events import ApLost, Asked, Chose, Consequence, ConsequenceKind, Defended
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import BonusGiven, Event, Mishap
from fistful.sim.model.state import Bonus, Fighter
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.prices import payment
from fistful.sim.rules.rolls import throw
from fistful.sim.rules.scope import DEFENCE_PAID
from fistful.sim.rules.step_odds import DEFAULTS, Policy, StepsOutcome
from fistful.sim.rules.step_results import SKIPPED, Question, answered, last_step, step_result
from fistful.sim.util.words import fold


class Emitter(Protocol):
    dice: Dice

    def emit(self, *events: Event) -> None: ...


def play_steps(
    play: Emitter,
    program: Program,
    context: AttackContext,
    policy: Policy | None,
    start: int = 0,
    earlier: tuple[Consequence, ...] = (),
) -> StepsOutcome | None:
    """None if it has paused. With a `policy`, or a context that was not `declared`, nobody is asked."""
    context.begin_steps()
    values, consequences = context.values, earlier
    for step in program.steps[start : last_step(program, context)]:
        result = step_result(step, context)
        if result is SKIPPED:
            continue
        if question := result.question:
            if policy is None and context.declared and (question.open[1:] or step.keys.always):
                play.emit(asking(question, context, consequences))
                return None
            result = answered(step, (policy or DEFAULTS).offers(question, context)[0])
            if not (question.open[1:] or step.name == DEFENCE or question.default.cost):
                result.consequences = ()
        if result.values:
            values.update(result.values)
        if roll := result.roll:
            who = context.fighter(roll.side).name
            events, readings = throw(play.dice, who, roll, values, roll.side != context.swapped)
            play.emit(*events)
            values.update(readings)
        if result.shown:
            told = evolve(result.shown, who=context.fighter(step.side).name)
            own = context.state.game.shown.get(step.name)
            if event := own(told, values) if own else told:
                play.emit(event)
        if result.consequences:
            consequences += result.consequences
            happen_at_once(play, context, result.consequences)
        if result.misses:
            return StepsOutcome(False, values, consequences)
    return StepsOutcome(True, values, consequences)


def asking(question: Question, context: AttackContext, consequences: tuple[Consequence, ...] = ()) -> Asked:
    assert context.declared
    step, options = question.step, tuple([offer.name for offer in question.open])
    values = tuple([pair for pair in context.values.items() if pair[1] is not None])
    return Asked(context.fighter(step.side).name, step.title, options, context.declared, values, consequences)


def happen_at_once(play: Emitter, context: AttackContext, consequences: Iterable[Consequence]) -> None:
    """Choices are paid for, and mishaps and bonuses come, as their step is taken. Harm and effects wait."""
    for each in consequences:
        fighter = context.fighter(each.side)
        if each.kind is ConsequenceKind.CHOICE:
            _pay(play, context, fighter, each)
        elif each.kind is ConsequenceKind.GRANT:
            play.emit(BonusGiven(Bonus(fighter.name, each.name, each.amount), by_gm=False))
        elif each.kind is ConsequenceKind.MISHAP:
            play.emit(Mishap(fighter.name, each.name))
            if each.amount:
                play.emit(ApLost(fighter.name, max(0, fighter.ap - 1), fighter.ap_owed + (not fighter.ap)))


def _pay(play: Emitter, context: AttackContext, fighter: Fighter, choice: Consequence) -> None:
    price = {term.name: term.value for term in choice.terms} if choice.terms else {}
    if fold(choice.name) == DEFENCE:
        counts = int(choice.word != NONE and bool(context.facts.get("attacking")))
        ap, mp = fighter.ap - price.pop("ap", 0), fighter.mp - price.pop("mp", 0) - choice.amount
        play.emit(Defended(fighter.name, choice.word, choice.amount, ap, mp, fighter.defences + counts))
        context.values[DEFENCE_PAID] = counts
    else:
        play.emit(Chose(fighter.name, choice.name, choice.word))
    if price:
        play.emit(
            *payment(
                fighter, choice.name if choice.word == YES or choice.word.isdigit() else choice.word, price
            )
        )
