"""Exact odds: the rules' own functions, called for every count of successes in place of a roll."""

from collections import defaultdict
from collections.abc import Hashable
from functools import lru_cache

from fistful.sim.engine.forecasts import action_odds, answering, odds_of, own_action
from fistful.sim.games.fistfulla6.attack import paid_for
from fistful.sim.games.fistfulla6.blows import (
    UNROLLED,
    Blow,
    blow,
    damage,
    damage_key,
    net_successes,
    spell_blows,
    weapon_blows,
)
from fistful.sim.games.fistfulla6.combat import defence_named
from fistful.sim.games.fistfulla6.defence import chosen_defence
from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, Play, State
from fistful.sim.games.fistfulla6.goal import parse_goal
from fistful.sim.games.fistfulla6.rolling import FUMBLE, ODDITY, mishap_chance
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.skill_tests import bare_pool, require_dice
from fistful.sim.games.fistfulla6.wounds import marked, track_of
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.model.chances import DiceRule, success_chances
from fistful.sim.model.dice import Finer, Pool
from fistful.sim.model.views import AttackOdds, RollOdds
from fistful.sim.rules.combat import Case
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.scope import NO_CASE
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import hint, match


def rule_of(pool: Pool, rules: Rules) -> DiceRule:
    return pool.rule or DiceRule(rules.success_on)


def success_odds(pool: Pool, rules: Rules) -> tuple[float, ...]:
    return success_chances(pool.dice, rule_of(pool, rules))


@lru_cache(maxsize=2048)
def _net_odds(
    attack: tuple[float, ...], defence: tuple[float, ...], rules: Rules, mode: Mode
) -> dict[int | None, float]:
    """The chance of each count of net successes. None is a miss."""
    odds: dict[int | None, float] = defaultdict(float)
    for scored, chance in enumerate(attack):
        for stopped, against in enumerate(defence):
            odds[net_successes(scored, stopped, rules, mode)] += chance * against
    return odds


def damage_odds(
    state: State,
    attacker: Fighter,
    attack: Blow,
    to_hit: Pool,
    target: Fighter,
    guard: Pool,
    case: Case = NO_CASE,
) -> tuple[float, dict[int, float]]:
    """The chance to hit, and of each amount of the attack's own damage. What a hit sets off is left out."""
    if state.mechanics is None:
        av = target.derived.av
        blow_key: Hashable = (attack.mode, attack.name, attack.nonlethal, attacker.ability, av.edge, av.blunt)
    else:
        blow_key = damage_key(state, attacker, attack, target, case, UNROLLED), to_hit.rule, guard.rule
    key = (blow_key, to_hit.dice, guard.dice)
    found: tuple[float, dict[int, float]] | None = attacker.derived.memo.get(key)
    if found is None:
        found = attacker.derived.memo.keep(
            key, _damage_odds(state, attacker, attack, to_hit, target, guard, case)
        )
    return found


def _damage_odds(
    state: State, attacker: Fighter, attack: Blow, to_hit: Pool, target: Fighter, guard: Pool, case: Case
) -> tuple[float, dict[int, float]]:
    rules = state.rules
    mine, theirs = success_odds(to_hit, rules), success_odds(guard, rules)

    def dealt(net: int | None, known: Case) -> int:
        if net is None or not attack.harms:
            return 0
        return damage(state, attacker, attack, target, net, case and case | known | {"net": net})[0]

    nets, amounts = _net_odds(mine, theirs, rules, attack.mode), defaultdict[int, float](float)
    try:
        for net, chance in nets.items():
            amounts[dealt(net, {"_coarse": attack.name})] += chance
    except Finer:  # a formula reads `successes`
        amounts.clear()
        for scored, chance in enumerate(mine):
            for stopped, against in enumerate(theirs):
                net = net_successes(scored, stopped, rules, attack.mode)
                amounts[dealt(net, {"successes": scored})] += chance * against
    return float(sum(chance for net, chance in nets.items() if net is not None)), dict(
        sorted(amounts.items())
    )


