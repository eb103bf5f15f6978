"""Which of a designer's traits, conditions, actions and terrains a team has come to know of."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import has
from fistful.sim.mechanics.definition_set import SECTIONS, Definitions
from fistful.sim.model.formula import Formula

from fistful.sim.log.view.overlays import Meaning
from fistful.sim.model.sheet import Sheet
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold

SOMETHING = "something"


def _parts_of(value: Any, is_name: bool = False) -> Iterator[str | Formula]:
    """The definitions that a sheet or another definition names, and its formulas, at any depth."""
    if isinstance(value, str | Formula):
        yield from [value] * (is_name or isinstance(value, Formula))
    elif has(type(value)):
        for field, note in keys_of(type(value)).values():
            yield from _parts_of(getattr(value, field.name), note.names in SECTIONS)
    elif isinstance(value, tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _parts_of(item, is_name)


def _named_in(value: Any) -> Iterator[str]:
    return (part for part in _parts_of(value) if isinstance(part, str))


def _spelt_in(definitions: Any) -> set[str]:
    """Each way that a roll can spell their formulas as a term, but for a plain name such as `charisma`."""
    formulas = (part for part in _parts_of(definitions) if isinstance(part, Formula) and part.uses)
    terms = (formula.as_term("", roller) for formula in formulas for roller in ("", "target"))
    return {term for term in terms if not term.isidentifier()}


class Lore:
    """A team knows what its own sheets and the house rules lead to, and whatever it has witnessed."""

    def __init__(self) -> None:
        self._witnessed: set[str] = set()
        self._suffered: set[str] = set()
        self.open(None, ())

    def open(
        self, book: Definitions | None, everyone_s: Iterable[str], meanings: Iterable[Meaning] = ()
    ) -> None:
        """Begin a fight that has these definitions."""
        self._meanings = sorted(meanings)
        self._book: dict[str, tuple[object, ...]] = {}
        for name, definition in (*book.by_name.items(), *book.actions.items()) if book else ():
            self._book[name] = (*self._book.get(name, ()), definition)  # an action may share a trait's name
        self._own: set[str] = set()
        self._secret_formulas = _spelt_in(self._book)
        self._read: dict[str, Sheet] = {}
        longest_first = "|".join(map(re.escape, sorted(self._book, key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)")
        self._study(everyone_s)

    def read(self, sheet: Sheet) -> None:
        if self._book and self._read.get(sheet.name) is not sheet:
            self._read[sheet.name] = sheet
            self._study(_named_in(sheet))

    def _study(self, names: Iterable[str]) -> None:
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) not in self._own:
                self._own.add(name)
                self._secret_formulas -= _spelt_in(self._book.get(name))
                waiting += _named_in(self._book.get(name))

    def witness(self, names: Iterable[str]) -> None:
        self._witnessed.update(names)

    def suffer(self, conditions: Iterable[str]) -> None:
        self._suffered.update(conditions)

    def understood(self) -> tuple[Meaning, ...]:
        """Its own definitions, and each condition that it has had, unless the words would name a secret."""
        secrets = [fold(name) for name in self._book.keys() - self._own - self._witnessed]
        return tuple(
            each if each.name in self._own else each._replace(description="")
            for each in self._meanings
            if each.name in self._own
            or (
                (each.kind, each.name in self._suffered) == ("condition", True)
                and not any(secret in fold(each.text) for secret in secrets)
            )
        )

    def term(self, name: str) -> str:
        """The name of a term. A formula is shown only if one of the team's own definitions has it."""
        return SOMETHING if name in self._secret_formulas else self.masked(name)

    def masked(self, text: str) -> str:
        """A cause, a label or a term, with `SOMETHING` for each definition in it that is not known."""

        def known(found: re.Match[str]) -> str:
            return found[0] if found[0] in self._own or found[0] in self._witnessed else SOMETHING

        return self._names.sub(known, text) if self._book else text
