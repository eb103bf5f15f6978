"""A game's formulas as sums of named terms, with what traits add. Play, story and odds read these."""

import re
from collections.abc import Iterable, Iterator, Sequence
from math import ceil
from typing import Any

from fistful.sim.mechanics.program import Program
from fistful.sim.model.dice import total
from fistful.sim.model.events import Term
from fistful.sim.model.formula import ROLES, Addend, Formula
from fistful.sim.model.sheet import Spell, Weapon
from fistful.sim.rules.scope import Scope, floored
from fistful.sim.util import limits
from fistful.sim.util.keys import value_at
from fistful.sim.util.words import fold

MODIFIERS = "modifiers"
"""In a game's sum, where the terms of a sheet's `modifiers` stand. Left out: after the sum's own."""
Given = Sequence[Term | Formula]


class Sum:
    """Gathers the terms of one sum. `scope` reads its names, and `owner` is whose traits add to it."""

    def __init__(
        self, scope: Scope, owner: Scope, takes: tuple[str, ...], program: Program | None = None
    ) -> None:
        self._scope, self._owner, self._takes, self._program = scope, owner, takes, program
        self._names = scope.context.state.game.names
        self._own: list[Term] = []
        self._from_traits: list[Term] = []
        self._placed = False
        self.from_dice: set[str] = set()
        """The terms that earlier steps worked out."""

    def add(self, formula: Formula, base: Given | None = None) -> "Sum":
        """`base` stands in for all that the formula adds. What it subtracts still counts."""
        self._add_given(base or (), self._owner, 1)
        self._add(formula, self._scope, 1, base is not None)
        if base is None and _is_unwieldy(formula):
            self._own[-1] = Term("", self._own[-1].value)
        return self

    def terms(self) -> list[Term]:
        """Its own terms, with those of the sheet's modifiers and of traits that change what it reads."""
        sheet = () if self._placed else self._sheet_terms()
        return [*self._own, *sheet, *self._from_traits]

    def _sheet_terms(self) -> list[Term]:
        return self._owner.modifier_terms(self._takes, of_sheet=True) if self._takes else []

    def _add_given(self, given: Given, scope: Scope, sign: int) -> None:
        for each in given:
            if isinstance(each, Term):
                self._own.append(Term(each.name, sign * each.value))
            else:
                self._add(each, scope, sign)

    def _add(self, formula: Formula, scope: Scope, sign: int, only_losses: bool = False) -> None:
        start, addends = len(self._own), list(_taken(formula.addends, scope))
        for each in addends:
            if each.path == ("", MODIFIERS):
                self._own += self._sheet_terms()
                self._placed = True
            elif not (only_losses and each.sign > 0):
                self._add_one(each, scope, sign * each.sign)
        if any(not isinstance(term.value, int) for term in self._own[start:]):  # only the whole is rounded
            self._own[start:] = [Term(f"({formula.text})", ceil(total(self._own[start:])))]

    def _add_one(self, addend: Addend, scope: Scope, sign: int) -> None:
        if addend.path is None:
            text = re.sub(r"\b(weapon|skills)\.", "", addend.text).replace("target.", "target's ")
            text = re.sub(r"_|(?<=\D)\.", " ", text).replace("*", "×")
            self._own.append(Term(f"({text})" if " " in text else text, sign * _cut(addend.read(scope))))
            return
        (owner, name), names = addend.path, self._names
        whose = scope.of(owner)
        name = name if owner in ("", *ROLES) else f"{owner}.{name}"
        if name in ("pool", "against") and name in names.facts:
            self._add_given(scope.fact(name, ()), scope.of("target") if name == "against" else scope, sign)
            return
        choice = self._program and "." in name and self._program.choices.get(name.removesuffix(".dice"))
        if choice:
            option = choice.keys.options.get(scope.extra.get("option") or scope.step_value(choice.name))
            self._add_given([option.dice] if option and option.dice else (), scope, sign)
            return
        gear = scope.gear(owner) if name.startswith("weapon.") else None
        word = gear and name != "weapon.skill" and value_at(gear, name.removeprefix("weapon."))
        if word and fold(str(word)) in names.attributes:
            name = fold(word)
        title = self._title(name, gear)
        if whose.role != self._owner.role and title and not names.is_of_the_attack(name):
            title = f"{whose.role}'s {title}" if not name.startswith("weapon.") else title
        if name in names.modifiable:
            value = whose.unmodified(name)
            changes = whose.value_terms(name, value)
            self._from_traits += (Term(f"{term.name} ({title})", sign * term.value) for term in changes)
        else:
            value = addend.read(scope)
        if names.is_of_the_attack(name) and sign > 0:
            self.from_dice.add(title)
        self._own.append(Term(title, sign * _cut(value)))

    def _title(self, name: str, gear: Weapon | Spell | None) -> str:
        if name == "weapon.skill":
            return (gear and gear.skill) or "skill"
        if (spelt := self._names.spelling.get(name)) is not None:
            return spelt.replace("{weapon}", gear.name if gear else "weapon")
        return name.removeprefix("weapon.").removeprefix("skills.").replace(".", " ").replace("_", " ")


def _is_unwieldy(formula: Formula) -> bool:
    """Whether it is all one comparison or function, which would be no name for a term."""
    first, *rest = formula.addends
    return not (rest or first.path) and bool(re.search(r"[<>=]|\w\(", first.text))


def _cut(value: Any) -> Any:
    return max(-limits.RESULT, min(limits.RESULT, value + 0))


def _taken(addends: Iterable[Addend], scope: Scope) -> Iterator[Addend]:
    """With each `A if C else B` as the one that holds."""
    for each in addends:
        if each.branches is None:
            yield each
        else:
            yield from _taken(each.branches[not each.read(scope)], scope)


def negated(terms: Iterable[Term]) -> list[Term]:
    return [Term(term.name, -term.value) for term in terms]


def armour_met(target: Scope, types: Sequence[str]) -> Term | None:
    """The lowest armour among a blow's types. None if any of them is a type that no armour stops."""
    target.sheet  # noqa: B018
    armour = {fold(harm): Term(f"{harm} AV", value) for harm, value in target.bearer.derived.av.items()}
    met = [armour.get(harm) for harm in types]
    return min(filter(None, met), key=lambda term: term.value) if met and all(met) else None


def damage_terms(
    base: Iterable[Term], types: tuple[str, ...], attacker: Scope | None, target: Scope
) -> tuple[int, tuple[Term, ...]]:
    """The damage that reaches a target, and its terms. The modifiers of an `attacker` count too."""
    found = list(base)
    blow = {"type": types, "damage": max(0, total(found))}
    if attacker:
        found += attacker.having(blow).modifier_terms(("damage",), of_sheet=False)
        blow["damage"] = max(0, total(found))
    if armour := armour_met(target, types):
        changes = floored(target.having(blow).modifier_terms(("av",)), armour.value)
        plates = [armour, *changes] if armour.value else changes
        pierced = negated(attacker.having(blow).modifier_terms(("pierce",))) if attacker else []
        found += negated(plates + floored(pierced, total(plates)))
    if amount := max(0, total(found)):
        found += floored(target.having(blow | {"damage": amount}).modifier_terms(("damage_taken",)), amount)
        amount = total(found)
    return min(amount, limits.RESULT), tuple(found)
