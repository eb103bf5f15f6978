"""The dice runner: it takes the steps once, rolls their dice, and pauses where someone has a choice."""

from collections.abc import Hashable, Iterable
from typing import Protocol

from attrs import evolve

from fistful.sim.mechanics.program import DEFENCE, NONE, YES, Program, Stretch
from fistful.sim.model.attack_events import ApLost, Asked, Chose, Consequence, ConsequenceKind, Defended
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import BonusGiven, Event, Mishap
from fistful.sim.model.gear import AttackOption
from fistful.sim.model.state import Bonus, Fighter
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.prices import payment
from fistful.sim.rules.probes import OPTION_PROBES, value_probe
from fistful.sim.rules.rolls import throw
from fistful.sim.rules.scope import DEFENCE_PAID
from fistful.sim.rules.step_choices import answered
from fistful.sim.rules.step_odds import DEFAULTS, Policy, StepsOutcome
from fistful.sim.rules.step_parts import Offer, Question, StepResult
from fistful.sim.rules.step_results import last_step, step_result
from fistful.sim.util.traced_cache import Probe

_CHOICE, _GRANT, _MISHAP = ConsequenceKind.CHOICE, ConsequenceKind.GRANT, ConsequenceKind.MISHAP


class Emitter(Protocol):
    dice: Dice

    def emit(self, *events: Event) -> None: ...

    def policy_of(self, fighter: Fighter) -> Policy | None: ...


def _work_out(key: tuple[Stretch, int, AttackOption | None], context: AttackContext) -> StepResult:
    """The results of a stretch of steps, as one. What it reads of its own values is no part of its key."""
    whole, before, trace = StepResult({}), context.values, context.trace
    assert trace is not None
    context.values = dict(before)
    for step in key[0].steps:
        if step.place >= key[1] or whole.misses:
            break
        read = context.trace = dict[Probe, Hashable]()
        result, own = step_result(step, context), set(map(value_probe, whole.values))
        trace.update(pair for pair in read.items() if pair[0] not in own)
        context.values.update(result.values)
        whole = evolve(
            result,
            values={**whole.values, **result.values},
            consequences=whole.consequences + result.consequences,
        )
    context.values, context.trace = before, trace
    return whole


def _unasked(question: Question, offer: Offer) -> StepResult:
    """A free option that was the only one goes untold."""
    if (result := question.unasked.get(offer.name)) is None:
        result = question.unasked[offer.name] = answered(question.step, offer)
        if not (question.open[1:] or question.step.name == DEFENCE or offer.cost):
            result.consequences = ()
    return result


def play_steps(
    play: Emitter,
    program: Program,
    context: AttackContext,
    start: int = 0,
    earlier: tuple[Consequence, ...] = (),
) -> StepsOutcome | None:
    """None if it has paused. In a context that was not `declared`, nobody is asked."""
    context.begin_steps()
    values, consequences, option = context.values, earlier, context.plain_option
    settled = OPTION_PROBES if option else ()
    look_up, stretches, end = (
        context.state.scenario.traced.get,
        program.stretches,
        last_step(program, context),
    )
    while start < end:
        stretch = stretches[start]
        start = stretch.end
        result = look_up((stretch, end, option), context, _work_out, settled)
        if result.values:
            values.update(result.values)
        if result.consequences:
            consequences += result.consequences
            happen_at_once(play, context, result.consequences)
        if roll := result.roll:
            who = context.fighter(roll.side).name
            play.emit(*throw(play.dice, who, roll, values, roll.side != context.swapped))
        elif question := result.question:
            policy = play.policy_of(context.fighter(question.step.side)) if context.declared else DEFAULTS
            if policy is None and (question.open[1:] or question.step.keys.always):
                play.emit(asking(question, context, consequences))
                return None
            answer = _unasked(question, (policy or DEFAULTS).offers(question, context)[0])
            values.update(answer.values)
            consequences += answer.consequences
            happen_at_once(play, context, answer.consequences)
        elif result.shown:
            step = stretch.steps[-1]
            told, own = (
                evolve(result.shown, who=context.fighter(step.side).name),
                context.state.game.shown.get(step.name),
            )
            if event := own(told, values) if own else told:
                play.emit(event)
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
        if each.kind is _CHOICE:
            _pay(play, context, context.fighter(each.side), each)
        elif each.kind is _GRANT:
            play.emit(BonusGiven(Bonus(context.fighter(each.side).name, each.name, each.amount), by_gm=False))
        elif each.kind is _MISHAP:
            fighter = context.fighter(each.side)
            play.emit(Mishap(fighter.name, each.name))
            if each.amount:
                play.emit(ApLost(fighter.name, max(0, fighter.ap - 1), fighter.ap_owed + (not fighter.ap)))


def _pay(play: Emitter, context: AttackContext, fighter: Fighter, choice: Consequence) -> None:
    price = {term.name: term.value for term in choice.terms} if choice.terms else {}
    if choice.name.lower() == DEFENCE:
        counts = int(choice.word != NONE and bool(context.facts.get("attacking")))
        ap, mp = fighter.ap, fighter.mp - choice.amount
        if price:
            ap, mp = ap - price.pop("ap", 0), mp - price.pop("mp", 0)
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
