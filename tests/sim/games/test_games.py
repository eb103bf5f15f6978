"""No code outside the games' own folder knows which game is in play."""

import ast

import pytest

from fistful.sim.games import PARTS
from tests.helpers import ROOT


def names_a_game(node):
    """Whether it imports a game, spells the name of one, or compares a rule set's name with a constant."""
    words = {"fistfulla6", "66", *(f"fistful.sim.games.{part}" for part in PARTS)}
    match node:
        case ast.Constant(value=str() as text) | ast.ImportFrom(module=str() as text) | ast.alias(name=text):
            return any(text.lower() == word or text.startswith(f"{word}.") for word in words)
        case ast.Compare():
            sides = [ast.unparse(side) for side in (node.left, *node.comparators)]
            asks = any(side.endswith(("ruleset", "game.name", "game.title")) for side in sides)
            return asks and any(side == "DEFAULT" or side[0] in "'\"0123456789" for side in sides)
    return False


@pytest.mark.parametrize(
    "code", ["from fistful.sim.games.moves import Use", "x = 'FistFulla6'", "s.ruleset == DEFAULT"]
)
def test_the_search_for_such_code_finds_it(code):
    assert any(map(names_a_game, ast.walk(ast.parse(code))))


def test_no_code_outside_a_games_package_asks_which_game_is_in_play():
    own = [ROOT / "sim" / "games"]
    files = [file for package in ("sim", "tui", "fistful") for file in (ROOT / package).rglob("*.py")]
    found = [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in files
        if not any(file.is_relative_to(place) for place in own)
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if names_a_game(node)
    ]
    assert found == []
