"""Joins a scenario and the files that it names into one tree. No other part of loading opens a file."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fistful.sim.mechanics.definition_set import SECTIONS
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.scenario.assemble import Assembly, Run
from fistful.sim.scenario.bundled import (
    FOLDER,
    SUFFIXES,
    bundled_file,
    bundled_files,
    bundled_games,
    library_for,
)
from fistful.sim.scenario.games import game_in, is_game_text, with_game_file
from fistful.sim.scenario.layout import check_format, is_for, layout_of, shared_sections
from fistful.sim.scenario.mechanics import LISTS, remarked
from fistful.sim.scenario.nodes import Node, Report, quoted
from fistful.sim.scenario.parse import BadSyntax, parse
from fistful.sim.scenario.scalars import Misfit
from fistful.sim.scenario.text import BadEncoding, has_keys, read_text
from fistful.sim.util import limits
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold, guess, is_blank, listed

_ABOUT_A_FILE = ("fistful", "name", "description", "ruleset", "include")
TOO_LONG = f"this run is past the limit of {limits.CHAIN} fights"
_OF_DEFINITIONS = (
    *("modify", "cannot", "immune", "aura", "lasts", "mark", "opposed", "attack", "damage", "heal"),
    *("turn_start", "turn_end", "fight_start", "hit", "was_hit", "effects"),
)


def inherit(tree: Node, base: Node, sections: tuple[str, ...], report: Report) -> Node:
    """`tree` with those entries of `base` that it does not define itself."""
    for key in sections:
        theirs, ours = base.child(key), tree.child(key)
        if theirs.value is None:
            continue
        if key in LISTS:
            report.spend(ours, len(theirs.items) // 4)
            items = {fold(i.value) if type(i.value) is str else i: i for i in (*theirs.items, *ours.items)}
            tree = tree.having(ours.holding(list(items.values())))
        elif ours.value is None or isinstance(ours.value, dict):
            report.spend(ours, len(theirs.entries) // 4)
            usable = isinstance(theirs.value, dict)
            theirs = remarked(theirs, ours) if usable and key == "terrain" else theirs
            tree = tree.having(ours.holding(theirs.value | ours.entries) if usable else theirs)
    return tree


def handed_down(tree: Node, game: Game, report: Report, fights: int = 1) -> Node:
    """`tree` with each following fight given the rules, mechanics, gear and templates of the one before."""
    following = tree.child("next")
    if not isinstance(following.value, dict):
        return tree
    if fights >= limits.CHAIN:
        report.stop(following.problem(TOO_LONG))
    following = inherit(following, tree, shared_sections(game), report)
    if "tactic" in tree.entries and "tactic" not in following.entries:
        following = following.having(tree.child("tactic"))
    return tree.having(handed_down(following, game, report, fights + 1))


class Files:
    """Finds and reads the files of one load, each only once."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._trees: dict[Path, Node | None] = {}
        self._game_file: tuple[Path, ...] = ()
        self._opened = 0

    @property
    def opened(self) -> tuple[Path, ...]:
        return (*self._game_file, *self._trees)

    def join(self, text: str, file: Path) -> Node:
        """The scenario in `text`, with its includes merged and the fights that follow it in place."""
        if text.startswith('{"log":"fistful"'):
            fault = "this is a log, not a scenario; open it with `fistful replay` or `fistful play`"
            self._report.stop(Problem(str(file), 1, fault))
        try:
            tree = parse(text, str(file), self._report)
        except BadSyntax as error:
            self._report.stop(*error.problems)
        check_format(tree, self._report)
        if is_game_text(text):
            name = file.stem if file in bundled_games().values() else file
            fault = f"this is a game, not a scenario; start one with `fistful new FILE --ruleset {name}`"
            self._report.stop(Problem(str(file), 1, fault))
        tree = with_game_file(tree, [file.parent], self._report)
        if tree.child("game").origin is not tree.origin:
            self._game_file = (Path(tree.child("game").origin.name).resolve(),)
        return self._fight(tree, game_in(tree, self._report), (file,), 1)

    def _fight(self, tree: Node, game: Game, trail: tuple[Path, ...], fights: int) -> Node:
        tree = self._with_includes(tree, game, trail[-1:])
        following = tree.child("next")
        if following.value is None:
            return tree
        if fights >= limits.CHAIN:
            self._report.stop(following.problem(TOO_LONG))
        if not isinstance(following.value, dict):
            path = self._find(following, trail, "next")
            found = path and self._read(path, following, game, "next")
            if not (path and found):
                return tree.without("next")
            if found.get("name") is None:
                found = found.having(found.holding(title_of(path), "name"))
            following, trail = found.holding(found.value, "next"), (*trail, path)
        return tree.having(self._fight(following, game, trail, fights + 1))

    def _with_includes(self, tree: Node, game: Game, trail: tuple[Path, ...]) -> Node:
        base, sections = tree.holding({}), shared_sections(game)
        for library in self._libraries(tree, game, trail, set()):
            base = inherit(library, base, sections, self._report)
        return inherit(tree.without("include"), base, sections, self._report)

    def _libraries(self, tree: Node, game: Game, trail: tuple[Path, ...], seen: set[Path]) -> Iterator[Node]:
        """Each file that `tree` includes, once, and after those that it includes in turn."""
        for item in tree.child("include").items:
            if len(trail) > limits.INCLUDE_DEPTH:
                self._report.stop(item.problem(f"includes are past the limit of {limits.INCLUDE_DEPTH} deep"))
            path = self._find(item, trail, "include")
            if path and path.resolve() in seen:
                continue
            library = path and self._read(path, item, game, "include")
            if path and library:
                seen.add(path.resolve())
                yield from self._libraries(library, game, (*trail, path), seen)
                yield self._lent(library, item, game)
            else:
                self._report.partial = True

    def _lent(self, tree: Node, item: Node, game: Game) -> Node:
        """What an included file gives. A whole scenario keeps its house rules to itself."""
        layout, taken = layout_of(game), {*shared_sections(game), *_ABOUT_A_FILE}
        if "fighters" in tree.entries:
            taken.remove("rules")
        for key, entry in tree.entries.items():
            if key not in layout.fields:
                self._report.error(entry, layout.unknown(entry, tree))
        left = [key for key in tree.entries if key in layout.fields and key not in taken]
        if left:
            self._report.warn(item, f"the {listed(map(quoted, left))} of an included file will not be used")
        return tree.without(*left)

    def _find(self, item: Node, trail: tuple[Path, ...], key: str) -> Path | None:
        self._opened += 1
        if self._opened > limits.FILES:
            self._report.stop(item.problem(f"this is past the limit of {limits.FILES} included files"))
        if not isinstance(item.value, str) or not item.value.strip():
            self._report.error(item, f"'{key}' must name a file, not {item.shown()}")
            return None
        name, folder = item.value.strip(), trail[-1].parent
        try:
            path = _beside(folder, name)
            if path is None:
                beside = [file.name for file in folder.glob("*") if file.suffix.lower() in SUFFIXES]
                fix = guess(name, [*beside, *(file.name for file in bundled_files().values())])
                fault = f"there is no file {quoted(name)} beside this one{fix}"
            elif not path.is_file() or path.resolve().suffix.lower() not in SUFFIXES:
                fault = f"{quoted(name)} is not a {listed(SUFFIXES, 'or')} file"
            elif any(path.resolve() == earlier.resolve() for earlier in trail):
                fault = f"'{key}' goes round in a cycle: {' -> '.join(file.name for file in (*trail, path))}"
            else:
                return path
        except (OSError, ValueError, RuntimeError):
            fault = f"{quoted(name)} cannot be read"
        self._report.error(item, fault)
        return None

    def _read(self, path: Path, item: Node, game: Game, key: str) -> Node | None:
        if (real := path.resolve()) not in self._trees:
            self._trees[real] = None
            try:
                self._trees[real] = self._tree(path, game, key)
            except Misfit as error:
                self._report.error(item, f"{quoted(item.value)} {error}")
            except BadSyntax as error:
                self._report.add(*error.problems)
        return self._trees[real]

    def _tree(self, path: Path, game: Game, key: str) -> Node:
        try:
            text = read_text(path)
        except InputError as error:
            (problem,) = error.problems
            where = f"on its line {problem.line}, " if isinstance(error, BadEncoding) else ""
            raise Misfit(f"cannot be used: {where}{problem.message}") from None
        if is_game_text(text):
            raise Misfit("is a game; name it under 'ruleset'")
        if not is_ours(text, game):
            if key == "next":
                raise Misfit("is not a scenario: it has no 'fighters'")
            if flaw := _flaw_in(text, game, self._report, path.parent):
                raise Misfit(f"is not a scenario or a library: {flaw}")
        tree = parse(text, str(path), self._report)
        twin = path.parent == FOLDER and library_for(game.name, path.stem.partition("-")[0])
        if path == bundled_file("mechanics") and not twin:
            return _borrowed(tree, game, self._report)
        if not is_for(game, tree, self._report) and (key == "next" or game.name in bundled_games()):
            fix = f", so include {twin.name}" if twin else ""
            raise Misfit(f"is for another rule set; this scenario is for {game.name}{fix}")
        return tree


