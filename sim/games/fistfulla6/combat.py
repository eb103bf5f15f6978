"""How FistFulla6 hurts, heals and rolls for a designer's mechanics."""

from collections.abc import Sequence

from attrs import evolve

from fistful.sim.games.fistfulla6 import hopes
from fistful.sim.games.fistfulla6.attack import action_blow, decide_defend, defended, paid_for
from fistful.sim.games.fistfulla6.blows import armour_met, blow, blow_case, modifier_terms, weapon_ap
from fistful.sim.games.fistfulla6.commands import Defence, Defend
from fistful.sim.games.fistfulla6.defence import NO_DEFENCE, NO_DICE, chosen_defence, defence_cost, defences
from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.exchange import exchange
from fistful.sim.games.fistfulla6.fighter import Fighter, Play, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.healing import change_ability
from fistful.sim.games.fistfulla6.rolling import (
    TEST,
    attribute,
    bought,
    modified,
    most_dice,
    mp_after,
    plus,
    pool,
    slip,
    with_penalty_in_force,
    wounds,
)
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.sheet import Sheet
from fistful.sim.games.fistfulla6.wounds import enlist, healed, set_track, track_of, wounded
from fistful.sim.mechanics.definitions import Action, Onset
from fistful.sim.model.commands import Act
from fistful.sim.model.dice import Pool
from fistful.sim.model.effect_events import Contested
from fistful.sim.model.events import Event, Term
from fistful.sim.model.state import Deed
from fistful.sim.rules import moments
from fistful.sim.rules.actions import case_in
from fistful.sim.rules.cases import lumped, rolled
from fistful.sim.rules.combat import Arm, Case, Combat, Verdict
from fistful.sim.rules.legality import bonus_terms
from fistful.sim.rules.scope import NO_CASE, Scope
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import hint, match

_STATS = {stat.value: stat for stat in Stat}
_DERIVED = ("sheet", "derived", "hp", "hp_left", "tier", "initiative", "lethal", "nonlethal", "penalty")


def defence_named(name: str | None) -> Defence | None:
    chosen = match(name, Defence) if name else None
    if name and not chosen:
        raise IllegalAction(f"there is no defence called '{name}'{hint(name, Defence)}")
    return Defence(chosen) if chosen else None


def _against_tn(play: Play, fighter: Fighter, own: Pool, mp: int, tn: int, cause: str, case: Case) -> Verdict:
    state = play.state
    dice = modified(state, fighter, own, None, TEST, case)
    dice = plus(dice, state.rules, (*bonus_terms(state, fighter.name), bought(mp)))
    dice = evolve(dice, dice=min(dice.dice, limits.POOL_DICE))
    play.dice.foresee(cause, dice, tn, state.rules.success_on)
    events, roll = play.dice.throw(fighter.name, "test", cause, dice, state.rules.success_on)
    play.emit(*events)
    play.spend_bonuses()
    passed, net = roll.successes >= tn, roll.successes - tn
    case = lumped(case, cause) if play.dice.lumps(cause) else rolled(case, roll.successes, net)
    mishaps = slip(play, roll, dice, passed, case)
    play.emit(Contested(fighter.name, cause, passed, net))
    return Verdict(passed, case, mishaps)


