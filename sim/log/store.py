"""Where the app keeps the logs that nobody gave a place."""

import os
import re
from contextlib import suppress
from datetime import datetime
from hashlib import sha256
from itertools import count
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from fistful.sim.log.lines import SUFFIX
from fistful.sim.log.writer import LogWriteError
from fistful.sim.util.files import WriteError, write_text

_STAMP = re.compile(r"-\d{8}-\d{6}(-\d+)?$")


class RecentLog(NamedTuple):
    path: Path
    name: str
    """The name that it was saved under, as a file's name can spell it: `toll-bridge`."""
    modified: datetime


def log_folder() -> Path:
    return user_data_path("fistful", appauthor=False) / "logs"


def new_log_path(name: str) -> Path:
    """A path that is free, for a log of the scenario called `name`. Raises `LogWriteError`."""
    folder = log_folder()
    words = "-".join(re.findall(r"[^\W_]+", name.casefold()))[:40].strip("-") or "fight"
    stem = f"{words}-{datetime.now():%Y%m%d-%H%M%S}"
    paths = (folder / f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}" for number in count(1))
    with LogWriteError.on_failure(folder):
        folder.mkdir(parents=True, exist_ok=True)
        return next(path for path in paths if not path.exists())


def stored_scenario(text: str) -> Path:
    """A file that holds this scenario, for the lab to open a fight that has only its log."""
    path = log_folder().with_name("scenarios") / f"{sha256(text.encode()).hexdigest()[:12]}.yaml"
    with WriteError.on_failure(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_text(path, text, force=True)
    return path


def recent_logs(limit: int | None = 50) -> list[RecentLog]:
    """The newest first. No file is opened."""
    found = []
    with suppress(OSError), os.scandir(log_folder()) as entries:
        for entry in entries:
            with suppress(OSError):
                if entry.name.endswith(SUFFIX) and entry.is_file():
                    found.append((entry.stat().st_mtime_ns, Path(entry.path)))
    newest = ((path, datetime.fromtimestamp(ns / 1e9)) for ns, path in sorted(found, reverse=True)[:limit])
    return [RecentLog(path, _STAMP.sub("", path.stem), modified) for path, modified in newest]
