"""Which traits, conditions, actions and terrains a team knows of, and which of a game's sums it may see."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from attrs import has

from fistful.sim.log.view.records import Meaning
from fistful.sim.mechanics.definition_set import SECTIONS, Definitions
from fistful.sim.mechanics.program import ATTACKER, TARGET, Step, formulas_in
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold

SOMETHING = "something"


def _named_in(value: Any, is_name: bool = False) -> Iterator[str]:
    """The definitions that a sheet or another definition names, at any depth."""
    if is_name and isinstance(value, str):
        yield value
    elif has(type(value)):
        for field, note in keys_of(type(value)).values():
            yield from _named_in(getattr(value, field.name), note.names in SECTIONS)
    elif isinstance(value, tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _named_in(item, is_name)


def _terms_in(definitions: Any) -> set[str]:
    """Each way that a roll can spell their formulas as a term, but for a plain name such as `charisma`."""
    formulas = (formula for formula in formulas_in(definitions) if formula.uses)
    terms = (formula.as_term("", roller) for formula in formulas for roller in ("", "target"))
    return {term for term in terms if not term.isidentifier()}


class KnownDefinitions:
    """A team knows what its own sheets and the house rules lead to, and whatever it has witnessed."""

    def __init__(self) -> None:
        self.witnessed: set[str] = set()
        self.suffered: set[str] = set()
        self.veiled: set[str] = set()
        """Traits that are masked for now, known or not, since their names would tell whose aura is near."""
        self.open(Definitions(), (), ())

    def open(self, definitions: Definitions, common: Iterable[str], meanings: Iterable[Meaning]) -> None:
        """Begin a fight that has these definitions, and in which everyone has the `common` traits."""
        self._by_name: dict[str, tuple[object, ...]] = {}
        """An action may share a trait's name."""
        for name, definition in (*definitions.by_name.items(), *definitions.actions.items()):
            self._by_name[name] = *self._by_name.get(name, ()), definition
        self._own: set[str] = set()
        self._meanings = sorted(meanings)
        self._secret_formulas = _terms_in(self._by_name)
        self._read: dict[str, Sheet] = {}
        longest_first = "|".join(map(re.escape, sorted(self._by_name, key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)")
        self._study(common)

    def read(self, sheet: Sheet) -> None:
        if self._by_name and self._read.get(sheet.name) is not sheet:
            self._read[sheet.name] = sheet
            self._study(_named_in(sheet))

    def understood(self) -> tuple[Meaning, ...]:
        """Its own definitions, and each condition that it has had, unless the words would name a secret."""
        secrets = [fold(name) for name in self._by_name.keys() - self._own - self.witnessed]

        def is_felt(each: Meaning) -> bool:
            suffered = each.kind == "condition" and each.name in self.suffered
            return suffered and not any(secret in fold(each.text) for secret in secrets)

        known = (each for each in self._meanings if each.name in self._own or is_felt(each))
        return tuple(each if each.name in self._own else each._replace(description="") for each in known)

    def _study(self, names: Iterable[str]) -> None:
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) not in self._own:
                self._own.add(name)
                self._secret_formulas -= _terms_in(self._by_name.get(name))
                waiting += _named_in(self._by_name.get(name))

    def term(self, name: str) -> str:
        """The name of a term. A formula is shown only if one of the team's own definitions has it."""
        return SOMETHING if name in self._secret_formulas else self.masked(name)

    def masked(self, text: str) -> str:
        """A cause, a label or a term, with `SOMETHING` for each definition in it that is not known."""

        def known(found: re.Match[str]) -> str:
            is_known = found[0] in self._own or found[0] in self.witnessed
            return found[0] if is_known and found[0] not in self.veiled else SOMETHING

        return self._names.sub(known, text) if self._by_name else text


def reads_other_side(game: Game, name: str) -> tuple[bool, bool]:
    """Whether the value of this name, and the number that it must reach, can tell of an opponent's sheet."""
    programs = filter(None, (game.attack, game.test, game.opposed))
    steps = [step for program in programs for step in program.steps if step.name == fold(name)]
    in_value = any(_sides_read(step, step.formula) - {step.side} for step in steps)
    return in_value, any(_sides_read(step, step.keys.against) - {step.side} for step in steps)


@lru_cache(maxsize=1024)
def _sides_read(step: Step, formula: Formula | None) -> set[int]:
    """Dice, choices and house rules are in the open, and so belong to neither side."""
    program, sides = step.program, set[int]()
    in_the_open = ("rules", *program.rolls, *program.choices)
    for name in formula.names if formula else ():
        owner = name.partition(".")[0]
        if earlier := [each for each in program.steps[: step.place] if each.name == name and each.formula]:
            sides.update(*(_sides_read(each, each.formula) for each in earlier))
        elif owner not in in_the_open:
            sides.add(TARGET if owner == "target" else ATTACKER)
    return sides
