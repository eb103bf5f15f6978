"""Carrying out an action of the designer's own: paying, hearing each answer, and then each exchange."""

from attrs import evolve

from fistful.sim.mechanics.definitions import Action, AttackKind, Effect, Role
from fistful.sim.mechanics.program import DEFENCE, NONE, TARGET, Step
from fistful.sim.model.commands import Act
from fistful.sim.model.effect_events import Acted, Caught, Exerted, Readied
from fistful.sim.model.state import UP, PendingAction, State, Status
from fistful.sim.rules import (
    landing,
    legality,
    prices,
    reactions,
    verbs,  # noqa: F401  (fills the table of verbs)
)
from fistful.sim.rules.action_checks import Plan, covered, exchange_context, plan, span, usage, weapon_of
from fistful.sim.rules.attacks import declare, exchange
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.moments import ActionDamage, EffectContext, run
from fistful.sim.rules.plain_tests import make_test
from fistful.sim.rules.play import Play, asking, happen_at_once
from fistful.sim.rules.scope import DEFENCE_BOUGHT, DEFENCE_PAID
from fistful.sim.rules.step_results import Offer, StepResult, answered, step_result


def decide_act(play: Play, command: Act) -> None:
    begin(play, plan(play.state, legality.on_turn(play.state, command.who), command))


def begin(play: Play, planned: Plan) -> None:
    action, underway, target, price = planned
    actor = play.state.fighters[underway.who]
    used = actor.used
    if action.uses is not None or action.cooldown is not None:
        times = 0 if action.uses is None else 1 + usage(actor, action)[0]
        record = action.name, times, 0 if action.cooldown is None else play.state.round
        used = tuple(sorted((*(each for each in used if each[0] != action.name), record)))
    name, cell = (target.name, None) if target else (None, underway.cell)
    play.emit(Acted(actor.name, action.name, name, cell, underway.weapon, used))
    play.emit(*prices.payment(actor, action.name, price))
    if not price.get("ap"):
        play.emit(Exerted(actor.name, actor.exertions + 1))
    if action.attack and underway.targets and not action.spreads and play.state.mechanics.reacts:
        context = exchange_context(play.state, underway, play.state.fighters[underway.targets[0]])
        declare(context, action.name)
        hear_reactions_to(play, underway, context)
    else:
        _hear_defences(play, underway)


def hear_reactions_to(
    play: Play, underway: PendingAction, context: AttackContext, answer: Offer | None = None
) -> None:
    """An action that attacks one target draws reactions, as any attack does."""
    if reactions.hear_reactions(play, context, answer):
        _hear_defences(play, evolve(underway, targets=(context.fighter(TARGET).name,)))
    elif play.state.pending or play.state.underway:
        play.emit(Readied(underway if play.state.pending else None))


def _runs_once(effect: Effect) -> bool:
    """Whether an action with an area has this effect once, and not for each target."""
    return effect.verb in ("terrain", "place", "summon") or effect.to is Role.SELF


def _is_contested(action: Action) -> bool:
    return bool(action.attack or action.opposed or action.steps)


def _opening_choice(state: State, action: Action) -> Step | None:
    game = state.game
    program = game.attack if action.attack else game.opposed if action.opposed else None
    return program.opening_choice() if program and not action.steps else None


def _with_defence(
    play: Play, underway: PendingAction, context: AttackContext, answer: StepResult | None
) -> PendingAction:
    happen_at_once(play, context, answer.consequences if answer else ())
    chosen = (answer.values[DEFENCE], answer.values.get(DEFENCE_BOUGHT, 0)) if answer else ("", 0)
    return evolve(underway, answers=(*underway.answers, chosen))


