"""Keys that come before the app is ready for them."""

import asyncio
from collections import deque
from enum import Enum, auto
from time import monotonic
from typing import Any, Protocol, runtime_checkable

from textual.app import App
from textual.dom import DOMNode
from textual.events import Key, Paste

_CALM_TURNS = 8
"""After this many turns of the event loop with no message in sight, a key has had its whole effect."""
_PATIENCE = 1.0
_POLL_SECONDS = 0.02
_MOST_KEPT = 64


class Wanted(Enum):
    NOW = auto()
    LATER = auto()
    NEVER = auto()


@runtime_checkable
class Choosy(Protocol):
    """A screen that is not always ready for every key."""

    def wants(self, key: Key, kept: bool) -> Wanted:
        """`kept` is true of a key that has had to wait, and false of one that was just pressed."""


class TypeAhead:
    """Hands keys to the app one at a time, each when the one before has opened whatever it opens.

    Textual types a letter at once but acts on Enter later, so the next keys would overtake the Enter.
    A key that the screen in front wants later is kept, with all that follow it. Escape drops them.
    """

    def __init__(self, app: App[Any]) -> None:
        self._app = app
        self._fresh: deque[Key | Paste] = deque()
        self.kept: deque[Key | Paste] = deque()
        self._released: Key | Paste | None = None
        self._feeder: asyncio.Task[None] | None = None
        self._settling = False

    @property
    def busy(self) -> bool:
        return self._settling or bool(self._fresh or (self.kept and self._due()))

    @property
    def idle(self) -> bool:
        return self._feeder is None or self._feeder.done()

    def admit(self, key: Key | Paste) -> bool:
        """Whether the app should act on this key now. If not, it will be sent again in its turn."""
        if key is self._released:
            return True
        at_once = self.idle and self._wanted(key, False) is Wanted.NOW
        if at_once:
            self._settling = True
        else:
            self._fresh.append(key)
        if self.idle:
            self._feeder = asyncio.create_task(self._feed())
        return at_once

    def _wanted(self, key: Key | Paste, kept: bool) -> Wanted:
        screen = self._app.screen
        return screen.wants(key, kept) if isinstance(screen, Choosy) and isinstance(key, Key) else Wanted.NOW

    def _due(self) -> bool:
        return self._wanted(self.kept[0], True) is not Wanted.LATER

    def _next(self) -> Key | Paste | None:
        if self.kept and self._due():
            if self._wanted(self.kept[0], True) is Wanted.NOW:
                return self.kept.popleft()
            self.kept.clear()
        waiting = False
        while self._fresh:
            key = self._fresh.popleft()
            if self.kept and isinstance(key, Key) and key.key == "escape":
                self.kept.clear()
                waiting = False
            elif not waiting and self._wanted(key, False) is Wanted.NOW:
                return key
            else:
                waiting = True
                self.kept += [key][: _MOST_KEPT - len(self.kept)]
        return None

    async def _feed(self) -> None:
        while self._app.is_running and self._app.screen_stack:
            if self._settling:
                await self._calm()
                self._settling = False
            elif key := self._next():
                self._released, self._settling = key, True
                self._app.post_message(key)
            elif self.kept:
                await asyncio.sleep(_POLL_SECONDS)
            else:
                return

    async def _calm(self) -> None:
        app, calm, until = self._app, 0, monotonic() + _PATIENCE
        while calm < _CALM_TURNS and monotonic() < until and app.screen_stack:
            await asyncio.sleep(0)
            nodes = self._nodes()
            stirring = any(node.message_queue_size or not getattr(node, "is_mounted", True) for node in nodes)
            calm = 0 if stirring or app.message_queue_size else calm + 1

    def _nodes(self) -> list[DOMNode]:
        """Where a key may still be at work. In play it can open a form anywhere on the screen."""
        app = self._app
        if getattr(app, "session", None) is None and app.screen_stack and app.focused:
            return [*app.screen_stack, *app.focused.ancestors_with_self]
        return [node for screen in app.screen_stack[-1:] for node in screen.walk_children(with_self=True)]
