"""The JSON Schema of a scenario file, for editors that complete and check YAML."""

from fistful.sim.rules.registry import DEFAULT, PACKAGES, game_named
from fistful.sim.scenario.layout import RULESET, layout_of
from fistful.sim.scenario.scalars import Choice, Schema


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
        "definitions": {name: layout_of(game_named(name)).schema() for name in PACKAGES},
    }
