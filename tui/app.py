"""The app: a switch between screens, each imported when it is first opened."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen

from sim.errors import FistfulError
from sim.words import printable
from tui.theme import THEMES

if TYPE_CHECKING:
    from sim.log.reader import Log
    from tui.session import Session

Opening = Callable[["FistfulApp"], object]
"""Opens the first screen, as in `lambda app: app.open_replay(path)`."""


class FistfulApp(App[None]):
    TITLE = "Fistful"
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False
    HORIZONTAL_BREAKPOINTS: ClassVar = [(0, "-narrow"), (110, "-wide")]  # type: ignore[misc]
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("f2", "switch_theme", "Light or dark", show=False),
        Binding("f3", "switch_tiles", "Solid or outlined cells", show=False),
    ]

    def __init__(self, opening: Opening | None = None, *, pace: float = 0.5) -> None:
        super().__init__()
        self.opening = opening or FistfulApp.open_start
        self.pace = pace
        """The seconds between bots' steps."""
        self.outlined = self.no_color or self.console.color_system != "truecolor"
        """Solid cells are told apart by fine shades, which only a true-colour terminal shows."""
        self.session: Session | None = None
        self.failure: FistfulError | None = None
        for theme in THEMES:
            self.register_theme(theme)
        wanted = os.environ.get("TEXTUAL_THEME", "")
        self.theme = wanted if wanted in self.available_themes else THEMES[0].name

    def on_mount(self) -> None:
        self.screen_change_signal.subscribe(self, lambda _: self.call_later(self._exit_if_empty))
        try:
            self.opening(self)
        except FistfulError as error:
            self.failure = error
            self.exit()

    def _exit_if_empty(self) -> None:
        if len(self.screen_stack) == 1:
            self.exit()

    def on_unmount(self) -> None:
        self._end_session()

    async def action_quit(self) -> None:
        self.run_worker(self._quit_if_allowed(), group="quit", exclusive=True)

    async def _quit_if_allowed(self) -> None:
        """A screen with unsaved work has an async `may_leave`, which can ask the user."""
        for screen in reversed(self.screen_stack):
            if hasattr(screen, "may_leave") and not await screen.may_leave():
                return
        self.exit()

    def warn(self, message: object) -> None:
        self.notify(printable(str(message)), severity="warning", markup=False, timeout=8)

    def tell(self, message: str) -> None:
        self.notify(printable(message), markup=False)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """Show an error that a person can put right, and carry on."""
        try:
            yield
        except FistfulError as error:
            self.warn(error)

    def action_switch_theme(self) -> None:
        self.theme = THEMES[self.current_theme.dark].name

    def action_switch_tiles(self) -> None:
        self.outlined = not self.outlined
        self.refresh_css()

    # Screens

    def back(self) -> None:
        """Close the screen in front. The app ends with its last screen."""
        self.pop_screen()

    def _close_session_screens(self) -> None:
        while any(getattr(screen, "session", None) is not None for screen in self.screen_stack):
            self.pop_screen()

    def _end_session(self) -> None:
        if self.session is not None:
            self.session.close()
        self.session = None

    def action_leave(self) -> None:
        """Leave the session, for the screen that it was opened from."""
        self._close_session_screens()
        self._end_session()

    def open_start(self) -> None:
        from tui.screens.start import StartScreen

        self.push_screen(StartScreen())

    def open_play(self, session: "Session", *, on_map: bool = False) -> None:
        """Play a session, in place of any other. One team alone plays a scene, unless `on_map` is set."""
        screen: Screen[Any]
        if session.state.contested or on_map:
            from tui.screens.play import PlayScreen

            screen = PlayScreen(session)
        else:
            from tui.screens.scene import SceneScreen

            screen = SceneScreen(session)
        self._close_session_screens()
        if session is not self.session:
            self._end_session()
        self.session = session
        self.push_screen(screen)

    def open_camp(self, session: "Session") -> None:
        from tui.screens.camp import CampScreen

        self.push_screen(CampScreen(session))

    def open_replay(self, log: "Path | Log", at: int | None = None, *, salvage: bool = False) -> None:
        from tui.screens.replay import ReplayScreen

        self.push_screen(ReplayScreen(log, at, salvage=salvage))

    def open_editor(self, path: Path) -> None:
        from tui.screens.editor import EditorScreen

        self.push_screen(EditorScreen(path))

    def open_lab(self, source: str | Path, overrides: Iterable[str] = ()) -> None:
        from tui.screens.lab import LabScreen

        self.push_screen(LabScreen(source, tuple(overrides)))


def require_terminal(instead: str = "`fistful run` and `fistful replay --text` need none") -> None:
    if not (sys.stdin and sys.stdin.isatty() and sys.stdout.isatty()):
        raise FistfulError(f"the app needs a terminal for its input and output; {instead}")


def run_app(opening: Opening | None = None) -> None:
    """Run the app until it is closed. An error in opening the first screen is raised here."""
    require_terminal()
    app = FistfulApp(opening)
    app.run()
    if app.failure is not None:
        raise app.failure
    if app.return_code:
        sys.exit(app.return_code)
