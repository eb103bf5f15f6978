"""Asking where to write a file."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

from fistful.sim.util.errors import FistfulError
from fistful.tui.widgets.dialogs import Ask, Confirm


async def ask_for_path(
    title: str, path: Path, write: Callable[[Path], object], keep: Path | None = None
) -> Path | None:
    """Ask until `write` succeeds or the user gives up. Call this from a worker.

    A file that exists is replaced only with the user's consent, and `keep` never is.
    """
    fault = ""
    while answer := await Ask(title, f"{fault}To which file?", str(path), "Write").answer():
        # These never raise, as their twins in pathlib do for a name that is too long or an unknown ~user.
        path = Path(os.path.expanduser(answer))  # noqa: PTH111
        exists, fault = os.path.exists(path), ""  # noqa: PTH110
        if exists and keep is not None and os.path.realpath(path) == os.path.realpath(keep):
            fault = f"{path} is the file that this comes from.\n\n"
        elif not exists or await Confirm(title, f"{path} exists.", "Overwrite it").answer():
            try:
                write(path)
                return path
            except FistfulError as error:
                fault = f"{error}\n\n"
    return None


def ask_for_new_file(
    title: str, name: str, suffixes: Sequence[str], yes: str, write: Callable[[Path], object], why: str = ""
) -> None:
    """Ask for a file that does not exist yet, until `write` succeeds. A bare name gets the first suffix."""

    def answered(answer: str) -> None:
        file = Path(answer if answer.lower().endswith(tuple(suffixes)) else answer + suffixes[0])
        try:
            if (file := file.expanduser()).exists():
                raise FistfulError(f"{file} exists already")
            write(file)
        except (FistfulError, OSError, RuntimeError, ValueError) as error:
            ask_for_new_file(title, answer, suffixes, yes, write, f"{error}.")

    Ask(title, f"{why}\nSave it as:".strip(), name, yes).open(answered)
