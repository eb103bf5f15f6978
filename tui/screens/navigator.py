"""What a screen may ask of the app, so that no screen imports it."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events
from textual.app import App

from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import printable
from fistful.tui.screens.type_ahead import TypeAhead

if TYPE_CHECKING:
    from fistful.sim.log.reader import Log
    from fistful.tui.session import Session


class Navigator(App[None]):
    pace: float
    """The seconds between bots' steps."""

    def __init__(self) -> None:
        super().__init__()
        self.type_ahead = TypeAhead(self)
        self.last_log: Path | None = None
        """That of the last fight to be left."""

    @property
    def session(self) -> "Session | None":
        """The one that is being played, unless a whole screen of something else is in front of it."""
        screens = (screen for screen in reversed(self.screen_stack) if not screen.is_modal)
        return getattr(next(screens), "session", None)

    def shows(self, session: "Session") -> bool:
        return any(getattr(screen, "session", None) is session for screen in self.screen_stack)

    def action_leave(self) -> None:
        """Leave the session in front, for the screen that it was opened from."""
        session = self.session
        while session is not None and self.shows(session):
            self.pop_screen()

    async def on_event(self, event: events.Event) -> None:
        """Keys go through `type_ahead` in play, and on any screen that sets `KEYS_IN_ORDER`."""
        if isinstance(event, events.Key | events.Paste) and not event.is_forwarded and self.screen_stack:
            in_order = self.session is not None or getattr(self.screen, "KEYS_IN_ORDER", False)
            if (in_order or not self.type_ahead.idle) and not self.type_ahead.admit(event):
                return
        await super().on_event(event)

    def warn(self, message: object) -> None:
        self.notify(printable(str(message)), severity="warning", markup=False, timeout=8)

    def tell(self, message: str) -> None:
        self.notify(printable(message), markup=False)

    def copy(self, text: str) -> None:
        self.copy_to_clipboard(text)
        self.tell("Copied, if your terminal allows it.")

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error that a person can put right, and carry on."""
        try:
            yield
        except FistfulError as error:
            self.warn(error)

    @abstractmethod
    def open_play(self, session: "Session", *, on_map: bool = False) -> None: ...

    @abstractmethod
    def open_camp(self, session: "Session") -> None: ...

    @abstractmethod
    def open_replay(self, log: "Path | Log", at: int | None = None, *, salvage: bool = False) -> None: ...

    @abstractmethod
    def open_editor(self, path: Path) -> None: ...

    @abstractmethod
    def open_lab(self, source: str | Path, overrides: Iterable[str] = ()) -> None: ...
