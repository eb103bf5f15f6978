"""An attack in two steps: it is declared, and then answered and rolled."""

from attrs import evolve

from fistful.sim.games.fistfulla6.blows import (
    TESTS,
    Blow,
    blow,
    blow_case,
    melee_blows,
    modifier_terms,
    threatens,
    weapon_blows,
)
from fistful.sim.games.fistfulla6.commands import Attack, Defence, Defend, Sprint
from fistful.sim.games.fistfulla6.defence import NO_DEFENCE, chosen_defence, defence_cost
from fistful.sim.games.fistfulla6.events import Attacked, Defended, Mode, Sprinted
from fistful.sim.games.fistfulla6.exchange import exchange
from fistful.sim.games.fistfulla6.fighter import Fighter, Play, State
from fistful.sim.games.fistfulla6.gear import Weapon
from fistful.sim.games.fistfulla6.rolling import ap_after, mp_after, pool, wounds
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.grid import Cell
from fistful.sim.mechanics.active_traits import forbidden
from fistful.sim.mechanics.definitions import Action
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.state import UP, Deed
from fistful.sim.rules import actions, moments
from fistful.sim.rules.cases import in_reach
from fistful.sim.rules.combat import Case
from fistful.sim.rules.legality import on_turn, require_reach, target_of
from fistful.sim.rules.movement import require_free_to_move
from fistful.sim.rules.prices import (
    Price,
    free_price,
    payment,
    require_allowed,
    require_means,
    weapon_bans,
    weapon_price,
)
from fistful.sim.rules.scope import IN_HAND, NO_CASE, Scope
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.memo import reused

_MELEE = Mode.MELEE
_attacked, _defended = reused(Attacked), reused(Defended)


def _grip_after(attacker: Fighter, attack: Blow) -> str | None:
    """The weapon that has both its hands until its next turn. A one-handed attack does not free them."""
    return attack.name if attack.hands > 1 else attacker.two_handed


def declare(state: State, attacker: Fighter, attack: Blow, target: Fighter, mp: int) -> Attacked:
    """Pay for an attack, and ask the target for its defence."""
    ap, mp_left = ap_after(attacker, attack.ap), mp_after(attacker, state.rules, mp, attack.mp)
    grip = _grip_after(attacker, attack)
    return _attacked(
        target.name, False, attacker.name, attack.mode, attack.name, attack.nonlethal, mp, ap, mp_left, grip
    )


def paid_for(
    attacker: Fighter, attack: Blow, target: Fighter, free: bool, mp: int, cause: str | None
) -> Attacked:
    """The request of an attack that costs nothing more."""
    kept = attacker.ap, attacker.mp, _grip_after(attacker, attack)
    return Attacked(
        target.name, free, attacker.name, attack.mode, attack.name, attack.nonlethal, mp, *kept, cause
    )


def price(state: State, attacker: Fighter, attack: Blow, target: Fighter) -> Price:
    """What an attack with a weapon costs under a designer's mechanics. It is refused if they forbid it."""
    found = weapon_price(state, attacker, attack.gear, attack.ap, blow_case(state, attacker, attack, target))
    require_means(attacker, attack.name, found)
    return found


def can_make(state: State, attacker: Fighter, attack: Blow, case: Case | None) -> bool:
    """Whether an attack is allowed and can be paid for, AP aside. With no case: whether it might be."""
    gear = attack.gear
    if not isinstance(gear, Weapon):
        return not forbidden(state, attacker, "act", "cast")
    if gear.when or gear.cost:
        formulas = (gear.when, *gear.cost.values())
        if case or not any(
            use.owner or use.name in IN_HAND for each in formulas if each for use in each.uses
        ):
            return free_price(state, attacker, gear, case or NO_CASE) is not None
    return not forbidden(state, attacker, *weapon_bans(gear))


def chosen_weapon(state: State, attacker: Fighter, target: Fighter, command: Attack) -> Blow:
    if command.using:
        return blow(attacker, state.rules, _MELEE, command.using, command.nonlethal)
    options = weapon_blows(attacker, state.rules, command.nonlethal)
    usable = (
        each
        for each in options
        if each.ap <= attacker.ap
        and state.board.reaches(attacker.cell, target.cell, each.near, each.far)
        and can_make(state, attacker, each, blow_case(state, attacker, each, target))
    )
    return next(usable, options[0])


def decide_attack(state: State, command: Attack, dice: Dice) -> list[Event]:
    attacker = on_turn(state, command.who)
    target = target_of(state, attacker, command.target)
    attack = chosen_weapon(state, attacker, target, command)
    require_reach(state, attacker, target, attack.name, attack.near, attack.far, attack.mode is not _MELEE)
    if state.mechanics is None or not (attacker.sheet.priced or forbidden(state, attacker, "act", "weapons")):
        return [declare(state, attacker, attack, target, command.mp)]
    cost = price(state, attacker, attack, target)
    ap, mp = cost.pop("ap"), cost.pop("mp", 0)
    if (ap, mp) != (attack.ap, attack.mp):
        attack = evolve(attack, ap=ap, mp=mp)
    counted = [] if ap else [actions.exertion(attacker, attack.name)]
    return [
        declare(state, attacker, attack, target, command.mp),
        *payment(attacker, attack.name, cost),
        *counted,
    ]