def _beside(folder: Path, name: str) -> Path | None:
    """The file that a scenario in `folder` means by `name`: its own, or else a bundled one."""
    name = name.replace("\\", "/")
    for ending in ("",) if Path(name).suffix else SUFFIXES:
        with suppress(OSError):
            if (path := folder / f"{name}{ending}").exists():
                return path
    return bundled_file(name)


def title_of(file: Path) -> str:
    """The name of a scenario that gives none."""
    title = "".join(letter if letter.isprintable() else " " for letter in file.stem)[: limits.NAME_LENGTH]
    return "Scenario" if is_blank(title) else title


def is_ours(text: str, game: Game) -> bool:
    """Whether it has keys that nothing but a scenario would have, so that an error may quote it.

    A scenario may be a stranger's, and name any YAML file on the machine. Any other file is used if it is
    flawless, or else refused in words that are none of its own.
    """
    of_the_game = keys_of(game.sheet_type).keys() - keys_of(Sheet).keys()
    own_keys = ("like", "skills", "hp", "ap", "mp", "initiative", "modifiers", *of_the_game)
    return (
        is_game_text(text)
        or has_keys(text, ("fistful", "fighters", "armor", "damage_types", *game.libraries))
        or (has_keys(text, ["templates"]) and has_keys(text, own_keys, anywhere=True))
        or (has_keys(text, SECTIONS) and has_keys(text, _OF_DEFINITIONS, anywhere=True))
        or (has_keys(text, ["rules"]) and has_keys(text, keys_of(game.rules_type), anywhere=True))
    )


