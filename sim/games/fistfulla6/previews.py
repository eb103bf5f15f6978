"""The exact odds of a command, in words, before it is made."""

from collections.abc import Callable

from attrs import evolve

from fistful.sim.engine.forecasts import glance, making, odds_of
from fistful.sim.games.fistfulla6 import commands as cmd
from fistful.sim.games.fistfulla6.attack import chosen_weapon, pending_attack
from fistful.sim.games.fistfulla6.blows import Blow, attack_pool, blow, blow_case, damage, find_spell
from fistful.sim.games.fistfulla6.defence import chosen_defence
from fistful.sim.games.fistfulla6.events import Deed, Mode
from fistful.sim.games.fistfulla6.fighter import Fighter, State
from fistful.sim.games.fistfulla6.goal import parse_goal
from fistful.sim.games.fistfulla6.healing import (
    SUCCESSES_PER_POINT,
    first_aid_heals,
    patient_of,
    treatment_pool,
    wound_treated,
)
from fistful.sim.games.fistfulla6.magic import healing_pool
from fistful.sim.games.fistfulla6.odds import blow_odds, damage_odds, extended_odds, simple_odds, success_odds
from fistful.sim.games.fistfulla6.rolling import FUMBLE
from fistful.sim.games.fistfulla6.skill_tests import progress_key, skill_pool
from fistful.sim.model.commands import Act, Command
from fistful.sim.model.dice import Pool
from fistful.sim.model.views import Preview
from fistful.sim.rules.combat import Case
from fistful.sim.rules.legality import named
from fistful.sim.story.common import format_pool
from fistful.sim.story.lines import format_sum
from fistful.sim.story.previews import besides, format_odds, preview_action
from fistful.sim.util.durations import format_duration
from fistful.sim.util.words import count, percent

_HOLDS = {Mode.GRAPPLE: ("take hold", "be held"), Mode.ESCAPE: ("break free", "lose the hold")}


def _clash(
    state: State,
    command: Command,
    attacker: Fighter,
    attack: Blow,
    mp: int,
    target: Fighter,
    case: Case | None = None,
) -> Preview:
    """Seen by the attacker, against the largest defence; or if `command` is the answer, by the defender."""
    reply, case = (
        command if isinstance(command, cmd.Defend) else None,
        case or blow_case(state, attacker, attack, target),
    )
    chosen = reply or cmd.Defend()
    defence, guard = chosen_defence(state, target, attack.mode, chosen.defence, chosen.mp, case)
    to_hit = attack_pool(state, attacker, attack, target, mp, case)
    details = [f"{attacker.name}, {attack.name}: {format_pool(to_hit)}"]
    details.append(
        f"{target.name}: no defence"
        if defence is cmd.Defence.NONE
        else f"{target.name}, {defence}: {format_pool(guard)}"
    )
    dice = f"{count(guard.dice, 'die', 'dice')}: " if reply else ""
    if attack.mode in _HOLDS:
        hit = damage_odds(state, attacker, attack, to_hit, target, guard, case)[0]
        return Preview(f"{dice}{percent(hit)} to {_HOLDS[attack.mode][reply is not None]}", tuple(details))
    if attack.harms:
        terms = damage(state, attacker, attack, target, 0, case and case | {"net": 0})[1]
        details.append(f"damage = {format_sum(terms, value_first=True).replace('0 net', 'net', 1)}")
    verbs = ("succeed", "give way") if attack.mode is Mode.CONTEST else ("hit", "be hit")
    if state.mechanics is None:
        odds = blow_odds(state, attacker, attack, to_hit, target, guard)
        return Preview(dice + ", ".join(format_odds(odds, target, verbs[reply is not None])), tuple(details))
    if deed := state.underway:  # the other targets' exchanges are left out
        state = state.copy()
        state.underway = evolve(deed, targets=(target.name,), answers=())
    seen = glance(state, making(command))
    parts = format_odds(odds_of(seen.branches, attacker.name, target.name), target, verbs[reply is not None])
    return Preview(
        dice + seen.marked(", ".join(parts + besides(seen.branches, target, attacker))), tuple(details)
    )