def _hear_defences(play: Play, underway: PendingAction) -> None:
    """In a game whose defence comes before any die, every target chooses before the first is rolled at."""
    state = play.state
    if step := _opening_choice(state, state.mechanics.actions[underway.action]):
        for name in underway.targets[len(underway.answers) :]:
            context = exchange_context(state, underway, state.fighters[name])
            play.emit(declare(context, underway.action))
            context.begin_steps()
            answer = None
            if question := step_result(step, context).question:
                if (offer := play.choose(question, context)) is None:
                    play.emit(asking(question, context), Readied(underway))
                    return
                answer = answered(step, offer)
            underway = _with_defence(play, underway, context, answer)
    _exchanges(play, underway)


def go_on(play: Play, context: AttackContext, answer: StepResult) -> None:
    """Go on with the action that has waited for this answer."""
    state, underway = play.state, play.state.underway
    assert underway
    has_unheard = len(underway.answers) < len(underway.targets)
    if has_unheard and _opening_choice(state, state.mechanics.actions[underway.action]):
        _hear_defences(play, _with_defence(play, underway, context, answer))
    else:
        _exchanges(play, underway, (context, answer))


def _exchanges(
    play: Play, underway: PendingAction, resumed: tuple[AttackContext, StepResult] | None = None
) -> None:
    state = play.state
    actor, action = state.fighters[underway.who], state.mechanics.actions[underway.action]
    if state.underway:
        play.emit(Readied(None))
    outer, play.in_hand = play.in_hand, object()
    area = tuple(covered(state, actor.at or underway.cell, action, underway.cell))
    effects = EffectContext(actor, action.name, AttackContext(state), None, cell=underway.cell, area=area)
    for index, name in list(enumerate(underway.targets))[underway.done :]:
        if resumed or (actor.status is UP and state.fighters[name].status in (UP, Status.DOWN)):
            play.dice.exchange = index
            play.emit(*[Caught(name)] * action.spreads)
            context, answer = resumed or (_next_exchange(play, underway, action, index), None)
            is_over, resumed = _exchange(play, action, effects, context, answer), None
            play.emit(*[Caught(None)] * action.spreads)
            if not is_over:
                play.emit(Readied(evolve(underway, done=index)))
                break
    else:
        if action.spreads and actor.status is UP:
            attack, dealt = exchange_context(state, underway, None), ActionDamage(None, False)
            run(play, filter(_runs_once, action.effects), effects._replace(attack=attack, dealt=dealt))
    play.in_hand = outer


def _next_exchange(play: Play, underway: PendingAction, action: Action, index: int) -> AttackContext:
    state = play.state
    context = exchange_context(state, underway, state.fighters[underway.targets[index]])
    if play.in_the_open:
        (near, far), area = span(action, weapon_of(state, underway)), action.area
        context.stage(near, max(far + (area.burst or 0), area.line or 0, area.cone or 0) if area else far)
    if underway.answers:
        defence, bought = underway.answers[index]
        declare(context, underway.action)
        paid = int(defence != NONE and bool(action.attack))
        context.values = {DEFENCE: defence, DEFENCE_BOUGHT: bought, DEFENCE_PAID: paid} if defence else {}
    elif _is_contested(action):
        play.emit(declare(context, underway.action))
    return context


def _exchange(
    play: Play, action: Action, effects: EffectContext, context: AttackContext, answer: StepResult | None
) -> bool:
    """The action as it falls on one target. False if it waits for a choice."""
    target = context.fighter(TARGET)
    dealt = ActionDamage(target, action.attack is not AttackKind.WEAPON)
    effects = effects._replace(attack=context.having(), to=target, dealt=dealt)
    if action.rolls:
        verdict = exchange(play, context, answer) if _is_contested(action) else make_test(play, context)
        if verdict is None:
            return False
        if not _is_contested(action):
            play.emit(verdict.as_event(effects.bearer.name, action.name))
        effects = effects._replace(attack=verdict.context.having())
        dealt.damage, dealt.counting = verdict.damage, verdict.success
        run(play, action.hit if verdict.success else action.miss, effects)
        dealt.counting = False
        landing.after_attack(play, verdict, **dealt.facts)
    run(play, (each for each in action.effects if not (action.spreads and _runs_once(each))), effects)
    return True
