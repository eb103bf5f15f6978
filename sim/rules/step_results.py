"""What each kind of step means. A step changes nothing: it gives a `StepResult`, which a runner acts on.

Rolls are in `step_rolls`, and choices in `step_choices`. The runners are `play_steps` and `step_odds`.
"""

from collections.abc import Callable

from fistful.sim.mechanics.game_file import Showing
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.mechanics.program import ATTACKER, TARGET, Program, Step
from fistful.sim.model.attack_events import Consequence, ConsequenceKind, Summed
from fistful.sim.model.dice import total
from fistful.sim.model.events import Term
from fistful.sim.model.formula import NoValue
from fistful.sim.model.gear import PURE
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.probes import read_caught_out
from fistful.sim.rules.scope import Scope, floored
from fistful.sim.rules.step_choices import ask_step
from fistful.sim.rules.step_parts import (
    SKIPPED,
    StepResult,
    bonuses_spent,
    bought_terms,
    owner_of,
    side_scope,
    taking,
)
from fistful.sim.rules.step_rolls import reroll_step, roll_step
from fistful.sim.rules.sums import MODIFIERS, Sum, damage_terms
from fistful.sim.util.words import fold


def step_result(step: Step, context: AttackContext) -> StepResult:
    """`context.begin_steps` must have been called."""
    return context.state.scenario.traced.get(step, context, _work_out)


def last_step(program: Program, context: AttackContext) -> int:
    """The place where the steps end. An attack with no weapon or spell only decides whether it hits."""
    facts = context.facts
    only_hits = facts.get("attacking") and "armed" not in facts and program is context.state.game.attack
    return program.last_miss + 1 if only_hits else len(program.steps)


def _work_out(step: Step, context: AttackContext) -> StepResult:
    scope = side_scope(context, ATTACKER)
    if any(scope.step_value(name) != wanted for name, wanted in step.guards) or not scope.holds(step.when):
        return SKIPPED
    try:
        return _VERBS[step.verb](step, scope)
    except NoValue:  # it reads a target, and there is none
        return SKIPPED


def _let(step: Step, scope: Scope) -> StepResult:
    assert step.formula
    keys = step.keys
    scope, takes = taking(step, scope, step.takes)
    if not takes and keys.show is Showing.NEVER and not keys.against:
        value = scope.amount(step.formula)
        return StepResult({step.name: max(value, scope.amount(keys.at_least)) if keys.at_least else value})
    owner = owner_of(step, scope)
    first, *rest = Sum(scope, owner, takes, step.program).add(step.formula).terms() or [Term("", 0)]
    terms, more = [first, *(term for term in rest if term.value)], owner.modifier_terms(takes, of_sheet=False)
    if takes and step.is_fixed_defence:
        more = floored(more, total(terms))
        if owner.read(read_caught_out):
            terms = more = []
        elif ban := owner.traits().bans.get("defend"):
            more = [Term(ban.trait.name, -total(terms))]
    terms += (*more, *(term for term in bought_terms(step, scope) if term.value))
    value = max(total(terms), scope.amount(keys.at_least)) if keys.at_least else total(terms)
    result = StepResult({step.name: value}, bonuses_spent(step, owner, takes))
    result.sum = None if keys.show is Showing.NEVER and not keys.against else tuple(terms)
    if terms[1:] if keys.show is Showing.SUMS else keys.show is Showing.ALWAYS or keys.against:
        against = scope.amount(keys.against) if keys.against else None
        success = None if against is None else value >= against
        if keys.succeeds:
            success = scope.having({step.name: value}).holds(keys.succeeds)
        result.shown = Summed("", step.title, value, tuple(terms), against, success)
    return result


def _track(step: Step, scope: Scope) -> str:
    names: GameNames = scope.context.state.game.names
    return names.tracks[fold(step.keys.track)].name if step.keys.track else ""


def _damage(step: Step, scope: Scope) -> StepResult:
    formula, own = step.keys.damage, scope.context.state.rules.formulas.damage
    assert formula
    base = None
    if own and MODIFIERS in formula.names and not scope.fact("spell"):
        base = [Term("by formula", scope.for_trait(None).amount(own))]
    found = Sum(scope, scope, ("damage",), step.program).add(formula, base)
    first, *rest = found.terms()
    terms = [first, *(term for term in rest if term.value or term.name in found.from_dice)]
    amount, told = damage_terms(terms, scope.fact("type", (PURE,)), scope, scope.of("target"))
    return StepResult(
        consequences=(Consequence(ConsequenceKind.DAMAGE, TARGET, _track(step, scope), amount, told),)
    )


def _hurt(step: Step, scope: Scope) -> StepResult:
    assert step.keys.hurt
    if (amount := scope.amount(step.keys.hurt)) <= 0:
        return SKIPPED
    cause = step.cause or scope.fact("label")
    return StepResult(
        consequences=(Consequence(ConsequenceKind.HURT, step.side, _track(step, scope), amount, word=cause),)
    )


def _mishap(step: Step, scope: Scope) -> StepResult:
    costly = bool(step.keys.loses_ap and scope.holds(step.keys.loses_ap) and not scope.fact("at leisure"))
    return StepResult(consequences=(Consequence(ConsequenceKind.MISHAP, step.side, step.name, int(costly)),))


def _grant(step: Step, scope: Scope) -> StepResult:
    assert step.formula
    amount = scope.amount(step.formula)
    return StepResult(
        consequences=(Consequence(ConsequenceKind.GRANT, step.side, step.title, amount),) * bool(amount)
    )


_VERBS: dict[str, Callable[[Step, Scope], StepResult]] = {
    "roll": roll_step,
    "reroll": reroll_step,
    "ask": ask_step,
    "let": _let,
    "flag": lambda step, scope: StepResult({step.name: int(scope.holds(step.formula))}),
    "miss": lambda step, scope: StepResult(misses=True) if scope.holds(step.keys.miss) else SKIPPED,
    "damage": _damage,
    "hurt": _hurt,
    "mishap": _mishap,
    "grant": _grant,
    "effects": lambda step, scope: StepResult(
        consequences=(Consequence(ConsequenceKind.EFFECTS, step.side, amount=step.place),)
    ),
}
