"""Loading what a command plays, with a warning for each `--set` that looks like a slip."""

from collections.abc import Iterable, Sequence

from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Rules
from fistful.sim.rules.game import Game
from fistful.sim.scenario.doubts import rule_warnings
from fistful.sim.scenario.load import load_game_and_rules, load_scenario
from fistful.sim.util.errors import Problem
from fistful.tui.cli.output import say_problem


def warn(warnings: Iterable[Problem]) -> None:
    for warning in warnings:
        say_problem(warning, "warning")


def changed_scenario(source: str, overrides: Sequence[str]) -> Scenario:
    if not overrides:
        return load_scenario(source)
    from fistful.sim.lab.setup import Setup  # slow to import

    setup = Setup.load(source, overrides)
    warn(setup.warnings())
    return setup.scenario


def changed_rules(ruleset: str, overrides: Sequence[str]) -> tuple[Game, Rules]:
    loaded = load_game_and_rules(ruleset, overrides)
    warn(rule_warnings(ruleset, overrides))
    return loaded
