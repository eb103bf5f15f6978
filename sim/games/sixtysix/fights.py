"""Fights in 66. The book has no combat rules: this layer is ours, built from its checks."""

from fistful.sim.games.sixtysix.checks import advantages_of, find_skill, make_check, succeeds
from fistful.sim.games.sixtysix.commands import Adjust, Use
from fistful.sim.games.sixtysix.events import CheckKept, HpSet, Landed, Used
from fistful.sim.games.sixtysix.fighter import Fighter, State
from fistful.sim.games.sixtysix.sheet import MoveEffect, Proficiency, Sheet, Technique
from fistful.sim.model.dice import Dice, total
from fistful.sim.model.events import Cause, Event, Term, nearest_miss
from fistful.sim.model.sheet import SurpriseDefence
from fistful.sim.model.state import UP, Status
from fistful.sim.rules.legality import at_leisure, named, require_present, require_reach, target_of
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
    status = fighter.status if fighter.at is None else UP if left else Status.DOWN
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


def difficulty_of(state: State, move: Technique, target: Fighter) -> int | None:
    """The target's guard, which is 0 if it cannot defend. An effect move has no difficulty."""
    if move.effect:
        return None
    off_guard = state.is_surprised(target) and state.rules.surprise_defence is SurpriseDefence.NONE
    return 0 if off_guard else target.sheet.guard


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


def decide_use(state: State, command: Use, dice: Dice) -> list[Event]:
    user = at_leisure(state, command.who)
    skill, move = find_move(user, command.using)
    fighting, heals = not state.at_peace, move.effect is MoveEffect.HEAL
    if fighting and user.acted:
        raise IllegalAction(f"{user.name} has already used this turn's one move")
    if state.ended and not heals:
        raise IllegalAction("the fight is over")
    target = (
        (state.fighter(command.target) if command.target else user)
        if heals
        else target_of(state, user, command.target)
    )
    require_present(target)
    if not state.ended:
        require_reach(state, user, target, move.name, 0, move.far, move.range is not None)
    difficulty = difficulty_of(state, move, target)
    advantages = (*advantages_of(state, user, command.advantage), cover_term(state, move, target))
    surrender = command.give_up, command.charisma
    rolls, checked = make_check(
        state, user, Term(move.name, skill.level), advantages, difficulty, surrender, dice
    )
    events = [Used(user.name, move.name, target.name, user.acted or fighting), *rolls]
    if user.last_check:
        events.append(CheckKept(user.name, None))
    terms = effect_terms(move, checked.hits, difficulty, checked.success is False)
    amount = total(terms)
    if not heals:
        events.append(
            Landed(
                user.name,
                target.name,
                move.name,
                "none" if move.effect else "guard",
                bool(terms),
                amount,
                terms,
            )
        )
    changed = set_hp(target, target.hp_left + (amount if heals else -amount))
    return [*events, changed] if changed.change else events


def decide_adjust(state: State, command: Adjust, dice: Dice) -> list[Event]:
    fighter = named(state, command.who)
    if not 0 <= command.hp_left <= fighter.hp:
        raise IllegalAction(f"{fighter.name} can have 0 to {fighter.hp} HP")
    if command.hp_left == fighter.hp_left:
        raise IllegalAction(f"{fighter.name} already has {fighter.hp_left} HP")
    return [set_hp(fighter, command.hp_left, by_gm=True)]


def harmless(state: State, fighter: Fighter, enemy: Fighter) -> Cause | None:
    causes = []
    for skill, move in fight_moves(fighter, healing=False):
        best = skill.level + cover_term(state, move, enemy).value
        if not total(effect_terms(move, best, None if move.effect else enemy.sheet.guard, False)):
            causes.append(Cause.NO_DAMAGE)
        elif state.board.can_get_within(fighter.cell, enemy.cell, 0, move.far, fighter.sheet.speed):
            return None
        else:
            causes.append(Cause.NO_WAY)
    return nearest_miss(causes)
