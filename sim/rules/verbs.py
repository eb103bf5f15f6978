"""What each of a designer's effects does. The verbs are a closed set, and each leaves only events."""

from collections.abc import Callable, Mapping
from itertools import islice

from fistful.sim.grid import Cell, Terrain, areas
from fistful.sim.mechanics.definitions import WEAPON, Effect, Moment, parse_lasts
from fistful.sim.model.effect_events import FALL, Exerted, Gained, Hurt, Remarked, Shifted
from fistful.sim.model.events import Fled, Term
from fistful.sim.model.state import UP, Fighter, Status
from fistful.sim.rules import attack_options, attacks, harm, landing, movement, placement, plain_tests, sums
from fistful.sim.rules.conditions import afflict, paint, relieve
from fistful.sim.rules.context import AttackContext
from fistful.sim.rules.enlisting import enlist
from fistful.sim.rules.moments import EFFECT_HANDLERS, EffectContext, Verb, falls, fire, run
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import EXERTION_LIMIT
from fistful.sim.rules.scope import Scope
from fistful.sim.rules.stages import bring_in, fresh_sheet, numbered_name
from fistful.sim.util import limits
from fistful.sim.util.words import fold

_ENDLESS = ("ap", "movement")
"""Gains of these could make a turn go on for ever."""


def verb(name: str) -> Callable[[Verb], Verb]:
    return lambda function: EFFECT_HANDLERS.setdefault(name, function)


