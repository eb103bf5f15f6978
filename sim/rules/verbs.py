"""What each of a designer's effects does. The verbs are a closed set, and each leaves only events."""

from collections.abc import Callable, Iterable
from itertools import islice

from fistful.sim.grid import Cell, Terrain
from fistful.sim.grid.areas import shoved
from fistful.sim.mechanics.definitions import WEAPON, Effect, Moment
from fistful.sim.model.effect_events import FALL, Exerted, Gained, Hurt, Remarked, Shifted, TerrainSet
from fistful.sim.model.events import Term
from fistful.sim.model.state import UP, Fighter, State, Status
from fistful.sim.rules import harm
from fistful.sim.rules.cases import attacking, between, unrolled
from fistful.sim.rules.combat import reaches
from fistful.sim.rules.conditions import afflict, relieve
from fistful.sim.rules.moments import VERBS, Context, Verb, falls, fire, fire_mishaps, run
from fistful.sim.rules.movement import has_room
from fistful.sim.rules.newcomers import bring_in, fresh_sheet, numbered_name
from fistful.sim.rules.placement import nearest_free
from fistful.sim.rules.play import Play
from fistful.sim.rules.prices import free_price, payment
from fistful.sim.rules.registry import combat_of, game_of
from fistful.sim.rules.scope import Scope
from fistful.sim.util import limits
from fistful.sim.util.words import fold

_ENDLESS = ("ap", "movement")
"""Gains of these could make a turn go on for ever."""


def verb(name: str) -> Callable[[Verb], Verb]:
    return lambda function: VERBS.setdefault(name, function)


