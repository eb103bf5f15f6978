"""Loading a scenario from a file, from text, or from the document that a log holds."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from attrs import evolve

from fistful.sim.grid import Board
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Rules
from fistful.sim.rules.game import Game
from fistful.sim.scenario import bundled, layout, shapes
from fistful.sim.scenario.assemble import Run
from fistful.sim.scenario.games import game_in, game_named, read_game, with_game_file
from fistful.sim.scenario.includes import handed_down, inherit, joined, title_of
from fistful.sim.scenario.nodes import Node, Report, as_refusal, from_plain
from fistful.sim.scenario.overrides import Overrides, apply, read_overrides
from fistful.sim.scenario.scalars import Context
from fistful.sim.scenario.text import read_text
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.words import fold


def load_scenario(source: str | Path, overrides: Overrides = ()) -> Scenario:
    """`source` is a path or a bundled name. `overrides` are `--set` strings, or values by dotted path."""
    file = bundled.locate(source)
    return load_text(read_text(file), file, overrides)


def load_text(text: str, file: Path, overrides: Overrides = ()) -> Scenario:
    """The scenario that `file` would be if it held `text`."""
    return open_run(text, file, overrides, Report()).scenario()


def open_run(text: str, file: Path, overrides: Overrides, report: Report) -> Run:
    """A file's keys, joined with the files that it names and then overridden, but not yet checked."""
    return _run_of(joined(text, file, report), overrides, report, title_of(file))


def load_document(
    document: Mapping[str, Any], overrides: Overrides = (), *, file: str = "", checked: bool = True
) -> Scenario:
    """Load a `Scenario.document`, which names no file. Without `checked`, no rule code is called."""
    report = Report(logged=bool(file) or not checked)
    tree = from_plain(document, Node.empty(file), report)
    return _run_of(tree, overrides, report, "Scenario", checked).scenario()


def load_game_and_rules(ruleset: str, overrides: Overrides = ()) -> tuple[Game, Rules]:
    """`ruleset` is a bundled game or a game's file. The overrides may change it, or its house rules."""
    report, tree = Report(), Node.empty(f"--ruleset {ruleset}")
    name = ruleset if bundled.names_a_file(ruleset) else game_named(ruleset).name
    tree = tree.having(tree.holding(name, "ruleset"))
    return _changed_game(with_game_file(tree, [Path()], report), overrides, report)


def load_game_text(text: str, file: Path, overrides: Overrides = ()) -> Game:
    """The game that `file` would be if it held `text`."""
    report, tree = Report(), Node.empty("--set")
    tree = tree.having(tree.holding(file.name, "ruleset"), read_game(text, file, report))
    return _changed_game(tree, overrides, report)[0]


def _changed_game(tree: Node, overrides: Overrides, report: Report) -> tuple[Game, Rules]:
    changes = read_overrides(overrides, report)
    for change in changes:
        if fold(change.path[0]) not in ("rules", "game"):
            fault = "only house rules and the game can be set here; start the path with 'rules.' or 'game.'"
            report.error(change.value, fault)
    report.finish()
    tree = apply(tree, changes, game_in(tree, report), report)
    report.finish()
    game = game_in(tree, report)
    shape = shapes.record_of(game.rules_type)
    clean = shape.clean(tree.child("rules"), report) or report.stop()
    report.finish()
    return game, shape.build(clean, Context(report))


def _run_of(tree: Node, overrides: Overrides, report: Report, title: str, checked: bool = True) -> Run:
    """Apply the overrides to a joined tree, and settle which game it is for."""
    layout.check_format(tree, report)
    game = game_in(tree, report)
    tree = handed_down(tree, game, report)
    if changes := read_overrides(overrides, report, tree):
        tree = apply(tree, changes, game, report)
        game = game_in(tree, report)
        tree = handed_down(tree, game, report)
    return Run(tree, game, report, title, checked, widened)


def widened(scenario: Scenario, definitions: str) -> Scenario:
    """The scenario and those that follow it, with each of these definitions that it lacks.

    It calls no rule, and raises `IllegalAction` if they do not fit.
    """
    from fistful.sim.scenario.document import document_of  # few fights need it, and it is slow to import

    try:
        data = json.loads(definitions)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict):
        raise IllegalAction("the definitions must be a JSON object with a library's sections")
    report, place, game = Report(), Node.empty(), scenario.game
    alone = evolve(scenario, next=None, victory={})
    with as_refusal():
        ours, theirs = (from_plain(keys, place, report) for keys in (document_of(alone), data))
        both = inherit(ours, theirs.without("rules"), layout.shared_sections(game), report)
        report.finish()
        loaded, board = load_document(both.plain(), checked=False), scenario.board
    return evolve(
        scenario,
        templates={**scenario.templates, **loaded.templates, **scenario.templates},
        library=loaded.library,
        mechanics=loaded.mechanics,
        board=Board(board.grid, board.rows, board.diagonals, loaded.board.own),
        next=scenario.next and widened(scenario.next, definitions),
    )
