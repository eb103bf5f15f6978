"""The forms of the GM's changes that bring fighters in, or go through a game's `Combat`."""

import json
import re
from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any

from attrs import has

from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.mechanics.book import Book
from fistful.sim.mechanics.words import explain
from fistful.sim.model import commands
from fistful.sim.model.sheet import BaseSheet, Control
from fistful.sim.model.state import AnyState, BaseFighter
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules.gm import models
from fistful.sim.rules.registry import game_of
from fistful.sim.util import limits
from fistful.sim.util.keys import keys_of

_ELSEWHERE = ("at", "wounds", "conditions", "hidden", "arrives", "surprised", "control")
"""The keys of a sheet that another of the GM's changes is for, or that are settled."""
_OTHER = "other keys"


def _some(state: AnyState) -> Input:
    return Input("who", "Who (Space: several)", Entry.FIGHTER, tuple(zip(state.fighters)))


def _health_forms(state: AnyState, fighter: BaseFighter) -> list[Form]:
    """The amount starts at 0, so that `+3` and `3` mean the same."""
    dialect, who = game_of(state).dialect, (fighter.name,)
    inputs = Input("amount", "Amount", Entry.NUMBER, high=4 * limits.NUMBER), _some(state)
    gently = (
        [Input("nonlethal", "Non-lethal", Entry.FLAG)] if dialect and "nonlethal" not in dialect.lacks else []
    )
    return [
        Form("Hurt", commands.Hurt(who, 0), (*inputs, *gently), "-"),
        Form("Heal", commands.Heal(who, 0), inputs, "+"),
    ]


def _condition_forms(state: AnyState, fighter: BaseFighter) -> list[Form]:
    book, dialect, who = state.mechanics or Book(), game_of(state).dialect, (fighter.name,)
    assert dialect

    def condition(names: list[str]) -> Input:
        about = tuple(explain(book.conditions[name], dialect) for name in names)
        return Input("using", "Condition", Entry.CHOICE, tuple(names) or ("",), about=about)

    def applied(values: Mapping[str, Any]) -> commands.Apply:
        return commands.Apply(**{**values, "lasts": values["lasts"].strip() or None})

    known = condition(sorted(book.conditions, key=str.casefold))
    borne = (each.name for one in (fighter, *state.fighters.values()) for each in one.conditions)
    present = condition([name for name in dict.fromkeys(borne) if name in book.conditions])
    more = (
        Input("stacks", "Stacks", Entry.NUMBER, low=1, high=limits.NUMBER),
        Input("lasts", "Lasts (optional)", Entry.TEXT),
    )
    return [
        Form(
            "Apply a condition",
            commands.Apply(who, known.choices[0]),
            (known, _some(state), *more),
            "c",
            make=applied,
        ),
        Form("Remove a condition", commands.Remove(who, present.choices[0]), (present, _some(state)), "r"),
    ]


def _paths(record: Any, prefix: str = "") -> Iterator[tuple[str, Any, str]]:
    """Each single value or list of names on a sheet: its path, what it is now, and what it means."""
    for key, (attribute, note) in keys_of(type(record)).items():
        path, value = prefix + key, getattr(record, attribute.name)
        if path in _ELSEWHERE:
            continue
        if isinstance(value, tuple):
            yield path, [getattr(each, "name", each) for each in value], note.help
        elif note.refers:
            yield path, value and value.name, note.help
        elif has(type(value)):
            yield from _paths(value, f"{path}.")
        elif isinstance(value, Mapping):
            for name, item in value.items():
                inner = f"{path}.{name}"
                yield from _paths(item, f"{inner}.") if has(type(item)) else [(inner, item, note.help)]
        else:
            yield path, value.value if isinstance(value, Enum) else value, note.help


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


