"""The shapes of lists and mappings, and the shape that an attrs class gives a scenario's keys."""

import json
import re
from collections.abc import Callable, Mapping
from enum import StrEnum
from functools import cache, cached_property
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

from attrs import NOTHING, Attribute, fields_dict, has, resolve_types

from fistful.sim.grid import Cell, label
from fistful.sim.mechanics.game_file import Initiative, Resource, Setting, Track
from fistful.sim.model.formula import Formula
from fistful.sim.scenario import parse, scalars
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.scenario.scalars import Choice, Context, Known, Shape, misfit
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.keys import Key, default_of, keys_of
from fistful.sim.util.words import fold, hint

_NAMING_KEYS = (
    *("name", "team", "who", "target", "with", "skill", "like", "down", "complete"),
    *("game", "ask", "mishap", "label", "purpose"),
)
"""Text under these keys is a name: one short line."""
_SHORTHAND: dict[type, str] = {Setting: "default", Track: "size", Resource: "size", Initiative: "base"}
"""For these records a bare value stands for one key."""


@frozen
class Maybe(Shape):
    inner: Shape

    def read(self, node: Node, report: Report) -> Any:
        unset = isinstance(self.inner, scalars.Whole) and str(node.value).lower() == "none"
        value = None if node.value is None or unset else self.inner.read(node, report)
        if value == 0 and fold(node.name) == "range":
            report.warn(node, "'range: 0' is a ranged attack on its own cell; for melee, leave it out")
        return value

    def build(self, node: Node, context: Context) -> Any:
        return None if node.value is None else self.inner.build(node, context)


@frozen
class ListOf(Shape):
    """One item may stand without a list."""

    item: Shape

    def read(self, node: Node, report: Report) -> list[Node]:
        report.spend(node, len(node.items))
        return list(filter(None, (self.item.clean(item, report) for item in node.items)))

    def build(self, node: Node, context: Context) -> tuple[Any, ...]:
        context.report.spend(node, len(node.value))
        built = (self.item.build(item, context) for item in node.value)
        return tuple(item for item in built if item is not None)


def entries_of(node: Node, report: Report) -> dict[str, Node]:
    if node.value is not None and node.value != [] and not isinstance(node.value, dict):
        listed = isinstance(node.value, list)
        raise misfit(node, "a mapping of 'key: value'", "; leave out the '-' or '[ ]'" if listed else "")
    report.spend(node, len(node.entries))
    return node.entries


@frozen
class Named(Shape):
    """A mapping whose keys are the user's own names, or else words from `keys`."""

    entry: Shape
    keys: Choice | Known | None = None
    ranges: bool = False
    """Whether the keys are the rows of a table."""

    def read(self, node: Node, report: Report) -> dict[str, Node]:
        clean = {}
        if self.ranges:
            scalars.check_rows(node, report)
        for key, entry in entries_of(node, report).items():
            with report.blaming(entry):
                name, found = self._name(entry, node, report), self.entry.clean(entry, report)
                if found or isinstance(self.entry, Fields):  # a faulty record keeps its name, for others' use
                    clean[key] = entry.holding(found.value if found else {}, name)
        return clean

    def _name(self, entry: Node, parent: Node, report: Report) -> str:
        if self.keys:
            return self.keys.read(parent.holding(entry.name), report)
        if not entry.name.strip():
            raise Misfit(f"an entry in '{parent.name}' has no name")
        return scalars.check_name(entry.name.strip(), report)

    def build(self, node: Node, context: Context) -> dict[Any, Any]:
        context.report.spend(node, len(node.value))
        keys = self.keys or scalars.Name()
        named = ((keys.build(entry.holding(entry.name), context), entry) for entry in node)
        return {name: self.entry.build(entry, context) for name, entry in named}


@frozen
class Either(Shape):
    """A single value, or a record."""

    single: Shape
    record: Shape

    def read(self, node: Node, report: Report) -> Any:
        return self._shape(node).read(node, report)

    def _shape(self, node: Node) -> Shape:
        is_table = isinstance(self.single, scalars.FormulaField) and "rows" in node.entries
        return self.record if isinstance(node.value, dict) and not is_table else self.single

    def build(self, node: Node, context: Context) -> Any:
        return self._shape(node).build(node, context)


class Changes(Shape):
    """A mapping, which is kept as one line of YAML."""

    def read(self, node: Node, report: Report) -> str:
        if isinstance(node.value, str):
            node = parse.parse_value(node.value, node, report)
        line = _one_line(node) if entries_of(node, report) else ""
        if len(line) > limits.TEXT_LENGTH:
            raise Misfit(f"'{node.name}' is past the limit of {limits.TEXT_LENGTH:,} characters")
        return line


def _one_line(node: Node) -> str:
    if isinstance(node.value, dict):
        pairs = (f"{_one_line(each.holding(each.name))}: {_one_line(each)}" for each in node)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(node.value, list):
        return f"[{', '.join(map(_one_line, node.value))}]"
    plain = isinstance(node.value, str) and re.fullmatch(r"(?!(?i:null)$)-?\w([\w .+-]*\w)?", node.value)
    return str(node.value) if plain else json.dumps(node.value)


@frozen
class Field:
    shape: Shape
    help: str
    required: bool = False
    default: Any = None


