"""Remembering results without letting memory grow."""

import os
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

    SIZE = 0 if os.environ.get("FISTFUL_CACHES") == "off" else 4096
    """At 0 nothing is kept, which is how the tests check those keys."""

    def keep(self, key: Any, value: Any) -> Any:
        if len(self) >= self.SIZE:
            self.clear()
            if not self.SIZE:
                return value
        self[key] = value
        return value
