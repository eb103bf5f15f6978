"""The JSON Schema of a scenario file, for editors that complete and check YAML."""

from fistful.sim.mechanics.definitions import Effect
from fistful.sim.mechanics.vocabulary import WHEN, Vocabulary
from fistful.sim.rules.registry import DEFAULT, PACKAGES, game_named
from fistful.sim.scenario.layout import RULESET, layout_of
from fistful.sim.scenario.scalars import Choice, FormulaField, Schema
from fistful.sim.scenario.shapes import SHARED_KEYS, Field, Fields, record_of


def _amounts(kind: str) -> Schema:
    """A mapping to formulas, from any name of this kind that a game has."""
    games = map(game_named, PACKAGES)
    names = (name for game in games for name in Vocabulary(game.title, game.dialect, {}).of(kind))
    helps = {WHEN: "The amounts beside it count only if this holds."}
    return Fields({name: Field(FormulaField(), helps.get(name, "")) for name in names}).schema()


def json_schema() -> Schema:
    cases = []
    for name in PACKAGES:
        named: Schema = {"properties": {"ruleset": Choice([name]).schema()}}
        if name != DEFAULT:
            named["required"] = ["ruleset"]
        cases.append({"if": named, "then": {"$ref": f"#/definitions/{name}"}})
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Fistful scenario",
        "type": "object",
        "properties": {"ruleset": RULESET.schema()},
        "allOf": cases,
        "definitions": {
            **{name: layout_of(game_named(name)).schema() for name in PACKAGES},
            **{kind: _amounts(kind) for kind in SHARED_KEYS},
            "effect": record_of(Effect).schema(),
        },
    }
