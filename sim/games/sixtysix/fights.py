"""Fights in 66. The book has no combat rules: this layer is ours, built from its checks."""

from collections.abc import Iterable
from functools import partial

from fistful.sim.games.sixtysix.checks import advantages_of, find_skill, make_check, succeeds, trait_terms
from fistful.sim.games.sixtysix.commands import Adjust, Use
from fistful.sim.games.sixtysix.events import CheckKept, Guarded, HpSet, Landed, Used
from fistful.sim.games.sixtysix.fighter import Fighter, Play, State
from fistful.sim.games.sixtysix.sheet import MoveEffect, Proficiency, Sheet, Technique
from fistful.sim.mechanics.definitions import PURE, Moment
from fistful.sim.model.dice import Dice, Part, total
from fistful.sim.model.events import Cause, Event, Mishap, Term, nearest_miss
from fistful.sim.model.sheet import SurpriseDefence
from fistful.sim.model.state import UP, Status
from fistful.sim.rules import harm, moments
from fistful.sim.rules.cases import attacking, between, hopeful, in_reach, rolled
from fistful.sim.rules.combat import Case, Verdict
from fistful.sim.rules.legality import (
    at_leisure,
    bonus_terms,
    named,
    require_footing,
    require_present,
    require_reach,
    target_of,
)
from fistful.sim.rules.prices import barred_for_good, payment, require_allowed, weapon_bans
from fistful.sim.rules.scope import (
    NO_CASE,
    Scope,
    floored,
    kit_in,
    turn_number,
    wielding,
)
from fistful.sim.rules.scope import terms as modifier_terms
from fistful.sim.util.errors import IllegalAction

NOTICE = "66 has no combat rules of its own: these are Fistful's, built from its checks."


def tier_at(hp: int, hp_left: int) -> int:
    """Quarters of HP lost. They cost nothing in 66, and only tell a bot when to run."""
    return 4 * (hp - hp_left) // hp


def enlist(sheet: Sheet, lost: int) -> Fighter:
    left = max(0, sheet.hp - lost)
    return Fighter(
        name=sheet.name,
        team=sheet.team,
        sheet=sheet,
        control=sheet.control,
        status=UP if left else Status.DOWN,
        at=sheet.at,
        hp=sheet.hp,
        hp_left=left,
        tier=tier_at(sheet.hp, left),
        initiative=sheet.initiative,
    )


def set_hp(fighter: Fighter, hp_left: int, by_gm: bool = False) -> HpSet:
    left = max(0, min(fighter.hp, hp_left))
    kept = fighter.at is None or (fighter.status is Status.DEAD and not left)
    status = fighter.status if kept else UP if left else Status.DOWN
    tier, change = tier_at(fighter.hp, left), left - fighter.hp_left
    return HpSet(fighter.name, fighter.hp, left, tier, status, fighter.tier, fighter.status, change, by_gm)


def fight_moves(fighter: Fighter, healing: bool) -> list[tuple[Proficiency, Technique]]:
    return [
        (s, move)
        for s, move in fighter.sheet.moves
        if move.in_fights and (move.effect is MoveEffect.HEAL) == healing
    ]


def find_move(fighter: Fighter, name: str | None) -> tuple[Proficiency, Technique]:
    if not name:
        usable = fight_moves(fighter, healing=False) + fight_moves(fighter, healing=True)
        if not usable:
            raise IllegalAction(f"{fighter.name} has no move with a reach, a range or an effect")
        return usable[0]
    skill, move = find_skill(fighter, name)
    if move is None or not move.in_fights:
        raise IllegalAction(f"{name} is not a move with a reach, a range or an effect; make a check instead")
    return skill, move


def move_case(state: State, user: Fighter, move: Technique, target: Fighter) -> Case:
    """A move, as formulas read it."""
    if state.mechanics is None:
        return NO_CASE
    case = between(state, user, target)
    if move.effect is MoveEffect.HEAL:
        return wielding(state, case, user.name, move.traits)
    return attacking(state, case, "melee" if move.range is None else "ranged", move)


def guard_terms(state: State, target: Fighter, case: Case) -> tuple[Term, ...]:
    """Its guard and what its traits add. There is none if it cannot defend."""
    if state.is_surprised(target) and state.rules.surprise_defence is SurpriseDefence.NONE:
        return ()
    own = Term("guard", target.sheet.guard)
    if state.mechanics is None:
        return (own,)
    ban = kit_in(state, target, case).bans.get("defend")
    more = modifier_terms(state, target, ("defence",), case | {"roll": ("defence",)})
    return (own, Term(ban.trait.name, -own.value)) if ban else (own, *floored(more, own.value))


def difficulty_of(state: State, move: Technique, target: Fighter, case: Case = NO_CASE) -> int | None:
    """The target's guard. An effect move has no difficulty."""
    return None if move.effect else total(guard_terms(state, target, case))


def cover_term(state: State, move: Technique, target: Fighter) -> Term:
    shielded = (
        move.range is not None and move.effect is not MoveEffect.HEAL and target.at in state.board.cover
    )
    return Term("cover", -shielded)


def effect_terms(move: Technique, hits: int, difficulty: int | None, spectacular: bool) -> tuple[Term, ...]:
    """The terms of a move's damage or healing. There are none for a miss."""
    if difficulty is None:
        return (Term("from hits", hits),) if hits else ()
    if not succeeds(hits, difficulty, spectacular):
        return ()
    return Term("", 1 if move.damage is None else move.damage), Term("beyond guard", hits - difficulty)


