"""The scenarios and libraries that come with Fistful."""

import re
from functools import cache
from pathlib import Path

from fistful.sim import games
from fistful.sim.scenario.scalars import whole
from fistful.sim.scenario.text import unreadable
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import hint, match

SUFFIXES = (".yaml", ".yml", ".json")

_PACKAGE = Path(__file__).resolve().parent.parent
FOLDER = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent / "scenarios"
"""A wheel holds the files inside the package, and a checkout beside it."""


@cache
def bundled_files() -> dict[str, Path]:
    """Every bundled file by name, libraries included."""
    return {path.stem: path for path in sorted(FOLDER.glob("*.yaml"), key=lambda path: path.stem)}


@cache
def bundled_scenarios() -> dict[str, Path]:
    """The bundled files that have fighters, by name."""
    files = bundled_files().items()
    return {name: path for name, path in files if re.search(rb"(?m)^fighters:", path.read_bytes())}


@cache
def bundled_libraries() -> dict[str, Path]:
    return {name: path for name, path in bundled_files().items() if name not in bundled_scenarios()}


@cache
def bundled_games() -> dict[str, Path]:
    """The file of each game, by its name in `ruleset:`. The default comes first."""
    files = {file.stem: file for file in sorted(games.FOLDER.glob("*.yaml")) if "starter-" not in file.stem}
    return {games.DEFAULT: files[games.DEFAULT], **files}


def bundled_name(game: str) -> str | None:
    return match(game, bundled_games()) or match(str(whole(game)), bundled_games())


def bundled_file(name: str) -> Path | None:
    """The bundled file that `armoury` or `armoury.yaml` names."""
    known = match(name.removesuffix(".yaml"), bundled_files())
    return bundled_files()[known] if known else None


def locate(source: str | Path) -> Path:
    """The file that a path, or failing that the name of a bundled one, stands for."""
    path = Path(source)
    try:
        if path.exists() and not path.is_dir():
            return path
        if not path.suffix and (found := bundled_file(str(source))):
            return found
        if not path.is_dir() and (game := bundled_name(str(source))):
            return bundled_games()[game]
        if path.is_dir():
            raise InputError(Problem(str(source), None, "this is a folder, not a scenario file"))
        beside = [str(file) for file in path.parent.glob("*") if file.suffix.lower() in SUFFIXES]
    except (OSError, ValueError) as error:
        raise unreadable(source, error) from None
    fix = hint(str(source), [*bundled_scenarios(), *beside])
    raise InputError(Problem(str(source), None, f"there is no such file or bundled scenario{fix}"))


def library_for(ruleset: str, kind: str) -> Path | None:
    """A game's own `bestiary` or `mechanics`. Those of the default game have no suffix."""
    return bundled_file(f"{kind}-{ruleset}".removesuffix(f"-{games.DEFAULT}"))
