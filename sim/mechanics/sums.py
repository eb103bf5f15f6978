"""`rules.formulas`: the numbers of a sheet that a designer's own sums work out."""

from collections.abc import Container
from typing import Any, TypeVar

from attrs import evolve

from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.game_names import GameNames
from fistful.sim.mechanics.sheet_names import SheetNames
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Formulas, Rules, Sheet
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold

S = TypeVar("S", bound=Sheet)

SUMS = ("hp", "mp", "initiative", "ap", "speed")
"""Those that are worked out once, from the sheet."""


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


def reckoned(sheet: S, rules: Rules, definitions: Definitions, game: GameNames) -> S:
    """The sheet with each number in `by_formula` worked out afresh, and kept within its key's bounds."""
    if not sheet.by_formula:
        return sheet
    keys = keys_of(type(sheet))
    values: dict[str, Any] = {
        name: max(keys[name][1].low, min(keys[name][1].high, value))
        for name, value in results(sheet, rules, definitions, game).items()
    }
    return evolve(sheet, **values)
