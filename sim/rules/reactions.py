"""A trait's `reaction`: a choice that someone has on another's turn, as an attack is declared."""

from fistful.sim.mechanics.game_file import Chooser, StepKeys
from fistful.sim.mechanics.program import ATTACKER, NO, TARGET, YES, Step
from fistful.sim.mechanics.traits import ActiveTrait, active_traits, forbidden
from fistful.sim.model.attack_events import Asked, Chose
from fistful.sim.model.effect_events import Intercepted
from fistful.sim.model.events import Term
from fistful.sim.model.state import UP, Fighter
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.moments import EffectContext, run
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import payment, price_of
from fistful.sim.rules.scope import Scope
from fistful.sim.rules.step_results import Offer, Question
from fistful.sim.util.errors import IllegalAction

REACTING = "reacting"
"""Among the values of an `Asked` that is a reaction, and no step of the game's."""


def is_reaction(asked: Asked) -> bool:
    return (REACTING, 1) in asked.values


def reaction_question(context: AttackContext, fighter: Fighter, active: ActiveTrait) -> Question | None:
    """None if the reaction is not on offer."""
    state, reaction, target = context.state, active.trait.reaction, context.fighter(TARGET)
    if not reaction or fighter.status is not UP or not target.at:
        return None
    if fighter.team != target.team or fighter.team == context.fighter(ATTACKER).team:
        return None
    near = reaction.within and state.board.reaches(fighter.cell, target.at, 0, reaction.within)
    scope = Scope(context.having(), fighter, active)
    if not (not reaction.takes_blow if fighter is target else near) or not scope.holds(reaction.when):
        return None
    cost = tuple(Term(what, amount) for what, amount in price_of(scope, reaction.cost, 0).items() if amount)
    if forbidden(state, fighter, "act") or any(each.value > fighter.resource(each.name) for each in cost):
        return None
    step = Step("ask", active.trait.name, StepKeys(by=Chooser.TARGET), (), None)
    offers = Offer(NO, 0), Offer(YES, 1, cost)
    return Question(step, {each.name: each for each in offers}, offers, offers[scope.holds(reaction.default)])


def _reactors(context: AttackContext) -> list[tuple[Fighter, ActiveTrait]]:
    """In turn order, and for one fighter by the alphabet."""
    state, found = context.state, list[tuple[Fighter, ActiveTrait]]()
    for fighter in (each for each in state.in_turn_order() if each.status is UP):
        traits = active_traits(state, fighter, ("reaction",)).own.values()
        found += ((fighter, active) for active in traits if active.trait.reaction)
    return found


def waiting_reactor(context: AttackContext, asked: Asked) -> tuple[Fighter, ActiveTrait]:
    for fighter, active in _reactors(context):
        if (fighter.name, active.trait.name) == (asked.who, asked.choice):
            return fighter, active
    raise IllegalAction(f"under these rules {asked.who} has no reaction {asked.choice}")


def _react(play: Play, context: AttackContext, fighter: Fighter, active: ActiveTrait, offer: Offer) -> bool:
    """Says whether the fighter has taken the blow."""
    name, reaction = active.trait.name, active.trait.reaction
    assert reaction and context.declared
    play.emit(Chose(fighter.name, name, offer.name))
    if not offer.value:
        return False
    play.emit(*payment(fighter, name, offer.price))
    run(play, reaction.effects, EffectContext(fighter, name, context.having(), fighter, active))
    if not (reaction.takes_blow and fighter.status is UP):
        return False
    play.emit(Intercepted(fighter.name, context.fighter(TARGET).name))
    context.target, context.declared = fighter, context.declared.but(who=fighter.name)
    return True


def hear_reactions(play: Play, context: AttackContext, answer: Offer | None = None) -> bool:
    """Offer each reaction in turn, which may change the target. False if the attack waits, or is off.

    `answer` is that of the reaction which it has waited for.
    """
    state, reactors, taken = play.state, _reactors(context), False
    context.values.pop(REACTING, None)
    if answer:
        waiting = waiting_reactor(context, state.pending)
        reactors = reactors[reactors.index(waiting) + 1 :]
        taken = _react(play, context, *waiting, answer)
    for fighter, active in reactors:
        if taken or context.fighter(ATTACKER).status is not UP:
            break
        if question := reaction_question(context, fighter, active):
            if (policy := play.policy_of(fighter)) is None:
                assert context.declared
                values = (*context.values.items(), (REACTING, 1))
                play.emit(Asked(fighter.name, active.trait.name, (NO, YES), context.declared, values))
                return False
            chosen = dict(policy.chosen).get(question.step.name)
            offer = question.offer(chosen, fighter.name) if chosen else question.default
            taken = _react(play, context, fighter, active, offer)
    return context.fighter(ATTACKER).status is UP and context.fighter(TARGET).at is not None
