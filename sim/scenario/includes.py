"""Joins a scenario and the files that it names into one tree. No other part of loading opens a file."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from fistful.sim.mechanics.definition_set import SECTIONS
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.scenario import bundled, mechanics
from fistful.sim.scenario.assemble import Run
from fistful.sim.scenario.bundled import bundled_file, bundled_files, bundled_games, find_file, read_named
from fistful.sim.scenario.games import game_in, is_game_text, with_game_file
from fistful.sim.scenario.layout import check_format, is_for, layout_of, shared_sections
from fistful.sim.scenario.nodes import BadSyntax, Misfit, Node, Report, quoted
from fistful.sim.scenario.parse import parse
from fistful.sim.scenario.text import has_keys
from fistful.sim.util import limits
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold, is_blank, listed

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
        if key in mechanics.LISTS:
            report.spend(ours, len(theirs.items) // 4)
            items = {fold(i.value) if type(i.value) is str else i: i for i in (*theirs.items, *ours.items)}
            tree = tree.having(ours.holding(list(items.values())))
        elif ours.value is None or isinstance(ours.value, dict):
            report.spend(ours, len(theirs.entries) // 4)
            usable = isinstance(theirs.value, dict)
            theirs = mechanics.with_spare_marks(theirs, ours) if usable and key == "terrain" else theirs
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


def joined(text: str, file: Path, report: Report) -> Node:
    """The scenario in `text`, with its includes merged and the fights that follow it in place."""
    if text.startswith('{"log":"fistful"'):
        fault = "this is a log, not a scenario; open it with `fistful replay` or `fistful play`"
        report.stop(Problem(str(file), 1, fault))
    try:
        tree = parse(text, str(file), report)
    except BadSyntax as error:
        report.stop(*error.problems)
    check_format(tree, report)
    if is_game_text(text):
        name = file.stem if file in bundled_games().values() else file
        fault = f"this is a game, not a scenario; start one with `fistful new FILE --ruleset {name}`"
        report.stop(Problem(str(file), 1, fault))
    tree = with_game_file(tree, [file.parent], report)
    return _Joiner(game_in(tree, report), report).fight(tree, (file,))


class _Joiner:
    """Reads the files of one load, each only once. A `trail` is the files that led to a tree, and its own."""

    def __init__(self, game: Game, report: Report) -> None:
        self._game, self._report, self._sections = game, report, shared_sections(game)
        self._trees: dict[Path, Node | None] = {}
        self._named = 0

    def fight(self, tree: Node, trail: tuple[Path, ...], fights: int = 1) -> Node:
        base = tree.holding({})
        for library in self._libraries(tree, trail[-1:], set()):
            base = inherit(library, base, self._sections, self._report)
        tree = inherit(tree.without("include"), base, self._sections, self._report)
        following = tree.child("next")
        if following.value is None:
            return tree
        if fights >= limits.CHAIN:
            self._report.stop(following.problem(TOO_LONG))
        if not isinstance(following.value, dict):
            found = self._open(following, trail)
            if found is None:
                return tree.without("next")
            trail = (*trail, Path(found.origin.name))
            if found.get("name") is None:
                found = found.having(found.holding(title_of(trail[-1]), "name"))
            following = found.holding(found.value, "next")
        return tree.having(self.fight(following, trail, fights + 1))

    def _libraries(self, tree: Node, trail: tuple[Path, ...], seen: set[Node]) -> Iterator[Node]:
        """Each file that `tree` includes, once, and after those that it includes in turn."""
        for item in tree.child("include").items:
            if len(trail) > limits.INCLUDE_DEPTH:
                self._report.stop(item.problem(f"includes are past the limit of {limits.INCLUDE_DEPTH} deep"))
            library = self._open(item, trail)
            if library is None:
                self._report.partial = True
            elif library not in seen:
                seen.add(library)
                yield from self._libraries(library, (*trail, Path(library.origin.name)), seen)
                yield self._lent(library, item)

    def _lent(self, tree: Node, item: Node) -> Node:
        """What an included file gives. A whole scenario keeps its house rules to itself."""
        layout, taken = layout_of(self._game), {*self._sections, *_ABOUT_A_FILE}
        if "fighters" in tree.entries:
            taken.remove("rules")
        for entry in tree.without(*layout.fields):
            self._report.error(entry, layout.unknown(entry, tree))
        left = [key for key in tree.entries if key in layout.fields and key not in taken]
        if left:
            self._report.warn(item, f"the {listed(map(quoted, left))} of an included file will not be used")
        return tree.without(*left)

    def _open(self, item: Node, trail: tuple[Path, ...]) -> Node | None:
        """The keys of the file that an `include` or a `next` names, or None once its fault is reported."""
        self._named += 1
        if self._named > limits.FILES:
            self._report.stop(item.problem(f"this is past the limit of {limits.FILES} included files"))
        with self._report.blaming(item):
            file = _file_of(item, trail[-1].parent)
            if (real := file.resolve()) in (earlier.resolve() for earlier in trail):
                cycle = " -> ".join(each.name for each in (*trail, file))
                raise Misfit(f"'{item.name}' goes round in a cycle: {cycle}")
            if real not in self._trees:
                self._report.files.append(real)
                self._trees[real] = None  # so that a faulty file is reported once
                self._trees[real] = self._read(item, file)
            return self._trees[real]
        return None

    def _read(self, item: Node, file: Path) -> Node:
        game, report, name, is_next = self._game, self._report, item.shown(), fold(item.name) == "next"
        text = read_named(item.value, file)
        if is_game_text(text):
            raise Misfit(f"{name} is a game; name it under 'ruleset'")
        if not is_ours(text, game):
            if is_next:
                raise Misfit(f"{name} is not a scenario: it has no 'fighters'")
            if flaw := _flaw_in(text, game, report, file.parent):
                raise Misfit(f"{name} is not a scenario or a library: {flaw}")
        tree = parse(text, str(file), report)
        twin = file.parent == bundled.FOLDER and bundled.library_for(game.name, file.stem.partition("-")[0])
        if file == bundled_file("mechanics") and not twin:
            return _borrowed(tree, game, report)
        if not is_for(game, tree, report) and (is_next or game.name in bundled_games()):
            fix = f", so include {twin.name}" if twin else ""
            raise Misfit(f"{name} is for another rule set; this scenario is for {game.name}{fix}")
        return tree


def _file_of(item: Node, folder: Path) -> Path:
    """The file that a scenario in `folder` names: its own, or else a bundled one."""
    if not isinstance(item.value, str) or not item.value.strip():
        raise Misfit(f"'{item.name}' must name a file, not {item.shown()}")
    others = (file.name for file in bundled_files().values())
    return find_file(item.value, [folder], others, bundled_file(item.value))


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
            with trial.blaming(item):
                _file_of(item, folder)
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
            Run(library, game, trial, checked=False).check_library()
        entries = [(each.line or 0, fold(part.name), fold(each.name)) for part in library for each in part]
        unfit = {}
        for problem in reversed(trial.problems):
            if above := [entry for entry in entries if entry[0] <= (problem.line or 0)]:
                unfit[max(above)[1:]] = problem.message
        if not unfit:
            return library
        for (section, key), why in unfit.items():
            report.unfit[key] = why
            library = library.having(library.child(section).without(key))
