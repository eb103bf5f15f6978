"""Exact odds: the rules' own functions, followed over every face in place of a roll."""

from collections import defaultdict

from fistful.sim.engine.forecasts import action_odds, glance, making, odds_of, own_action
from fistful.sim.games.sixtysix.checks import (
    HARDEST,
    SPECTACULAR,
    advantages_of,
    bare_check,
    check_odds,
    find_skill,
    succeeds,
)
from fistful.sim.games.sixtysix.commands import Check, Use
from fistful.sim.games.sixtysix.events import Checked
from fistful.sim.games.sixtysix.fighter import Fighter, Play, State
from fistful.sim.games.sixtysix.fights import (
    NOTICE,
    cover_term,
    damage,
    difficulty_of,
    fight_moves,
    find_move,
    move_case,
    strike,
)
from fistful.sim.games.sixtysix.sheet import MoveEffect, Rules, Technique
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.dice import total
from fistful.sim.model.views import AttackOdds, Preview, RollOdds
from fistful.sim.rules import moments
from fistful.sim.rules.cases import between, in_reach
from fistful.sim.rules.combat import Case
from fistful.sim.rules.legality import named
from fistful.sim.rules.outcomes import outcomes
from fistful.sim.rules.scope import NO_CASE
from fistful.sim.story.previews import besides, format_odds, preview_action
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import count, percent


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


def damage_odds(
    state: State, user: Fighter, level: int, move: Technique, target: Fighter
) -> dict[int, float]:
    """The chance of each amount of a move's own damage, as if in reach. What a hit sets off is left out."""
    case = move_case(state, user, move, target)
    case = case and in_reach(case, 0, move.far)
    difficulty, amounts = difficulty_of(state, move, target, case), defaultdict[int, float](float)
    for (hits, spectacular), chance in check_odds(
        level, situation(state, user, move, target, case), state.rules
    ).items():
        amounts[damage(state, move, hits, difficulty, spectacular, case)[1]] += chance
    return dict(sorted(amounts.items()))


def situation(state: State, user: Fighter, move: Technique, target: Fighter, case: Case = NO_CASE) -> int:
    """The advantage that a move would have, all told."""
    kind = "test" if move.effect is MoveEffect.HEAL else "attack"
    return total((*advantages_of(state, user, 0, kind, case), cover_term(state, move, target)))


def attack_names(fighter: Fighter) -> list[str]:
    return [move.name for _, move in fight_moves(fighter, healing=False)]


def attack_spans(state: State, fighter: Fighter) -> dict[str, tuple[int, int]]:
    return {move.name: (0, move.far) for _, move in fight_moves(fighter, healing=False)}


def open_attack_odds(
    state: State,
    user: Fighter,
    target: Fighter,
    using: str | None = None,
    defence: str | None = None,
    nonlethal: bool = False,
) -> AttackOdds:
    if defence or nonlethal:
        raise IllegalAction("66 has no defences to choose and no non-lethal damage")
    if action := own_action(state, user, using):
        return action_odds(state, user, target, action, None, False)
    move = find_move(user, using)[1]
    if move.effect is MoveEffect.HEAL:
        raise IllegalAction(f"{move.name} heals, so it is not an attack")

    def run(play: Play) -> None:
        play.in_the_open, pair = True, (play.state.fighters[user.name], play.state.fighters[target.name])
        case = in_reach(between(state, *pair) | move_case(play.state, pair[0], move, pair[1]), 0, move.far)
        moments.attack(play, lambda: strike(play, pair[0], move, pair[1], case, Use()))

    return odds_of(outcomes(state, run), user.name, target.name)


def _preview_use(state: State, user: Fighter, command: Use) -> Preview:
    skill, move = find_move(user, command.using)
    target = state.fighter(command.target or user.name)
    case, seen = move_case(state, user, move, target), glance(state, making(command))
    advantage = situation(state, user, move, target, case) + command.advantage
    against = "" if move.effect else f" against guard {difficulty_of(state, move, target, case)}"
    details = (f"{skill.name}: {count(skill.level, 'die', 'dice')}{against}, advantage {advantage:+}", NOTICE)
    if move.effect is MoveEffect.HEAL:
        healing = sum(
            way.chance * (way.state.fighters[target.name].hp_left - target.hp_left) for way in seen.branches
        )
        return Preview(f"{healing:.1f} healing expected", details)
    parts = format_odds(odds_of(seen.branches, user.name, target.name), target, "hit")
    return Preview(seen.marked(", ".join(parts + besides(seen.branches, target, user))), details)


def _preview_check(state: State, fighter: Fighter, command: Check) -> Preview:
    skill, _ = find_skill(fighter, command.using)
    ways = glance(state, making(command)).branches
    checks = [(next(e for e in way.events if isinstance(e, Checked)), way.chance) for way in ways]
    terms = max((checked.terms[1:] for checked, _ in checks), key=len)
    advantage = total(term for term in terms if term.name != "given up")
    details = (f"{skill.name}: {count(skill.level, 'die', 'dice')}, advantage {advantage:+}",)
    if command.difficulty is None:
        return Preview(
            f"{sum(checked.hits * chance for checked, chance in checks):.1f} hits expected", details
        )
    success = sum(chance for checked, chance in checks if checked.success)
    supernatural = " (supernatural)" if command.difficulty > HARDEST else ""
    return Preview(f"{percent(success)} to succeed{supernatural}", details)


def preview(state: State, command: Command) -> Preview | None:
    if isinstance(command, Use):
        return _preview_use(state, named(state, command.who), command)
    if isinstance(command, Check):
        return _preview_check(state, named(state, command.who), command)
    return preview_action(state, command) if isinstance(command, Act) else None
