"""Whether a file that a scenario names may be quoted in an error.

The scenario may be a stranger's, and name any YAML file on the machine. So a file is described freely only
when it has keys that nothing but a scenario would have. Any other is used if it is flawless, or else refused
in words that are none of its own.
"""

from collections.abc import Callable

from fistful.sim.mechanics.definition_set import SECTIONS
from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.scenario.games import is_game_text
from fistful.sim.scenario.layout import layout_of
from fistful.sim.scenario.nodes import Report
from fistful.sim.scenario.parse import parse
from fistful.sim.scenario.text import has_keys
from fistful.sim.util.errors import InputError
from fistful.sim.util.keys import keys_of

_OF_DEFINITIONS = (
    *("modify", "cannot", "immune", "aura", "lasts", "mark", "opposed", "attack", "damage", "heal"),
    *("turn_start", "turn_end", "fight_start", "hit", "was_hit", "effects"),
)


def is_ours(text: str, game: Game) -> bool:
    own_keys = keys_of(game.sheet_type).keys() - keys_of(Sheet).keys() | {
        "skills",
        "hp",
        "ap",
        "mp",
        "initiative",
        "modifiers",
    }
    return (
        is_game_text(text)
        or has_keys(text, ("fistful", "fighters", "armor", *game.libraries))
        or (has_keys(text, ["templates"]) and has_keys(text, ("like", *own_keys), anywhere=True))
        or has_keys(text, ["damage_types"])
        or (has_keys(text, SECTIONS) and has_keys(text, _OF_DEFINITIONS, anywhere=True))
        or (has_keys(text, ["rules"]) and has_keys(text, keys_of(game.rules_type), anywhere=True))
    )


def flaw_in(text: str, game: Game, report: Report, exists: Callable[[str], bool]) -> str | None:
    """Why a text that is not plainly ours cannot be used as a library."""
    trial = Report(size=report.size, parsed=report.parsed)
    try:
        tree = parse(text, "", trial)
        if not isinstance(tree.value, dict):
            return "it is empty" if tree.value is None else "it is not a mapping of keys"
        layout_of(game).read(tree, trial)
        for item in tree.child("include").items:
            if not exists(str(item.value)):
                trial.error(item, "there is no such file")
        trial.finish()
    except InputError as error:
        line = error.problems[0].line
        return f"its line {line} does not fit; if it is a library, start it with 'fistful: 1' to see why"
    return None
