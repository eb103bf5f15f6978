"""Whether a fighter could ever harm an enemy, or heal a friend. Stalemates are called from this."""

from math import inf

from fistful.sim.games.fistfulla6.blows import (
    Blow,
    blow_case,
    cover_terms,
    damage,
    open_pool,
    spell_blows,
    spell_terms,
    weapon_blows,
)
from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.rolling import bought, most_dice, plus, pool, wounds
from fistful.sim.games.fistfulla6.wounds import healed, set_track, track_of
from fistful.sim.model.dice import Pool
from fistful.sim.model.events import Cause, nearest_miss
from fistful.sim.model.state import Status
from fistful.sim.rules.cases import hopeful, in_reach, rolled
from fistful.sim.rules.combat import Case
from fistful.sim.rules.legality import bonus_terms
from fistful.sim.rules.prices import barred_for_good, weapon_bans
from fistful.sim.rules.scope import NO_CASE, turn_number
from fistful.sim.util import limits


def _best_damage(state: State, fighter: Fighter, attack: Blow, enemy: Fighter, best: Pool, case: Case) -> int:
    most = limits.POOL_DICE if best.rule and best.rule.explode else min(best.dice, limits.POOL_DICE)
    return damage(state, fighter, attack, enemy, most, case and rolled(case, most, most))[0]


def harmless(state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
    """Why the fighter could not damage the enemy on its best roll, with any attack and all its MP."""
    rules, sheet, causes, case = state.rules, fighter.sheet, [], NO_CASE
    attacks, ap, speed, sprints = weapon_blows(fighter, rules), sheet.ap, sheet.speed, rules.sprint_cells
    for attack in attacks + spell_blows(fighter, rules) if sheet.spells else attacks:
        if state.mechanics is not None:
            case = hopeful(state, in_reach(blow_case(state, fighter, attack, enemy), attack.near, attack.far))
            bans = ("act", "cast") if attack.mode is Mode.SPELL else weapon_bans(attack.gear)
            if barred_for_good(state, fighter, bans, attack.gear, case):
                continue
            ap, speed = (turn_number(state, fighter, what, case) for what in ("ap", "speed"))
            if barred_for_good(state, fighter, ("move",), None, case):
                speed = sprints = 0
        if attack.ap > ap or attack.mp > fighter.mp:
            continue
        # Penalties that pass, or that a step back would end, do not make a fight hopeless.
        lasting, best = cover_terms(state, attack, enemy), open_pool(state, fighter, attack, case)
        if state.bonuses:
            lasting += tuple(term for term in bonus_terms(state, fighter.name) if term.value > 0)
        best = plus(best, rules, lasting) if lasting else best
        if not (harms := best.dice and _best_damage(state, fighter, attack, enemy, best, case)):
            best = plus(best, rules, [bought(most_dice(fighter, rules, attack.mp))])
        if not best.dice:
            causes.append(Cause.NO_DICE)
        elif not (harms or _best_damage(state, fighter, attack, enemy, best, case)):
            causes.append(Cause.NO_DAMAGE)
        elif state.board.can_get_within(
            fighter.cell, enemy.cell, attack.near, attack.far, speed + ap * sprints
        ):
            return None
        else:
            causes.append(Cause.NO_WAY)
    return nearest_miss(causes)


def revived(state: State, healer: Fighter) -> list[Fighter]:
    """Its hurt friends as its healing spells could leave them, on its best rolls and with all its MP."""
    sheet, rules, found = healer.sheet, state.rules, []
    if not sheet.ap or (
        state.mechanics is not None and barred_for_good(state, healer, ("act", "cast"), None, NO_CASE)
    ):
        return []
    for spell in (each for each in sheet.spells if each.heal is not None and each.mp <= healer.mp):
        once = (spell.heal or 0) + pool(rules, *spell_terms(healer, spell), wounds(healer.penalty)).dice
        casts = healer.mp // spell.mp if spell.mp else inf
        most = (once * casts if once else 0) + most_dice(healer, rules, spell.mp)
        stride = sheet.speed + sheet.ap * rules.sprint_cells
        for friend in state.fighters.values():
            amount = int(min(most, friend.hp - friend.hp_left))
            alive = friend.team == healer.team and friend.at and friend.status is not Status.DEAD
            if (
                alive
                and amount
                and state.board.can_get_within(healer.cell, friend.cell, 0, spell.range, stride)
            ):
                lethal = min(amount, friend.lethal)
                after = state.copy()
                set_track(friend, healed(track_of(friend), lethal, amount - lethal), rules).apply(after)
                found.append(after.fighters[friend.name])
    return found
