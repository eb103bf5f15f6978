"""The rule sets that Fistful plays. Each is imported only when it is asked for."""

from functools import cache
from importlib import import_module
from typing import Any

from fistful.sim.model.state import State
from fistful.sim.rules.combat import Combat
from fistful.sim.rules.game import Game
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import hint, match

DEFAULT = "fistfulla6"

PACKAGES = {
    "fistfulla6": "fistful.sim.games.fistfulla6",
    "66": "fistful.sim.games.sixtysix",
}
"""Each value of `ruleset:`, and the module whose `GAME` plays it."""


@cache
def game_named(name: str) -> Game:
    known = match(name, PACKAGES)
    if known is None:
        raise FistfulError(f"there is no rule set called '{name}'{hint(name, PACKAGES)}")
    game: Game = import_module(PACKAGES[known]).GAME
    return game


def game_of(state: State) -> Game:
    return game_named(state.scenario.ruleset)


def combat_of(state: State) -> Combat[Any, Any]:
    """For a game that is known to have one."""
    combat = game_named(state.scenario.ruleset).combat
    assert combat is not None
    return combat
