"""A sheet in words. These are stored values, since a replay works out nothing."""

from collections.abc import Iterator, Mapping
from typing import Any

from attrs import has

from fistful.sim.mechanics.definitions import Action, Trait
from fistful.sim.model.sheet import Sheet
from fistful.sim.util.keys import default_of, keys_of

_ABOUT_PLAY = ("team", "at", "control", "tactic", "tuning", "surprised", "arrives", "flees at", "hidden")
_ON_THE_CARD = ("HP", "MP", "AP", "guard", "wounds", "conditions", "numbers")
_ABBREVIATIONS = ("hp", "mp", "ap", "tn")


def sheet_rows(sheet: Sheet) -> list[tuple[str, str | None]]:
    """Labels and their text. One with no text is a heading, over a row for each weapon or the like."""
    rows: list[tuple[str, str | None]] = []
    groups: list[tuple[str, str | None]] = []
    for label, value in _entries(sheet):
        title = label[0].upper() + label[1:]
        if label in (*_ABOUT_PLAY, *_ON_THE_CARD):
            continue
        if records := _named_records(value):
            groups += [(title, None), *((record.name, _words(record)) for record in records)]
        elif text := _words(value):
            rows.append((title, text))
    return rows + groups


def _named_records(value: Any) -> list[Any]:
    """Such as a suit of armour, a list of weapons, or a mapping of proficiencies."""
    items = value.values() if isinstance(value, Mapping) else value if isinstance(value, tuple) else [value]
    return [item for item in items if has(type(item)) and hasattr(item, "name") and item.name]


def _entries(record: Any) -> Iterator[tuple[str, Any]]:
    """A record's labels and values. A default is left out, unless it is more than nothing."""
    for key, (field, _) in keys_of(type(record)).items():
        value = getattr(record, field.name)
        if value or value != default_of(field):
            yield key.upper() if key in _ABBREVIATIONS else key.replace("_", " "), value


def _words(value: Any) -> str:
    """Such as `level 4, moves (lunge (reach 1, damage 2))`. A trait or an action has its description."""
    if isinstance(value, Trait | Action):
        return value.description
    if isinstance(value, Mapping) or has(type(value)):
        entries = value.items() if isinstance(value, Mapping) else _entries(value)
        return ", ".join(_labelled(label, item) for label, item in entries)
    if isinstance(value, tuple):
        return "; ".join(_labelled(item.name if _named_records(item) else "", item) for item in value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else str(value)


def _labelled(label: str, value: Any) -> str:
    text, is_nested = _words(value), isinstance(value, Mapping) or has(type(value))
    return f"{label} ({text})" if is_nested and label and text else f"{label} {text}".strip()
