"""How an attrs field appears as a key in a scenario file.

The loader, the JSON Schema and the house-rules screen all read these notes, so a key is defined once.
A field with no note is not a key; one called `name` is filled from the name the record is listed under.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar

from attrs import Attribute, Factory, field, fields, has

from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.words import fold

T = TypeVar("T")


@frozen
class Key:
    help: str
    spelling: str | None = None
    """The key in a file, where it cannot be the field's name (`with`)."""
    low: int = 0
    high: int = limits.NUMBER
    """The bounds of every whole number in the value."""
    refers: str | None = None
    """The file gives names from this top-level section, and the field holds the records they name."""
    check: Callable[[str], object] | None = None
    """Raises a `FistfulError` for text that is not well formed."""
    words: tuple[str, ...] = ()
    """The value must be one of these."""
    names: str | None = None
    """Text in the value must be one of the names of this kind, and is kept as that name is spelt."""
    keyed: str | None = None
    """The same for the keys of a mapping."""


def key(help: str, **notes: Any) -> dict[str, Any]:
    """Field metadata that makes the field a key. `notes` are the other attributes of `Key`."""
    return {"key": Key(help, **notes)}


def optional(help: str, default: Any = None, **notes: Any) -> Any:
    """A key that may be left out."""
    return field(default=Factory(dict) if default == {} else default, metadata=key(help, **notes))


def number(default: int | None, help: str, **notes: Any) -> Any:
    """A whole-number key with a default."""
    return optional(help, default, **notes)


def named(kind: str, help: str) -> Any:
    """A list of names of one kind, such as `traits`, that is empty by default."""
    return optional(help, (), names=kind)


def signed(help: str) -> Any:
    """A whole-number key that defaults to 0 and may be negative."""
    return number(0, help, low=-limits.NUMBER)


def _per_class(work: Callable[[type], T]) -> Callable[[type], T]:
    """`cache`, typed so that it takes any class."""
    return cache(work)


@_per_class
def keys_of(record: type) -> "dict[str, tuple[Attribute[Any], Key]]":
    """The keys of an attrs class, by their spelling in a file. A game's classes leave out their `unused`."""
    unused = getattr(record, "unused", ())
    # A field that a game's class defines again keeps its place.
    ordered = {each.name: each for base in reversed(record.__mro__) if has(base) for each in fields(base)}
    noted = ((each, each.metadata.get("key")) for name, each in ordered.items() if name not in unused)
    return {note.spelling or attribute.name: (attribute, note) for attribute, note in noted if note}


@_per_class
def field_names(record: type) -> dict[str, str]:
    """The field behind each key, by the key's name in a formula."""
    return {fold(key): attribute.name for key, (attribute, _) in keys_of(record).items()}


def value_at(record: Any, name: str, default: Any = 0) -> Any:
    """What a record holds under a folded key, or `default` if it has no such key."""
    found = record and field_names(type(record)).get(name)
    return getattr(record, found) if found else default


def dials_of(record: type) -> "dict[str, tuple[Attribute[Any], Key]]":
    """Those of its keys that hold one number, flag or word."""
    keys = keys_of(record).items()
    return {name: key for name, key in keys if not (key[1].names or has(type(key[0].default)))}


def default_of(attribute: "Attribute[Any]") -> Any:
    default: Any = attribute.default
    return default.factory() if isinstance(default, Factory) else default  # type: ignore[arg-type]


def fields_of(record: object, *names: str) -> dict[str, Any]:
    """Some of a record's attributes, for `--json`. With no record, each is null."""
    return {name: record and getattr(record, name) for name in names}
