"""A sheet in words. These are stored values, since a replay works out nothing."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import has

from fistful.sim.model.sheet import Sheet
from fistful.sim.util.keys import default_of, keys_of

_ABOUT_PLAY = ("team", "at", "control", "tactic", "tuning", "surprised", "arrives", "flees_at", "hidden")
_ON_THE_CARD = ("hp", "mp", "ap", "guard", "wounds", "conditions", "numbers")
_ABBREVIATIONS = ("hp", "mp", "ap", "tn")


def sheet_rows(sheet: Sheet) -> list[tuple[str, str | None]]:
    """Labels and their text. One with no text is a heading, over a row for each weapon or the like."""
    rows: list[tuple[str, str | None]] = []
    groups: list[tuple[str, str | None]] = []
    for key, value in _chosen(sheet, every_number=True):
        title = _label(key)[0].upper() + _label(key)[1:]
        if key in (*_ABOUT_PLAY, *_ON_THE_CARD):
            continue
        if (records := _records(value)) and any(details := list(map(_details, records))):
            groups += [(title, None), *zip((record.name for record in records), details, strict=True)]
        elif text := _format(value, "; "):
            rows.append((title, text))
    return rows + groups


def _label(key: str) -> str:
    return key.upper() if key in _ABBREVIATIONS else key.replace("_", " ")


def _chosen(record: Any, every_number: bool) -> Iterator[tuple[str, Any]]:
    """The values that are not defaults, and the first if it is a number, as a level is."""
    for place, (key, (field, _)) in enumerate(keys_of(type(record)).items()):
        value = getattr(record, field.name)
        default = default_of(field)
        if value != default or (value and (every_number or (place == 0 and isinstance(value, int)))):
            yield key, value


def _name(record: Any) -> str:
    return getattr(record, "name", "")


def _records(value: Any) -> list[Any]:
    """The items of a list or mapping of things that have names."""
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else ()
    return [item for item in items if has(type(item)) and _name(item)]


def _details(record: Any) -> str:
    """Such as `level 4; lunge (reach 1, damage 2)`. A trait or an action is known by its name alone."""
    if ".mechanics." in type(record).__module__:
        return getattr(record, "description", "")
    values: list[str] = []
    parts: list[str] = []
    for key, value in _chosen(record, every_number=not _name(record)):
        if records := _records(value):
            parts += map(_format, records)
        elif text := _format(value):
            number = isinstance(value, int) and not isinstance(value, bool)
            values.append(f"{_label(key)}{' ' if number else ': '}{text}")
    return "; ".join(filter(None, (", ".join(values), *parts)))


def _format(value: Any, between: str = " and ") -> str:
    if has(type(value)):
        name, details = _name(value), _details(value)
        return f"{name} ({details})" if name and details else name or details
    if isinstance(value, tuple) or _records(value):
        return between.join(map(_format, _records(value) or value))
    if isinstance(value, Mapping):
        pairs = ((key, _format(item), has(type(item))) for key, item in value.items())
        return ", ".join(f"{key} ({text})" if nested else f"{key} {text}" for key, text, nested in pairs)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)
