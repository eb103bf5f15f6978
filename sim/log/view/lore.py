"""Which of a designer's traits, conditions, actions and terrains a team has come to know of."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from attrs import has

from fistful.sim.mechanics.book import SECTIONS, Book
from fistful.sim.model.sheet import BaseSheet
from fistful.sim.util.keys import keys_of

SOMETHING = "something"


def _named_in(value: Any, is_name: bool = False) -> Iterator[str]:
    """The definitions that a sheet or another definition names, at any depth."""
    if isinstance(value, str):
        yield from [value] * is_name
    elif has(type(value)):
        for field, note in keys_of(type(value)).values():
            yield from _named_in(getattr(value, field.name), note.names in SECTIONS)
    elif isinstance(value, tuple | Mapping):
        for item in value.values() if isinstance(value, Mapping) else value:
            yield from _named_in(item, is_name)


class Lore:
    """A team knows what its own sheets and the house rules lead to, and whatever it has witnessed."""

    def __init__(self) -> None:
        self._witnessed: set[str] = set()
        self.open(None, ())

    def open(self, book: Book | None, everyone_s: Iterable[str]) -> None:
        """Begin a fight that has these definitions."""
        self._book: dict[str, tuple[object, ...]] = {}
        for name, definition in (*book.by_name.items(), *book.actions.items()) if book else ():
            self._book[name] = (*self._book.get(name, ()), definition)  # an action may share a trait's name
        self._own: set[str] = set()
        self._read: dict[str, BaseSheet] = {}
        longest_first = "|".join(map(re.escape, sorted(self._book, key=len, reverse=True)))
        self._names = re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)")
        self._study(everyone_s)

    def read(self, sheet: BaseSheet) -> None:
        if self._book and self._read.get(sheet.name) is not sheet:
            self._read[sheet.name] = sheet
            self._study(_named_in(sheet))

    def _study(self, names: Iterable[str]) -> None:
        waiting = list(names)
        while waiting:
            if (name := waiting.pop()) not in self._own:
                self._own.add(name)
                waiting += _named_in(self._book.get(name))

    def witness(self, names: Iterable[str]) -> None:
        self._witnessed.update(names)

    def masked(self, text: str) -> str:
        """A cause, a label or a term, with `SOMETHING` for each definition in it that is not known."""

        def known(found: re.Match[str]) -> str:
            return found[0] if found[0] in self._own or found[0] in self._witnessed else SOMETHING

        return self._names.sub(known, text) if self._book else text
