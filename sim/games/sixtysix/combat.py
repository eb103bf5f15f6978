"""How 66 hurts, heals and rolls for a designer's mechanics."""

from collections.abc import Sequence

from attrs import evolve

from fistful.sim.games.sixtysix.checks import (
    CHECK,
    Result,
    advantages_of,
    roll_check,
    setback,
    succeeds,
    trait_terms,
    verdict,
)
from fistful.sim.games.sixtysix.commands import Use
from fistful.sim.games.sixtysix.events import Countered, Landed
from fistful.sim.games.sixtysix.fighter import Fighter, Play, State
from fistful.sim.games.sixtysix.fights import (
    enlist,
    fight_moves,
    find_move,
    fumbles,
    guard_terms,
    guarded,
    move_case,
    set_hp,
    strike,
)
from fistful.sim.games.sixtysix.sheet import Rules, Sheet, Technique
from fistful.sim.mechanics.definitions import Action, Onset
from fistful.sim.model.commands import Act
from fistful.sim.model.dice import total
from fistful.sim.model.effect_events import Contested
from fistful.sim.model.events import Event, Term
from fistful.sim.model.formula import Formula
from fistful.sim.model.state import Deed, Status
from fistful.sim.rules import moments
from fistful.sim.rules.cases import rolled
from fistful.sim.rules.combat import Arm, Case, Combat, Verdict
from fistful.sim.rules.prices import barred_for_good
from fistful.sim.rules.scope import NO_CASE, Scope
from fistful.sim.util.errors import IllegalAction

_LOWEST, _HIGHEST = 1, 6


def _check(
    play: Play,
    fighter: Fighter,
    level: Term,
    advantages: tuple[Term, ...],
    difficulty: int | None,
    opposing: bool = False,
) -> Result:
    """`difficulty` is given only where the check's own line should judge it."""
    level = Term(level.name, max(_LOWEST, min(_HIGHEST, level.value)))
    result = roll_check(play.state.rules, fighter.name, level, advantages, play.dice, CHECK, opposing)
    told = [verdict(fighter.name, result, difficulty)] if difficulty is not None or result.terms[1:] else []
    play.emit(*result.events, *told, *setback(fighter, result))
    play.spend_bonuses()
    return result


def _judged(
    play: Play, fighter: Fighter, cause: str, result: Result, success: bool, net: int, case: Case
) -> Verdict:
    play.emit(Contested(fighter.name, cause, success, net))
    return Verdict(success, rolled(case, result.hits, net), fumbles(result.events))


class Fighting(Combat[Fighter, Rules]):
    def gear_value(self, gear: Technique, name: str) -> int:
        if name == "damage":
            return 1 if gear.damage is None else gear.damage
        return gear.far if (name == "range") == (gear.range is not None) else 0

    def wound(self, state: State, fighter: Fighter, amount: int, nonlethal: bool) -> list[Event]:
        return [set_hp(fighter, fighter.hp_left - amount)] if fighter.hp_left else []

    def mend(self, state: State, fighter: Fighter, amount: int) -> list[Event]:
        return [evolve(set_hp(fighter, fighter.hp_left + amount), change=0)]  # the story has told the amount

    def slay(self, state: State, fighter: Fighter) -> list[Event]:
        return [evolve(set_hp(fighter, 0), status=Status.DEAD)]

    def refit(self, fighter: Fighter, sheet: Sheet, rules: Rules) -> Fighter:
        gone = fighter.status is Status.DEAD
        fresh = enlist(sheet, sheet.hp if gone else fighter.hp - fighter.hp_left)
        changes = {name: getattr(fresh, name) for name in ("sheet", "hp", "hp_left", "tier", "initiative")}
        return evolve(fighter, status=fresh.status if fighter.at and not gone else fighter.status, **changes)

    def arms(self, state: State, fighter: Fighter) -> Sequence[Arm]:
        return [Arm(move, 0, move.far, 1, move.range is not None) for _, move in fight_moves(fighter, False)]

    def check_extras(self, state: State, actor: Fighter, action: Action, command: Act, cost: int) -> None:
        if command.mp or command.nonlethal:
            raise IllegalAction(f"66 has no {'MP' if command.mp else 'non-lethal damage'}")

    def exchange(self, play: Play, deed: Deed, action: Action, index: int, case: Case) -> Verdict:
        state, name = play.state, action.name
        actor, target = state.fighters[deed.who], state.fighters[deed.targets[index]]
        if deed.weapon:
            return strike(play, actor, find_move(actor, deed.weapon)[1], target, case, Use())

        def level(formula: Formula | None) -> Term:
            return Term(name, Scope(state, actor, case).amount(formula) if formula else 1)

        kind = "attack" if action.attack else "test"
        advantages = advantages_of(state, actor, 0, kind, case)
        if play.in_the_open:
            advantages = tuple(trait_terms(state, actor, kind, case))
        elif action.attack is Onset.RANGED and target.at in state.board.cover:
            advantages += (Term("cover", -1),)
        if action.attack:
            guard = total(guard_terms(state, target, case))
            play.emit(*guarded(state, target, case))
            result = _check(play, actor, level(action.roll), advantages, guard)
            hit = succeeds(result.hits, guard, result.spectacular)
            play.emit(Landed(actor.name, target.name, name, "guard", hit, 0, ()))
            return Verdict(hit, rolled(case, result.hits, result.hits - guard), fumbles(result.events))
        needed, against = level(action.tn).value, level(action.opposed)
        result = _check(play, actor, level(action.roll), advantages, None)
        if not action.opposed:
            return _judged(
                play,
                actor,
                name,
                result,
                succeeds(result.hits, needed, result.spectacular),
                result.hits - needed,
                case,
            )
        theirs = _check(play, target, against, advantages_of(state, target, 0, "test", case), None, True)
        both = result._replace(events=result.events + theirs.events)
        return _judged(play, actor, name, both, result.hits > theirs.hits, result.hits - theirs.hits, case)

    def test(self, play: Play, fighter: Fighter, dice: Term, tn: int, cause: str) -> Verdict:
        result = _check(play, fighter, Term(cause, dice.value), advantages_of(play.state, fighter, 0), None)
        return _judged(
            play,
            fighter,
            cause,
            result,
            succeeds(result.hits, tn, result.spectacular),
            result.hits - tn,
            NO_CASE,
        )

    def free_attack(self, play: Play, attacker: Fighter, arm: Arm, target: Fighter, cause: str) -> None:
        case, told = (
            move_case(play.state, attacker, arm.gear, target),
            Countered(attacker.name, arm.gear.name, target.name, cause),
        )
        moments.attack(play, lambda: strike(play, attacker, arm.gear, target, case, Use(), told))

    def revived(self, state: State, healer: Fighter) -> Sequence[Fighter]:
        """Wounds cost nothing here, so only the fallen gain by it."""
        reach = max((move.far for _, move in fight_moves(healer, healing=True)), default=None)
        if reach is None or (
            state.mechanics is not None and barred_for_good(state, healer, ("act",), None, NO_CASE)
        ):
            return ()
        fallen = (f for f in state.fighters.values() if f.team == healer.team and f.status is Status.DOWN)
        near = (
            f for f in fallen if state.board.can_get_within(healer.cell, f.cell, 0, reach, healer.sheet.speed)
        )
        return [evolve(friend, status=Status.UP, hp_left=friend.hp, tier=0) for friend in near]
