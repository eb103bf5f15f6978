"""Loading a game: a bundled one, a designer's file, or the one that a log holds."""

import json
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path

from fistful.sim.games import DEFAULT, part_faults, part_named
from fistful.sim.mechanics.checking import Flaw, Severity
from fistful.sim.mechanics.game_checking import GameChecker, game_faults, step_paths
from fistful.sim.mechanics.game_file import GameFile
from fistful.sim.mechanics.program import BadStep
from fistful.sim.mechanics.vocabulary import Vocabulary
from fistful.sim.rules.game import Game
from fistful.sim.scenario.bundled import bundled_games, bundled_name, find_file, names_a_file, read_named
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.scenario.parse import parse
from fistful.sim.scenario.scalars import Context, Name
from fistful.sim.scenario.shapes import record_of
from fistful.sim.scenario.text import has_keys
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import guess, hint

_LOADED: dict[tuple[str, str], Game] = {}
"""By name and text. A game's classes are made once, so that its sheets can be compared."""


def is_game_text(text: str) -> bool:
    """Whether it has the top-level keys of a game's file, and not those of a scenario."""
    is_scenario = has_keys(text, ("fighters", "ruleset"))
    return not is_scenario and sum(has_keys(text, [key]) for key in ("game", "tracks", "attack")) > 1


@cache
def game_named(name: str) -> Game:
    """A bundled game. It never opens another file, so the name may be a stranger's."""
    known = bundled_name(name)
    if known is None:
        raise FistfulError(f"there is no rule set called '{name}'{hint(name, bundled_games())}")
    return _built(known, bundled_tree(known), Report(), trusted=True)


@cache
def bundled_tree(name: str) -> Node:
    file = bundled_games()[name]
    return read_game(file.read_text(encoding="utf-8"), file, Report())


def read_game(text: str, file: Path, report: Report) -> Node:
    return clean_game(parse(text, str(file), report), report)


def load_game(name: str, text: str) -> Game:
    """The game that some YAML or JSON defines."""
    report = Report()
    return _LOADED.get((name, text)) or game_from(name, parse(text, name, report), report)


def clean_game(tree: Node, report: Report) -> Node:
    """A game's keys in their standard form, with no shorthand."""
    clean = record_of(GameFile).clean(tree.holding(tree.value, ""), report) or report.stop()
    report.finish()
    return clean.holding(clean.value, "game")


def game_from(name: str, tree: Node, report: Report) -> Game:
    if name in bundled_games():
        game_named(name)  # a log most often holds just this, which needs no checking
    return _LOADED.get((name, _text(tree))) or _built(name, clean_game(tree, report), report)


def _text(tree: Node) -> str:
    return json.dumps(tree.plain(), separators=(",", ":"))


def _built(name: str, clean: Node, report: Report, trusted: bool = False) -> Game:
    """The bundled games are `trusted` to be sound, which the tests check."""
    text = _text(clean)
    if (name, text) in _LOADED:
        return _LOADED[name, text]

    def refuse(flaws: Iterable[Flaw]) -> None:
        for path, message, severity in flaws:
            if severity is not Severity.DOUBT:
                report.error(clean.at(*path), message)
        report.finish()

    def made(context: Context) -> Game:
        file: GameFile = record_of(GameFile).build(clean, context)
        refuse(() if trusted else chain(game_faults(file), part_faults(file)))
        try:
            return Game(name, file, [part_named(part) for part in file.parts], text, load_game)
        except BadStep as error:
            report.stop(clean.at(*step_paths(file).get(error.keys, ("test",))).problem(str(error)))
        except FistfulError as error:
            report.stop(clean.problem(str(error)))

    game = made(Context(report))
    if not trusted:
        known = Vocabulary(game.title, game.names, {})
        if '"effects":' in text or game.file.actions or game.file.conditions:
            game = made(Context(report, known=known))  # now that their names can be looked up
        lent = (value for part in game.parts for value in part.values)
        refuse(GameChecker(game.file, known, lent).game(game.programs_by_key))
    return _LOADED.setdefault((name, text), game)


def with_game_file(tree: Node, folders: list[Path], report: Report) -> Node:
    """A scenario that names a game's file, with that game in place under `game`, as a log has it."""
    ruleset = tree.child("ruleset")
    if tree.get("game") is not None or not (isinstance(ruleset.value, str) and names_a_file(ruleset.value)):
        return tree
    with report.blaming(ruleset):
        file = find_file(ruleset.value, folders, bundled_games())
        text = read_named(ruleset.value, file)
        if not is_game_text(text):
            raise Misfit(f"{ruleset.shown()} is not a game: it needs 'game', 'tracks' and 'attack'")
        report.files.append(file.resolve())
        return tree.having(read_game(text, file, report))
    return report.stop()


def ruleset_in(tree: Node, report: Report) -> str | None:
    """The name of a bundled game as it is spelt, or of a file as it is typed."""
    node = tree.child("ruleset")
    with report.blaming(node):
        name = Name().read(node, report)
        if name and not (names_a_file(name) or bundled_name(name) or tree.get("game")):
            games = f"one of {', '.join(bundled_games())}, or a game's file such as my-game.yaml"
            raise Misfit(f"'ruleset' must be {games}, not {quoted(name)}{guess(name, bundled_games())}")
        return bundled_name(name) or name or None
    return report.stop()


def game_in(tree: Node, report: Report) -> Game:
    """The game that a scenario holds, or else the bundled one that it names."""
    name, node = ruleset_in(tree, report), tree.child("game")
    if isinstance(node.value, dict):
        return game_from(name or "game", node, report)
    if node.value is not None:
        report.stop(node.problem(f"to choose a game, write 'ruleset', not 'game': it is {node.shown()} here"))
    if name and names_a_file(name):
        report.stop(tree.at("ruleset").problem("'ruleset' cannot name a file here; give it under 'game'"))
    return game_named(name or DEFAULT)
