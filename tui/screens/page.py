"""What every whole screen shares: help, the way to the editor, timers and work in the background."""

import asyncio
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing
from pathlib import Path
from threading import Event, Thread
from typing import ClassVar, TypeVar

from textual import work

from fistful.sim.scenario.bundled import SUFFIXES, bundled_files
from fistful.sim.scenario.starter import copied_text
from fistful.sim.util.files import write_text
from fistful.tui.screens.reading import HelpScreen, Keys
from fistful.tui.widgets.dialogs import ask_for_path
from fistful.tui.widgets.keybar import HintedScreen

Answer = TypeVar("Answer")


class Page(HintedScreen[None]):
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


async def in_background(
    work: Callable[[Event], Generator[Answer, None, None]], show: Callable[[Answer], object], seconds: float
) -> None:
    """Every few `seconds`, `show` the latest answer that `work` has given. An error of its is raised here.

    Call this from a worker. Once the worker is cancelled, nothing more is shown and the event is set.
    Textual's own threads would keep the app from quitting until they were done.
    """
    latest: deque[Answer] = deque(maxlen=1)
    errors: list[Exception] = []
    stopped = Event()

    def follow() -> None:
        try:
            with closing(work(stopped)) as answers:
                for answer in answers:
                    latest.append(answer)
                    if stopped.is_set():
                        break
        except Exception as error:
            errors.append(error)

    thread = Thread(target=follow, daemon=True)
    thread.start()
    try:
        while thread.is_alive() or latest:
            await asyncio.sleep(seconds)
            if latest:
                show(latest.pop())
    finally:
        stopped.set()
    if errors:
        raise errors[0]