@verb("damage")
def _damage(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    assert effect.damage
    bearer, dealt, types = context.bearer, context.dealt, (fold(effect.type),)
    base = [Term("", max(0, effect.damage(scope)))]
    if dealt:
        blow = context.attack.having(type=types)
    else:  # a trigger's blow is no part of the attack that set it off
        blow = AttackContext(play.state, facts={"type": types}, wielded=context.attack.wielded)
    aimed = dealt is not None and to is dealt.target
    booster = Scope(blow, bearer) if dealt and aimed and dealt.boosts else None
    blow.attacker, blow.target = bearer if booster or bearer is not to else None, to
    if dealt and booster:
        dealt.boosts = False
        base += booster.modifier_terms(("damage",), of_sheet=True)
    amount, terms = sums.damage_terms(base, types, booster, Scope(blow, to))
    source = (context.active.source if context.active else None) or context.credit
    by = bearer.name if bearer is not to else source if source != to.name else None
    play.emit(Hurt(to.name, amount, effect.type, effect.nonlethal, terms, context.cause, by, effect.track))
    if dealt and aimed and dealt.counting:
        dealt.damage += amount
        dealt.types = (*(dealt.types or context.attack.facts.get("type", ())), *types)
    harm.deal(play, blow, amount, effect.nonlethal, effect.track)


@verb("heal")
def _heal(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    assert effect.heal
    harm.mend(play, to, max(0, effect.heal(scope)), context.cause, effect.track)


@verb("apply")
def _apply(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    if effect.apply and (stacks := effect.stacks(scope) if effect.stacks else 1) > 0:
        afflict(play, to, effect.apply, stacks, effect.lasts, context.bearer, context.cause)


@verb("remove")
def _remove(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    assert effect.remove
    relieve(play, to, effect.remove, effect.stacks(scope) if effect.stacks else None, context.cause)


def gain(play: Play, fighter: Fighter, what: str, amount: int, cause: str) -> None:
    has = fighter.resource(what)
    most = fighter.derived.mp if what == "mp" else fighter.derived.sizes.get(what)
    if most is None:
        most = limits.NUMBER if what in _ENDLESS else limits.RESULT
    if (now := max(0, min(has + amount, max(has, most)))) != has:
        play.emit(Gained(fighter.name, what, now - has, now, cause, False))
        if now == limits.RESULT:
            play.emit(Remarked(fighter.name, f"{what} is at the limit of {limits.RESULT:,}.", cause))


def _change(play: Play, to: Fighter, changes: Mapping[str, int], cause: str) -> None:
    for what, amount in changes.items():
        if amount > 0 and what in _ENDLESS:
            if to.exertions >= limits.EXERTIONS:
                play.emit(Remarked(to.name, f"{to.name} is at {EXERTION_LIMIT}.", cause))
                continue
            play.emit(Exerted(to.name, to.exertions + 1))
        gain(play, to, what, amount, cause)


@verb("gain")
def _gain(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    _change(play, to, {what: formula(scope) for what, formula in (effect.gain or {}).items()}, context.cause)


@verb("set")
def _set(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    changes = {what: formula(scope) - to.resource(what) for what, formula in (effect.set or {}).items()}
    _change(play, to, changes, context.cause)


@verb("flee")
def _flee(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    if effect.flee and (to.status is UP or to.summoner):
        play.emit(*play.state.game.displaced(to), Fled(to.name))


@verb("impair")
def _impair(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    for attribute, points in [(name, formula(scope)) for name, formula in (effect.impair or {}).items()]:
        if (event := harm.ability_changed(to, attribute, -points)).change:
            play.emit(event)


@verb("push")
def _push(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    assert effect.push
    state, bearer, cells = play.state, context.bearer, effect.push(scope)
    path: list[Cell] = []

    def shift() -> None:
        if path:
            play.emit(*state.game.displaced(to), Shifted(to.name, tuple(path), True, context.cause))
            path.clear()

    for cell in islice(areas.shoved(state.board, bearer.at or to.cell, to.cell, cells < 0), abs(cells)):
        ground = state.board.ground(cell)
        is_solid = ground.cost is None and ground.mark != Terrain.CHASM
        if is_solid or any(other.at == cell for other in state.standing()):
            break
        path.append(cell)
        if ground.mark == Terrain.CHASM:
            shift()
            stood = to.status is UP
            play.emit(Hurt(to.name, to.hp_left, FALL, False, (), ground.name, bearer.name))
            play.emit(*harm.slain(state, to))
            if stood:
                falls(play, to, bearer)
        elif ground.hazard:
            shift()
            fire(play, to, Moment.ENTER, credit=bearer.name)
        if not path and (to.at != cell or to.status is Status.DEAD):
            return
    shift()


@verb("place")
def _place(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    state, cell = play.state, context.cell
    if cell and cell != to.at and movement.has_room(state, to, cell):
        play.emit(*state.game.displaced(to), Shifted(to.name, (cell,), False, context.cause))


@verb("summon")
def _summon(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    assert effect.summon
    state, bearer, wanted = play.state, context.bearer, context.cell or to.cell
    sheet = state.scenario.templates.get(effect.summon)
    if len(state.fighters) >= min(limits.FIGHTERS, len(state.scenario.fighters) + limits.SUMMONED):
        text = f"Nobody comes: a fight is limited to {limits.SUMMONED} who are summoned."
        play.emit(Remarked(bearer.name, text, context.cause))
    elif sheet and (cell := placement.nearest_free(state.board, wanted, {f.cell for f in state.standing()})):
        sheet = fresh_sheet(sheet, numbered_name(state, effect.summon), bearer.team, cell)
        bring_in(play, enlist(state.game, sheet, state.rules), bearer.name)


@verb("test")
def _test(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    trial, state = effect.test, play.state
    assert trial
    roller = "target" if context.attack.target is to else ""
    pool = (Term(trial.roll.as_term(context.cause, roller), trial.roll(scope)),)
    test = plain_tests.test_context(state, to, pool, trial.tn(scope), context.cause, luck=trial.luck)
    test.reads = state.mechanics.names_read_by(trial)
    verdict = plain_tests.make_test(play, test)
    play.emit(verdict.as_event(to.name, context.cause))
    inner = context._replace(attack=context.attack.having(**test.values), to=to)
    run(play, trial.passed if verdict.success else trial.failed, inner)
    landing.fire_mishaps(play, verdict, AttackContext(state, facts=test.values))


@verb("attack")
def _attack(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    assert effect.attack
    state, by = play.state, scope.who(effect.by)
    for option in attack_options.weapon_options(state, by) if by.status is UP and by is not to else ():
        fits = fold(effect.attack) in (WEAPON, fold(option.name))
        in_reach = fits and state.board.reaches(by.cell, to.cell, option.near, option.far)
        if in_reach and (attack := attacks.free_attack(state, by, option, to)):
            attacks.make_free_attack(play, attack, context.cause)
            return


@verb("terrain")
def _terrain(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    assert effect.terrain
    rounds = parse_lasts(effect.lasts)[1] if effect.lasts else 0
    paint(play, context.area or (to.cell,), effect.terrain, context.cause, context.bearer, rounds)


@verb("say")
def _say(play: Play, effect: Effect, context: EffectContext, scope: Scope, to: Fighter) -> None:
    play.emit(Remarked(context.bearer.name, effect.say or "", context.cause))
