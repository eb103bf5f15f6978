"""The text of a new scenario."""

import json
import re
from contextlib import suppress
from os.path import relpath
from pathlib import Path

from fistful.sim.games import DEFAULT, FOLDER
from fistful.sim.grid import Grid
from fistful.sim.scenario import games, includes, load, shapes
from fistful.sim.scenario.bundled import SUFFIXES, bundled_games, locate, names_a_file
from fistful.sim.scenario.document import drawn_rows, json_text, own_game, yaml_text
from fistful.sim.scenario.text import read_text
from fistful.sim.util.errors import FistfulError, InputError
from fistful.sim.util.words import listed


def starter_text(file: Path, ruleset: str = DEFAULT, grid: Grid = Grid.SQUARE) -> str:
    """A short, commented scenario for a bundled game, or for a game's file."""
    is_own = names_a_file(ruleset)
    text = _starter_for(file, ruleset) if is_own else _bundled_starter(games.game_named(ruleset).name)
    name = yaml_text({"name": includes.title_of(file)}).rstrip("\n")
    text = re.sub(r"(?m)^name: .*", lambda _: name, text)
    text = text.replace("grid: square", f"grid: {grid:6}")
    for block in re.findall(r"(?<=rows: \|\n)(?: {4}.*\n)+", text):
        text = text.replace(block, "".join(f"    {row}\n" for row in drawn_rows(block.split(), grid)))
    return _for_file(text, file)


def _bundled_starter(name: str) -> str:
    return read_text(FOLDER / f"starter-{name}.yaml")


def _starter_for(file: Path, ruleset: str) -> str:
    """That of the bundled game which it was copied from, if that still fits, or else a plain one."""
    game, path = load.load_game_and_rules(ruleset)[0], Path(relpath(ruleset, file.parent)).as_posix()
    line = yaml_text({"ruleset": path}).rstrip("\n")

    def for_it(name: str) -> str:
        text = re.sub(r"(?m)^ruleset: .*\n", "", _bundled_starter(name))
        return re.sub(r"(?m)^name: .*", lambda found: f"{found[0]}\n{line}", text)

    for name in bundled_games():
        if set(games.game_named(name).names.attributes) <= set(game.names.attributes):
            with suppress(InputError):
                load.load_text(for_it(name), file)
                return for_it(name)

    def flow(record: type) -> str:
        keys = shapes.plain_keys(record(), defaults=True)
        numbers = {key: value for key, value in keys.items() if type(value) is int and key != "min_range"}
        return "{" + ", ".join(f"{key}: {value}" for key, value in numbers.items()) + "}"

    armed, text = "weapons" in game.libraries, for_it("volley")
    weapons = f"  sword: {flow(game.types.weapon)}\n"
    text = re.sub(r"(?m)^(weapons:.*\n)(?:  .*\n)+", lambda found: (found[1] + weapons) * armed, text)
    text = re.sub(r"(?m)^    weapons: .*\n", "    weapons: [sword]\n" * armed, text)
    attributes = f"    attributes: {flow(game.types.by_name['Attributes'])}\n" if game.file.attributes else ""
    return re.sub(r"(?m)^    attributes: .*\n", lambda _: attributes, text)


def game_text(name: str, file: Path) -> str:
    """A bundled game's own file, comments and all, for use as `file`."""
    game = games.game_named(name)
    if not names_a_file(file.name):
        raise FistfulError(f"a game's file must end in {listed(SUFFIXES, 'or')}, as {file.name}.yaml does")
    is_json = file.suffix.lower() == ".json"
    return json_text(json.loads(game.text)) if is_json else read_text(bundled_games()[game.name])


def copied_text(source: str | Path, file: Path) -> str:
    """Another scenario's own text, comments and all, for use as `file`."""
    return _for_file(read_text(locate(source)), file)


def _for_file(text: str, file: Path) -> str:
    scenario = load.load_text(text, file)  # a copy may have left behind a file that it includes
    if file.suffix.lower() == ".json":
        keys = {key: value for key, value in scenario.document.items() if key != "game"}
        return json_text(keys | own_game(scenario.game))
    return text
