"""A game is a package and one line to register it, and nothing else knows which is in play."""

import ast
import json
import subprocess
import sys

import pytest

from fistful.sim.rules.registry import PACKAGES
from tests.helpers import ROOT
from tests.test_docs import blocks

# The registry is read as modules load, so the game is added in a fresh process, as an edit would add it.
DRIVER = """
import json, shlex, sys
import fistful.sim.games, fistful.sim.rules.registry

fistful.sim.games.__path__.append(".")
fistful.sim.rules.registry.PACKAGES.update(json.loads("{" + sys.argv[1].strip().rstrip(",") + "}"))
from tests.helpers import run_cli

print(json.dumps({line.split()[1]: run_cli(*shlex.split(line)[1:]).stdout for line in sys.argv[2:]}))
"""


@pytest.fixture(scope="module")
def output(tmp_path_factory):
    """What each command on the page prints, once the page's game is registered."""
    folder, untitled = tmp_path_factory.mktemp("third"), {}
    for language, title, text in blocks(ROOT / "docs" / "extending.md"):
        if title:
            (folder / title).write_text(text, "utf-8")
        else:
            untitled[language] = text
    code = f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{DRIVER}"
    command = [sys.executable, "-c", code, untitled["python"], *untitled["sh"].splitlines()]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_a_third_game_is_run_logged_and_replayed(output):
    assert "Slapstick, seed 1" in output["run"]
    assert "[6 6 5 2 1] 2 successes\n    ollie has 2 HP left." in output["run"]
    assert "is down." in output["run"]
    assert output["replay"] == output["run"]


def test_the_planner_plays_a_third_game(output):
    assert "tactic=planner" in output["compare"] and "stan" in output["compare"]


def test_a_third_game_has_batches(output):
    assert "stan" in output["batch"] and "ollie" in output["batch"]


def names_a_game(node):
    """Whether it imports a game, spells the name of one, or compares a rule set's name with a constant."""
    words = {*PACKAGES, *PACKAGES.values()}
    match node:
        case ast.Constant(value=str() as text) | ast.ImportFrom(module=str() as text) | ast.alias(name=text):
            return any(text.lower() == word or text.startswith(f"{word}.") for word in words)
        case ast.Compare():
            sides = [ast.unparse(side) for side in (node.left, *node.comparators)]
            asks = any(side.endswith(("ruleset", "game.name", "game.title")) for side in sides)
            return asks and any(side == "DEFAULT" or side[0] in "'\"0123456789" for side in sides)
    return False


@pytest.mark.parametrize(
    "code", ["from fistful.sim.games.sixtysix.sheet import Sheet", "x = 'FistFulla6'", "s.ruleset == DEFAULT"]
)
def test_the_search_for_such_code_finds_it(code):
    assert any(map(names_a_game, ast.walk(ast.parse(code))))


def test_no_code_outside_a_games_package_asks_which_game_is_in_play():
    own = [ROOT / "sim" / "rules" / "registry.py", ROOT / "sim" / "games"]
    files = [file for package in ("sim", "tui", "fistful") for file in (ROOT / package).rglob("*.py")]
    found = [
        f"{file.relative_to(ROOT)}:{node.lineno}"
        for file in files
        if not any(file.is_relative_to(place) for place in own)
        for node in ast.walk(ast.parse(file.read_text("utf-8")))
        if names_a_game(node)
    ]
    assert found == []
