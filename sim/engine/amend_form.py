"""The GM's form for one key of a sheet, made from the sheet's own keys."""

import json
import re
from collections.abc import Container, Mapping
from typing import Any

from fistful.sim.model import commands
from fistful.sim.model.slots import record_slots
from fistful.sim.model.state import Fighter
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.util.words import match

_ELSEWHERE = ("at", "wounds", "conditions", "hidden", "arrives", "surprised", "control")
"""The keys of a sheet that another of the GM's changes is for, or that are settled."""
_OTHER = "other keys"
_SIGNED = re.compile(r"([\w.]+): *([+-][0-9]{1,9})\b")


def _typed(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return "none" if value is None else str(value).lower() if isinstance(value, bool) else str(value)


def _quoted(text: str) -> str:
    return text if re.fullmatch(r"-?\w[\w .-]*", text) else json.dumps(text, ensure_ascii=False)


def _changed(now: Any, typed: str) -> str:
    """What is typed, as YAML. With a sign it is a change: to a number, or to what is in a list."""
    if isinstance(now, list):
        items = list(filter(None, (item.strip() for item in typed.strip("[]").split(","))))
        kept = list(now) if all(item[0] in "+-" for item in items) and items else []
        for item in items:
            name = item.lstrip("+- ")
            kept = [each for each in kept if each.casefold() != name.casefold()] + [name] * (item[0] != "-")
        return f"[{', '.join(map(_quoted, kept))}]"
    if type(now) is int and re.fullmatch(r"[+-] *[0-9]{1,9}", typed):
        return str(now + int(typed.replace(" ", "")))
    return "null" if typed in ("", "none") and type(now) is not int else _quoted(typed)


def amend_form(fighter: Fighter, resources: Container[str]) -> Form:
    slots = (slot for slot in record_slots(fighter.sheet) if slot.path[0] not in _ELSEWHERE)
    rows = [(".".join(s.path), s.value, s.note.help) for s in slots if s.entry is not Entry.NEW_KEY]
    rows.sort(key=lambda row: "." not in row[0] or row[0].startswith("tuning."))
    # What the sheet leaves to the rules is read off the fighter, unless that holds only what is left of it.
    now = {
        path: getattr(fighter, path, None) if value is None else value
        for path, value, _ in rows
        if value is not None or path not in resources
    }
    now |= {f"numbers.{name}": value for name, value in fighter.numbers}
    helps = {
        path: f"{help} +NAME adds one, and -NAME drops it." if isinstance(value, list) else help
        for path, value, help in rows
    }
    about = (
        *(f"Now {_typed(value) or 'empty'}. {helps.get(path, '')}" for path, value in now.items()),
        "Type paths and values, such as skills.axes: 3, speed: 4",
    )

    def summed(found: re.Match[str]) -> str:
        path = match(found[1], now)
        return f"{found[1]}: {_changed(now[path], found[2])}" if path and type(now[path]) is int else found[0]

    def amended(values: Mapping[str, Any]) -> commands.Amend:
        path, typed = values["path"], values["value"].strip()
        changes = (
            f"{_quoted(path)}: {_changed(now[path], typed)}" if path in now else _SIGNED.sub(summed, typed)
        )
        return commands.Amend(fighter.name, f"{{{changes}}}")

    def shown(field: str, path: Any) -> dict[str, str]:
        return {"value": _typed(now.get(path, ""))} if field == "path" else {}

    inputs = (
        Input("path", "Key", Entry.CHOICE, (*now, _OTHER), about=about),
        Input("value", "Value", Entry.TEXT),
    )
    starts = {"path": (first := next(iter(now))), **shown("path", first)}
    return Form("Edit the sheet", amended(starts), inputs, "e", starts=starts, make=amended, suit=shown)
