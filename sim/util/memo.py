"""Remembering results without letting memory grow."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def reused(record: Callable[P, T]) -> Callable[P, T]:
    """A constructor that hands out one object for equal arguments.

    Building a frozen record costs about a microsecond, and a batch builds the same few again and again.
    """
    return cast("Callable[P, T]", lru_cache(maxsize=1024)(record))


class Memo(dict[Any, Any]):
    """A cache that is read as fast as a plain dict, and starts afresh when it is full.

    A key must hold everything that its value depends on: results may never depend on what is cached.
    """

    SIZE = 4096

    def keep(self, key: Any, value: Any) -> Any:
        if len(self) >= self.SIZE:
            self.clear()
        self[key] = value
        return value
