"""Exact odds: the rules' own functions, followed over every face in place of a roll."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations_with_replacement
from math import factorial, prod

from fistful.sim.games.sixtysix.checks import (
    HARDEST,
    HIT_ON,
    SPECTACULAR,
    Tally,
    advantages_of,
    bare_check,
    final_hits,
    find_skill,
    is_spectacular,
    succeeds,
)
from fistful.sim.games.sixtysix.commands import Check, Use
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.fights import NOTICE, cover_term, difficulty_of, effect_terms, find_move
from fistful.sim.games.sixtysix.sheet import MoveEffect, Rules, Technique
from fistful.sim.model.commands import Command
from fistful.sim.model.dice import total
from fistful.sim.model.views import AttackOdds, Preview, RollOdds
from fistful.sim.rules.legality import named
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count, percent

_FACES = range(1, 7)


@cache
def _after_rerolls(tally: Tally, rules: Rules) -> dict[int, float]:
    if not tally.goes_on:
        return {tally.hits: 1.0}
    odds: dict[int, float] = defaultdict(float)
    for face in _FACES:
        for hits, chance in _after_rerolls(tally.after(face, rules), rules).items():
            odds[hits] += chance / 6
    return odds


@cache
def check_odds(level: int, advantage: int, rules: Rules) -> dict[tuple[int, bool], float]:
    """The chance of each count of hits, and of whether the failure was spectacular."""
    odds: dict[tuple[int, bool], float] = defaultdict(float)
    for faces in combinations_with_replacement(_FACES, level):
        chance = factorial(level) / prod(map(factorial, Counter(faces).values())) / 6**level
        hits, spectacular = sum(face >= HIT_ON for face in faces), is_spectacular(level, faces.count(1))
        for rolled, share in _after_rerolls(Tally(hits, level - hits, faces.count(6)), rules).items():
            odds[final_hits(rolled, advantage, spectacular), spectacular] += chance * share
    return dict(sorted(odds.items()))


def roll_odds(rules: Rules, level: int, tn: str | None, advantage: int) -> RollOdds:
    difficulty = bare_check(level, tn)
    odds = check_odds(level, advantage, rules)
    hits: dict[int, float] = defaultdict(float)
    for (scored, _), chance in odds.items():
        hits[scored] += chance
    success = sum(
        chance for (scored, spectacular), chance in odds.items() if succeeds(scored, difficulty, spectacular)
    )
    return RollOdds(float(success), {SPECTACULAR: odds[0, True]}, dict(hits))


def move_odds(
    state: State, level: int, move: Technique, target: Fighter, advantage: int, given_up: int = 0
) -> AttackOdds:
    """For a healing move, `damage` is the amount healed."""
    difficulty, hit = difficulty_of(state, move, target), 0.0
    amounts: dict[int, float] = defaultdict(float)
    for (hits, spectacular), chance in check_odds(level, advantage, state.rules).items():
        terms = effect_terms(move, max(0, hits - given_up), difficulty, spectacular)
        amounts[total(terms)] += chance
        hit += chance * bool(terms)
    down = sum(chance for amount, chance in amounts.items() if amount >= target.hp_left)
    return AttackOdds(hit, dict(sorted(amounts.items())), sum(n * p for n, p in amounts.items()), float(down))


def situation(state: State, user: Fighter, move: Technique, target: Fighter, advantage: int = 0) -> int:
    """The advantage that a move would have, all told."""
    return total((*advantages_of(state, user, advantage), cover_term(state, move, target)))


def open_attack_odds(
    state: State, user: Fighter, target: Fighter, using: str | None, defence: str | None, nonlethal: bool
) -> AttackOdds:
    if defence or nonlethal:
        raise IllegalAction("66 has no defences to choose and no non-lethal damage")
    skill, move = find_move(user, using)
    if move.effect is MoveEffect.HEAL:
        raise IllegalAction(f"{move.name} heals, so it is not an attack")
    return move_odds(state, skill.level, move, target, 0)


def _preview_use(state: State, user: Fighter, command: Use) -> Preview:
    skill, move = find_move(user, command.using)
    target = state.fighter(command.target or user.name)
    advantage = situation(state, user, move, target, command.advantage)
    odds = move_odds(state, skill.level, move, target, advantage, command.give_up)
    against = "" if move.effect else f" against guard {difficulty_of(state, move, target)}"
    details = (f"{skill.name}: {count(skill.level, 'die', 'dice')}{against}, advantage {advantage:+}", NOTICE)
    if move.effect is MoveEffect.HEAL:
        healing = sum(
            min(amount, target.hp - target.hp_left) * chance for amount, chance in odds.damage.items()
        )
        return Preview(f"{healing:.1f} healing expected", details)
    down = f", {percent(odds.down)} down" if odds.down else ""
    return Preview(f"{percent(odds.hit)} to hit, {odds.mean_damage:.1f} damage expected{down}", details)


def _preview_check(state: State, fighter: Fighter, command: Check) -> Preview:
    skill, _ = find_skill(fighter, command.using)
    advantage = total(advantages_of(state, fighter, command.advantage))
    odds = check_odds(skill.level, advantage, state.rules).items()
    kept = [(max(0, hits - command.give_up), spectacular, chance) for (hits, spectacular), chance in odds]
    details = (f"{skill.name}: {count(skill.level, 'die', 'dice')}, advantage {advantage:+}",)
    if command.difficulty is None:
        return Preview(f"{sum(hits * chance for hits, _, chance in kept):.1f} hits expected", details)
    success = sum(
        chance for hits, spectacular, chance in kept if succeeds(hits, command.difficulty, spectacular)
    )
    supernatural = " (supernatural)" if command.difficulty > HARDEST else ""
    return Preview(f"{percent(success)} to succeed{supernatural}", details)


def preview(state: State, command: Command) -> Preview | None:
    if isinstance(command, Use):
        return _preview_use(state, named(state, command.who), command)
    if isinstance(command, Check):
        return _preview_check(state, named(state, command.who), command)
    return None
