"""Exact odds: the rules' own functions, called for every count of successes in place of a roll."""

from collections import defaultdict
from functools import lru_cache
from math import comb

from fistful.sim.games.fistfulla6.attack import chosen_defence
from fistful.sim.games.fistfulla6.blows import Blow, blow, damage, net_successes
from fistful.sim.games.fistfulla6.commands import Defence
from fistful.sim.games.fistfulla6.events import Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.goal import parse_goal
from fistful.sim.games.fistfulla6.rolling import FUMBLE, ODDITY, mishap
from fistful.sim.games.fistfulla6.rules import Rules
from fistful.sim.games.fistfulla6.skill_tests import bare_pool, require_dice
from fistful.sim.games.fistfulla6.wounds import marked, track_of
from fistful.sim.model.dice import Pool
from fistful.sim.model.views import AttackOdds, RollOdds
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import hint, match


@lru_cache(maxsize=1024)
def binomial(dice: int, faces: int, sides: int = 6) -> tuple[float, ...]:
    """The chance of each count of dice that show one of `faces` faces."""
    rolls = sides**dice
    return tuple(comb(dice, n) * faces**n * (sides - faces) ** (dice - n) / rolls for n in range(dice + 1))


def success_odds(dice: int, rules: Rules) -> tuple[float, ...]:
    return binomial(dice, 7 - rules.success_on)


def mishap_chance(dice: int, successes: int, succeeded: bool, rules: Rules) -> float:
    """The chance of an oddity on a success, or of a fumble on a failure, given the count of successes."""
    ones = binomial(dice - successes, 1, rules.success_on - 1)
    return sum(chance for count, chance in enumerate(ones) if mishap(dice, count, succeeded))


def net_odds(attack: int, defence: int, rules: Rules, mode: Mode) -> dict[int | None, float]:
    """The chance of each count of net successes between pools of these sizes. None is a miss."""
    odds: dict[int | None, float] = defaultdict(float)
    defences = success_odds(defence, rules)
    for scored, chance in enumerate(success_odds(attack, rules)):
        for stopped, against in enumerate(defences):
            odds[net_successes(scored, stopped, rules, mode)] += chance * against
    return odds


def damage_odds(
    attacker: Fighter, attack: Blow, dice: int, target: Fighter, against: int, rules: Rules
) -> tuple[float, dict[int, float]]:
    """The chance to hit, and of each amount of damage, with `dice` to hit and `against` to defend."""
    av = target.derived.av
    key = (
        "odds",
        attack.mode,
        attack.name,
        attack.nonlethal,
        attacker.ability,
        dice,
        against,
        av.edge,
        av.blunt,
    )
    found: tuple[float, dict[int, float]] | None = attacker.derived.memo.get(key)
    if found is None:
        nets = net_odds(dice, against, rules, attack.mode)
        amounts: dict[int, float] = defaultdict(float)
        for net, chance in nets.items():
            amounts[0 if net is None or not attack.harms else damage(attacker, attack, net, av)[0]] += chance
        hit = sum(chance for net, chance in nets.items() if net is not None)
        found = float(hit), dict(sorted(amounts.items()))
        attacker.derived.memo.keep(key, found)
    return found


def blow_odds(
    attacker: Fighter, attack: Blow, to_hit: Pool, target: Fighter, guard: Pool, rules: Rules
) -> AttackOdds:
    hit, amounts = damage_odds(attacker, attack, to_hit.dice, target, guard.dice, rules)
    track = track_of(target)
    down = sum(
        p for n, p in amounts.items() if sum(marked(target.hp, track, n, attack.nonlethal)) == target.hp
    )
    return AttackOdds(hit, amounts, sum(n * p for n, p in amounts.items()), float(down), attack.ap)


def attack_names(fighter: Fighter) -> list[str]:
    spells = [spell.name for spell in fighter.sheet.spells if spell.heal is None]
    return [*(weapon.name for weapon in fighter.sheet.arms), *spells]


def open_attack_odds(
    state: State, attacker: Fighter, target: Fighter, using: str | None, defence: str | None, nonlethal: bool
) -> AttackOdds:
    names = attack_names(attacker)
    name = match(using, names) if using else names[0]
    if name is None:
        raise IllegalAction(
            f"{attacker.name} has no weapon or harmful spell called '{using}'{hint(using or '', names)}"
        )
    mode = Mode.MELEE if any(weapon.name == name for weapon in attacker.sheet.arms) else Mode.SPELL
    attack = blow(attacker, state.rules, mode, name, nonlethal)
    chosen = match(defence, Defence) if defence else None
    if defence and not chosen:
        raise IllegalAction(f"there is no defence called '{defence}'{hint(defence, Defence)}")
    _, guard = chosen_defence(state, target, attack.mode, Defence(chosen) if chosen else None)
    return blow_odds(attacker, attack, attack.pool, target, guard, state.rules)


def simple_odds(dice: int, tn: int, rules: Rules) -> RollOdds:
    chances = dict(enumerate(success_odds(dice, rules)))
    mishaps = {ODDITY: 0.0, FUMBLE: 0.0}
    for successes, chance in chances.items():
        passed = successes >= tn
        mishaps[ODDITY if passed else FUMBLE] += chance * mishap_chance(dice, successes, passed, rules)
    return RollOdds(float(sum(p for n, p in chances.items() if n >= tn)), mishaps, chances)


def extended_odds(dice: int, tn: int, rules: Rules) -> RollOdds:
    """`successes` is the total with which the test ends, whether passed or fumbled."""
    rolls = [
        (count, chance, mishap_chance(dice, count, True, rules), mishap_chance(dice, count, False, rules))
        for count, chance in enumerate(success_odds(dice, rules))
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
        return simple_odds(test_pool.dice, goal.tn, rules)
    require_dice(test_pool)
    return extended_odds(test_pool.dice, goal.tn, rules)
