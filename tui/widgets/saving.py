"""Asking where to write a file."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from textual.app import App

from fistful.sim.util.errors import FistfulError
from fistful.tui.widgets.dialogs import Ask, Confirm


async def ask_for_path(
    app: App[Any], title: str, path: Path, write: Callable[[Path], object], keep: Path | None = None
) -> Path | None:
    """Ask until `write` succeeds or the user gives up. Call this from a worker.

    A file that exists is replaced only with the user's consent, and `keep` never is.
    """
    fault = ""
    while answer := await app.push_screen_wait(Ask(title, f"{fault}To which file?", str(path), "Write")):
        # These never raise, as their twins in pathlib do for a name that is too long or an unknown ~user.
        path = Path(os.path.expanduser(answer))  # noqa: PTH111
        exists, fault = os.path.exists(path), ""  # noqa: PTH110
        if exists and keep is not None and os.path.realpath(path) == os.path.realpath(keep):
            fault = f"{path} is the file that this comes from.\n\n"
        elif not exists or await app.push_screen_wait(Confirm(title, f"{path} exists.", "Overwrite it")):
            try:
                write(path)
            except FistfulError as error:
                fault = f"{error}\n\n"
            else:
                return path
    return None
