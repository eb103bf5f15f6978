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
from fistful.tui.widgets.dialogs import lettered, numbered
from fistful.tui.widgets.saving import ask_for_path

_FORMS = {
    "h": ("HTML: one page that steps through the fight", ".html", FORMATS["html"]),
    "m": ("Markdown: the story, for a forum or notes", ".md", FORMATS["md"]),
    "c": ("CSV: a row for each roll", ".csv", FORMATS["csv"]),
    "r": ("Recap: a page of story with no sums", "-recap.md", RECAPS["md"]),
}


async def export(app: Navigator, log: Log, chances: Chances) -> None:
    """Ask for a format and a file, and write it. Call this from a worker."""
    stem, titles = log.path.stem, {key: title for key, (title, _, _) in _FORMS.items()}
    key = await lettered("Export", **titles, p="For the players: only what one team saw...").answer()
    if key == "p" and (team := await numbered("As which team?", {t: t for t in teams_in(log)}).answer()):
        log, stem = seen_by(log, team), f"{stem}-players"
        key = await lettered(f"Export as {log.viewer}", **titles).answer()
    if key not in _FORMS:
        return
    _, ending, text_of = _FORMS[key]
    if text_of is page and chances.progress == 1 and log.viewer is None:
        text_of = partial(page, chances=chances)

    def write(path: Path) -> None:
        write_text(path, text_of(log), force=True)

    if path := await ask_for_path("Export", Path(stem + ending), write, keep=log.path):
        app.tell(f"Wrote {path.absolute()}")
