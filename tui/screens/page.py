"""What every whole screen shares."""

import asyncio
from collections.abc import Callable
from typing import ClassVar

from textual.screen import Screen

from fistful.tui.screens.help import HelpScreen, Keys
from fistful.tui.screens.navigator import Navigator


class Page(Screen[None]):
    app: Navigator

    INTRO: ClassVar[str] = ""
    KEYS: ClassVar[Keys] = {}
    """These two make its help."""

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    def redraw(self) -> None:
        """Draw again whatever has the theme's colours in it."""

    def after(self, seconds: float, callback: Callable[[], object]) -> asyncio.TimerHandle:
        """Call back in this screen's own turn, unless it has closed by then.

        Textual's `set_timer` never fires if the machine stalls for the length of the delay as it starts.
        """
        return asyncio.get_running_loop().call_later(seconds, self.call_next, callback)

    def action_help(self) -> None:
        HelpScreen(self.KEYS, self.INTRO).open()

    def action_back(self) -> None:
        """The app ends with its last screen."""
        if self.app.screen is self:  # a second Escape can arrive before the first has been acted on
            self.app.pop_screen()
