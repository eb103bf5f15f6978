"""What a measure may name, and how a scenario says what it expects of one. The lab works out their values."""

import re
from collections.abc import Iterable
from string import punctuation
from typing import Any, NamedTuple

from fistful.sim.model.commands import AddFighter
from fistful.sim.model.formula import BadFormula, Formula, NameUse
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.scenario.nodes import Node, Report
from fistful.sim.scenario.scalars import Shape, misfit
from fistful.sim.scenario.shapes import entries_of
from fistful.sim.util import limits
from fistful.sim.util.words import fold, hint

OF_A_TEAM = ("win", "draw", "rounds", "deaths", "fallen", "hp_lost", "mp_spent")
OF_A_FIGHTER = ("dead", "fallen", "fled", "hp_left", "hp")

_PUNCTUATION = str.maketrans(dict.fromkeys(punctuation, "_"))
_NUMBER = re.compile(r"\s*([+-]?(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+))\s*(%?)\s*")


def measure_name(name: str) -> str:
    """A fighter or a team as a measure spells it, with `_` for punctuation: `St. John` is `st_john`."""
    return fold(name.translate(_PUNCTUATION))


def measure_formula(text: str) -> Formula:
    """It also takes `50%` and `orc-1.dead`, which is how the lab's reports spell them."""
    if len(text) <= limits.FORMULA_LENGTH:
        text = re.sub(r"(?<=\w)-(?=[0-9]+\.[^\W0-9])", "_", text)
        text = re.sub(r"(?<![\w.])([0-9]+(?:\.[0-9]+)?)%(?!\s*[0-9(])", r"(\1 / 100)", text)
    return Formula(text)


class MeasureNames(NamedTuple):
    """The names that some scenarios give a measure, all folded."""

    teams: list[str]
    fighters: list[str]
    numbers: list[str]
    """What can follow a fighter's name."""
    marks: list[str]
    """Traits and conditions."""

    @classmethod
    def of(cls, scenarios: Iterable[Scenario]) -> "MeasureNames":
        fights = [fight for scenario in scenarios for fight in scenario.chain]
        cast: list[Sheet | AddFighter] = [each for fight in fights for each in fight.fighters]
        commands = (step.command for fight in fights for step in fight.script)
        cast += (command for command in commands if isinstance(command, AddFighter))
        has_mp = any(fight.game.has_mp for fight in fights)
        defined = [fight.mechanics for fight in fights]
        return cls(
            _folded(measure_name(each.team) for each in cast if each.team),
            _folded(measure_name(each.name) for each in cast if each.name),
            _folded((*OF_A_FIGHTER, *["mp"] * has_mp, *(name for each in defined for name in each.numbers))),
            _folded(name for each in defined for name in each.by_name),
        )

    def check(self, formula: Formula) -> None:
        for use in formula.uses:
            if fault := self._fault(use):
                raise BadFormula(f"in the measure '{formula.text[:80]}', {fault}")

    def _fault(self, use: NameUse) -> str | None:
        owner, name = use.owner, use.name
        if name in ("allies", "enemies") or use.word is not None:
            return f"'{name}' means nothing once a fight is over"
        if not owner:
            if name in OF_A_TEAM:
                return None
            if name in self.fighters:
                return f"'{name}' is a fighter; write {name}.dead or {name}.hp_left"
            if name in (*self.numbers, "has"):
                return f"'{name}' is one fighter's; put its name first, as in {self.fighters[0]}.{name}"
            return f"there is no '{name}'{hint(name, OF_A_TEAM)}"
        if owner not in self.fighters and owner not in self.teams:
            return f"there is no fighter or team called '{owner}'{hint(owner, (*self.fighters, *self.teams))}"
        if name == "has" and owner in self.fighters:
            mark = str(use.argument)
            unknown = f"there is no trait or condition called '{mark}'{hint(mark, self.marks)}"
            return None if mark in self.marks else unknown
        known = [*self.numbers * (owner in self.fighters), *OF_A_TEAM * (owner in self.teams)]
        return None if name in known else f"{owner} has no '{name}'{hint(name, known)}"


def _folded(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(fold(name) for name in names if name))


def literal(text: str) -> float | None:
    """The number in `3`, `-0.5` or `10%`."""
    found = _NUMBER.fullmatch(text)
    if found is None:
        return None
    return round(float(found[1]) / 100, 12) if found[2] else float(found[1])


def _ends(node: Node) -> list[float]:
    """Those of `[3, 6]`, `3..6`, `3 to 6` or `40..60%`, or a lone number. Empty if it is none of these."""
    items = (f"{item.value:.12f}" if isinstance(item.value, float) else item.value for item in node.items)
    ends = [str(item)[: limits.NAME_LENGTH] for item in items]
    if len(ends) == 1:
        ends = re.split(r"\.\.|–|\bto\b|(?<=[0-9%])\s*-", ends[0])
    numbers = [number for number in map(literal, ends) if number is not None]
    if not 1 <= len(numbers) == len(ends) <= 2:
        return []
    if abs(numbers[0]) >= 1 and "%" in ends[-1] and "%" not in ends[0]:
        numbers[0] = round(numbers[0] / 100, 12)
    return numbers if numbers[0] <= numbers[-1] else []


class ChanceRange(Shape):
    """A range of chances."""

    def read(self, node: Node, report: Report) -> tuple[float, float]:
        ends = _ends(node)
        if len(ends) != 2 or ends[0] < 0 or ends[1] > 1:
            raise misfit(node, "a range of chances such as 40%..60% or [0.4, 0.6]")
        return ends[0], ends[1]


class Expected(Shape):
    """Measures, each with the range that its mean must be in."""

    def read(self, node: Node, report: Report) -> dict[str, Node]:
        entries = entries_of(node, report)
        if len(entries) > limits.MEASURES:
            raise misfit(node, f"within the limit of {limits.MEASURES} measures")
        clean = ((key, _Range().clean(entry, report)) for key, entry in entries.items())
        return {key: entry for key, entry in clean if entry}

    def build(self, node: Node, context: object) -> Any:
        return node.plain()


class _Range(Shape):
    def read(self, node: Node, report: Report) -> tuple[float, float]:
        measure_formula(node.name)
        if not (ends := _ends(node)):
            raise misfit(node, "a range from low to high, such as 3..6 or 0%..10%")
        return ends[0], ends[-1]
