"""Exporting the log that is on screen."""

from functools import partial
from pathlib import Path

from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.export.page import page
from fistful.sim.log.reader import Log
from fistful.sim.log.view.censor import seen_by, teams_in
from fistful.sim.model.win_chances import Chances
from fistful.sim.util.files import write_text
from fistful.tui.screens.navigator import Navigator
from fistful.tui.widgets.dialogs import Item, Menu
from fistful.tui.widgets.saving import ask_for_path

_FORMS = (
    (Item("h", "HTML: one page that steps through the fight"), ".html", FORMATS["html"]),
    (Item("m", "Markdown: the story, for a forum or notes"), ".md", FORMATS["md"]),
    (Item("c", "CSV: a row for each roll"), ".csv", FORMATS["csv"]),
    (Item("r", "Recap: a page of story with no sums"), "-recap.md", RECAPS["md"]),
)
_FOR_PLAYERS = Item("p", "For the players: only what one team saw...")


async def export(app: Navigator, log: Log, chances: Chances) -> None:
    """Ask for a format and a file, and write it. Call this from a worker."""
    items, stem = [item for item, _, _ in _FORMS], log.path.stem
    choice = await app.push_screen_wait(Menu("Export", [*items, _FOR_PLAYERS]))
    if choice == len(items):
        teams = teams_in(log)
        options = [Item(str(number) if number < 10 else "", team) for number, team in enumerate(teams, 1)]
        if (place := await app.push_screen_wait(Menu("As which team?", options))) is None:
            return
        log, stem = seen_by(log, teams[place]), f"{stem}-players"
        choice = await app.push_screen_wait(Menu(f"Export as {log.viewer}", items))
    if choice is None:
        return
    _, ending, text_of = _FORMS[choice]
    if text_of is page and chances.progress == 1 and log.viewer is None:
        text_of = partial(page, chances=chances)

    def write(path: Path) -> None:
        write_text(path, text_of(log), force=True)

    if path := await ask_for_path(app, "Export", Path(stem + ending), write, keep=log.path):
        app.notify(f"Wrote {path.absolute()}", markup=False)
