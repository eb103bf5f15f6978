"""Remembering results without letting memory grow."""

import os
from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast

from attrs import fields

P = ParamSpec("P")
T = TypeVar("T")


def reused(record: Callable[P, T]) -> Callable[P, T]:
    """A constructor that hands out one object for equal arguments.

    Building a frozen record costs about a microsecond, and a batch builds the same few again and again.
    """
    return cast("Callable[P, T]", lru_cache(maxsize=1024)(record))


def quick(record: Callable[P, T]) -> Callable[P, T]:
    """A constructor, three times as fast, for a frozen record whose fields are plain and seldom repeat.

    It fills in a twin that is not frozen, and then makes that the record. It takes every field, by position.
    """
    kind: Any = record
    thawed = {"__slots__": (), "__setattr__": object.__setattr__, "__delattr__": object.__delattr__}
    made = {"new": object.__new__, "Twin": type(kind.__name__, (kind,), thawed), "Kind": kind}
    names = [each.name for each in fields(kind)]
    lines = ["made = new(Twin)", *(f"made.{name} = {name}" for name in names), "made.__class__ = Kind"]
    exec(f"def build({', '.join(names)}): {'; '.join(lines)}; return made", made)
    return cast("Callable[P, T]", made["build"])


class Memo(dict[Any, Any]):
    """A cache that is read as fast as a plain dict, and starts afresh when it is full.

    A key must hold everything that its value depends on: results may never depend on what is cached.
    """

    __slots__ = ()

    SIZE = 0 if os.environ.get("FISTFUL_CACHES") == "off" else 8192
    """At 0 nothing is kept, which is how the tests check those keys."""

    def keep(self, key: Any, value: Any) -> Any:
        if len(self) >= self.SIZE:
            self.clear()
            if not self.SIZE:
                return value
        self[key] = value
        return value
