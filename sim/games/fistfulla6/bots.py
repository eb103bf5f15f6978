"""How bots use FistFulla6's actions."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TypeVar

from fistful.sim.games.fistfulla6 import commands as cmd
from fistful.sim.games.fistfulla6.attack import can_make, pending_attack
from fistful.sim.games.fistfulla6.blows import Blow, attack_pool, blow, blow_case, spell_blows, weapon_blows
from fistful.sim.games.fistfulla6.defence import (
    GUARDING,
    NO_DEFENCE,
    NO_DICE,
    defence_cost,
    defences,
    largest_pool,
    with_extras,
)
from fistful.sim.games.fistfulla6.events import Attacked, Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.gear import Stat
from fistful.sim.games.fistfulla6.odds import damage_odds
from fistful.sim.games.fistfulla6.rolling import VARIANTS, bought, most_dice, plus, with_gear
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.support_actions import camp_chore, cures, support_actions
from fistful.sim.games.fistfulla6.wounds import round_up, wound_penalty
from fistful.sim.mechanics.active_traits import active_traits, forbidden
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import Pool, total
from fistful.sim.model.sheet import Spending
from fistful.sim.rules.cases import between, in_reach
from fistful.sim.rules.combat import Case
from fistful.sim.rules.playbook import PLACES, Effort, Playbook, Prospect, SupportAction
from fistful.sim.rules.prices import free_price
from fistful.sim.rules.readings import Focus, Selection, reading, selection_of
from fistful.sim.rules.scope import IN_HAND
from fistful.sim.util import limits
from fistful.sim.util.memo import reused

T = TypeVar("T")

PRICE_OF_MP = {Spending.CAREFUL: 0.4, Spending.FREE: 0.02}
"""The expected damage, dealt or avoided, that a bought die must be worth."""
MOST_BOUGHT = 8
_OF_AN_ATTACK = (*(IN_HAND - {"distance"}), "might")
_OFFENCE = Focus(
    ("attack", "rolls", "damage", "pierce", "penalty", *VARIANTS, *(stat.value for stat in Stat)),
    _OF_AN_ATTACK,
    bans=True,
)
_DEFENCE = Focus((*GUARDING, "av", "damage_taken"), _OF_AN_ATTACK, bans=True)
_NEVER, _SPELL = Spending.NEVER, Mode.SPELL
_attack, _cast, _defend = reused(cmd.Attack), reused(cmd.Cast), reused(cmd.Defend)


def _readings(state: State, attacker: Fighter, target: Fighter) -> tuple[object, ...]:
    """What a designer's mechanics add to the key of a matchup."""
    case, memo = between(state, attacker, target), attacker.derived.memo
    prices: tuple[Selection, list[str]] | None = memo.get("prices")
    if prices is None:
        weapons = attacker.sheet.weapons
        formulas = (each for weapon in weapons for each in (weapon.when, *weapon.cost.values()))
        paid = [what for weapon in weapons for what in weapon.cost]
        prices = memo.keep(
            "prices", (selection_of(state, (state.rules.formulas.damage, *formulas), _OFFENCE), paid)
        )
    found: list[object] = []
    if prices[0].uses or prices[1]:
        found += prices[0].read(state, attacker, case), *map(attacker.resource, prices[1])
    for fighter, focus in ((attacker, _OFFENCE), (target, _DEFENCE)):
        kit = active_traits(state, fighter, focus.about)
        found.append(reading(state, fighter, kit, focus, case))
        if (armed := with_gear(state, fighter, kit)) is not kit:
            found.append(reading(state, fighter, armed, focus, case))
    return tuple(found)


def _case(state: State, me: Fighter, arm: Blow, target: Fighter) -> Case:
    """An attack as if it were in reach."""
    case = blow_case(state, me, arm, target)
    return case and in_reach(case, arm.near, arm.far)


def _mean_damage(
    state: State, me: Fighter, arm: Blow, dice: Pool, target: Fighter, against: Pool, case: Case
) -> float:
    """Cut to the target's remaining HP."""
    amounts = damage_odds(state, me, arm, dice, target, against, case)[1]
    left = target.hp_left
    return round(sum([(each if each < left else left) * chance for each, chance in amounts.items()]), PLACES)


def _dice_to_buy(state: State, me: Fighter, cost: int, value: Callable[[int], float]) -> int:
    """The number of dice whose `value` most exceeds their price.

    A careful bot keeps the MP for two spells, and puts no more than half of the rest on one roll.
    """
    spending = me.sheet.tuning.mp
    if spending is _NEVER:
        return 0
    most, price = min(MOST_BOUGHT, most_dice(me, state.rules, cost)), PRICE_OF_MP[spending]
    if spending is Spending.CAREFUL:
        kept = 2 * max((spell.mp for spell in me.sheet.spells if spell.mp <= me.mp), default=0)
        most = min(most, round_up(max(0, me.mp - cost - kept), 2))
    return max(range(most + 1), key=lambda dice: value(dice) - price * dice) if most else 0


