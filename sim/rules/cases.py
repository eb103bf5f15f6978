"""Building the `AttackContext` of an attack."""

from typing import Any

from fistful.sim.mechanics.active_traits import ActiveTrait, own_traits
from fistful.sim.mechanics.definitions import PURE
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.combat import AttackContext
from fistful.sim.rules.scope import SCORES, wielding
from fistful.sim.util.words import fold

_KINDS = {
    kind: {each: int(each == kind) for each in ("melee", "ranged", "spell")}
    for kind in ("melee", "ranged", "spell")
}


def between(state: State, attacker: Fighter, target: Fighter | None) -> AttackContext:
    if target is None:
        return {"attacker": attacker}
    case: AttackContext = {"attacker": attacker, "target": target}
    if attacker.at and target.at:
        case["distance"] = state.board.distance(attacker.at, target.at)
    return case


def attacking(state: State, case: AttackContext, kind: str, gear: Any = None) -> AttackContext:
    """The case as a `melee`, `ranged` or `spell` attack, with a weapon or a spell if there is one."""
    case = case | _KINDS[kind]
    if gear is None:
        return case
    case["weapon"], case["_gear"] = (fold(gear.name),), gear
    case["type"] = tuple(map(fold, getattr(gear, "type", (PURE,))))
    return wielding(state, case, case["attacker"].name, gear.traits) if gear.traits else case


def in_reach(case: AttackContext, near: int, far: int) -> AttackContext:
    """The case with its distance cut to an attack's reach."""
    real = case.get("distance", far)
    distance = max(near, min(far, real))
    if case.get("distance") == distance:
        return case
    return case | {"distance": distance, "_cut": (case.get("target"), real - distance)}


def as_they_stand(state: State, case: AttackContext) -> AttackContext:
    """The case with the distance as it is now, less whatever `in_reach` cut from that to this target."""
    now = between(state, case["attacker"], case["target"])
    target, cut = case.get("_cut", (None, 0))
    if target is case["target"] and "distance" in now:
        now["distance"] = max(now["distance"] - cut, min(1, case["distance"]))
    return case | now


def rolled(case: AttackContext, successes: int, net: int) -> AttackContext:
    return case | {"successes": successes, "net": net}


def unrolled(case: AttackContext) -> AttackContext:
    return {name: value for name, value in case.items() if name not in SCORES}


def lumped(case: AttackContext, label: str, net: int | None = None) -> AttackContext:
    """The case after a roll whose successes exact odds have not kept. To read them is to ask for them."""
    return unrolled(case) | {"_coarse": label} | ({} if net is None else {"net": net})


def hopeful(state: State, case: AttackContext) -> AttackContext:
    """The case in which every modifier that could come or go falls the attacker's way."""
    book = state.mechanics
    ground = [book.by_mark[each.mark] for each in state.board.own_shown]
    bearers = (trait for fighter in state.standing() for trait in own_traits(state, fighter).held)
    gifts = [book.by_name[trait.aura.gives] for trait in (*ground, *bearers) if trait.aura]
    for role in ("attacker", "target"):
        case = wielding(
            state, case, case[role].name, (), *(ActiveTrait(t, passing=True) for t in (*ground, *gifts))
        )
    return case | {"_hope": case["attacker"]}
