"""Building the `Case` of an attack, and finding what of the field can bear on one."""

from collections.abc import Hashable, Iterator
from typing import Any

from fistful.sim.mechanics.formula import WORKED_OUT, Formula, NoValue, Use
from fistful.sim.mechanics.kits import Held, Kit, held, kit_of, own_kit
from fistful.sim.model.dice import Dice
from fistful.sim.model.state import AnyState, BaseFighter
from fistful.sim.rules.combat import Case
from fistful.sim.rules.scope import IN_HAND, Scope, wielding
from fistful.sim.util.words import fold

_KINDS = {
    kind: {each: int(each == kind) for each in ("melee", "ranged", "spell")}
    for kind in ("melee", "ranged", "spell")
}


def between(state: AnyState, attacker: BaseFighter, target: BaseFighter | None) -> Case:
    if target is None:
        return {"attacker": attacker}
    case: Case = {"attacker": attacker, "target": target}
    if attacker.at and target.at:
        case["distance"] = state.board.distance(attacker.at, target.at)
    return case


def attacking(state: AnyState, case: Case, kind: str, gear: Any = None) -> Case:
    """The case as a `melee`, `ranged` or `spell` attack, with a weapon or a spell if there is one."""
    case = case | _KINDS[kind]
    if gear is None:
        return case
    case["weapon"], case["_gear"] = (fold(gear.name),), gear
    return wielding(state, case, case["attacker"].name, gear.traits) if gear.traits else case


def in_reach(case: Case, near: int, far: int) -> Case:
    """The case with its distance cut to an attack's reach."""
    distance = max(near, min(far, case.get("distance", far)))
    return case if case.get("distance") == distance else case | {"distance": distance}


def rolled(case: Case, dice: Dice | None, successes: int, net: int) -> Case:
    """The case after its rolls. Coarse `dice` know only what a winner had to spare."""
    if dice is None or not dice.coarse:
        return case | {"successes": successes, "net": net}
    known = {name: value for name, value in case.items() if name not in ("successes", "net")}
    return known | {"_coarse": True} | ({"net": net} if net >= 0 else {})


def hopeful(state: AnyState, case: Case) -> Case:
    """The case in which every modifier that could come or go falls the attacker's way."""
    book = state.mechanics
    ground = [book.by_mark[each.mark] for each in state.board.own_shown]
    bearers = (trait for fighter in state.standing() for trait in own_kit(state, fighter).held)
    gifts = [book.by_name[trait.aura.gives] for trait in (*ground, *bearers) if trait.aura]
    for role in ("attacker", "target"):
        case = wielding(state, case, case[role].name, (), *(Held(t, passing=True) for t in (*ground, *gifts)))
    return case | {"_hope": case["attacker"]}


def _formulas(
    state: AnyState, kit: Kit, gear: tuple[Any, ...]
) -> Iterator[tuple[Held | None, Formula | None]]:
    carried = held(state.mechanics, (name for each in gear for name in each.traits))
    for each in (*kit.held.values(), *carried):
        yield from ((each, formula) for changes in each.trait.modify for formula in changes.values())
    for each in gear:
        yield from ((None, formula) for formula in getattr(each, "cost", {}).values())
        yield None, getattr(each, "when", None)
    yield None, state.rules.formulas.damage


def _uses(
    state: AnyState, fighter: BaseFighter, kit: Kit, sheet_key: Hashable
) -> list[tuple[Held | None, Use]]:
    memo = state.mechanics.memo
    found: list[tuple[Held | None, Use]] | None = memo.get(("uses", kit, sheet_key))
    if found is None:
        gear = fighter.sheet.gear
        uses = (
            (each if each and each.source else None, use._replace(word=None))
            for each, formula in _formulas(state, kit, gear)
            for use in (formula.uses if formula else ())
            if use.owner != "weapon"
            and (use.owner or use.name == "distance" or use.name not in (*IN_HAND, "stacks", "might"))
        )
        paid = (name for each in gear for name in getattr(each, "cost", ()))
        costs = ((None, Use("", fold(name))) for name in paid)
        found = memo.keep(("uses", kit, sheet_key), list(dict.fromkeys((*uses, *costs))))
    return found


def readings(state: AnyState, fighter: BaseFighter, case: Case, sheet_key: Hashable) -> Hashable | None:
    """Its traits, and the value of each name that their modifiers or its gear could read in this case.

    With its sheet and wounds, that is all that its dice and damage depend on, so it serves as a cache's key.
    None if it cannot be known beforehand. `sheet_key` stands for its sheet.
    """
    kit = kit_of(state, fighter)
    values: list[Any] = [kit]
    for each, (owner, name, argument, _) in _uses(state, fighter, kit, sheet_key):
        scope = Scope(state, fighter, case, each)
        try:
            if name == "movement":  # only a cost reads it
                values.append(fighter.movement)
            elif name not in ("has", "allies", "enemies"):
                values.append(scope.value(owner, name))
            elif argument == WORKED_OUT:
                return None
            else:
                values.append(scope.call(owner, name, argument))
        except NoValue:
            values.append(None)
    return tuple(values)
