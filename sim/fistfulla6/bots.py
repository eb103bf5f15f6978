"""How bots use FistFulla6's actions."""

from collections.abc import Callable, Sequence

from sim.bots.playbook import Errand, Playbook, Prospect, prospect_of
from sim.commands import Command
from sim.dice import Pool
from sim.fistfulla6 import commands as cmd
from sim.fistfulla6.attack import pending_attack
from sim.fistfulla6.blows import Blow, attack_pool, spell_blows, weapon_blows
from sim.fistfulla6.defence import NO_DEFENCE, NO_DICE, defence_cost, defences, with_extras
from sim.fistfulla6.errands import camp_chore, errands
from sim.fistfulla6.events import Mode
from sim.fistfulla6.fighter import Fighter, State
from sim.fistfulla6.odds import damage_odds
from sim.fistfulla6.rolling import bought, most_dice, plus
from sim.fistfulla6.rules import Rules
from sim.fistfulla6.wounds import wound_penalty
from sim.sheet import Spending

PRICE_OF_MP = {Spending.CAREFUL: 0.4, Spending.FREE: 0.02}
"""The expected damage, dealt or avoided, that a bought die must be worth."""
MOST_BOUGHT = 8
_NEVER, _SPELL = Spending.NEVER, Mode.SPELL


def largest_pool(state: State, target: Fighter, mode: Mode) -> Pool:
    return with_extras(state, target, next(iter(defences(state, target, mode).values()), NO_DICE), 0)


def _prospect(state: State, me: Fighter, arm: Blow, dice: int, target: Fighter, against: int) -> Prospect:
    return prospect_of(damage_odds(me, arm, dice, target, against, state.rules)[1], target.hp_left)


def _dice_to_buy(state: State, me: Fighter, cost: int, value: Callable[[int], float]) -> int:
    """The number of dice whose `value` most exceeds their price. A caster keeps MP for two spells."""
    spending = me.sheet.tuning.mp
    if spending is _NEVER or me.mp <= cost:
        return 0
    if spending is Spending.CAREFUL:
        cost += 2 * max((spell.mp for spell in me.sheet.spells if spell.mp <= me.mp), default=0)
    most, price = min(MOST_BOUGHT, most_dice(me, state.rules, cost)), PRICE_OF_MP[spending]
    return max(range(most + 1), key=lambda dice: value(dice) - price * dice) if most else 0


class Bots(Playbook[Fighter, Rules]):
    def actions(self, me: Fighter) -> int:
        return me.ap

    def full_actions(self, me: Fighter) -> int:
        return me.sheet.ap

    def arms(self, state: State, me: Fighter, plain: bool) -> Sequence[Blow]:
        tuning = me.sheet.tuning
        spare = tuning.spare and not plain
        weapons = weapon_blows(me, state.rules, spare)
        if plain or not me.sheet.spells or tuning.mp is _NEVER:
            return weapons
        return weapons + tuple(spell for spell in spell_blows(me, state.rules, spare) if spell.mp <= me.mp)

    def prospect(self, state: State, me: Fighter, arm: Blow, target: Fighter) -> Prospect:
        """If only bought dice could do any harm, it counts on buying them."""
        to_hit, against = attack_pool(state, me, arm, target), largest_pool(state, target, arm.mode).dice
        prospect = _prospect(state, me, arm, to_hit.dice, target, against)
        if prospect.damage or me.mp <= arm.mp or me.sheet.tuning.mp is _NEVER:
            return prospect
        all_in = plus(to_hit, state.rules, [bought(most_dice(me, state.rules, arm.mp))])
        return _prospect(state, me, arm, all_in.dice, target, against)

    def strike(self, state: State, me: Fighter, arm: Blow, target: Fighter, plain: bool) -> Command:
        mp = 0 if plain or not me.mp else self._dice_for_attack(state, me, arm, target)
        return (cmd.Cast if arm.mode is _SPELL else cmd.Attack)(
            me.name, target.name, arm.name, arm.nonlethal, mp
        )

    def _dice_for_attack(self, state: State, me: Fighter, arm: Blow, target: Fighter) -> int:
        against = largest_pool(state, target, arm.mode).dice

        def value(dice: int) -> float:
            return _prospect(
                state, me, arm, attack_pool(state, me, arm, target, dice).dice, target, against
            ).damage

        dice = _dice_to_buy(state, me, arm.mp, value)
        hopeless = not dice and not value(0) and me.sheet.tuning.mp is not _NEVER
        return most_dice(me, state.rules, arm.mp) if hopeless else dice

    def largest_reply(self, state: State) -> Command:
        return cmd.Defend(pending_attack(state)[3].name)

    def reply(self, state: State, me: Fighter, plain: bool) -> Command:
        """The largest defence, unless that would take the last AP from a turn that it has not yet had."""
        if plain and not state.rules.defence_cost:
            return cmd.Defend(me.name)
        request, attacker, attack, _ = pending_attack(state)
        if defence_cost(state.rules, attack.mode) and me.ap == 1 and me.name in state.queue:
            return cmd.Defend(me.name, NO_DEFENCE)
        guard = next(iter(defences(state, me, attack.mode).values()), None)
        if plain or guard is None or not attack.harms:
            return cmd.Defend(me.name)
        dice = attack_pool(state, attacker, attack, me, request.bought).dice

        def value(mp: int) -> float:
            return -_prospect(
                state, attacker, attack, dice, me, with_extras(state, me, guard, mp).dice
            ).damage

        return cmd.Defend(me.name, mp=_dice_to_buy(state, me, 0, value))

    def vigour(self, state: State, fighter: Fighter, hp_left: int) -> float:
        if hp_left <= 0:
            return 0.0
        fresh = max(arm.pool.dice for arm in weapon_blows(fighter, state.rules)) + fighter.penalty
        left = fresh - wound_penalty(fighter, (fighter.hp - hp_left, 0), state.rules)
        return (max(0, left) / fresh) ** 2 if fresh else 0.0

    def sprint(self, state: State, me: Fighter) -> tuple[Command, int] | None:
        spare = me.ap > state.rules.defence_cost and state.rules.sprint_cells
        return (cmd.Sprint(me.name), state.rules.sprint_cells) if spare else None

    def crowding_hurts(self, state: State, arm: Blow) -> bool:
        return bool(state.rules.ranged_in_melee) and arm.mode is Mode.RANGED

    def leaving_hurts(self, state: State) -> bool:
        return state.rules.opportunity_attacks

    def errands(self, state: State, me: Fighter, must_move: bool) -> Sequence[Errand]:
        return errands(self, state, me, must_move)

    def camp(self, state: State) -> Command | None:
        return camp_chore(state)