def free_attack(state: State, mover: Fighter, here: Cell, there: Cell | None) -> list[Event]:
    """The opportunity attack of the first enemy in the turn order whose reach this step leaves."""
    for enemy in map(state.fighters.__getitem__, state.order):
        if enemy.team == mover.team or enemy.status is not UP or enemy.free_attack_used:
            continue
        if state.is_surprised(enemy) or (there and threatens(state, enemy, there)):
            continue
        for attack in melee_blows(enemy, state.rules):
            if state.board.reaches(enemy.cell, here, attack.near, attack.far):
                cost = free_price(state, enemy, attack.gear, blow_case(state, enemy, attack, mover))
                if cost is not None:
                    return [paid_for(enemy, attack, mover, True, 0, None), *payment(enemy, attack.name, cost)]
    return []


def _rolled_term(scope: Scope, formula: Formula, name: str, own: str = "") -> Term:
    return Term(formula.as_term(name, own), min(limits.POOL_DICE, scope.amount(formula)))


def action_blow(state: State, deed: Deed, action: Action, case: Case) -> tuple[Blow, Case]:
    """The roll of an action, as an attack, and its case with the dice that oppose it."""
    actor, rules = state.fighters[deed.who], state.rules
    if deed.weapon:
        return blow(actor, rules, _MELEE, deed.weapon, deed.nonlethal), case
    assert action.roll
    scope, mode = Scope(state, actor, case), Mode(action.attack or Mode.CONTEST)
    own = modifier_terms(actor, "attack") if action.attack else ()
    dice = pool(rules, _rolled_term(scope, action.roll, action.name), *own, wounds(actor.penalty))
    if action.opposed:
        case = case | {"_opposed": _rolled_term(scope, action.opposed, action.name, "target")}
    return Blow(mode, action.name, dice), case


def pending_attack(state: State) -> tuple[Attacked, Fighter, Blow, Fighter, Case]:
    """The attack that waits for an answer, with its attacker, its blow, its target and its case."""
    request = state.pending
    if not isinstance(request, Attacked):
        raise IllegalAction("there is no attack to defend against")
    attacker, target = state.fighters[request.attacker], state.fighters[request.who]
    if deed := state.underway:
        action, case = state.mechanics.actions[deed.action], actions.case_in(state, deed, target)
        attack, case = action_blow(state, deed, action, case)
    else:
        attack = blow(attacker, state.rules, request.mode, request.weapon, request.nonlethal)
        case = blow_case(state, attacker, attack, target)
    return request, attacker, attack, target, case


def defended(rules: Rules, defender: Fighter, mode: Mode, defence: Defence, mp: int) -> Defended:
    """Pay for a defence, before any dice are rolled."""
    defends = defence is not NO_DEFENCE
    ap = defender.ap - defence_cost(rules, mode) if defends and rules.defence_cost else defender.ap
    made = defender.defences + (defends and mode not in TESTS)
    return _defended(
        defender.name, defence, mp, ap, mp_after(defender, rules, mp) if mp else defender.mp, made
    )


def decide_defend(play: Play, command: Defend) -> None:
    state = play.state
    request, attacker, attack, defender, case = pending_attack(state)
    if command.who != defender.name and command.who and state.fighter(command.who) is not defender:
        raise IllegalAction(f"it is {defender.name} who must answer the attack")
    if play.in_the_open and case and not state.underway:
        case = in_reach(case, attack.near, attack.far)
    defence, guard = chosen_defence(state, defender, attack.mode, command.defence, command.mp, case)
    paid = defended(state.rules, defender, attack.mode, defence, command.mp)
    if state.underway:
        play.emit(paid)
        actions.answered(play, defence.value, command.mp)
        return
    sides = attacker, attack, request.bought, defender, defence, guard, case
    purpose = "free attack" if request.free else "attack"
    if state.mechanics is None:
        exchange(play, sides, purpose, paid)
    elif attack.mode in TESTS:
        verdict = exchange(play, sides, purpose, paid)
        moments.fire_mishaps(play, verdict, verdict.case)
    else:
        moments.attack(play, lambda: exchange(play, sides, purpose, paid))


def decide_sprint(state: State, command: Sprint, dice: Dice) -> list[Event]:
    runner = on_turn(state, command.who)
    require_free_to_move(state, runner)
    require_allowed(state, runner, "sprint", "act")
    cells = state.rules.sprint_cells
    return [Sprinted(runner.name, cells, ap_after(runner), runner.movement + cells)]
