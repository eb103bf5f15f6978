"""The JSON Schema of a scenario file or a game's file, for editors that complete and check YAML."""

from collections.abc import Sequence
from typing import Any

from fistful.sim.games import DEFAULT
from fistful.sim.mechanics.definitions import Effect
from fistful.sim.mechanics.game_file import GameFile, StepKeys
from fistful.sim.mechanics.vocabulary import WHEN, Vocabulary
from fistful.sim.rules.game import Game
from fistful.sim.scenario import bundled, layout, maps, measures, mechanics, scalars, script, shapes
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.scalars import Choice, Known, Shape
from fistful.sim.scenario.shapes import Field, Fields, Named, RecordShape, plain, record_of
from fistful.sim.util import limits

Schema = dict[str, Any]


def _one_or_many(*kinds: Schema) -> Schema:
    return {"anyOf": [*kinds, {"type": "array", "items": {"anyOf": [*kinds]}}]}


def _pair(low: int, high: int) -> Schema:
    return {"type": "array", "items": {"type": "integer", "minimum": low, "maximum": high}, **_TWO}


_NESTED = {Effect: "effect", StepKeys: "step"}
"""These records can hold others of their kind, so each is defined once, by name."""
_TWO = {"minItems": 2, "maxItems": 2}
_TEXT = ["string", "number", "boolean"]
_LABEL = "[A-Za-z]{1,3} *[0-9]+"
_CELL = [{"type": "string", "pattern": f"^{_LABEL}$"}, _pair(0, limits.MAP_SIDE - 1)]
_MEANS = {"type": ["number", "string", "array"], "items": {"type": ["number", "string"]}, **_TWO}
_TABLE = {"required": ["by", "rows"]}
_CHANCE = {"type": ["number", "string"], "minimum": 0, "maximum": 1}
_FIXED: dict[type, Schema] = {
    scalars.Text: {"type": _TEXT},
    scalars.Flag: {"enum": [True, False, "yes", "no"]},
    scalars.Default: {"type": ["integer", "boolean", "string"]},
    scalars.FormulaField: {"type": [*_TEXT, "object"], "maxLength": limits.FORMULA_LENGTH, **_TABLE},
    scalars.OneCell: {"anyOf": _CELL},
    scalars.FighterOrCell: {"anyOf": [{"type": _TEXT}, _CELL[1]]},
    scalars.Cells: _one_or_many(*_CELL, {"type": "string", "pattern": f"^{_LABEL} *: *{_LABEL}$"}),
    shapes.Changes: {"type": ["object", "string"]},
    layout.Seeds: _one_or_many({"type": "integer"}, {"type": "string", "pattern": r"^-?\d+ *\.\. *-?\d+$"}),
    maps.Rows: {"type": ["string", "array"], "items": {"type": "string"}},
    maps.Size: _pair(1, limits.MAP_SIDE),
    mechanics.Mark: {"type": ["string", "integer"], "maxLength": 1, "minimum": 0, "maximum": 9},
    measures.ChanceRange: {"type": ["string", "array"], "items": _CHANCE, **_TWO},
    measures.Expected: {"type": ["object", "null"], "additionalProperties": _MEANS},
}
"""The schemas of the shapes that hold no other shape and have no bounds of their own."""


def _defined(name: str) -> Schema:
    return {"$ref": f"#/definitions/{name}"}


def _where(key: str, test: Schema, then: Schema, required: bool = True) -> Schema:
    """A schema that holds for a mapping whose `key` passes a test."""
    return {"if": {"properties": {key: test}, "required": [key] * required}, "then": then}


def _schema(shape: Shape) -> Schema:
    match shape:
        case scalars.Whole():
            return {"type": "integer", "minimum": shape.low, "maximum": shape.high}
        case Choice():
            options = [str(option) for option in shape.options.values()]
            return {"enum": options + [int(option) for option in options if option.isdigit()]}
        case shapes.Maybe():
            return {"anyOf": [_schema(shape.inner), {"type": "null"}]}
        case shapes.ListOf():
            item = _schema(shape.item)
            return {"anyOf": [{"type": "array", "items": item}, item, {"type": "null"}]}
        case shapes.Either():
            return {"anyOf": [_schema(shape.single), _schema(shape.record)]}
        case Named(keys=Known(kind="modifiers")):
            return _defined("modifiers")
        case Named(keys=Choice() as keys):
            return _mapping(Fields({key: Field(shape.entry, "") for key in _schema(keys)["enum"]}))
        case Named():
            return {"type": ["object", "null"], "additionalProperties": _schema(shape.entry)}
        case RecordShape() if shape.cls in _NESTED:
            return _defined(_NESTED[shape.cls])
        case RecordShape() if shape.bare:
            return {"anyOf": [_mapping(shape), _schema(shape.fields[shape.bare].shape)]}
        case script.Choices():
            return _mapping(shape) | {"additionalProperties": _FIXED[scalars.Flag]}
        case Fields():
            return _mapping(shape)
        case script.StepShape():
            cases = [_where("do", {"const": do}, _mapping(shape.shape_of(do))) for do in shape.kinds.options]
            kinds = {"description": "What happens in this step.", **_schema(shape.kinds)}
            return {"type": "object", "properties": {"do": kinds}, "required": ["do"], "allOf": cases}
        case layout.Apart():
            return {"anyOf": [{"type": ["string", "null"]}, _defined(shape.definition)]}
    return next(_FIXED[kind] for kind in type(shape).__mro__ if kind in _FIXED)


def _mapping(shape: Fields) -> Schema:
    properties = {}
    for key, field in shape.fields.items():
        notes = {"description": field.help, "default": None if field.required else plain(field.default)}
        given = {note: value for note, value in notes.items() if value not in (None, "", [], {})}
        schema = _schema(field.shape)
        properties[key] = given | ({"allOf": [schema]} if "$ref" in schema else schema)
    schema = {"type": ["object", "null"], "properties": properties, "additionalProperties": False}
    return schema | ({"required": shape.required} if shape.required else {})


def _modifiers(games: Sequence[Game]) -> Schema:
    """A mapping to formulas, from any name that one of the games lets a trait modify."""
    names = (name for game in games for name in Vocabulary(game.title, game.names, {}).of("modifiers"))
    helps = {WHEN: "The amounts beside it count only if this holds."}
    return _mapping(Fields({name: Field(scalars.FormulaField(), helps.get(name, "")) for name in names}))


def json_schema(own: Game | None = None) -> Schema:
    """It knows the bundled games. A scenario that names a game's file is checked against `own`, if given."""
    games = {name: game_named(name) for name in bundled.bundled_games()}
    tests = {name: _schema(Choice([name])) for name in games}
    a_file = {"type": "string", "pattern": r"\.(ya?ml|json)$"}
    ruleset = {"anyOf": [_schema(Choice(games)), a_file]}
    if own and own.name not in games:
        games["own"], tests["own"] = own, a_file
    cases = [_where("ruleset", test, _defined(name), name != DEFAULT) for name, test in tests.items()]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Fistful scenario",
        "type": "object",
        "properties": {"ruleset": ruleset},
        **_where("game", {"type": "string"}, _defined("game")),
        "else": {"allOf": cases},
        "definitions": {
            **{name: _schema(layout.layout_of(game)) for name, game in games.items()},
            "game": _schema(record_of(GameFile)),
            "modifiers": _modifiers(list(games.values())),
            **{name: _mapping(record_of(kind)) for kind, name in _NESTED.items()},
        },
    }
