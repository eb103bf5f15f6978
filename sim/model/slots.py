"""A sheet or the house rules as a flat list of values. Every form for them is made from this list."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import StrEnum
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from attrs import has

from fistful.sim.grid import Cell, label
from fistful.sim.model.views import Entry
from fistful.sim.util.classes import frozen
from fistful.sim.util.keys import Key, keys_of
from fistful.sim.util.words import fold

KeyPath = tuple[str, ...]
Suggest = Callable[[KeyPath, Key], Iterable[str]]
"""Gives the names to offer for a key."""


@frozen
class Slot:
    path: KeyPath
    entry: Entry
    value: Any
    """A list, if the key takes several. For a new key, what that starts as."""
    note: Key
    choices: tuple[Any, ...] = ()
    """For text and new keys, these are only suggestions."""
    optional: bool = False

    @property
    def section(self) -> str:
        """The section that it takes names from, such as `weapons`."""
        return self.note.refers or self.note.names or ""

    @property
    def names(self) -> set[str]:
        """The folded names that it holds from its section."""
        return set(map(fold, self.value if isinstance(self.value, list) else filter(None, [self.value])))


def record_slots(record: Any, suggest: Suggest = lambda *_: (), path: KeyPath = ()) -> Iterator[Slot]:
    """Each value of a sheet or of the house rules, for a form to show."""
    for key, (attribute, note) in keys_of(type(record)).items():
        yield from _slots(suggest, attribute.type, getattr(record, attribute.name), (*path, key), note)


def _slots(suggest: Suggest, kind: Any, value: Any, path: KeyPath, note: Key) -> Iterator[Slot]:
    optional = get_origin(kind) in (UnionType, Union) and NoneType in get_args(kind)
    if optional:
        kind = next(part for part in get_args(kind) if part is not NoneType)
    origin = get_origin(kind)
    if kind == Cell:
        yield Slot(path, Entry.TEXT, value and label(value), note, optional=optional)
    elif origin is Mapping:
        names, inner = get_args(kind)
        for name, item in value.items():
            yield from _slots(suggest, inner, item, (*path, str(name)), note)
        known = map(str, names) if names is not str else suggest(path, note)
        fresh = tuple(name for name in known if fold(name) not in map(fold, value))
        yield Slot(path, Entry.NEW_KEY, 1 if inner is int else {}, note, fresh)
    elif origin is tuple:
        yield Slot(path, Entry.TEXT, [getattr(item, "name", item) for item in value], note)
    elif note.refers or note.names:
        yield Slot(path, Entry.TEXT, getattr(value, "name", value), note, optional=optional)
    elif kind is int:
        yield Slot(path, Entry.NUMBER, value, note, optional=optional)
    elif kind is bool:
        yield Slot(path, Entry.CHOICE, value, note, (False, True))
    elif note.words:
        yield Slot(path, Entry.CHOICE, value, note, (*[None] * optional, *note.words))
    elif has(kind):
        yield from record_slots(value or kind(), suggest, path)
    elif issubclass(kind, StrEnum):
        yield Slot(path, Entry.CHOICE, value and str(value), note, (*[None] * optional, *map(str, kind)))
    else:
        teams = tuple(suggest(path, note)) if path == ("team",) else ()
        yield Slot(path, Entry.TEXT, value, note, teams, optional)
