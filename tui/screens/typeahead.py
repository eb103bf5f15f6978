"""Keys that come faster than the screen can answer them are taken one at a time."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable
from typing import Any

from textual.app import App
from textual.dom import DOMNode
from textual.events import Event

_QUIET_TURNS, _MOST_TURNS = 8, 500
"""Turns of the event loop with no message waiting that show a key to be done with, and the most to wait."""


class Typeahead:
    """Textual types a letter at once but acts on Enter later, so the next keys would overtake the Enter.

    A screen asks for its keys to be kept in order by setting `KEYS_IN_ORDER`.
    """

    def __init__(self, app: App[Any], deliver: Callable[[Event], Awaitable[None]]) -> None:
        self._app, self._deliver = app, deliver
        self._keys: deque[Event] = deque()
        self._feeding: asyncio.Task[None] | None = None

    def holds(self, key: Event) -> bool:
        """Whether this key has been queued, to be delivered in its turn."""
        if not (self._keys or getattr(self._app.screen, "KEYS_IN_ORDER", False)):
            return False
        if not self._keys:
            self._feeding = asyncio.create_task(self._feed())
        self._keys.append(key)
        return True

    async def _feed(self) -> None:
        while self._keys and self._app.call_later(self._deliver, self._keys[0]):
            await self._until_quiet()
            self._keys.popleft()

    async def _until_quiet(self) -> None:
        quiet = 0
        for _ in range(_MOST_TURNS):
            await asyncio.sleep(0)
            nodes: list[DOMNode] = [self._app, *self._app.screen_stack]
            if self._app.screen_stack and self._app.focused:
                nodes += self._app.focused.ancestors_with_self
            quiet = 0 if any(node.message_queue_size for node in nodes) else quiet + 1
            if quiet == _QUIET_TURNS:
                return
