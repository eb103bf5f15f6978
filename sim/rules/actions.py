"""Carrying out an action of the designer's own: paying, hearing each answer, and then each exchange."""

from attrs import evolve

from fistful.sim.mechanics.definitions import Action, Effect, Role
from fistful.sim.model.commands import Act
from fistful.sim.model.effect_events import Acted, Caught, Exerted, Readied
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules import verbs  # noqa: F401  (fills the table of verbs)
from fistful.sim.rules.aims import Plan, case_of, covered, plan, require_fresh, span, usage
from fistful.sim.rules.cases import in_reach
from fistful.sim.rules.combat import Arm, AttackContext
from fistful.sim.rules.legality import on_turn
from fistful.sim.rules.moments import Context, Tally, after_attack, fire_mishaps, run
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import payment
from fistful.sim.rules.registry import combat_of


def exertion(actor: Fighter, name: str) -> Exerted:
    """Count an attack that costs no AP."""
    require_fresh(actor, name)
    return Exerted(actor.name, actor.exertions + 1)


def decide_act(play: Play, command: Act) -> None:
    begin(play, plan(play.state, on_turn(play.state, command.who), command))


def begin(play: Play, planned: Plan) -> None:
    action, deed, target, price = planned
    actor = play.state.fighters[deed.who]
    used = actor.used
    if action.uses is not None or action.cooldown is not None:
        times = 1 + usage(actor, action)[0]
        record = (
            action.name,
            times * (action.uses is not None),
            play.state.round * (action.cooldown is not None),
        )
        used = tuple(sorted((*(each for each in used if each[0] != action.name), record)))
    name, cell = (target.name, None) if target else (None, deed.cell)
    play.emit(
        Acted(actor.name, action.name, name, cell, deed.weapon, used), *payment(actor, action.name, price)
    )
    if not price.get("ap"):
        play.emit(Exerted(actor.name, actor.exertions + 1))
    _proceed(play, deed)


def answered(play: Play, defence: str, bought: int) -> None:
    """Note the answer of the target who was asked, and go on."""
    deed = play.state.underway
    assert deed is not None
    _proceed(play, evolve(deed, answers=(*deed.answers, (defence, bought))))


def _proceed(play: Play, deed: PendingAction) -> None:
    state = play.state
    action, waiting = state.mechanics.actions[deed.action], deed.targets[len(deed.answers) :]
    if waiting and combat_of(state).ask(play, deed, action, state.fighters[waiting[0]]):
        play.emit(Readied(deed))
        return
    if state.underway:
        play.emit(Readied(None))
    _resolve(play, deed, action)


def _arm(state: State, deed: PendingAction) -> Arm | None:
    arms = combat_of(state).arms(state, state.fighters[deed.who]) if deed.weapon else ()
    return next((arm for arm in arms if arm.gear.name == deed.weapon), None)


def case_in(state: State, deed: PendingAction, target: Fighter | None) -> AttackContext:
    """The case of an action's exchange with one target."""
    action = state.mechanics.actions[deed.action]
    return case_of(state, state.fighters[deed.who], action, _arm(state, deed), target, deed.cell)


def _runs_once(effect: Effect) -> bool:
    return effect.verb in ("terrain", "place", "summon") or effect.to is Role.SELF


def _resolve(play: Play, deed: PendingAction, action: Action) -> None:
    state = play.state
    actor, outer, play.in_hand = state.fighters[deed.who], play.in_hand, object()
    area = tuple(covered(state, actor.at or deed.cell, action, deed.cell))
    context = Context(actor, action.name, {}, None, cell=deed.cell, area=area)
    each = tuple(effect for effect in action.effects if not (action.spreads and _runs_once(effect)))
    for index, name in enumerate(deed.targets):
        if actor.status is UP and state.fighters[name].status is not Status.DEAD:
            play.dice.exchange = index
            play.emit(*[Caught(name)] * action.spreads)
            _exchange(play, deed, action, index, context, each)
            play.emit(*[Caught(None)] * action.spreads)
    if action.spreads and actor.status is UP:
        last = context._replace(case=case_in(state, deed, None), tally=Tally(None, False, 0))
        run(play, filter(_runs_once, action.effects), last)
    play.in_hand = outer


def _exchange(
    play: Play, deed: PendingAction, action: Action, index: int, context: Context, effects: tuple[Effect, ...]
) -> None:
    state = play.state
    target = state.fighters[deed.targets[index]]
    case, tally = case_in(state, deed, target), Tally(target, deed.weapon is None, 0)
    if play.in_the_open:
        near, far = span(action, _arm(state, deed))
        area = action.area
        case = in_reach(
            case, near, max(far + (area.burst or 0), area.line or 0, area.cone or 0) if area else far
        )
    if action.rolls:
        verdict = combat_of(state).exchange(play, deed, action, index, case)
        case, tally.damage, tally.counting = verdict.case, verdict.case.get("damage", 0), verdict.success
        run(
            play,
            action.hit if verdict.success else action.miss,
            context._replace(case=case, to=target, tally=tally),
        )
        tally.counting = False
        (after_attack if action.attack else fire_mishaps)(play, verdict, case | tally.facts)
    run(play, effects, context._replace(case=case, to=target, tally=tally))
