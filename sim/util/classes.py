"""attrs' `define` and `frozen`, with `__eq__` and `__hash__` compiled only once they are called.

A run compares few kinds of record, and compiling methods for them all would be a fifth of its start-up.
"""

from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["add_methods", "define", "frozen"]


def _repr_of(cls: type) -> Any:
    names = [each.name for each in attrs.fields(cls) if each.repr]
    template = "%s(" + ", ".join(f"{name}=%r" for name in names) + ")"
    values = attrgetter("__class__.__qualname__", *names)
    return lambda record: template % values(record)


def add_methods(cls: Any, eq: bool = True, hashable: bool = True) -> None:
    """For an attrs class that has none. The first comparison borrows them from a class of the same fields."""

    def borrowed(name: str) -> Any:
        if cls.__eq__ is equals:
            fields = {each.name: attrs.field(eq=each.eq) for each in attrs.fields(cls)}
            twin = attrs.make_class(cls.__name__, fields, repr=False, order=False, frozen=True)
            cls.__eq__, cls.__hash__ = twin.__eq__, twin.__hash__ if hashable else None
        return getattr(cls, name)

    def equals(record: Any, other: Any) -> Any:
        return borrowed("__eq__")(record, other)

    cls.__repr__ = _repr_of(cls)
    if eq:
        cls.__eq__ = equals
        cls.__hash__ = (lambda record: borrowed("__hash__")(record)) if hashable else None


def _define(cls: Any = None, *, eq: bool = True, unsafe_hash: bool = False, **options: Any) -> Any:
    if cls is None:
        return partial(_define, eq=eq, unsafe_hash=unsafe_hash, **options)
    at_once = options.get("cache_hash", False)  # attrs must make room for the hash
    made = attrs.define(cls, repr=False, eq=at_once, **options)
    add_methods(made, eq and not at_once, unsafe_hash or "frozen" in options)
    return made


if TYPE_CHECKING:
    from attrs import define, frozen
else:
    define, frozen = _define, partial(_define, frozen=True)
