"""Asking where to write a file."""

import os
from collections.abc import Callable
from pathlib import Path

from fistful.sim.util.errors import FistfulError
from fistful.tui.widgets.dialogs import Ask, Confirm


async def ask_for_path(
    title: str,
    suggested: str | Path,
    write: Callable[[Path], object],
    *,
    keep: Path | None = None,
    new: tuple[str, ...] = (),
    why: str = "",
) -> Path | None:
    """Ask until `write` succeeds or the user gives up. Call this from a worker.

    A file that exists is replaced only with the user's consent, and `keep` never is. With the suffixes of a
    `new` file, no file is replaced, and a bare name gets the first suffix.
    """
    answer: str | None = str(suggested)
    while answer := await Ask(title, f"{why}\n\nTo which file?".strip(), answer or "", "Write").answer():
        suffix = new[0] if new and not answer.lower().endswith(new) else ""
        # These never raise, as their twins in pathlib do for a name that is too long or an unknown ~user.
        path = Path(os.path.expanduser(answer + suffix))  # noqa: PTH111
        exists, why = os.path.exists(path), ""  # noqa: PTH110
        if exists and new:
            why = f"{path} exists already."
        elif exists and keep is not None and os.path.realpath(path) == os.path.realpath(keep):
            why = f"{path} is the file that this comes from."
        elif not exists or await Confirm(title, f"{path} exists.", "Overwrite it").answer():
            try:
                write(path)
                return path
            except FistfulError as error:
                why = str(error)
    return None
