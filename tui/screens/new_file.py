"""The way into the editor for a scenario that has no file of the user's own yet."""

from collections.abc import Callable
from pathlib import Path

from fistful.sim.scenario.bundled import SUFFIXES, bundled_files
from fistful.sim.scenario.starter import copied_text
from fistful.sim.util.files import write_text
from fistful.tui.screens.navigator import Navigator
from fistful.tui.widgets.saving import ask_for_new_file


def make_and_edit(
    app: Navigator, title: str, name: str, text_for: Callable[[Path], str], why: str = ""
) -> None:
    """Ask for a file's name until one can be written, and then open it in the editor."""

    def write(file: Path) -> None:
        write_text(file, text_for(file))
        app.open_editor(file)

    ask_for_new_file(title, name, SUFFIXES, "Save and edit", write, why)


def edit(app: Navigator, path: Path) -> None:
    """Open the editor on a scenario, or on a copy of it if it is a bundled one."""
    if path in bundled_files().values():
        why = "This scenario comes with Fistful, so you edit a copy of it."
        make_and_edit(app, "Edit a copy", f"my-{path.name}", lambda file: copied_text(path, file), why)
    else:
        with app.reporting():
            app.open_editor(path)