def _amend_form(fighter: BaseFighter) -> Form:
    rows = sorted(_paths(fighter.sheet), key=lambda row: "." not in row[0] or row[0].startswith("tuning."))
    now = {path: getattr(fighter, path, None) if value is None else value for path, value, _ in rows}
    if "mp" in now and now["mp"] is not None and getattr(fighter.sheet, "mp", None) is None:
        now["mp"] = None  # the fighter's is what is left, not the sheet's full amount
    now |= {f"numbers.{name}": value for name, value in fighter.numbers}
    helps = {
        path: f"{help} +NAME adds one, and -NAME drops it." if isinstance(value, list) else help
        for path, value, help in rows
    }
    about = (
        *(f"Now {_typed(value) or 'empty'}. {helps.get(path, '')}" for path, value in now.items()),
        "Type paths and values, such as skills.axes: 3, speed: 4",
    )

    def amended(values: Mapping[str, Any]) -> commands.Amend:
        path, typed = values["path"], values["value"].strip()
        changes = f"{_quoted(path)}: {_changed(now[path], typed)}" if path in now else typed
        return commands.Amend(fighter.name, f"{{{changes}}}")

    def shown(field: str, path: Any) -> dict[str, str]:
        return {"value": _typed(now.get(path, ""))} if field == "path" else {}

    inputs = (
        Input("path", "Key", Entry.CHOICE, (*now, _OTHER), about=about),
        Input("value", "Value", Entry.TEXT),
    )
    starts = {"path": (first := next(iter(now))), **shown("path", first)}
    return Form("Edit the sheet", amended(starts), inputs, "e", starts=starts, make=amended, suit=shown)


def cells_typed(state: AnyState, text: str) -> tuple[Cell, ...]:
    """The cells of `B2`, `B2:D4` or several of those. None at all unless each is on the map."""
    cells: dict[Cell, None] = {}
    for part in re.sub(r"\s*:\s*", ":", text).replace(",", " ").split():
        corners = [parse_label(corner) or (-1, -1) for corner in part.split(":", 1)]
        if not all(corner in state.board for corner in corners):
            return ()
        (left, right), (top, bottom) = ((min(each), max(each)) for each in zip(*corners, strict=True))
        cells |= {(x, y): None for y in range(top, bottom + 1) for x in range(left, right + 1)}
    return tuple(cells)


def _paint_form(state: AnyState, cell: Cell) -> Form:
    book, dialect, grounds = state.mechanics or Book(), game_of(state).dialect, state.board.legend.values()
    assert dialect
    about = tuple(
        explain(book.by_mark[each.mark], dialect)
        if each.mark in book.by_mark
        else f"Costs {each.cost} to enter."
        if each.cost
        else f"Blocks movement{' and sight' * each.opaque}."
        for each in grounds
    )
    inputs = (
        Input("terrain", "Terrain", Entry.CHOICE, tuple(each.name for each in grounds), about=about),
        Input("at", "Cells, as B2:D4", Entry.TEXT),
    )

    def painted(values: Mapping[str, Any]) -> commands.Paint:
        return commands.Paint(at=cells_typed(state, values["at"]), terrain=values["terrain"])

    bare = cell in state.board and state.board.ground(cell).name == "open"
    command = commands.Paint(at=(cell,), terrain="rough" if bare else "open")
    return Form("Paint the ground", command, inputs, "p", starts={"at": label(cell)}, make=painted)


def hand_forms(state: AnyState, fighter: BaseFighter, cell: Cell) -> list[Form]:
    if game_of(state).combat is None:
        return []
    return [
        *_health_forms(state, fighter),
        *_condition_forms(state, fighter),
        _amend_form(fighter),
        _paint_form(state, cell),
    ]


def _summary(sheet: BaseSheet) -> str:
    parts = (*(item.name for item in sheet.gear), *sheet.carried_traits, *sheet.carried_actions)
    return ", ".join(part for part in parts if part != "unarmed")


def newcomer_form(state: AnyState, cell: Cell) -> Form:
    """A sheet that names no team starts on the first that no person plays in."""
    sheets = models(state)
    played = {each.team for each in state.fighters.values() if each.control is Control.HUMAN}
    foes = next((team for team in state.teams if team not in played and team != state.scenario.party), "")

    def on_team(field: str, like: Any) -> dict[str, str]:
        return {"team": sheets[like].team or foes} if field == "like" else {}

    inputs = (
        Input("like", "Like", Entry.CHOICE, tuple(sheets), about=tuple(map(_summary, sheets.values()))),
        Input("at", "Cell", Entry.CELL),
        Input("team", "Team", Entry.TEXT),
        Input("name", "Name (optional)", Entry.TEXT),
    )
    first = next(iter(sheets))
    command = commands.AddFighter(like=first, at=cell, **on_team("like", first))
    return Form("Add a fighter", command, inputs, "a", suit=on_team)
