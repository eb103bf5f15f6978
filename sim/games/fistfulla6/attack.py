"""An attack in two steps: it is declared, and then answered and rolled."""

from fistful.sim.games.fistfulla6.blows import (
    Blow,
    attack_pool,
    blow,
    cover_terms,
    damage,
    melee_blows,
    net_successes,
    spell_blows,
    threatens,
    weapon_blows,
)
from fistful.sim.games.fistfulla6.commands import Attack, Defence, Defend, Sprint
from fistful.sim.games.fistfulla6.defence import (
    NO_DEFENCE,
    NO_DICE,
    defence_cost,
    defences,
    why_not,
    with_extras,
)
from fistful.sim.games.fistfulla6.events import (
    Attacked,
    Defended,
    Grappled,
    HeldFast,
    Mode,
    Released,
    Sprinted,
    Struck,
)
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.rolling import (
    ap_after,
    bought,
    mishap,
    mishap_events,
    most_dice,
    mp_after,
    plus,
)
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.wounds import lets_go, marked, set_track
from fistful.sim.grid import Cell
from fistful.sim.model.dice import Dice, Pool
from fistful.sim.model.events import Cause, Event, nearest_miss
from fistful.sim.model.state import UP
from fistful.sim.rules.legality import bonus_terms, on_turn, require_reach, target_of
from fistful.sim.rules.movement import require_free_to_move
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.memo import reused

_MELEE, _GRAPPLE, _ESCAPE = Mode.MELEE, Mode.GRAPPLE, Mode.ESCAPE
_attacked, _defended, _struck = reused(Attacked), reused(Defended), reused(Struck)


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


def chosen_weapon(state: State, attacker: Fighter, target: Fighter, command: Attack) -> Blow:
    if command.using:
        return blow(attacker, state.rules, _MELEE, command.using, command.nonlethal)
    options = weapon_blows(attacker, state.rules, command.nonlethal)
    usable = (
        each
        for each in options
        if each.ap <= attacker.ap and state.board.reaches(attacker.cell, target.cell, each.near, each.far)
    )
    return next(usable, options[0])


def decide_attack(state: State, command: Attack, dice: Dice) -> list[Event]:
    attacker = on_turn(state, command.who)
    target = target_of(state, attacker, command.target)
    attack = chosen_weapon(state, attacker, target, command)
    require_reach(state, attacker, target, attack.name, attack.near, attack.far, attack.mode is not _MELEE)
    return [declare(state, attacker, attack, target, command.mp)]


def free_attack(state: State, mover: Fighter, here: Cell, there: Cell | None) -> list[Event]:
    """The opportunity attack of the first enemy in the turn order whose reach this step leaves."""
    if not state.rules.opportunity_attacks:
        return []
    for enemy in map(state.fighters.__getitem__, state.order):
        if enemy.team == mover.team or enemy.status is not UP or enemy.free_attack_used:
            continue
        if state.is_surprised(enemy) or (there and threatens(state, enemy, there)):
            continue
        for attack in melee_blows(enemy, state.rules):
            if state.board.reaches(enemy.cell, here, attack.near, attack.far):
                grip = _grip_after(enemy, attack)
                return [
                    Attacked(
                        mover.name, True, enemy.name, _MELEE, attack.name, False, 0, enemy.ap, enemy.mp, grip
                    )
                ]
    return []


def pending_attack(state: State) -> tuple[Attacked, Fighter, Blow, Fighter]:
    """The attack that waits for an answer, with its attacker, its blow and its target."""
    request = state.pending
    if not isinstance(request, Attacked):
        raise IllegalAction("there is no attack to defend against")
    attacker = state.fighters[request.attacker]
    attack = blow(attacker, state.rules, request.mode, request.weapon, request.nonlethal)
    return request, attacker, attack, state.fighters[request.who]


def chosen_defence(
    state: State, defender: Fighter, mode: Mode, defence: Defence | None, mp: int = 0
) -> tuple[Defence, Pool]:
    legal = defences(state, defender, mode)
    defence = defence or next(iter(legal), NO_DEFENCE)
    if defence is NO_DEFENCE:
        if mp:
            raise IllegalAction(f"{defender.name} makes no defence, so there is no roll to spend MP on")
        return defence, NO_DICE
    if defence not in legal:
        raise IllegalAction(why_not(state, defender, mode, defence))
    return defence, with_extras(state, defender, legal[defence], mp)