class Fighting(Combat[Fighter, Rules]):
    def value(self, fighter: Fighter, name: str) -> int:
        if name in _STATS:
            return attribute(fighter, _STATS[name]).value
        return fighter.mp if name == "mp" else fighter.sheet.rating(name)

    def most(self, fighter: Fighter, resource: str) -> int | None:
        return fighter.derived.mp if resource == "mp" else None

    def armour(self, target: Fighter, types: tuple[str, ...]) -> Term | None:
        return armour_met(types, target.derived.av)

    def damage_terms(self, fighter: Fighter) -> Sequence[Term]:
        return modifier_terms(fighter, "damage")

    def wound(self, state: State, fighter: Fighter, amount: int, nonlethal: bool) -> list[Event]:
        return [with_penalty_in_force(state, e) for e in wounded(fighter, amount, nonlethal, state.rules)]

    def mend(self, state: State, fighter: Fighter, amount: int) -> list[Event]:
        lethal = min(amount, fighter.lethal)
        track = healed(track_of(fighter), lethal, amount - lethal)
        return [with_penalty_in_force(state, set_track(fighter, track, state.rules))]

    def slay(self, state: State, fighter: Fighter) -> list[Event]:
        return wounded(fighter, fighter.hp, False, state.rules)

    def impair(self, fighter: Fighter, attribute: str, points: int) -> list[Event]:
        event = change_ability(fighter, Stat(attribute), -points, by_gm=False)
        return [event] if event.change else []

    def refit(self, fighter: Fighter, sheet: Sheet, rules: Rules) -> Fighter:
        fresh = enlist(sheet, rules, track_of(fighter))
        mp = max(0, fighter.mp + fresh.derived.mp - fighter.derived.mp)
        grip = fighter.two_handed if any(each.name == fighter.two_handed for each in sheet.arms) else None
        changes = {name: getattr(fresh, name) for name in _DERIVED}
        return evolve(
            fighter, mp=mp, two_handed=grip, status=fresh.status if fighter.at else fighter.status, **changes
        )

    def arms(self, state: State, fighter: Fighter) -> Sequence[Arm]:
        return [Arm(w, w.min_range, w.far, weapon_ap(w), w.range is not None) for w in fighter.sheet.arms]

    def check_extras(self, state: State, actor: Fighter, action: Action, command: Act, cost: int) -> None:
        if command.mp and not action.rolls:
            raise IllegalAction(f"{action.name} has no roll to spend MP on")
        if command.nonlethal and action.attack is not Onset.WEAPON:
            raise IllegalAction(f"{action.name} is not made with a weapon, so it cannot be made non-lethal")
        mp_after(actor, state.rules, command.mp, cost)

    def most_bought(self, state: State, fighter: Fighter) -> int:
        return most_dice(fighter, state.rules)

    def ask(self, play: Play, deed: Deed, action: Action, target: Fighter) -> bool:
        if not (action.attack or action.opposed):
            return False
        state = play.state
        attack, _ = action_blow(state, deed, action, case_in(state, deed, target))
        play.emit(paid_for(state.fighters[deed.who], attack, target, False, deed.bought, action.name))
        return True

    def answer(self, play: Play, defence: str | None) -> None:
        decide_defend(play, Defend(defence=defence_named(defence)))

    def exchange(self, play: Play, deed: Deed, action: Action, index: int, case: Case) -> Verdict:
        state = play.state
        actor, target = state.fighters[deed.who], state.fighters[deed.targets[index]]
        attack, case = action_blow(state, deed, action, case)
        if not (action.attack or action.opposed):
            tn = Scope(state, actor, case).amount(action.tn) if action.tn else 1
            return _against_tn(play, actor, attack.pool, deed.bought, tn, action.name, case)
        defence, mp = Defence(deed.answers[index][0]), deed.answers[index][1]
        unpaid = target.copy()  # its pool is as it was when it chose, before it paid
        unpaid.ap += defence_cost(state.rules, attack.mode)
        unpaid.defences = max(0, unpaid.defences - 1)
        if defence in defences(state, unpaid, attack.mode, case):
            defence, guard = chosen_defence(state, unpaid, attack.mode, defence, mp, case)
        else:
            defence, guard = NO_DEFENCE, NO_DICE
        return exchange(play, (actor, attack, deed.bought, target, defence, guard, case), "attack")

    def test(self, play: Play, fighter: Fighter, dice: Term, tn: int, cause: str) -> Verdict:
        return _against_tn(
            play, fighter, pool(play.state.rules, dice, wounds(fighter.penalty)), 0, tn, cause, NO_CASE
        )

    def free_attack(self, play: Play, attacker: Fighter, arm: Arm, target: Fighter, cause: str) -> None:
        state = play.state
        attack = blow(attacker, state.rules, Mode.MELEE, arm.gear.name)
        case = blow_case(state, attacker, attack, target)
        play.emit(paid_for(attacker, attack, target, True, 0, cause))
        defence, guard = chosen_defence(state, target, attack.mode, None, 0, case)
        paid = defended(state.rules, target, attack.mode, defence, 0)
        sides = attacker, attack, 0, target, defence, guard, case
        moments.attack(play, lambda: exchange(play, sides, "free attack", paid))

    def revived(self, state: State, healer: Fighter) -> Sequence[Fighter]:
        return hopes.revived(state, healer) if healer.sheet.spells else ()