def _expected(state: State, pool: Pool, effect: Callable[[int], int], unit: str) -> Preview:
    mean = sum(effect(n) * chance for n, chance in enumerate(success_odds(pool, state.rules)))
    return Preview(f"{mean:.1f} {unit} expected", (format_pool(pool),))


def _cast(state: State, caster: Fighter, command: cmd.Cast) -> Preview:
    spell = find_spell(caster, command.using)
    if spell.heal is None:
        attack = blow(caster, state.rules, Mode.SPELL, spell.name, command.nonlethal)
        odds = _clash(state, command, caster, attack, command.mp, state.fighter(command.target))
    else:
        patient, base = patient_of(state, caster, command.target), spell.heal
        pool = healing_pool(state, caster, spell, command.mp)
        odds = _expected(state, pool, lambda n: min(base + n, patient.hp - patient.hp_left), "healing")
    return Preview(odds.summary, (f"costs {spell.mp + command.mp} of {caster.mp} MP", *odds.details))


def _test(state: State, fighter: Fighter, command: cmd.SkillTest) -> Preview:
    goal, pool = parse_goal(command.tn), skill_pool(state, fighter, command, command.mp)
    details = [format_pool(pool)]
    if goal.interval is None:
        odds = simple_odds(pool, goal.tn, state.rules)
    else:
        so_far = 0 if state.at_peace else fighter.progress.get(progress_key(command), (0, 0))[0]
        odds = extended_odds(pool, max(0, goal.tn - so_far), state.rules)
        per_roll = sum(n * chance for n, chance in enumerate(success_odds(pool, state.rules)))
        details.append(
            f"{so_far} of {goal.tn} so far; {per_roll:.1f} expected every {format_duration(goal.interval)}"
        )
        if pool != skill_pool(state, fighter, command, 0, again=True):
            details.append("these odds suppose that every roll has the extra dice")
    when = " in the end" if goal.interval else ""
    return Preview(
        f"{percent(odds.success)} to pass{when}, {percent(odds.mishap[FUMBLE])} to fumble", tuple(details)
    )


def _treatment(state: State, healer: Fighter, command: cmd.FirstAid | cmd.Medicine) -> Preview:
    patient = patient_of(state, healer, command.target)
    wound = wound_treated(patient, command.heal)
    if isinstance(command, cmd.FirstAid):
        pool = treatment_pool(state, healer, patient, Deed.FIRST_AID, command.mp)
        return _expected(
            state, pool, lambda n: min(first_aid_heals(n, wound), getattr(patient, wound)), "healing"
        )
    pool = treatment_pool(state, healer, patient, Deed.MEDICINE, command.mp)
    if command.restore:
        lost = dict(patient.ability).get(command.restore, 0)
        return _expected(
            state, pool, lambda n: min(n // SUCCESSES_PER_POINT, lost), f"{command.restore} restored"
        )
    return _expected(state, pool, lambda n: n, "successes for the next recovery")


def preview(state: State, command: Command) -> Preview | None:
    match command:
        case cmd.Defend():
            request, attacker, attack, defender, case = pending_attack(state)
            return _clash(state, command, attacker, attack, request.bought, defender, case)
        case Act():
            return preview_action(state, command)
        case cmd.Attack():
            attacker, target = named(state, command.who), state.fighter(command.target)
            return _clash(
                state, command, attacker, chosen_weapon(state, attacker, target, command), command.mp, target
            )
        case cmd.Grapple() | cmd.Escape():
            attacker = named(state, command.who)
            attack = blow(attacker, state.rules, Mode(command.kind), "")
            return _clash(
                state,
                command,
                attacker,
                attack,
                command.mp,
                state.fighter(command.target or attacker.held_by[0]),
            )
        case cmd.Cast():
            return _cast(state, named(state, command.who), command)
        case cmd.SkillTest():
            return _test(state, named(state, command.who), command)
        case cmd.FirstAid() | cmd.Medicine():
            return _treatment(state, named(state, command.who), command)
    return None
