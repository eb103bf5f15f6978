"""Remembering results without letting memory grow."""

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_SWEEP_AFTER = 200_000


class Memo(dict[Any, Any]):
    """A cache that is read as fast as a plain dict, and starts afresh when it is full.

    A key must hold everything that its value depends on: results may never depend on what is cached.
    """

    __slots__ = ()

    SIZE = 0 if os.environ.get("FISTFUL_CACHES") == "off" else 8192
    """At 0 nothing is kept, which is how the tests check those keys."""

    def __reduce__(self) -> tuple[Any, ...]:
        """What is cached stays behind when its owner is sent to another process."""
        return Memo, ()

    def keep(self, key: Any, value: Any) -> Any:
        if len(self) >= self.SIZE:
            self.clear()
            if not self.SIZE:
                return value
        self[key] = value
        return value


@contextmanager
def seldom_sweeping() -> Iterator[None]:
    """For work that leaves no cycles behind, where the collector would only go over what is kept."""
    usual = gc.get_threshold()
    if 0 < usual[0] < _SWEEP_AFTER:
        gc.set_threshold(_SWEEP_AFTER)
    try:
        yield
    finally:
        if usual[0] != _SWEEP_AFTER:
            gc.set_threshold(*usual)