def defended(rules: Rules, defender: Fighter, mode: Mode, defence: Defence, mp: int) -> Defended:
    """Pay for a defence, before any dice are rolled."""
    defends = defence is not NO_DEFENCE
    ap = defender.ap - defence_cost(rules, mode) if defends else defender.ap
    made = defender.defences + (defends and mode is not _ESCAPE)
    return _defended(defender.name, defence, mp, ap, mp_after(defender, rules, mp), made)


def decide_defend(state: State, command: Defend, dice: Dice) -> list[Event]:
    request, attacker, attack, defender = pending_attack(state)
    if command.who != defender.name and command.who and state.fighter(command.who) is not defender:
        raise IllegalAction(f"it is {defender.name} who must answer the attack")
    rules, mode = state.rules, attack.mode
    defence, guard = chosen_defence(state, defender, mode, command.defence, command.mp)
    paid = defended(rules, defender, mode, defence, command.mp)

    to_hit = attack_pool(state, attacker, attack, defender, request.bought)
    purpose = "free attack" if request.free else "attack"
    thrust = dice.roll(attacker.name, purpose, attack.name, to_hit, rules.success_on)
    events: list[Event] = [paid, thrust]
    parry = None
    if defence is not NO_DEFENCE:
        parry = dice.roll(defender.name, "defence", defence, guard, rules.success_on, True)
        events.append(parry)
    net = net_successes(thrust.successes, parry.successes if parry else 0, rules, mode)
    if mishap(thrust.dice, thrust.ones, net is not None):
        events += mishap_events(state, thrust, net is not None, attacker.ap)
    if parry and mishap(parry.dice, parry.ones, net is None):
        events += mishap_events(state, parry, net is None, paid.ap)
    return events + _result(state, attacker, attack, defender, defence, net)


def _result(
    state: State, attacker: Fighter, attack: Blow, target: Fighter, defence: Defence, net: int | None
) -> list[Event]:
    if attack.mode is _GRAPPLE:
        return [
            *(lets_go(attacker) if net is not None else ()),
            Grappled(attacker.name, target.name, net is not None),
        ]
    if attack.mode is _ESCAPE:
        return [
            HeldFast(target.name, attacker.name)
            if net is None
            else Released(target.name, attacker.name, True)
        ]
    if net is None:
        return [_struck(attacker.name, target.name, attack.name, defence, False, 0, 0, attack.nonlethal, ())]
    amount, terms = damage(attacker, attack, net, target.derived.av)
    struck = Struck(
        attacker.name, target.name, attack.name, defence, True, amount, net, attack.nonlethal, terms
    )
    if not amount:
        return [struck]
    track = marked(target.hp, (target.lethal, target.nonlethal), amount, attack.nonlethal)
    wounded = set_track(target, track, state.rules)
    return [struck, wounded] if wounded.hp_left else [struck, wounded, *lets_go(target)]


def decide_sprint(state: State, command: Sprint, dice: Dice) -> list[Event]:
    runner = on_turn(state, command.who)
    require_free_to_move(state, runner)
    cells = state.rules.sprint_cells
    return [Sprinted(runner.name, cells, ap_after(runner), runner.movement + cells)]


def harmless(state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
    """Why the fighter could not damage the enemy on its best roll, with any attack and all its MP."""
    rules, sheet, causes = state.rules, fighter.sheet, []
    attacks = weapon_blows(fighter, rules)
    for attack in attacks + spell_blows(fighter, rules) if sheet.spells else attacks:
        if attack.ap > sheet.ap or attack.mp > fighter.mp:
            continue
        # Penalties that pass, or that a step back would end, do not make a fight hopeless.
        lasting = cover_terms(state, attack, enemy)
        if state.bonuses:
            lasting += tuple(term for term in bonus_terms(state, fighter.name) if term.value > 0)
        best = plus(attack.pool, rules, lasting) if lasting else attack.pool
        if not best.dice or not damage(fighter, attack, best.dice, enemy.derived.av)[0]:
            best = plus(best, rules, [bought(most_dice(fighter, rules, attack.mp))])
        stride = sheet.speed + sheet.ap * rules.sprint_cells
        if not best.dice:
            causes.append(Cause.NO_DICE)
        elif not damage(fighter, attack, min(best.dice, limits.POOL_DICE), enemy.derived.av)[0]:
            causes.append(Cause.NO_DAMAGE)
        elif state.board.can_get_within(fighter.cell, enemy.cell, attack.near, attack.far, stride):
            return None
        else:
            causes.append(Cause.NO_WAY)
    return nearest_miss(causes)
