"""What the start screen offers. No file is loaded until it is picked."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from fistful.sim.log.lines import SUFFIX
from fistful.sim.log.reader import is_log
from fistful.sim.log.store import recent_logs
from fistful.sim.rules.registry import DEFAULT, PACKAGES, game_named
from fistful.sim.scenario.bundled import FOLDER, SUFFIXES, bundled_scenarios
from fistful.sim.scenario.text import read_outline
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import match

_FIGHTERS = re.compile(r"""(?im)(?:^|[{,])\s*["']?fighters["']?\s*:""")
_RULESET = re.compile(r"""(?im)(?:^|[{,]\s*|^\s+(?="))["']?ruleset["']?\s*:\s*["']?(\w+)""")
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
    game: str = ""
    """The title of a scenario's game."""

    @property
    def heading(self) -> str:
        return " · ".join(filter(None, (self.kind.value.upper(), self.game)))


def _game_of(path: Path) -> str:
    """The title of a scenario's game. Empty for libraries and other YAML, which have no fighters."""
    try:
        text = read_outline(path) if path.suffix.lower() in SUFFIXES else ""
    except FistfulError:
        return ""
    if not _FIGHTERS.search(text):
        return ""
    named = _RULESET.search(text)
    return game_named((named and match(named[1], PACKAGES)) or DEFAULT).title


def _scenarios(kind: Kind, files: Iterable[tuple[str, Path]]) -> list[Offer]:
    """Those of one game stand together, the default game's first."""
    found = [Offer(kind, path, name, game=game) for name, path in files if (game := _game_of(path))]
    return sorted(found, key=lambda offer: (offer.game != game_named(DEFAULT).title, offer.game))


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
        *_scenarios(Kind.OWN, ((path.name, path) for path in files)),
        *_scenarios(Kind.BUNDLED, bundled),
        *(Offer(Kind.LOG, path, path.name) for path in files if path.suffix == SUFFIX and is_log(path)),
        *(Offer(Kind.LOG, log.path, log.name, _when(log.modified)) for log in recent_logs(_RECENT)),
    ]
