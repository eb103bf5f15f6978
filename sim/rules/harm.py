"""The one way that damage is summed under a designer's modifiers, and the one way that it is dealt."""

from collections.abc import Iterable

from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.dice import total
from fistful.sim.model.effect_events import Mended
from fistful.sim.model.events import Term
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.combat import AttackContext
from fistful.sim.rules.moments import falls, fire
from fistful.sim.rules.play import Play
from fistful.sim.rules.registry import combat_of
from fistful.sim.rules.scope import floored, kit_in, terms
from fistful.sim.util import limits
from fistful.sim.util.words import fold


def _against(found: Iterable[Term]) -> list[Term]:
    return [Term(term.name, -term.value) for term in found]


def summed(
    state: State, base: Iterable[Term], types: tuple[str, ...], case: AttackContext, boosted: bool
) -> tuple[int, tuple[Term, ...]]:
    """The damage that reaches `case["target"]`, and its terms. `boosted`: the attacker's modifiers count."""
    target, found = case["target"], list(base)
    case = case | {"type": tuple(map(fold, types)), "damage": max(0, total(found))}
    attacker = case["attacker"] if boosted else None
    might, kit = (
        attacker and kit_in(state, attacker, case, ("damage", "pierce")),
        kit_in(state, target, case, ("av", "damage_taken")),
    )
    if attacker and might and "damage" in might.modifiers:
        found += terms(state, attacker, ("damage",), case, might)
        case["damage"] = max(0, total(found))
    if armour := combat_of(state).armour(target, types):
        plates = [armour] * bool(armour.value) + floored(
            terms(state, target, ("av",), case, kit), armour.value
        )
        pierced = _against(terms(state, attacker, ("pierce",), case, might)) if attacker else []
        found += _against(plates + floored(pierced, total(plates)))
    amount = max(0, total(found))
    if amount and "damage_taken" in kit.modifiers:
        found += floored(terms(state, target, ("damage_taken",), case | {"damage": amount}, kit), amount)
        amount = total(found)
    return min(amount, limits.RESULT), tuple(found)


def deal(play: Play, amount: int, types: tuple[str, ...], nonlethal: bool, case: AttackContext) -> None:
    """Wound `case["target"]`, and run what that sets off."""
    state, target = play.state, case["target"]
    stood = target.status is UP
    if amount:
        play.emit(*combat_of(state).wound(state, target, amount, nonlethal))
    if not (amount and stood) or state.mechanics is None:
        return
    case = case | {"damage": amount, "type": tuple(map(fold, types))}
    if case.get("attacker") is target:
        del case["attacker"]
    if target.status is UP:
        fire(play, target, Moment.DAMAGED, case)
    else:
        falls(play, target, case.get("attacker"), case)


def mend(play: Play, fighter: Fighter, amount: int, cause: str | None) -> None:
    if amount := min(amount, fighter.hp - fighter.hp_left):
        play.emit(
            Mended(fighter.name, amount, cause), *combat_of(play.state).mend(play.state, fighter, amount)
        )
