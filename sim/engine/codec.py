"""Commands, events and fighters, to and from the JSON data of a log."""

import json
from collections.abc import Callable, Mapping
from enum import Enum, StrEnum
from functools import cache, lru_cache, partial
from types import NoneType, UnionType
from typing import Any, NewType, NoReturn, TypeVar, get_args, get_origin

import attrs
from cattrs import Converter, override
from cattrs.errors import AttributeValidationNote, ClassValidationError, ForbiddenExtraKeysError
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn

from fistful.sim.engine.loop import commands_of, events_of
from fistful.sim.model.attack_events import Attacked
from fistful.sim.model.commands import Command
from fistful.sim.model.events import Event
from fistful.sim.model.formula import BadFormula, Formula
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.timeline import LogStep
from fistful.sim.rules.game import Game
from fistful.sim.util.classes import Record
from fistful.sim.util.words import listed, shortened

T = TypeVar("T")
Hook = Callable[[Any, Any], Any]

COMMAND_TAG = "do"
EVENT_TAG = "event"

Seed = NewType("Seed", int)
"""The one kind of number that may be of any size."""
_LARGEST = 10**15


class Malformed(ValueError):
    """Data that is not what the format says. The reader adds the file and the line."""


def shown(value: Any) -> str:
    if isinstance(value, list | dict):
        return "a list" if isinstance(value, list) else "an object"
    return shortened(json.dumps(value, ensure_ascii=False), 60)


def spellings(record: type) -> "dict[str, attrs.Attribute[Any]]":
    """The fields that a log holds of a record, by their keys there."""
    unused = record.unused if issubclass(record, Sheet) else ()
    held = (field for field in attrs.fields(record) if field.init and field.name not in unused)
    keys = ((field, field.metadata.get("key")) for field in held)
    return {(key and key.spelling) or field.name: field for field, key in keys}


def _refuse(value: Any, wanted: str) -> NoReturn:
    raise Malformed(f"must be {wanted}, not {shown(value)}")


def _whole(value: Any, _: Any) -> int:
    if type(value) is int and -_LARGEST < value < _LARGEST:
        return value
    _refuse(value, "a whole number of at most 15 digits" if type(value) is int else "a whole number")


def _exactly(kind: type, wanted: str) -> Hook:
    return lambda value, _: value if type(value) is kind else _refuse(value, wanted)


def _formula(value: Any, _: Any) -> Formula:
    try:
        return Formula(value) if type(value) is str else _refuse(value, "a formula, as text")
    except BadFormula as error:
        raise Malformed(f"is not a formula: {error}") from None


def _is_choice_of_types(kind: Any) -> bool:
    return get_origin(kind) is UnionType and len({*get_args(kind)} - {NoneType}) > 1


def _by_json_type(kind: Any, converter: Converter) -> Hook:
    """Each member of the union has a JSON type of its own. The last explains a value that has none."""
    members = {
        dict if attrs.has(each) else list if get_origin(each) else each: each for each in get_args(kind)
    }
    return lambda value, _: converter.structure(value, members.get(type(value), get_args(kind)[-1]))


@cache
def _members(kind: type[Enum]) -> dict[str, Enum]:
    return {member.value: member for member in kind}


def _member(value: Any, kind: Any) -> Enum:
    member = _members(kind).get(value) if type(value) is str else None
    return _refuse(value, listed(_members(kind), "or")) if member is None else member


def _is_a(origin: Any) -> Callable[[Any], bool]:
    return lambda kind: (get_origin(kind) or kind) is origin


def _tuple(kind: Any, converter: Converter) -> Hook:
    items = get_args(kind)
    if items[-1] is Ellipsis:
        item, hook = items[0], converter.get_structure_hook(items[0])
        return lambda value, _: (
            tuple([hook(each, item) for each in value]) if type(value) is list else _refuse(value, "a list")
        )
    hooks = [(converter.get_structure_hook(item), item) for item in items]

    def read(value: Any, _: Any) -> tuple[Any, ...]:
        if type(value) is not list or len(value) != len(hooks):
            raise Malformed(f"must be a list of {len(hooks)} values")
        return tuple([hook(each, item) for (hook, item), each in zip(hooks, value, strict=True)])

    return read


def _mapping(kind: Any, converter: Converter) -> Hook:
    keys, values = get_args(kind)
    key_hook, value_hook = converter.get_structure_hook(keys), converter.get_structure_hook(values)
    return lambda value, _: (
        {key_hook(key, keys): value_hook(each, values) for key, each in value.items()}
        if type(value) is dict
        else _refuse(value, "an object")
    )


def _renames(record: type) -> dict[str, Any]:
    omitted = {field.name: override(omit=True) for field in attrs.fields(record)}
    return omitted | {field.name: override(rename=key) for key, field in spellings(record).items()}


