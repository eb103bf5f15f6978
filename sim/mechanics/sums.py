"""`rules.formulas`: the numbers of a sheet that a designer's own sums work out."""

from collections.abc import Container
from typing import Any, TypeVar

from attrs import evolve

from fistful.sim.mechanics.definition_set import Definitions
from fistful.sim.mechanics.definitions import Formulas
from fistful.sim.model.formula import Formula, NoValue
from fistful.sim.model.sheet import Rules, Sheet
from fistful.sim.util.keys import keys_of

S = TypeVar("S", bound=Sheet)

SUMS = ("hp", "mp", "initiative", "ap", "speed")
"""Those that are worked out once, from the sheet."""


class _OnSheet:
    def __init__(self, sheet: Sheet, book: Definitions) -> None:
        self._sheet, self._book = sheet, book

    def value(self, owner: str, name: str) -> Any:
        if name == "size":
            return (self._sheet.size.value,)
        if own := self._book.number_names.get(name):
            return self._sheet.numbers.get(own, self._book.numbers[own])
        return self._sheet.rating(name)

    def call(self, owner: str, name: str, argument: Any) -> int:
        raise NoValue


def formulas_of(rules: Rules) -> dict[str, Formula]:
    """Those of `rules.formulas` that are set."""
    formulas = getattr(rules, "formulas", None)
    return {name: found for name in keys_of(Formulas) if (found := getattr(formulas, name, None))}


def left_to_formulas(sheet: S, rules: Rules, outright: Container[str]) -> S:
    """The sheet with `by_formula` naming each number that has a formula and is not among `outright`."""
    names = tuple(n for n in formulas_of(rules) if n in SUMS and n not in outright and hasattr(sheet, n))
    return sheet if names == sheet.by_formula else evolve(sheet, by_formula=names)


def results(sheet: Sheet, rules: Rules, book: Definitions) -> dict[str, int]:
    """What the formulas give for the numbers in `sheet.by_formula`, whether or not a sheet can hold it."""
    formulas, names = formulas_of(rules), _OnSheet(sheet, book)
    return {name: formulas[name](names) for name in sheet.by_formula if name in formulas}


def reckoned(sheet: S, rules: Rules, book: Definitions | None) -> S:
    """The sheet with each number in `by_formula` worked out afresh, and kept within its key's bounds."""
    if book is None or not sheet.by_formula:
        return sheet
    keys = keys_of(type(sheet))
    values: dict[str, Any] = {
        name: max(keys[name][1].low, min(keys[name][1].high, value))
        for name, value in results(sheet, rules, book).items()
    }
    return evolve(sheet, **values)