def _dice_for_attack(
    state: State, me: Fighter, target: Fighter, name: str, mode: Mode, nonlethal: bool
) -> int:
    arm = blow(me, state.rules, mode, name, nonlethal)
    case = _case(state, me, arm, target)
    against = largest_pool(state, target, mode, case)
    cost = arm.mp + (free_price(state, me, arm.gear, case) or {}).get("mp", 0)

    def value(dice: int) -> float:
        return _mean_damage(
            state, me, arm, attack_pool(state, me, arm, target, dice, case), target, against, case
        )

    dice = _dice_to_buy(state, me, cost, value)
    hopeless = not dice and not value(0) and me.sheet.tuning.mp is not _NEVER
    return most_dice(me, state.rules, cost) if hopeless else dice


def _dice_for_defence(state: State, attacker: Fighter, me: Fighter, *_: object) -> int:
    request, _attacker, attack, _me, case = pending_attack(state)
    guard = next(iter(defences(state, me, attack.mode, case).values()), None)
    if guard is None or not attack.harms:
        return 0
    dice = attack_pool(state, attacker, attack, me, request.bought, case)

    def value(mp: int) -> float:
        return -_mean_damage(state, attacker, attack, dice, me, with_extras(state, me, guard, mp), case)

    return _dice_to_buy(state, me, 0, value)


def _vigour(fighter: Fighter, rules: Rules, hp_left: int) -> float:
    """Mostly its dice: with fewer it both misses and is hit, so they count squared."""
    fresh = max(total(arm.pool.terms) for arm in weapon_blows(fighter, rules)) + fighter.penalty
    left = fresh - wound_penalty(fighter, (fighter.hp - hp_left, 0), rules)
    dice = (max(0, left) / fresh) ** 2 if fresh > 0 else 0.0
    return 0.1 + 0.3 * hp_left / fighter.hp + 0.6 * dice


def _remembered(
    work: Callable[..., T], state: State, attacker: Fighter, target: Fighter, details: tuple[object, ...] = ()
) -> T:
    """`work(state, attacker, target, *details)`, worked out once for each matchup.

    The key holds all that the odds between two fighters depend on. Where the rest of the field comes into it
    too, nothing is remembered.
    """
    rules = state.rules
    if state.bonuses or rules.ranged_in_melee or state.underway:
        return work(state, attacker, target, *details)
    memo = attacker.derived.memo
    key = (
        work,
        details,
        None if state.mechanics is None else _readings(state, attacker, target),
        attacker.penalty,
        attacker.ability,
        work is not _dice_for_defence and attacker.mp,  # a defence is against dice already bought
        target.derived.token,
        target.hp_left,
        target.ability,
        target.two_handed,
        target.at in state.board.cover,
        rules.repeat_defence_penalty and target.defences,
        rules.defence_cost and not target.ap,
        target.sheet.surprised and state.round == 1,
    )
    found: T | None = memo.get(key)
    if found is None:
        found = work(state, attacker, target, *details)
        memo.keep(key, found)
    return found


