"""The bundled games, which are YAML files in this folder, and the parts that a game's file can switch on."""

from importlib import import_module
from pathlib import Path

from fistful.sim.rules.game_part import GamePart

DEFAULT = "fistfulla6"
FOLDER = Path(__file__).parent
PARTS = ("holds", "spells", "tests", "treatment", "rest", "scenes", "moves")


def part_named(name: str) -> GamePart:
    """Each of `PARTS` is a module here, imported only when a game asks for it."""
    part: GamePart = import_module(f"{__name__}.{name}").PART
    return part
