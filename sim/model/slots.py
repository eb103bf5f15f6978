"""A sheet or the house rules as a flat list of values. Every form for them is made from this list."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from enum import Enum, StrEnum, auto
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from attrs import frozen, has

from fistful.sim.grid import Cell, label
from fistful.sim.util.keys import Key, keys_of
from fistful.sim.util.words import fold

KeyPath = tuple[str, ...]
Suggest = Callable[[KeyPath, Key], Iterable[str]]
"""Gives the names to offer for a key."""


class Takes(Enum):
    NUMBER = auto()
    CHOICE = auto()
    TEXT = auto()
    TEXTS = auto()
    NAME = auto()
    NAMES = auto()
    """These two take names from a section, such as `weapons`."""
    ENTRY = auto()
    """The place to add a name to a mapping, such as `skills`. Its value is what a new one starts with."""


@frozen
class Slot:
    path: KeyPath
    takes: Takes
    value: Any
    note: Key
    choices: tuple[Any, ...] = ()
    """For text and new entries, these are only suggestions."""
    optional: bool = False

    @property
    def section(self) -> str:
        return self.note.refers or self.note.names or ""

    @property
    def names(self) -> set[str]:
        """The folded names that it holds from its section."""
        return set(map(fold, self.value if self.takes is Takes.NAMES else filter(None, [self.value])))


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
        yield Slot(path, Takes.TEXT, value and label(value), note, optional=optional)
    elif origin is Mapping:
        names, inner = get_args(kind)
        for name, item in value.items():
            yield from _slots(suggest, inner, item, (*path, str(name)), note)
        known = map(str, names) if names is not str else suggest(path, note)
        fresh = tuple(name for name in known if fold(name) not in map(fold, value))
        yield Slot(path, Takes.ENTRY, 1 if inner is int else {}, note, fresh)
    elif (note.refers or note.names) and origin is tuple:
        yield Slot(path, Takes.NAMES, [getattr(item, "name", item) for item in value], note)
    elif note.refers or note.names:
        yield Slot(path, Takes.NAME, getattr(value, "name", value), note, optional=optional)
    elif origin is tuple:
        yield Slot(path, Takes.TEXTS, list(value), note)
    elif kind is int:
        yield Slot(path, Takes.NUMBER, value, note, optional=optional)
    elif kind is bool:
        yield Slot(path, Takes.CHOICE, value, note, (False, True))
    elif note.words:
        yield Slot(path, Takes.CHOICE, value, note, (*[None] * optional, *note.words))
    elif has(kind):
        yield from record_slots(value or kind(), suggest, path)
    elif issubclass(kind, StrEnum):
        yield Slot(path, Takes.CHOICE, value and str(value), note, (*[None] * optional, *map(str, kind)))
    else:
        teams = tuple(suggest(path, note)) if path == ("team",) else ()
        yield Slot(path, Takes.TEXT, value, note, teams, optional)