class Bots(Playbook[Fighter, Rules]):
    def __init__(self) -> None:
        self._afresh = super().prospects

    def actions(self, me: Fighter) -> int:
        return me.ap

    def particulars(self, rules: Rules, me: Fighter, other: Fighter) -> Hashable:
        if me.sheet.task or me.holding or me.ability or other.sheet.task or other.holding or other.ability:
            return None
        return (
            me.ap,
            me.mp,
            other.mp,
            me.two_handed,
            other.two_handed,
            rules.defence_cost and other.ap,
            rules.repeat_defence_penalty and (me.defences, other.defences),
        )

    def full_actions(self, me: Fighter) -> int:
        return me.sheet.ap

    def arms(self, state: State, me: Fighter, plain: bool) -> Sequence[Blow]:
        arms = self._arms(state, me, plain)
        if state.mechanics is None or not (active_traits(state, me, ("cannot",)).bans or me.sheet.priced):
            return arms
        return [arm for arm in arms if can_make(state, me, arm, None)]

    def _arms(self, state: State, me: Fighter, plain: bool) -> Sequence[Blow]:
        if plain:
            return weapon_blows(me, state.rules)
        tuning = me.sheet.tuning
        weapons = weapon_blows(me, state.rules, tuning.spare)
        if not me.sheet.spells or tuning.mp is _NEVER:
            return weapons
        return weapons + tuple(s for s in spell_blows(me, state.rules, tuning.spare) if s.mp <= me.mp)

    def damage_odds(self, state: State, me: Fighter, arm: Blow, target: Fighter) -> Mapping[int, float]:
        """If only bought dice could do any harm, it counts on buying them."""
        rules, case = state.rules, _case(state, me, arm, target)
        if case and not can_make(state, me, arm, case):
            return {0: 1.0}
        to_hit, against = (
            attack_pool(state, me, arm, target, 0, case),
            largest_pool(state, target, arm.mode, case),
        )
        amounts = damage_odds(state, me, arm, to_hit, target, against, case)[1]
        if any(amounts) or me.mp <= arm.mp or me.sheet.tuning.mp is _NEVER:
            return amounts
        all_in = plus(to_hit, rules, [bought(most_dice(me, rules, arm.mp))])
        return damage_odds(state, me, arm, all_in, target, against, case)[1]

    def prospects(self, state: State, me: Fighter, target: Fighter) -> Sequence[Prospect]:
        return _remembered(self._afresh, state, me, target)

    def strike(self, state: State, me: Fighter, arm: Blow, target: Fighter, plain: bool) -> Command:
        mp = 0
        if me.mp and not plain:
            mp = _remembered(_dice_for_attack, state, me, target, (arm.name, arm.mode, arm.nonlethal))
        return (_cast if arm.mode is _SPELL else _attack)(me.name, target.name, arm.name, arm.nonlethal, mp)

    def points(self, me: Fighter) -> int:
        return 0 if me.sheet.tuning.mp is _NEVER else me.mp

    def price(self, arm: Blow) -> int:
        return arm.mp

    def _purchases(self, state: State, me: Fighter, cost: int) -> list[int]:
        """The numbers of dice that it thinks of buying."""
        most = most_dice(me, state.rules, cost) if self.points(me) else 0
        return [*range(min(most, MOST_BOUGHT)), min(most, limits.POOL_DICE // 4)]

    def efforts(self, state: State, me: Fighter, arm: Blow, target: Fighter) -> Sequence[Effort]:
        make, found = _cast if arm.mode is _SPELL else _attack, []
        case = _case(state, me, arm, target)
        against = largest_pool(state, target, arm.mode, case)
        for mp in self._purchases(
            state, me, arm.mp + (free_price(state, me, arm.gear, case) or {}).get("mp", 0)
        ):
            odds = damage_odds(
                state, me, arm, attack_pool(state, me, arm, target, mp, case), target, against, case
            )[1]
            found.append(Effort(make(me.name, target.name, arm.name, arm.nonlethal, mp), odds, mp))
        return found

    def answers(self, state: State, me: Fighter) -> Sequence[Effort]:
        request, attacker, attack, _, case = pending_attack(state)
        guard = next(iter(defences(state, me, attack.mode, case).values()), None)
        if guard is None or not attack.harms:
            return ()
        dice = attack_pool(state, attacker, attack, me, request.bought, case)
        cost = defence_cost(state.rules, attack.mode)

        def odds(against: Pool) -> Mapping[int, float]:
            return damage_odds(state, attacker, attack, dice, me, against, case)[1]

        found = [Effort(_defend(me.name, NO_DEFENCE), odds(NO_DICE))] if cost else []
        for mp in self._purchases(state, me, 0):
            found.append(
                Effort(_defend(me.name, None, mp), odds(with_extras(state, me, guard, mp)), mp, cost)
            )
        return found

    def largest_reply(self, state: State) -> Command:
        return _defend(pending_attack(state)[3].name)

    def reply(self, state: State, me: Fighter, plain: bool) -> Command:
        """The largest defence, unless that would take the last AP from a turn that it has not yet had."""
        request = state.pending
        assert isinstance(request, Attacked)
        costly = state.rules.defence_cost and defence_cost(state.rules, request.mode)
        if costly and me.ap == 1 and me.name in state.queue:
            return _defend(me.name, NO_DEFENCE)
        if plain:
            return _defend(me.name)
        if mp := me.mp:
            details = request.mode, request.weapon, request.nonlethal, request.bought, mp
            mp = _remembered(_dice_for_defence, state, state.fighters[request.attacker], me, details)
        if costly and not mp and not largest_pool(state, me, request.mode, pending_attack(state)[4]).dice:
            return _defend(me.name, NO_DEFENCE)
        return _defend(me.name, None, mp)

    def vigour(self, state: State, fighter: Fighter) -> Sequence[float]:
        key = ("vigour", fighter.ability)
        found: list[float] | None = fighter.derived.memo.get(key)
        if found is None:
            found = [0.0, *(_vigour(fighter, state.rules, left) for left in range(1, fighter.hp + 1))]
            fighter.derived.memo.keep(key, found)
        return found

    def sprint(self, state: State, me: Fighter) -> tuple[Command, int] | None:
        spare = (
            me.ap > state.rules.defence_cost
            and state.rules.sprint_cells
            and not forbidden(state, me, "act", "move")
        )
        return (cmd.Sprint(me.name), state.rules.sprint_cells) if spare else None

    def pace(self, state: State) -> int:
        return state.rules.sprint_cells

    def crowding_hurts(self, state: State, arm: Blow) -> bool:
        return bool(state.rules.ranged_in_melee) and arm.mode is Mode.RANGED

    def leaving_hurts(self, state: State) -> bool:
        return state.rules.opportunity_attacks

    def support_actions(self, state: State, me: Fighter, must_move: bool) -> Sequence[SupportAction]:
        if state.mechanics is not None and forbidden(state, me, "act"):
            return ()
        return support_actions(self, state, me, must_move)

    def cures(self, state: State, me: Fighter) -> Sequence[SupportAction]:
        return list(cures(state, me, 0)) if me.sheet.spells else ()

    def camp(self, state: State) -> Command | None:
        return camp_chore(state)
