"""How an attrs field appears as a key in a scenario file.

The loader, the JSON Schema and the house-rules screen all read these notes, so a key is defined once.
A field with no note is not a key; one called `name` is filled from the name the record is listed under.
"""

from collections.abc import Callable
from typing import Any

from attrs import Attribute, Factory, field, fields, frozen, has

from fistful.sim.util import limits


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
    names: str | None = None
    """Text in the value must be one of the names of this kind, and is kept as that name is spelt."""
    keyed: str | None = None
    """The same for the keys of a mapping."""


SPARSE = {"sparse": True}
"""Field metadata: a log leaves the field out while it has its default.

Every field added to a released record needs it, so that a fight which does not use it logs as before.
"""


def key(help: str, *, sparse: bool = False, **notes: Any) -> dict[str, Any]:
    """Field metadata that makes the field a key. `notes` are the other attributes of `Key`."""
    return {"key": Key(help, **notes), "sparse": sparse}


def number(default: int | None, help: str, **notes: Any) -> Any:
    """A whole-number key with a default."""
    return field(default=default, metadata=key(help, **notes))


def named(kind: str, help: str) -> Any:
    """A list of names of one kind, such as `traits`, that is empty by default."""
    return field(default=(), metadata=key(help, names=kind, sparse=True))


def signed(help: str) -> Any:
    """A whole-number key that defaults to 0 and may be negative."""
    return number(0, help, low=-limits.NUMBER)


def keys_of(record: type) -> "dict[str, tuple[Attribute[Any], Key]]":
    """The keys of an attrs class, by their spelling in a file."""
    noted = ((attribute, attribute.metadata.get("key")) for attribute in fields(record))
    return {note.spelling or attribute.name: (attribute, note) for attribute, note in noted if note}


def dials_of(record: type) -> "dict[str, tuple[Attribute[Any], Key]]":
    """Those of its keys that hold one number, flag or word."""
    keys = keys_of(record).items()
    return {name: key for name, key in keys if not (key[1].names or has(type(key[0].default)))}


def default_of(attribute: "Attribute[Any]") -> Any:
    default: Any = attribute.default
    return default.factory() if isinstance(default, Factory) else default  # type: ignore[arg-type]
