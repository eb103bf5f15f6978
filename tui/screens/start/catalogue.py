"""What the start screen offers. No file is loaded until it is picked."""

import re
from contextlib import suppress
from datetime import date, datetime
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from fistful.sim.log.lines import SUFFIX
from fistful.sim.log.reader import is_log
from fistful.sim.log.store import recent_logs
from fistful.sim.scenario.bundled import FOLDER, SUFFIXES, bundled_scenarios
from fistful.sim.scenario.text import read_text
from fistful.sim.util.errors import FistfulError

_FIGHTERS = re.compile(r"""(?im)(?:^|[{,])\s*["']?fighters["']?\s*:""")
_FIRST = "duel"
"""The plainest fight, where a newcomer should begin."""
_RECENT = 20


class Kind(Enum):
    OWN = "This folder"
    BUNDLED = "Scenarios"
    LOG = "Recent fights"


class Offer(NamedTuple):
    kind: Kind
    path: Path
    name: str
    note: str = ""


def _has_fighters(path: Path) -> bool:
    """Libraries of gear, and other programs' YAML, have none."""
    try:
        return path.suffix.lower() in SUFFIXES and bool(_FIGHTERS.search(read_text(path)))
    except FistfulError:
        return False


def _files_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        if folder.resolve() != FOLDER.resolve():
            return sorted(
                (path for path in folder.iterdir() if path.is_file()), key=lambda p: p.name.casefold()
            )
    return []


def _when(moment: datetime) -> str:
    return f"{moment:%H:%M}" if moment.date() == date.today() else f"{moment:%d %b}"


def offers(folder: Path) -> list[Offer]:
    files = _files_in(folder)
    bundled = sorted(bundled_scenarios().items(), key=lambda item: item[0] != _FIRST)
    return [
        *(Offer(Kind.OWN, path, path.name) for path in files if _has_fighters(path)),
        *(Offer(Kind.BUNDLED, path, name) for name, path in bundled),
        *(Offer(Kind.LOG, path, path.name) for path in files if path.suffix == SUFFIX and is_log(path)),
        *(Offer(Kind.LOG, log.path, log.name, _when(log.modified)) for log in recent_logs(_RECENT)),
    ]