class Fields(Shape):
    """A mapping with a fixed set of keys."""

    def __init__(self, fields: Mapping[str, Field] = {}, /, **more: Field) -> None:
        self.fields = {**fields, **more}

    @cached_property
    def required(self) -> list[str]:
        return [key for key, field in self.fields.items() if field.required]

    def read(self, node: Node, report: Report) -> dict[str, Node] | None:
        if isinstance(node.value, str) and node.value:
            raise misfit(node, "a mapping of 'key: value'", hint("", self.fields))
        clean = {}
        for key, entry in entries_of(node, report).items():
            if key not in self.fields:
                report.error(entry, self.unknown(entry, node))
            elif found := self.fields[key].shape.clean(entry, report):
                found.name = key
                clean[key] = found
        for key in self.required:
            if key not in node.entries:
                raise Misfit(f"this needs '{key}': {self.fields[key].help}")
        return clean

    def build(self, node: Node, context: Context) -> Any:
        return {key: self.fields[key].shape.build(entry, context) for key, entry in node.entries.items()}

    def unknown(self, entry: Node, parent: Node) -> str:
        fix = hint(entry.name, self.fields)
        if entry.value is None and ":" in entry.name:
            fix = "; put a space after the colon"
        elif entry.value is None:
            quotes = "inside { }, put text that holds a comma in quotes"
            fix = f"{fix} Or, {quotes}" if fix.endswith("?") else f"; {quotes}"
        return f"unknown key {quoted(entry.name)}{f' in {quoted(parent.name)}' if parent.name else ''}{fix}"


class RecordShape(Fields):
    """An attrs class. `extra` are keys that the file may give beside its own, or in place of them."""

    def __init__(self, cls: type, **extra: Field) -> None:
        self.cls, self._extra, self.bare = cls, extra, _SHORTHAND.get(cls)
        self._attributes = {fold(key): attribute for key, (attribute, _) in keys_of(cls).items()}
        self._named = "name" in fields_dict(cls) and "name" not in self._attributes

    @cached_property
    def fields(self) -> dict[str, Field]:  # type: ignore[override]
        """Made on first use, since a record can hold others of its kind."""
        own = {}
        for key, (attribute, note) in keys_of(resolve_types(self.cls)).items():
            default = default_of(attribute)
            own[fold(key)] = Field(_shape(attribute.type, key, note), note.help, default is NOTHING, default)
        return own | self._extra

    def read(self, node: Node, report: Report) -> dict[str, Node] | None:
        is_bare = node.value not in (None, {}) and (not node.entries or "rows" in node.entries)
        if self.bare and is_bare:
            node = node.holding({self.bare: node})
        return super().read(node, report)

    def build(self, node: Node, context: Context, **given: Any) -> Any:
        context.report.spend(node, len(node.value))
        values: dict[str, Any] = {"name": node.name} if self._named else {}
        for key, entry in node.value.items():
            if key in self._attributes and (name := self._attributes[key].name) not in given:
                values[name] = self.fields[key].shape.build(entry, context)
        if any(key not in node.value for key in self.required):
            return None
        return self.cls(**values | given)


record_of: Callable[[type], RecordShape] = cache(RecordShape)


def _shape(kind: Any, key: str, note: Key) -> Shape:
    origin, parts = get_origin(kind), get_args(kind)
    if {int, bool, str} <= set(parts):
        return Maybe(scalars.Default())
    if origin in (UnionType, Union):
        shapes = [_shape(part, key, note) for part in parts if part is not NoneType]
        shape = Either(*shapes) if len(shapes) > 1 else shapes[0]
        return Maybe(shape) if NoneType in parts else shape
    if kind == Cell:
        return scalars.OneCell()
    if origin is tuple:
        return scalars.Cells() if parts[0] == Cell else ListOf(_shape(parts[0], key, note))
    if origin in (Mapping, dict):
        keys = Known(kind=note.keyed) if note.keyed else None if parts[0] is str else Choice(parts[0])
        return Named(_shape(parts[1], key, note), keys, key == "rows")
    if kind is Formula:
        return scalars.FormulaField()
    if note.refers:
        return scalars.Reference(section=note.refers)
    if kind is bool:
        return scalars.Flag()
    if kind is int:
        return scalars.Whole(note.low, note.high)
    if kind is str and note.words:
        return Choice(note.words)
    if kind is str and note.names:
        special = {"aim": scalars.FighterOrCell(), "changes": Changes()}
        return special.get(note.names) or Known(kind=note.names)
    if kind is str:
        return scalars.Name() if fold(key) in _NAMING_KEYS else scalars.Text(note.check)
    if has(kind):
        return record_of(kind)
    if issubclass(kind, StrEnum):
        return Choice(kind)
    raise TypeError(f"a scenario cannot give '{key}', a {kind}")


def plain_keys(record: Any, *, defaults: bool = False) -> dict[str, Any]:
    """The keys that would build a record again, as JSON data. Without `defaults`, only those that differ."""
    return {
        fold(key): plain(getattr(record, attribute.name), attribute)
        for key, (attribute, _) in keys_of(type(record)).items()
        if defaults or getattr(record, attribute.name) != default_of(attribute)
    }


def plain(value: Any, key: "Attribute[Any] | None" = None) -> Any:
    """The same for any value. Only its `key` can say that it is a cell, or gear that goes by its name."""
    if isinstance(value, Formula):
        return scalars.plain_formula(value)
    if isinstance(value, Mapping):
        return {str(name): plain(each, key) for name, each in value.items()}
    if isinstance(value, tuple):
        is_cell = value and isinstance(value[0], int) and key and Cell in (key.type, *get_args(key.type))
        return label(value) if is_cell else [plain(each, key) for each in value]
    if has(type(value)):
        return value.name if key and key.metadata["key"].refers else plain_keys(value)
    return str(value) if isinstance(value, StrEnum) else value
