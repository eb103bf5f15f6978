"""What every whole screen shares."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import ClassVar

from textual import on, work
from textual.events import Key
from textual.screen import Screen

from fistful.sim.scenario.bundled import SUFFIXES, bundled_files
from fistful.sim.scenario.starter import copied_text
from fistful.sim.util.files import write_text
from fistful.tui.screens.help import HelpScreen, Keys
from fistful.tui.screens.navigator import Navigator
from fistful.tui.widgets.keybar import run_hint
from fistful.tui.widgets.saving import ask_for_path


class Page(Screen[None]):
    app: Navigator

    INTRO: ClassVar[str] = ""
    KEYS: ClassVar[Keys] = {}
    """These two make its help."""

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self.redraw())

    @on(Key)
    async def _press_hint(self, event: Key) -> None:
        await run_hint(self, event)

    def redraw(self) -> None:
        """Draw again whatever has the theme's colours in it."""

    def after(self, seconds: float, callback: Callable[[], object]) -> asyncio.TimerHandle:
        """Call back in this screen's own turn, unless it has closed by then.

        Textual's `set_timer` never fires if the machine stalls for the length of the delay as it starts.
        """
        return asyncio.get_running_loop().call_later(seconds, self.call_next, callback)

    def edit(self, path: Path) -> None:
        """Open the editor on a scenario, or on a copy of it if it is a bundled one."""
        if path in bundled_files().values():
            why = "This scenario comes with Fistful, so you edit a copy of it."
            self.make_and_edit("Edit a copy", f"my-{path.name}", lambda file: copied_text(path, file), why)
        else:
            with self.app.reporting():
                self.app.open_editor(path)

    @work
    async def make_and_edit(
        self, title: str, name: str, text_for: Callable[[Path], str], why: str = ""
    ) -> None:
        """Ask for a file's name until one can be written, and then open it in the editor."""
        file = await ask_for_path(title, name, lambda to: write_text(to, text_for(to)), new=SUFFIXES, why=why)
        if file is not None:
            self.edit(file)

    def action_help(self) -> None:
        HelpScreen(self.KEYS, self.INTRO).open()

    def action_back(self) -> None:
        """The app ends with its last screen."""
        if self.app.screen is self:  # a second Escape can arrive before the first has been acted on
            self.app.pop_screen()
