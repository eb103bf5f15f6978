"""The bundled games, which are YAML files in this folder, and the parts that a game's file can switch on."""

from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

from fistful.sim.mechanics.checking import Flaw
from fistful.sim.mechanics.game_file import GameFile
from fistful.sim.rules.game_part import GamePart
from fistful.sim.util.words import hint

DEFAULT = "fistfulla6"
FOLDER = Path(__file__).parent
PARTS = ("holds", "spells", "skill_tests", "treatment", "rest", "scenes", "moves")


def part_named(name: str) -> GamePart:
    """Each of `PARTS` is a module here, imported only when a game asks for it."""
    part: GamePart = import_module(f"{__name__}.{name}").PART
    return part


def part_faults(file: GameFile) -> Iterator[Flaw]:
    """Parts that do not exist, or that do not go with the rest of a game's file."""
    parts, has_gear = set(file.parts), file.weapon or file.unarmed or file.spell is not None
    for number, part in enumerate(file.parts):
        if part not in PARTS:
            yield Flaw(("parts", number), f"there is no part called '{part}'{hint(part, PARTS)}")
        elif part in file.parts[:number]:
            yield Flaw(("parts", number), f"'{part}' is listed twice")
    if ("spells" in parts) != (file.spell is not None):
        yield Flaw(("parts",), "the part 'spells' needs the key 'spell', and that key needs the part")
    if "scenes" in parts and (parts - {"scenes", "moves"} or len(file.tracks) > 1):
        yield Flaw(("parts",), "the part 'scenes' goes with one track, and with no other part but 'moves'")
    if ("moves" in parts) != ("scenes" in parts) or ("moves" in parts and has_gear):
        replaced = "'weapon', 'unarmed' and 'spell'"
        yield Flaw(("parts",), f"'scenes' and 'moves' go together, in place of {replaced}")