@verb("damage")
def _damage(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    assert effect.damage
    state, bearer, tally, types = play.state, context.bearer, context.tally, (effect.type,)
    base = [Term("", max(0, effect.damage(scope)))]
    if tally:
        case = context.case | {"attacker": bearer, "target": to}
    else:  # a trigger's blow is no part of the attack that set it off
        case = {"attacker": bearer, "target": to, "_wielded": context.case.get("_wielded", {})}
    aimed = tally is not None and to is tally.target
    boosted = bool(tally and aimed and tally.boosts)
    if tally and boosted:
        tally.boosts = False
        base += (term for term in combat_of(state).damage_terms(bearer) if term.value)
    elif bearer is to:
        del case["attacker"]
    amount, terms = harm.summed(state, base, types, case, boosted)
    source = (context.held.source if context.held else None) or context.credit
    by = bearer.name if bearer is not to else source if source != to.name else None
    play.emit(Hurt(to.name, amount, effect.type, effect.nonlethal, terms, context.cause, by))
    if tally and aimed and tally.counting:
        tally.damage += amount
        tally.types = (*(tally.types or context.case.get("type", ())), fold(effect.type))
    harm.deal(play, amount, types, effect.nonlethal, case)


@verb("heal")
def _heal(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    assert effect.heal
    harm.mend(play, to, max(0, effect.heal(scope)), context.cause)


@verb("apply")
def _apply(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    if (stacks := effect.stacks(scope) if effect.stacks else 1) > 0:
        condition = play.state.mechanics.conditions[effect.apply]
        afflict(play, to, condition, stacks, effect.lasts, context.bearer, context.cause)


@verb("remove")
def _remove(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    assert effect.remove
    relieve(play, to, effect.remove, effect.stacks(scope) if effect.stacks else None, context.cause)


def gain(play: Play, fighter: Fighter, what: str, amount: int, cause: str) -> None:
    has, most = fighter.resource(what), combat_of(play.state).most(fighter, what)
    if most is None:
        most = limits.NUMBER if what in _ENDLESS else limits.RESULT
    if (now := max(0, min(has + amount, max(has, most)))) != has:
        play.emit(Gained(fighter.name, what, now - has, now, cause, False))
        if now == limits.RESULT:
            play.emit(Remarked(fighter.name, f"{what} is at the limit of {limits.RESULT:,}.", cause))


@verb("gain")
def _gain(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    for what, amount in [(what, formula(scope)) for what, formula in (effect.gain or {}).items()]:
        if amount > 0 and what in _ENDLESS:
            if to.exertions >= limits.EXERTIONS:
                text = f"{to.name} is at the limit of {limits.EXERTIONS} gains and free actions in a turn."
                play.emit(Remarked(to.name, text, context.cause))
                continue
            play.emit(Exerted(to.name, to.exertions + 1))
        gain(play, to, what, amount, context.cause)


@verb("impair")
def _impair(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    for attribute, points in [(name, formula(scope)) for name, formula in (effect.impair or {}).items()]:
        play.emit(*combat_of(play.state).impair(to, attribute, points))


@verb("push")
def _push(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    assert effect.push
    state, bearer, cells = play.state, context.bearer, effect.push(scope)
    path: list[Cell] = []

    def shift() -> None:
        if path:
            play.emit(
                *game_of(state).displaced(state, to), Shifted(to.name, tuple(path), True, context.cause)
            )
            path.clear()

    for cell in islice(shoved(state.board, bearer.at or to.cell, to.cell, cells < 0), abs(cells)):
        ground = state.board.ground(cell)
        if (ground.cost is None and ground.mark != Terrain.CHASM) or any(
            f.at == cell for f in state.standing()
        ):
            break
        path.append(cell)
        if ground.mark == Terrain.CHASM:
            shift()
            stood = to.status is UP
            play.emit(Hurt(to.name, to.hp_left, FALL, False, (), ground.name, bearer.name))
            play.emit(*combat_of(state).slay(state, to))
            if stood:
                falls(play, to, bearer)
        elif ground.hazard:
            shift()
            fire(play, to, Moment.ENTER, credit=bearer.name)
        if not path and (to.at != cell or to.status is Status.DEAD):
            return
    shift()


@verb("place")
def _place(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    state, cell = play.state, context.cell
    if cell and cell != to.at and has_room(state, to, cell):
        play.emit(*game_of(state).displaced(state, to), Shifted(to.name, (cell,), False, context.cause))


@verb("summon")
def _summon(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    assert effect.summon
    state, bearer, wanted = play.state, context.bearer, context.cell or to.cell
    sheet = state.scenario.templates.get(effect.summon)
    size = len(state.fighters)
    if size >= min(limits.FIGHTERS, len(state.scenario.fighters) + limits.SUMMONED):
        text = f"Nobody comes: a fight is limited to {limits.SUMMONED} who are summoned."
        play.emit(Remarked(bearer.name, text, context.cause))
    elif sheet and (cell := nearest_free(state.board, wanted, {f.at for f in state.standing()})):
        sheet = fresh_sheet(sheet, numbered_name(state, effect.summon), bearer.team, cell)
        bring_in(play, game_of(state).enlist(sheet, state.rules), bearer.name)


@verb("test")
def _test(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    trial = effect.test
    assert trial
    dice = Term(
        trial.roll.as_term(context.cause, "target" if scope.case.get("target") is to else ""),
        trial.roll(scope),
    )
    verdict = combat_of(play.state).test(play, to, dice, trial.tn(scope), context.cause)
    inner = context._replace(case=unrolled(context.case) | verdict.case, to=to)
    run(play, trial.passed if verdict.success else trial.failed, inner)
    fire_mishaps(play, verdict, verdict.case)


@verb("attack")
def _attack(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    assert effect.attack
    state, combat, by = play.state, combat_of(play.state), scope.who(effect.by)
    for arm in combat.arms(state, by) if by.status is UP and by is not to else ():
        if fold(effect.attack) in (WEAPON, fold(arm.gear.name)) and reaches(state, arm, by.at, to.at):
            case = attacking(state, between(state, by, to), "ranged" if arm.ranged else "melee", arm.gear)
            if (price := free_price(state, by, arm.gear, case)) is not None:
                play.emit(*payment(by, arm.gear.name, price))
                combat.free_attack(play, by, arm, to, context.cause)
                return


def repainted(state: State, cells: Iterable[Cell], terrain: str, cause: str | None) -> list[TerrainSet]:
    """The event that turns cells into a terrain, if any of them changes."""
    board = state.board
    ground = next(each for each in board.legend.values() if each.name == terrain)
    occupied = {f.at for f in state.fighters.values() if f.status is not Status.DEAD and ground.cost is None}
    changed = tuple(cell for cell in cells if cell not in occupied and board.ground(cell) != ground)
    return [TerrainSet(changed, ground.mark, ground.name, cause)] if changed else []


@verb("terrain")
def _terrain(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    assert effect.terrain
    play.emit(*repainted(play.state, context.area or (to.cell,), effect.terrain, context.cause))


@verb("say")
def _say(play: Play, effect: Effect, context: Context, scope: Scope, to: Fighter) -> None:
    play.emit(Remarked(context.bearer.name, effect.say or "", context.cause))