def _record(kind: type, converter: Converter) -> Hook:
    hook: Hook = make_dict_structure_fn(kind, converter, _cattrs_forbid_extra_keys=True, **_renames(kind))
    return lambda value, _: hook(value, kind) if type(value) is dict else _refuse(value, "an object")


def _tagged(tag: str, kinds: Mapping[str, type], converter: Converter) -> Hook:
    hook_for = cache(lambda name: _record(kinds[name], converter))

    def read(value: Any, _: Any) -> Any:
        if type(value) is not dict or tag not in value:
            _refuse(value, f"an object with the key '{tag}'")
        fields = value.copy()
        name = fields.pop(tag)
        if type(name) is not str or name not in kinds:
            raise Malformed(f'holds "{tag}": {shown(name)}, which this version of Fistful does not know')
        return hook_for(name)(fields, None)

    return read


def _reader(game: Game | None, explaining: bool) -> Converter:
    """cattrs coerces by default, which would misread a damaged log: `"3"` as 3, or a name as its letters."""
    converter = Converter(detailed_validation=explaining)
    converter.register_structure_hook(int, _whole)
    converter.register_structure_hook(Seed, _exactly(int, "a whole number"))
    converter.register_structure_hook(bool, _exactly(bool, "true or false"))
    converter.register_structure_hook(str, _exactly(str, "text"))
    converter.register_structure_hook(StrEnum, _member)
    converter.register_structure_hook(Formula, _formula)
    factory: Any = converter.register_structure_hook_factory
    factory(_is_a(tuple), _tuple)
    factory(_is_a(Mapping), _mapping)
    factory(attrs.has, _record)
    factory(_is_choice_of_types, _by_json_type)
    factory(_is_a(Attacked), lambda _: _tagged(EVENT_TAG, {Attacked.kind: Attacked}, converter))
    if game is not None:
        factory(_is_a(Sheet), lambda _: _record(game.sheet_type, converter))
        factory(_is_a(Command), lambda _: _tagged(COMMAND_TAG, commands_of(game), converter))
        factory(_is_a(Event), lambda _: _tagged(EVENT_TAG, events_of(game), converter))
    return converter


def _explain(error: BaseException, path: str) -> str:
    if isinstance(error, ClassValidationError):
        inner = error.exceptions[0]
        notes = [n for n in getattr(inner, "__notes__", ()) if isinstance(n, AttributeValidationNote)]
        if not notes:
            return _explain(inner, path)
        if isinstance(inner, KeyError):
            return f"'{path}' lacks the key {inner}"
        key = next(key for key, field in spellings(error.cl).items() if field.name == notes[-1].name)
        return _explain(inner, f"{path}.{key}")
    if isinstance(error, ForbiddenExtraKeysError):
        return f"'{path}' has the unknown key {shown(min(error.extra_fields))}"
    return f"'{path}' {error}"


_readers = lru_cache(maxsize=32)(_reader)


def decode(game: Game | None, data: Any, kind: type[T], key: str) -> T:
    """The value that `data` stands for, which a line holds under `key`. Raises `Malformed`."""
    try:
        return _readers(game, False).structure(data, kind)
    except (Malformed, KeyError, ForbiddenExtraKeysError):
        pass  # Keeping track of where an error lies is slow, so it is done only once there is one.
    try:
        return _readers(game, True).structure(data, kind)
    except (Malformed, ClassValidationError) as error:
        raise Malformed(_explain(error, key)) from None


def _record_writer(kind: type, converter: Converter) -> Callable[[Any], dict[str, Any]]:
    write: Callable[[Any], dict[str, Any]] = make_dict_unstructure_fn(kind, converter, **_renames(kind))
    if not issubclass(kind, Record):
        return write
    tag = {COMMAND_TAG if issubclass(kind, Command) else EVENT_TAG: kind.kind}
    return lambda record: tag | write(record)


def _list_writer(converter: Converter, values: tuple[Any, ...]) -> list[Any]:
    return [value if type(value) is int else converter.unstructure(value) for value in values]


_writer = Converter()
_writer.register_unstructure_hook(StrEnum, str)
_writer.register_unstructure_hook(Formula, str)
_writer.register_unstructure_hook_factory(attrs.has, _record_writer)
_writer.register_unstructure_hook_func(_is_a(Command), _writer.unstructure)
_writer.register_unstructure_hook_func(_is_a(Sheet), _writer.unstructure)
_writer.register_unstructure_hook_func(_is_choice_of_types, _writer.unstructure)
_writer.register_unstructure_hook_func(_is_a(tuple), partial(_list_writer, _writer))


def encode(value: Any) -> Any:
    """A command, an event or a fighter, or a tuple of them, as the plain JSON data that a log holds."""
    return _writer.unstructure(value)


def encode_step(step: LogStep) -> dict[str, Any]:
    line = {"step": step.number, "command": encode(step.command), "events": encode(step.events)}
    return line | {"migrated": True} if step.migrated else line
