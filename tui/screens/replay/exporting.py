"""Exporting the log that is on screen."""

from pathlib import Path

from fistful.sim.log.export import FORMATS
from fistful.sim.log.reader import Log
from fistful.sim.util.files import write_text
from fistful.tui.screens.navigator import Navigator
from fistful.tui.widgets.dialogs import Item, Menu
from fistful.tui.widgets.saving import ask_for_path

_ITEMS = {
    "html": Item("h", "HTML: one page that steps through the fight"),
    "md": Item("m", "Markdown: the story, for a forum or notes"),
    "csv": Item("c", "CSV: a row for each roll"),
}


async def export(app: Navigator, log: Log) -> None:
    """Ask for a format and a file, and write it. Call this from a worker."""
    choice = await app.push_screen_wait(Menu("Export", list(_ITEMS.values())))
    if choice is None:
        return
    kind = list(_ITEMS)[choice]

    def write(path: Path) -> None:
        write_text(path, FORMATS[kind](log), force=True)

    if path := await ask_for_path(app, "Export", Path(f"{log.path.stem}.{kind}"), write, keep=log.path):
        app.notify(f"Wrote {path.absolute()}", markup=False)
