"""The choice that an attack waits for, and going on once it is made."""

from fistful.sim.mechanics.program import DEFENCE, NONE
from fistful.sim.model.attack_events import Asked
from fistful.sim.model.commands import Choose, Defend
from fistful.sim.model.state import State
from fistful.sim.rules import action_checks, actions, attacks, outline, prices, reactions, scope
from fistful.sim.rules.context import ROLE_OF_SIDE, AttackContext, attack_context, option_named
from fistful.sim.rules.play import Play
from fistful.sim.rules.step_odds import StepOdds, step_odds
from fistful.sim.rules.step_results import Offer, Question, answered, step_result
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold


def pending_question(state: State) -> tuple[Question, AttackContext]:
    """The choice that someone owes, and the attack as far as it has come."""
    asked: Asked | None = state.pending
    if asked is None:
        raise IllegalAction("there is no attack to answer")
    attack, target = asked.attack, state.fighters[asked.attack.who]
    if underway := state.underway:
        context = action_checks.exchange_context(state, underway, target)
    else:
        attacker = state.fighters[attack.attacker]
        option = option_named(state, attacker, attack.mode, attack.weapon)
        context = attack_context(state, attacker, option, target, attack.nonlethal, attack.bought)
        if attack.free:
            context.facts = {**context.facts, "free": True}
    context.declared, context.values = attack, dict(asked.values)
    context.begin_steps()
    if reactions.is_reaction(asked):
        question = reactions.reaction_question(context, *reactions.waiting_reactor(context, asked))
    else:
        question = step_result(outline.program_of(context).choices[fold(asked.choice)], context).question
    if question is None:
        raise IllegalAction(f"under these rules the attack does not ask for {asked.choice}")
    return question, context


def answer_command(state: State, offer: Offer, mp: int = 0) -> Defend | Choose:
    who, choice = state.pending.who, fold(state.pending.choice)
    return Defend(who, offer.name, mp) if choice == DEFENCE else Choose(who, offer.name)


def answer_odds(question: Question, context: AttackContext, offer: Offer, mp: int = 0) -> StepOdds:
    """How the rest of the attack could go if its `pending_question` is answered with this option."""
    step, role, asked = question.step, ROLE_OF_SIDE[question.step.side], context.values
    costs = {scope.owed(role, cost.name): cost.value for cost in offer.cost}
    context.values = {**asked, **answered(step, offer, mp).values, **costs}
    odds = step_odds(step.program, context, start=step.place + 1)
    context.values = asked
    return odds


def decide_answer(play: Play, command: Defend | Choose) -> None:
    state = play.state
    question, context = pending_question(state)
    step = question.step
    chooser = state.fighters[state.pending.who]
    if command.who != chooser.name and command.who and state.fighter(command.who) is not chooser:
        raise IllegalAction(f"it is {chooser.name} who must answer the attack")
    if isinstance(command, Defend) and step.name != DEFENCE:
        raise IllegalAction(f"{chooser.name} must choose {step.title}, and no defence")
    word, bought = (command.defence, command.mp) if isinstance(command, Defend) else (command.option, 0)
    offer = question.default if word is None else question.offer(word, chooser.name)
    if bought:
        if offer.name == NONE:
            raise IllegalAction(f"{chooser.name} makes no defence, so there is no roll to spend MP on")
        prices.mp_after(state, chooser, bought, offer.price.get("mp", 0))
    if not reactions.is_reaction(state.pending):
        (actions.go_on if state.underway else attacks.finish)(play, context, answered(step, offer, bought))
    elif state.underway:
        actions.hear_reactions_to(play, state.underway, context, offer)
    else:
        attacks.resolve(play, context, offer)
