"""Finding files: those that come with Fistful, and those that a command or a scenario names."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from fistful.sim import games
from fistful.sim.scenario import scalars, text
from fistful.sim.scenario.nodes import Misfit, quoted
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import guess, hint, listed, match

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
    return match(game, bundled_games()) or match(str(scalars.whole(game)), bundled_games())


def bundled_file(name: str) -> Path | None:
    """The bundled file that `armoury` or `armoury.yaml` names."""
    known = match(name.removesuffix(".yaml"), bundled_files())
    return bundled_files()[known] if known else None


def names_a_file(name: str) -> bool:
    return Path(name).suffix.lower() in SUFFIXES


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
        beside = [str(file) for file in path.parent.glob("*") if names_a_file(file.name)]
    except (OSError, ValueError) as error:
        raise text.unreadable(source, error) from None
    fix = hint(str(source), [*bundled_scenarios(), *beside])
    raise InputError(Problem(str(source), None, f"there is no such file or bundled scenario{fix}"))


def find_file(name: str, folders: list[Path], others: Iterable[str], fallback: Path | None = None) -> Path:
    """The file that a scenario names, in the first folder that has it. A `Misfit` may suggest `others`."""
    name = name.strip().replace("\\", "/")
    endings = ("",) if Path(name).suffix else SUFFIXES
    try:
        candidates = (folder / f"{name}{ending}" for folder in folders for ending in endings)
        file = next(filter(Path.exists, candidates), fallback)
        if file is None:
            beside = [each.name for each in folders[0].glob("*") if names_a_file(each.name)]
            raise Misfit(f"there is no file {quoted(name)} beside this one{guess(name, [*beside, *others])}")
        if not (file.is_file() and names_a_file(file.resolve().name)):
            raise Misfit(f"{quoted(name)} is not a {listed(SUFFIXES, 'or')} file")
    except (OSError, ValueError, RuntimeError):
        raise Misfit(f"{quoted(name)} cannot be read") from None
    return file


def read_named(name: str, file: Path) -> str:
    """The scenario that names a file may be a stranger's, so a `Misfit` holds none of the file's words."""
    try:
        return text.read_text(file)
    except InputError as error:
        (problem,) = error.problems
        where = f"on its line {problem.line}, " if problem.source else ""
        raise Misfit(f"{quoted(name)} cannot be used: {where}{problem.message}") from None


def library_for(ruleset: str, kind: str) -> Path | None:
    """A game's own `bestiary` or `mechanics`. Those of the default game have no suffix."""
    return bundled_file(f"{kind}-{ruleset}".removesuffix(f"-{games.DEFAULT}"))