def blow_odds(
    state: State, attacker: Fighter, attack: Blow, to_hit: Pool, target: Fighter, guard: Pool
) -> AttackOdds:
    """The odds of an attack in a fight with no mechanics, where it sets nothing off."""
    hit, amounts = damage_odds(state, attacker, attack, to_hit, target, guard)
    track = track_of(target)
    down = sum(
        p for n, p in amounts.items() if sum(marked(target.hp, track, n, attack.nonlethal)) == target.hp
    )
    return AttackOdds(hit, amounts, sum(n * p for n, p in amounts.items()), float(down), attack.ap)


def attack_names(fighter: Fighter) -> list[str]:
    spells = [spell.name for spell in fighter.sheet.spells if spell.heal is None]
    return [*(weapon.name for weapon in fighter.sheet.arms), *spells]


def attack_spans(state: State, fighter: Fighter) -> dict[str, tuple[int, int]]:
    blows = (*weapon_blows(fighter, state.rules), *spell_blows(fighter, state.rules))
    return {each.name: (each.near, each.far) for each in blows}


def open_attack_odds(
    state: State,
    attacker: Fighter,
    target: Fighter,
    using: str | None = None,
    defence: str | None = None,
    nonlethal: bool = False,
) -> AttackOdds:
    names = attack_names(attacker)
    name = match(using, names) if using else names[0]
    if name is None and (action := own_action(state, attacker, using)):
        return action_odds(state, attacker, target, action, defence, nonlethal)
    if name is None:
        kinds = (
            "weapon, harmful spell or action" if actions_of(state, attacker) else "weapon or harmful spell"
        )
        known = [*names, *actions_of(state, attacker)]
        raise IllegalAction(f"{attacker.name} has no {kinds} called '{using}'{hint(using or '', known)}")
    mode = Mode.MELEE if any(weapon.name == name for weapon in attacker.sheet.arms) else Mode.SPELL
    attack = blow(attacker, state.rules, mode, name, nonlethal)
    if state.mechanics is None:
        _, guard = chosen_defence(state, target, attack.mode, defence_named(defence))
        return blow_odds(state, attacker, attack, attack.pool, target, guard)

    def run(play: Play) -> None:
        play.in_the_open, play.state.underway = True, None
        play.emit(paid_for(attacker, attack, target, False, 0, None))
        answering(play, defence)

    return odds_of(outcomes(state, run), attacker.name, target.name, max(1, attack.ap))


def simple_odds(pool: Pool, tn: int, rules: Rules) -> RollOdds:
    chances, rule = dict(enumerate(success_odds(pool, rules))), rule_of(pool, rules)
    mishaps = {ODDITY: 0.0, FUMBLE: 0.0}
    for successes, chance in chances.items():
        passed = successes >= tn
        mishaps[ODDITY if passed else FUMBLE] += chance * mishap_chance(pool.dice, rule, successes, passed)
    return RollOdds(float(sum(p for n, p in chances.items() if n >= tn)), mishaps, chances)


def extended_odds(pool: Pool, tn: int, rules: Rules) -> RollOdds:
    """`successes` is the total with which the test ends, whether passed or fumbled."""
    dice, rule = pool.dice, rule_of(pool, rules)
    rolls = [
        (count, chance, mishap_chance(dice, rule, count, True), mishap_chance(dice, rule, count, False))
        for count, chance in enumerate(success_odds(pool, rules))
    ]
    stall = rolls[0][1] * (1 - rolls[0][3]) if tn else 0.0  # a roll with no successes and no fumble
    going, final = [1.0] + [0.0] * tn, defaultdict[int, float](float)
    mishaps = {ODDITY: 0.0, FUMBLE: 0.0}
    for before in range(max(tn, 1)):
        for count, chance, oddity, fumble in rolls:
            weight, total = going[before] * chance / (1 - stall), before + count
            if total >= tn:
                final[total] += weight
                mishaps[ODDITY] += weight * oddity
                continue
            final[total] += weight * fumble
            mishaps[FUMBLE] += weight * fumble
            going[total] += weight * (1 - fumble) if count else 0.0
    return RollOdds(sum(p for n, p in final.items() if n >= tn), mishaps, dict(sorted(final.items())))


def roll_odds(rules: Rules, size: int, tn: str | None, advantage: int) -> RollOdds:
    goal, test_pool = parse_goal(tn or "1"), bare_pool(rules, size, advantage)
    if goal.interval is None:
        return simple_odds(test_pool, goal.tn, rules)
    require_dice(test_pool)
    return extended_odds(test_pool, goal.tn, rules)
