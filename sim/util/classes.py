"""attrs' `define` and `frozen`, with `__repr__`, `__eq__` and `__hash__` made from closures.

attrs would compile those three for every class, which would be a fifth of a run's start-up.
"""

from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import attrs

__all__ = ["add_methods", "define", "frozen"]


def add_methods(cls: Any, eq: bool = True, hashable: bool = True) -> None:
    """For an attrs class that has none."""
    names = [each.name for each in attrs.fields(cls) if each.repr]
    template = "%s(" + ", ".join(f"{name}=%r" for name in names) + ")"
    shown = attrgetter("__class__.__qualname__", *names)
    key = attrgetter("__class__", *(each.name for each in attrs.fields(cls) if each.eq))
    cls.__repr__ = lambda record: template % shown(record)
    if eq:
        cls.__eq__ = lambda one, other: key(one) == key(other) if type(one) is type(other) else NotImplemented
        cls.__hash__ = (lambda record: hash(key(record))) if hashable else None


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
