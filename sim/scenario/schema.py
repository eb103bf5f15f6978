"""The JSON Schema of a scenario file or a game's file, for editors that complete and check YAML."""

from collections.abc import Sequence

from fistful.sim.games import DEFAULT
from fistful.sim.mechanics.game_file import GameFile
from fistful.sim.mechanics.scopes import WHEN, Vocabulary
from fistful.sim.rules.game import Game
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.layout import layout_of
from fistful.sim.scenario.scalars import Choice, FormulaField, Schema
from fistful.sim.scenario.shapes import NESTED, Field, Fields, record_of, where


def _modifiers(games: Sequence[Game]) -> Schema:
    """A mapping to formulas, from any name that one of the games lets a trait modify."""
    names = (name for game in games for name in Vocabulary(game.title, game.names, {}).of("modifiers"))
    helps = {WHEN: "The amounts beside it count only if this holds."}
    return Fields({name: Field(FormulaField(), helps.get(name, "")) for name in names}).schema()


def json_schema(own: Game | None = None) -> Schema:
    """It knows the bundled games. A scenario that names a game's file is checked against `own`, if given."""
    games = {name: game_named(name) for name in bundled_games()}
    tests: dict[str, Schema] = {name: Choice([name]).schema() for name in games}
    a_file = {"type": "string", "pattern": r"\.(ya?ml|json)$"}
    ruleset = {"anyOf": [Choice(games).schema(), a_file]}
    if own and own.name not in games:
        games["own"], tests["own"] = own, a_file
    cases = [
        where("ruleset", test, {"$ref": f"#/definitions/{name}"}, required=name != DEFAULT)
        for name, test in tests.items()
    ]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Fistful scenario",
        "type": "object",
        "properties": {"ruleset": ruleset},
        **where("game", {"type": "string"}, {"$ref": "#/definitions/game"}),
        "else": {"allOf": cases},
        "definitions": {
            **{name: layout_of(game).schema() for name, game in games.items()},
            "game": record_of(GameFile).schema(),
            "modifiers": _modifiers(list(games.values())),
            **{name: record_of(kind).definition() for kind, name in NESTED.items()},
        },
    }