def _flaw_in(text: str, game: Game, report: Report, folder: Path) -> str | None:
    """Why a text that is not plainly ours cannot be used as a library."""
    trial = Report(size=report.size, parsed=report.parsed)
    try:
        tree = parse(text, "", trial)
        if not isinstance(tree.value, dict):
            return "it is empty" if tree.value is None else "it is not a mapping of keys"
        layout_of(game).read(tree, trial)
        for item in tree.child("include").items:
            if not _beside(folder, str(item.value)):
                trial.error(item, "there is no such file")
        trial.finish()
    except InputError as error:
        line = error.problems[0].line
        return f"its line {line} does not fit; if it is a library, start it with 'fistful: 1' to see why"
    return None


def _borrowed(library: Node, game: Game, report: Report) -> Node:
    """Another game's library, less what needs something that this one lacks. `report.unfit` says why."""
    library = library.only(*shared_sections(game))
    while True:  # leaving one out can leave another without it
        trial = Report()
        with suppress(InputError):
            Assembly(library, Run(game, trial, checked=False)).check_library()
        entries = [
            (entry.line or 0, section, key)
            for section in library.entries
            for key, entry in library.child(section).entries.items()
        ]
        unfit = {
            max(above)[1:]: problem.message
            for problem in reversed(trial.problems)
            if (above := [entry for entry in entries if entry[0] <= (problem.line or 0)])
        }
        if not unfit:
            return library
        for (section, key), why in unfit.items():
            report.unfit[key] = why
            library = library.having(library.child(section).without(key))
