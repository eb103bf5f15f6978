"""A copy of the text that is being edited, kept in the user's data folder until the file is saved."""

import os
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from platformdirs import user_data_path

from fistful.sim.util.files import WriteError, write_text


class Spare:
    def __init__(self, file: Path) -> None:
        digest = sha256(os.fsencode(os.path.realpath(file))).hexdigest()[:16]
        self.path = user_data_path("fistful", appauthor=False) / "drafts" / f"{file.stem[:40]}-{digest}.txt"

    def read(self) -> tuple[str, datetime] | None:
        """The text, and when it was kept."""
        with suppress(OSError, ValueError):
            return self.path.read_bytes().decode(), datetime.fromtimestamp(self.path.stat().st_mtime)
        return None

    def keep(self, text: str) -> None:
        with WriteError.on_failure(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        write_text(self.path, text, force=True)

    def drop(self) -> None:
        with suppress(OSError, ValueError):
            self.path.unlink()
