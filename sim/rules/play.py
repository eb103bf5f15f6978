"""`Play`, which gathers the events of one log step, and the dice runner, which takes a game's steps."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeVar

from attrs import evolve

from fistful.sim.mechanics.program import DEFENCE, NONE, YES, Program, Step, Stretch
from fistful.sim.model import attack_events as ev
from fistful.sim.model.attack_events import Asked, Consequence, ConsequenceKind
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import BonusGiven, Event, Mishap
from fistful.sim.model.sheet import AttackOption
from fistful.sim.model.state import Bonus, Fighter, State
from fistful.sim.rules import prices, probes, rolls, scope
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.step_odds import DEFAULTS, Policy, StepsOutcome
from fistful.sim.rules.step_results import Offer, Question, StepResult, answered, last_step, step_result

T = TypeVar("T")


class Play:
    applied: dict[tuple[str, str], object] | None = None
    """For a fighter and a condition that it gained in this step: the attack or action that was in hand."""
    firing: frozenset[tuple[str, str, str]] = frozenset()
    """The fighters, traits and moments that are being resolved."""
    in_hand: object = None
    """Stands for the innermost attack or action that is being resolved."""
    effects_run = 0
    policies: Mapping[str, Policy] = {}
    """How fighters of each tactic make an attack's choices. For any other, the attack pauses and asks."""
    in_the_open = False
    """Whether the chosen attack is made as if in reach, and with no cover or bonus."""

    orders: Sequence[tuple[tuple[str, ...], float]] = ()
    """For exact odds: the orders that initiative could give, with their chances, in place of its dice."""

    def __init__(self, state: State, dice: Dice) -> None:
        self.state, self.dice = state, dice
        self.events: list[Event] = []

    def emit(self, *events: Event) -> None:
        for event in events:
            event.apply(self.state)
            self.events.append(event)

    def policy_of(self, fighter: Fighter) -> Policy | None:
        return self.policies.get(fighter.sheet.tactic)

    def pick(self, ways: Sequence[tuple[T, float]]) -> T:
        """One of several ways. `outcomes` follows each in turn."""
        return ways[0][0]

    def choose(self, question: Question, context: AttackContext) -> Offer | None:
        """None if someone has to be asked. In a context that was not `declared`, nobody is."""
        policy = self.policy_of(context.fighter(question.step.side)) if context.declared else DEFAULTS
        if policy is None and (question.open[1:] or question.step.keys.always):
            return None
        return (policy or DEFAULTS).offers(question, context)[0]

    def take_steps(
        self, program: Program, context: AttackContext, start: int = 0, earlier: tuple[Consequence, ...] = ()
    ) -> StepsOutcome | None:
        """The dice runner. None if it pauses for a choice. `outcomes` puts the odds runner in its place."""
        context.begin_steps()
        values, consequences, option = context.values, earlier, context.plain_option()
        look_up, end = context.state.scenario.traced.get, last_step(program, context)
        while start < end:
            stretch = program.stretches[start]
            start = stretch.end
            if option is None or stretch.only_judges:
                result = look_up((stretch, end, None), context, _work_out)
            else:
                result = look_up((stretch, end, option), context, _work_out, (probes.OPTION,))
            if result.values:
                values |= result.values
            if result.consequences:
                consequences += result.consequences
                happen_at_once(self, context, result.consequences)
            if roll := result.roll:
                opposing = roll.side != context.swapped
                roller: Any = context.target if opposing else context.attacker
                self.emit(*rolls.throw(self.dice, roller.name, roll, values, opposing))
            elif question := result.question:
                if (offer := self.choose(question, context)) is None:
                    self.emit(asking(question, context, consequences))
                    return None
                answer = question.unasked.get(offer.name) or _unasked(question, offer)
                values |= answer.values
                consequences += answer.consequences
                happen_at_once(self, context, answer.consequences)
            elif result.shown:
                self._show(stretch.steps[-1], result.shown, context)
            if result.misses:
                return StepsOutcome(False, values, consequences)
        return StepsOutcome(True, values, consequences)

    def _show(self, step: Step, summed: ev.Summed, context: AttackContext) -> None:
        told, own = summed.but(who=context.fighter(step.side).name), self.state.game.shown.get(step.name)
        if event := own(told, context.values) if own else told:
            self.emit(event)


_CHOICE, _GRANT, _MISHAP = ConsequenceKind.CHOICE, ConsequenceKind.GRANT, ConsequenceKind.MISHAP


def _work_out(key: tuple[Stretch, int, AttackOption | None], context: AttackContext) -> StepResult:
    """The results of a stretch of steps, as one. What it reads of its own values is no part of its key."""
    (stretch, end, _), before, trace = key, context.values, context.trace
    assert trace is not None
    values: dict[str, Any] = {}
    consequences, result = tuple[Consequence, ...](), StepResult()
    for step in stretch.steps:
        if step.place >= end or result.misses:
            break
        context.values, context.trace = before | values, {}
        result = step_result(step, context)
        read = context.trace.items()
        trace.update(pair for pair in read if getattr(pair[0], "value_name", None) not in values)
        values |= result.values
        consequences += result.consequences
    context.values, context.trace = before, trace
    return evolve(result, values=values, consequences=consequences)


def _unasked(question: Question, offer: Offer) -> StepResult:
    """A free option that was the only one goes untold."""
    result = question.unasked[offer.name] = answered(question.step, offer)
    if not (question.open[1:] or question.step.name == DEFENCE or offer.cost):
        result.consequences = ()
    return result


def asking(question: Question, context: AttackContext, consequences: tuple[Consequence, ...] = ()) -> Asked:
    assert context.declared
    step, options = question.step, tuple([offer.name for offer in question.open])
    values = tuple([pair for pair in context.values.items() if pair[1] is not None])
    return Asked(context.fighter(step.side).name, step.title, options, context.declared, values, consequences)


def happen_at_once(play: Play, context: AttackContext, consequences: Iterable[Consequence]) -> None:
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
                play.emit(ev.ApLost(fighter.name, max(0, fighter.ap - 1), fighter.ap_owed + (not fighter.ap)))


def _pay(play: Play, context: AttackContext, fighter: Fighter, choice: Consequence) -> None:
    price = {term.name: term.value for term in choice.terms} if choice.terms else {}
    if choice.name.lower() == DEFENCE:
        counts = int(choice.word != NONE and bool(context.facts.get("attacking")))
        ap, mp = fighter.ap, fighter.mp - choice.amount
        if price:
            ap, mp = ap - price.pop("ap", 0), mp - price.pop("mp", 0)
        play.emit(ev.Defended(fighter.name, choice.word, choice.amount, ap, mp, fighter.defences + counts))
        context.values[scope.DEFENCE_PAID] = counts
    else:
        play.emit(ev.Chose(fighter.name, choice.name, choice.word))
    if price:
        bought = choice.name if choice.word == YES or choice.word.isdigit() else choice.word
        play.emit(*prices.payment(fighter, bought, price))
