"""What the start screen offers. No file is loaded until it is picked."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import date, datetime
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from fistful.sim.games import DEFAULT
from fistful.sim.log.lines import SUFFIX, is_log
from fistful.sim.log.store import recent_logs
from fistful.sim.scenario.bundled import (
    FOLDER,
    SUFFIXES,
    bundled_games,
    bundled_name,
    bundled_scenarios,
    names_a_file,
)
from fistful.sim.scenario.text import read_outline
from fistful.sim.util.errors import FistfulError

_FIGHTERS = re.compile(r"""(?im)(?:^|[{,])\s*["']?fighters["']?\s*:""")
_RULESET = re.compile(r"""(?im)(?:^|[{,]\s*|^\s+(?="))["']?ruleset["']?\s*:\s*["']?([\w./-]+)""")
_TITLE = re.compile(r"""(?m)^game: *["']?([^"'#\n]+)""")
_FIRST = "duel"
"""The plainest fight, where a newcomer should begin."""
_RECENT = 20


class Shelf(Enum):
    OWN = "This folder"
    BUNDLED = "Scenarios"
    LOG = "Recent fights"


class ListedFile(NamedTuple):
    kind: Shelf
    path: Path
    name: str
    note: str = ""
    game: str = ""
    """The title of a scenario's game."""

    @property
    def is_log(self) -> bool:
        return self.kind is Shelf.LOG

    @property
    def heading(self) -> str:
        return " · ".join(filter(None, (self.kind.value.upper(), self.game)))


@cache
def game_title(name: str) -> str:
    """That of a bundled game, without the wait to load it."""
    return str(_TITLE.findall(bundled_games()[name].read_text(encoding="utf-8"))[0].strip())


def _game_of(path: Path) -> str:
    """The title of a scenario's game, or the name of its file. Empty for YAML that has no fighters."""
    try:
        text = read_outline(path) if path.suffix.lower() in SUFFIXES else ""
    except FistfulError:
        return ""
    if not _FIGHTERS.search(text):
        return ""
    name = next(iter(_RULESET.findall(text)), DEFAULT)
    return name if names_a_file(name) else game_title(bundled_name(name) or DEFAULT)


def _scenarios(kind: Shelf, files: Iterable[tuple[str, Path]]) -> list[ListedFile]:
    """Those of one game stand together, the default game's first."""
    found = [ListedFile(kind, path, name, game=game) for name, path in files if (game := _game_of(path))]
    return sorted(found, key=lambda offer: (offer.game != game_title(DEFAULT), offer.game))


def _files_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        if folder.resolve() != FOLDER.resolve():
            return sorted(
                (path for path in folder.iterdir() if path.is_file()), key=lambda p: p.name.casefold()
            )
    return []


def _when(moment: datetime) -> str:
    return f"{moment:%H:%M}" if moment.date() == date.today() else f"{moment:%d %b}"


def offers(folder: Path) -> list[ListedFile]:
    files = _files_in(folder)
    bundled = sorted(bundled_scenarios().items(), key=lambda item: item[0] != _FIRST)
    return [
        *_scenarios(Shelf.OWN, ((path.name, path) for path in files)),
        *_scenarios(Shelf.BUNDLED, bundled),
        *(ListedFile(Shelf.LOG, path, path.name) for path in files if path.suffix == SUFFIX and is_log(path)),
        *(ListedFile(Shelf.LOG, log.path, log.name, _when(log.modified)) for log in recent_logs(_RECENT)),
    ]
