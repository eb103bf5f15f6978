"""Formulas that read a sheet alone, as `rules.formulas` do: with no traits, wounds or other fighters."""

from collections.abc import Container, Mapping
from typing import Any, TypeVar

from attrs import evolve

from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import UNARMED, Formulas, Rules, Sheet, Spell, Weapon
from fistful.sim.util import limits
from fistful.sim.util.classes import define
from fistful.sim.util.keys import keys_of, value_at
from fistful.sim.util.words import fold

S = TypeVar("S", bound=Sheet)

GEAR_SLOTS = ("armour", "shield", "natural")
SUMS = ("hp", "mp", "initiative", "ap", "speed")
"""The keys of `rules.formulas` that are worked out once, from the sheet."""


def rule_value(rules: Rules, name: str) -> Any:
    """A house rule as a formula reads it. A limit that is null is as high as any number."""
    value = value_at(rules, name)
    return (fold(value),) if isinstance(value, str) else limits.RESULT if value is None else value


def sheet_value(names: GameNames, sheet: Sheet, name: str) -> Any:
    """An attribute, a number of the sheet or of what is worn, or else a skill."""
    head, _, rest = name.partition(".")
    if rest and head in GEAR_SLOTS:
        worn = getattr(sheet, head)
        return worn is not None if rest == "carried" else value_at(worn, rest)
    if name in names.attributes:
        return value_at(sheet.attributes, name)
    if name == "size":
        return (sheet.size.value,)
    return value_at(sheet, name) if name in names.sheet_numbers else sheet.skill(name.removeprefix("skills."))


def gear_value(sheet: Sheet, gear: Weapon | Spell, name: str) -> Any:
    """What a formula reads as `weapon.NAME`. A key that names an attribute is still a word here."""
    if name == "skill":
        return sheet.skill(gear.skill) if gear.skill else 0
    if name == "ranged":
        return gear.range is not None
    if name == "unarmed":
        return fold(gear.name) == UNARMED
    if name == "types":
        return len(set(gear.type))
    value = value_at(gear, name)
    return (fold(value),) if isinstance(value, str) else value or 0


@define(eq=False)
class SheetNames:
    _names: GameNames
    _sheet: Sheet
    _rules: Rules
    _known: Mapping[str, Any] = {}
    """The values of further names, such as `hp`, which come before the sheet's."""
    _gear: Weapon | Spell | None = None

    def value(self, owner: str, name: str) -> Any:
        if owner == "rules":
            return rule_value(self._rules, name)
        if owner == "weapon" and self._gear:
            return gear_value(self._sheet, self._gear, name)
        name = f"{owner}.{name}" if owner else name
        if name in self._known:
            return self._known[name]
        if name in self._names.values:
            return self._names.values[name](self)
        return sheet_value(self._names, self._sheet, name)

    def call(self, owner: str, name: str, argument: Any) -> int:
        return 0


def formulas_of(rules: Rules) -> dict[str, Formula]:
    """Those of `rules.formulas` that are set."""
    formulas = rules.formulas
    return {name: found for name in keys_of(Formulas) if (found := getattr(formulas, name, None))}


def left_to_formulas(sheet: S, rules: Rules, outright: Container[str]) -> S:
    """The sheet with `by_formula` naming each number that has a formula and is not among `outright`."""
    names = tuple(n for n in formulas_of(rules) if n in SUMS and n not in outright and n not in sheet.unused)
    return sheet if names == sheet.by_formula else evolve(sheet, by_formula=names)


def results(sheet: Sheet, rules: Rules, definitions: Definitions, game: GameNames) -> dict[str, int]:
    """What the formulas give for the numbers in `sheet.by_formula`, whether or not a sheet can hold it."""
    numbers = {fold(name): value for name, value in {**definitions.numbers, **sheet.numbers}.items()}
    formulas, names = formulas_of(rules), SheetNames(game, sheet, rules, numbers)
    return {name: formulas[name](names) for name in sheet.by_formula if name in formulas}


def with_formula_values(sheet: S, rules: Rules, definitions: Definitions, game: GameNames) -> S:
    """The sheet with each number in `by_formula` worked out afresh, and kept within its key's bounds."""
    if not sheet.by_formula:
        return sheet
    keys = keys_of(type(sheet))
    values: dict[str, Any] = {
        name: max(keys[name][1].low, min(keys[name][1].high, value))
        for name, value in results(sheet, rules, definitions, game).items()
    }
    return evolve(sheet, **values)
