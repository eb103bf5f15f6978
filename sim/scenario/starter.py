"""The text of a new scenario."""

import re
from pathlib import Path
from textwrap import indent

from fistful.sim.games import DEFAULT, FOLDER
from fistful.sim.grid import Grid
from fistful.sim.scenario.bundled import locate
from fistful.sim.scenario.document import own_game
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.includes import title_of
from fistful.sim.scenario.load import load_text
from fistful.sim.scenario.text import read_text
from fistful.sim.scenario.write import drawn_rows, json_text, yaml_text


def starter_text(file: Path, ruleset: str = DEFAULT, grid: Grid = Grid.SQUARE) -> str:
    """A short, commented scenario for a bundled game."""
    text = read_text(FOLDER / f"starter-{game_named(ruleset).name}.yaml")
    name = yaml_text({"name": title_of(file)}).rstrip("\n")
    text = re.sub(r"(?m)^name: .*", lambda _: name, text)
    text = text.replace("grid: square", f"grid: {grid:6}")
    text = re.sub(
        r"(?<=rows: \|\n)(?: {4}.*\n)+",
        lambda rows: indent("\n".join(drawn_rows(tuple(rows[0].split()), grid)), " " * 4) + "\n",
        text,
    )
    return _for_file(text, file)


def copied_text(source: str | Path, file: Path) -> str:
    """Another scenario's own text, comments and all, for use as `file`."""
    return _for_file(read_text(locate(source)), file)


def _for_file(text: str, file: Path) -> str:
    scenario = load_text(text, file)  # a copy may have left behind a file that it includes
    if file.suffix.lower() == ".json":
        return json_text(
            {key: value for key, value in scenario.document.items() if key != "game"}
            | own_game(scenario.game)
        )
    return text