def damage(
    state: State, move: Technique, hits: int, difficulty: int | None, spectacular: bool, case: Case
) -> tuple[bool, int, tuple[Term, ...]]:
    """Whether a harmful move hits, its damage, and the terms of that."""
    terms = effect_terms(move, hits, difficulty, spectacular)
    if not terms or state.mechanics is None:
        return bool(terms), total(terms), terms
    case = rolled(case, hits, hits - (difficulty or 0))
    if not move.effect and (formula := state.rules.formulas.damage):
        terms = (Term("by formula", Scope(state, case["attacker"], case).amount(formula)),)
    return True, *harm.summed(state, terms, (PURE,), case, boosted=True)


def fumbles(events: Iterable[Event]) -> tuple[tuple[str, str], ...]:
    return tuple((event.who, Moment.FUMBLE.value) for event in events if isinstance(event, Mishap))


def guarded(state: State, target: Fighter, case: Case) -> list[Event]:
    """The sum behind a guard that traits have changed."""
    terms = guard_terms(state, target, case)
    return [Guarded(target.name, terms)] if terms[1:] else []


def strike(
    play: Play, user: Fighter, move: Technique, target: Fighter, case: Case, command: Use, *before: Event
) -> Verdict:
    """A move's check, and what the move itself does. `before` are emitted once nothing more can refuse it."""
    state, heals = play.state, move.effect is MoveEffect.HEAL
    level, difficulty = find_skill(user, move.name)[0].level, difficulty_of(state, move, target, case)
    kind, in_the_open = "test" if heals else "attack", play.in_the_open and play.dice.part is Part.OWN
    advantages = (*advantages_of(state, user, command.advantage, kind, case), cover_term(state, move, target))
    if in_the_open:
        advantages = tuple(trait_terms(state, user, kind, case))
    surrender = command.give_up, command.charisma
    rolls, checked = make_check(
        state, user, Term(move.name, level), advantages, difficulty, surrender, play.dice
    )
    play.emit(*before, *(() if move.effect else guarded(state, target, case)), *rolls)
    if user.last_check:
        play.emit(CheckKept(user.name, None))
    if state.mechanics is not None:
        play.spend_bonuses()
        case = rolled(case, checked.hits, checked.hits - (difficulty or 0))
    if heals:
        if (mended := set_hp(target, target.hp_left + checked.hits)).change:
            play.emit(mended)
        return Verdict(True, case, fumbles(rolls))
    hit, amount, terms = damage(state, move, checked.hits, difficulty, checked.success is False, case)
    play.emit(
        Landed(user.name, target.name, move.name, "none" if move.effect else "guard", hit, amount, terms)
    )
    harm.deal(play, amount, (PURE,), False, case | {"target": target})
    return Verdict(hit, case | {"damage": amount, "type": (PURE,)}, fumbles(rolls))


def decide_use(play: Play, command: Use) -> None:
    state = play.state
    user = at_leisure(state, command.who)
    move = find_move(user, command.using)[1]
    fighting, heals = not state.at_peace, move.effect is MoveEffect.HEAL
    if fighting and user.acted:
        raise IllegalAction(f"{user.name} has already used this turn's one move")
    if state.ended and not heals:
        raise IllegalAction("the fight is over")
    require_allowed(state, user, f"use {move.name}", *(("act",) if heals else weapon_bans(move)))
    target = (
        (state.fighter(command.target) if command.target else user)
        if heals
        else target_of(state, user, command.target)
    )
    require_present(target)
    if heals and target.status is Status.DEAD:
        raise IllegalAction(f"{target.name} is dead, and the dead do not heal")
    if not state.ended:
        require_reach(state, user, target, move.name, 0, move.far, move.range is not None)
    used: list[Event] = [Used(user.name, move.name, target.name, user.acted or fighting)]
    if fighting and user.spare:
        used += payment(user, move.name, {"ap": 1})
    made = partial(strike, play, user, move, target, move_case(state, user, move, target), command, *used)
    if heals or state.mechanics is None:
        verdict = made()
        moments.fire_mishaps(play, verdict, verdict.case)
    else:
        moments.attack(play, made)


def decide_adjust(state: State, command: Adjust, dice: Dice) -> list[Event]:
    fighter = named(state, command.who)
    if not 0 <= command.hp_left <= fighter.hp:
        raise IllegalAction(f"{fighter.name} can have 0 to {fighter.hp} HP")
    if command.hp_left == fighter.hp_left:
        raise IllegalAction(f"{fighter.name} already has {fighter.hp_left} HP")
    require_footing(state, fighter)
    return [set_hp(fighter, command.hp_left, by_gm=True)]


def harmless(state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
    """Why the fighter could not damage the enemy on its best roll, with any move and any bonus."""
    causes, speed = [], fighter.sheet.speed
    bonus = sum(term.value for term in bonus_terms(state, fighter.name) if term.value > 0)
    for skill, move in fight_moves(fighter, healing=False):
        case, guard = move_case(state, fighter, move, enemy), enemy.sheet.guard
        if state.mechanics is not None:
            case = hopeful(state, in_reach(case, 0, move.far))
            if barred_for_good(state, fighter, weapon_bans(move), None, case):
                continue
            guard = total(guard_terms(state, enemy, case))
            rooted = barred_for_good(state, fighter, ("move",), None, case)
            speed = 0 if rooted else turn_number(state, fighter, "speed", case)
        best = (
            skill.level
            + bonus
            + total((cover_term(state, move, enemy), *trait_terms(state, fighter, "attack", case)))
        )
        if not damage(state, move, max(0, best), None if move.effect else guard, False, case)[1]:
            causes.append(Cause.NO_DAMAGE)
        elif state.board.can_get_within(fighter.cell, enemy.cell, 0, move.far, speed):
            return None
        else:
            causes.append(Cause.NO_WAY)
    return nearest_miss(causes)
