"""Making classes of records quickly: attrs' `define` and `frozen`, and the base of commands and events.

Their `__repr__`, `__eq__` and `__hash__` are closures, since compiling them would be a fifth of start-up.
"""

import re
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any, ClassVar, Self, dataclass_transform

import attrs
from attrs import evolve, field

__all__ = ["Record", "add_methods", "define", "frozen"]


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


@dataclass_transform(field_specifiers=(field,))
class Record:
    """A subclass of `Command` or `Event` lists its fields, and becomes an attrs class by that alone.

    Nothing changes a record once it is made. It is not frozen only since that is slower to build.
    """

    kind: ClassVar[str]
    """Its name in logs and scripts: the class's name in snake case, unless the class sets one."""

    def __init_subclass__(cls, kw_only: bool = False) -> None:
        if "kind" not in vars(cls):
            cls.kind = re.sub(r"(?<!^)(?=[A-Z])", "_", cls.__name__).lower()
        if Record not in cls.__bases__:
            define(slots=False, unsafe_hash=True, kw_only=kw_only)(cls)

    def but(self, **changes: Any) -> Self:
        """A copy with other values in some fields."""
        return evolve(self, **changes)  # type: ignore[misc]
