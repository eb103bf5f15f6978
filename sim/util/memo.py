"""Remembering results without letting memory grow."""

import os
from typing import Any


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
