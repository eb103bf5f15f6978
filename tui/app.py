"""The app: a switch between screens, each imported when it is first opened."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar
from weakref import WeakKeyDictionary

from textual.app import App
from textual.events import Event, Key, Paste, Resize
from textual.geometry import Size
from textual.screen import Screen
from textual.widget import Widget

from fistful.sim.util.errors import OUT_OF_MEMORY, FistfulError
from fistful.sim.util.words import printable
from fistful.tui.screens.type_ahead import TypeAhead
from fistful.tui.theme import THEMES, use_theme
from fistful.tui.widgets.keybar import bindings

if TYPE_CHECKING:
    from fistful.sim.log.follower import Follower
    from fistful.sim.log.reader import Log
    from fistful.tui.session import Session

_told: WeakKeyDictionary[Widget, Size] = WeakKeyDictionary()
Opening = Callable[["FistfulApp"], object]
"""Opens the first screen, as in `lambda app: app.open_replay(path)`."""


def announce_resizes(screen: Screen[Any]) -> None:
    """After each layout of `screen`, send `Resize` to every widget whose size has changed.

    Textual sends none if, after a scroll, anything asks for a widget's place between a change of style and
    the layout. When it does send one, the two merge in the widget's queue.
    """
    laid_out = screen.screen_layout_refresh_signal
    laid_out.unsubscribe(screen.app)
    laid_out.subscribe(screen.app, _announce, immediate=True)


def _announce(screen: Screen[Any]) -> None:
    for widget in screen.walk_children(Widget):
        if (size := widget.outer_size) and size != _told.get(widget):
            _told[widget] = size
            widget.post_message(Resize(size, widget.virtual_size, widget.container_size))


class FistfulApp(App[None]):
    TITLE = "Fistful"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "-narrow"), (110, "-wide")]  # type: ignore[misc]
    BINDINGS = bindings({"F2": "switch_theme", "F3": "switch_tiles"})

    def __init__(self, opening: Opening | None = None, *, pace: float = 0.5) -> None:
        super().__init__()
        self.opening = opening or FistfulApp.open_start
        self.pace = pace
        """The seconds between bots' steps."""
        self.type_ahead = TypeAhead(self)
        self.last_log: Path | None = None
        """That of the last fight to be left."""
        self.outlined = self.no_color or self.console.color_system != "truecolor"
        """Solid cells are told apart by fine shades, which only a true-colour terminal shows."""
        self.marked = self.no_color or self.console.color_system not in ("truecolor", "256")
        """Whether highlights on a map need marks, as their tints would not show."""
        self.failure: FistfulError | None = None
        for theme in THEMES:
            self.register_theme(theme)
        wanted = os.environ.get("TEXTUAL_THEME", "")
        self.theme = wanted if wanted in self.available_themes else THEMES[0].name

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, lambda _: self.call_later(self._exit_if_empty))
        self.screen_change_signal.subscribe(self, announce_resizes, immediate=True)
        try:
            self.opening(self)
        except FistfulError as error:
            self.failure = error
            self.exit()

    def watch_theme(self) -> None:
        use_theme(self.current_theme)

    def _handle_exception(self, error: Exception) -> None:
        """Textual has no public hook for this. Its own handler would print a traceback."""
        if not isinstance(getattr(error, "error", error), MemoryError):  # a worker's failure wraps it
            super()._handle_exception(error)
            return
        self.failure = FistfulError(OUT_OF_MEMORY)
        self.exit()

    def _exit_if_empty(self) -> None:
        if len(self.screen_stack) == 1:
            self.exit()

    async def action_quit(self) -> None:
        self.run_worker(self._quit_if_allowed(), group="quit", exclusive=True)

    async def _quit_if_allowed(self) -> None:
        """A screen with unsaved work has an async `may_leave`, which can ask the user."""
        for screen in reversed(self.screen_stack):
            if hasattr(screen, "may_leave") and not await screen.may_leave():
                return
        self.exit()

    def action_switch_theme(self) -> None:
        self.theme = THEMES[self.current_theme.dark].name

    def action_switch_tiles(self) -> None:
        self.outlined = not self.outlined
        self.refresh_css()

    # What screens ask of it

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

    async def on_event(self, event: Event) -> None:
        """Keys go through `type_ahead` in play, and on any screen that sets `KEYS_IN_ORDER`."""
        if isinstance(event, Key | Paste) and not event.is_forwarded and self.screen_stack:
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

    # Screens

    def open_start(self) -> None:
        from fistful.tui.screens.start import StartScreen

        self.push_screen(StartScreen())

    def open_play(self, session: "Session", *, on_map: bool = False) -> None:
        """Play a session, in place of the one in front. One team alone plays a scene, unless `on_map`."""
        screen: Screen[Any]
        if session.state.contested or on_map:
            from fistful.tui.screens.play.screen import PlayScreen

            screen = PlayScreen(session)
        else:
            from fistful.tui.screens.downtime import SceneScreen

            screen = SceneScreen(session)
        self.action_leave()
        self.push_screen(screen)

    def open_camp(self, session: "Session") -> None:
        from fistful.tui.screens.downtime import CampScreen

        self.push_screen(CampScreen(session))

    def open_replay(self, log: "Path | Log", at: int | None = None, *, salvage: bool = False) -> None:
        from fistful.tui.screens.replay.screen import ReplayScreen

        self.push_screen(ReplayScreen(log, at, salvage=salvage))

    def open_watch(self, follower: "Follower") -> None:
        from fistful.tui.screens.watch import WatchScreen

        self.push_screen(WatchScreen(follower))

    def open_editor(self, path: Path, encoding: str | None = None) -> None:
        from fistful.tui.screens.editor.screen import EditorScreen

        self.push_screen(EditorScreen(path, encoding))

    def open_lab(self, source: str | Path, overrides: Iterable[str] = ()) -> None:
        from fistful.tui.screens.lab.screen import LabScreen

        self.push_screen(LabScreen(source, tuple(overrides)))


def require_terminal(instead: str = "`fistful run` and `fistful replay --text` need none") -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise FistfulError(f"the app needs a terminal for its input and output; {instead}")


def run_app(opening: Opening | None = None) -> Path | None:
    """Run the app, and give its last log. An error in opening the first screen is raised here."""
    require_terminal()
    app = FistfulApp(opening)
    app.run()
    if app.failure is not None:
        raise app.failure
    if app.return_code:
        sys.exit(app.return_code)
    return app.last_log
