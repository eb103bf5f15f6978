"""The forms of the GM's changes: to wounds, conditions, sheets, the ground, the order and the fighters."""

import json
import re
from collections.abc import Container, Iterator, Mapping
from typing import Any

from fistful.sim.engine.choices import counted_resources, nonlethal_inputs
from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.mechanics.words import explain
from fistful.sim.model import commands
from fistful.sim.model.commands import Adjust, Command, Impair
from fistful.sim.model.sheet import Control, Sheet
from fistful.sim.model.slots import record_slots
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules import gm, placement
from fistful.sim.util import limits
from fistful.sim.util.words import fold, listed, match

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


def _some(state: State) -> Input:
    return Input("who", "Who (Space: several)", Entry.FIGHTER, tuple(zip(state.fighters)))


def _health_forms(state: State, fighter: Fighter) -> list[Form]:
    """The amount starts at 0, so that `+3` and `3` mean the same."""
    who, tracks = (fighter.name,), tuple(state.game.file.tracks)
    inputs = [Input("amount", "Amount", Entry.NUMBER, high=4 * limits.NUMBER), _some(state)]
    inputs += [Input("track", "Track", Entry.CHOICE, tracks)] * (len(tracks) > 1)
    track = tracks[0] if tracks[1:] else None
    return [
        Form("Hurt", commands.Hurt(who, 0, track=track), (*inputs, *nonlethal_inputs(state)), "-"),
        Form("Heal", commands.Heal(who, 0, track), tuple(inputs), "+"),
    ]


def _condition_forms(state: State, fighter: Fighter) -> list[Form]:
    definitions, who = state.mechanics, (fighter.name,)

    def condition(names: list[str]) -> Input:
        about = tuple(explain(definitions.conditions[name], state.game.names) for name in names)
        return Input("using", "Condition", Entry.CHOICE, tuple(names) or ("",), about=about)

    known = condition(sorted(definitions.conditions, key=str.casefold))
    borne = (each.name for one in (fighter, *state.fighters.values()) for each in one.conditions)
    present = condition([name for name in dict.fromkeys(borne) if name in definitions.conditions])
    more = (
        Input("stacks", "Stacks", Entry.NUMBER, low=1, high=limits.NUMBER),
        Input("lasts", "Lasts (optional)", Entry.TEXT),
    )
    return [
        Form("Apply a condition", commands.Apply(who, known.choices[0]), (known, _some(state), *more), "c"),
        Form("Remove a condition", commands.Remove(who, present.choices[0]), (present, _some(state)), "r"),
    ]


def cells_typed(state: State, text: str) -> tuple[Cell, ...]:
    """The cells of `B2`, `B2:D4` or several of those. None at all unless each is on the map."""
    cells: dict[Cell, None] = {}
    for part in re.sub(r"\s*:\s*", ":", text).replace(",", " ").split():
        corners = [parse_label(corner) or (-1, -1) for corner in part.split(":", 1)]
        if not all(corner in state.board for corner in corners):
            return ()
        (left, right), (top, bottom) = ((min(each), max(each)) for each in zip(*corners, strict=True))
        cells |= {(x, y): None for y in range(top, bottom + 1) for x in range(left, right + 1)}
    return tuple(cells)


def _paint_form(state: State, cell: Cell) -> Form:
    definitions, grounds = state.mechanics, state.board.legend.values()
    about = tuple(
        explain(definitions.by_mark[each.mark], state.game.names)
        if each.mark in definitions.by_mark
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


def _summary(sheet: Sheet) -> str:
    parts = (*(item.name for item in sheet.gear), *sheet.carried_traits, *sheet.carried_actions)
    return ", ".join(part for part in parts if part != "unarmed")


def _newcomer_form(state: State, cell: Cell) -> Form:
    """A sheet that names no team starts on the first that no person plays in."""
    sheets = gm.models(state)
    played = {each.team for each in state.fighters.values() if each.control is Control.HUMAN}
    foes = next((team for team in state.teams if team not in played and team != state.scenario.party), "")

    def from_sheet(field: str, like: Any) -> dict[str, Any]:
        return {"team": sheets[like].team or foes, "hidden": sheets[like].hidden} if field == "like" else {}

    inputs = (
        Input("like", "Like", Entry.CHOICE, tuple(sheets), about=tuple(map(_summary, sheets.values()))),
        Input("at", "Cell", Entry.CELL),
        Input("team", "Team", Entry.TEXT),
        Input("name", "Name (optional)", Entry.TEXT),
        Input("hidden", "Hidden", Entry.FLAG),
    )
    first = next(iter(sheets))
    command = commands.AddFighter(like=first, at=cell, **from_sheet("like", first))
    return Form("Add a fighter", command, inputs, "a", suit=from_sheet)


def _number_forms(state: State, fighter: Fighter) -> Iterator[Form]:
    """The GM's changes to what a fighter has left, and to its attributes."""
    game = state.game
    has_kinds = game.first_track.nonlethal
    labels = {"lethal": "Lethal", "nonlethal": "Non-lethal"} if has_kinds else {"hp_left": "HP"}
    spent = [name for name in ("ap", "mp") if name in map(fold, counted_resources(game))]
    labels |= {name: name.upper() for name in spent}
    highs = {"ap": 100, "mp": limits.NUMBER}
    inputs = tuple(
        Input(name, label, Entry.NUMBER, high=highs.get(name, fighter.hp)) for name, label in labels.items()
    )
    title = listed(("Wounds" if has_kinds else "Set HP", *map(str.upper, spent)))
    yield Form(title, Adjust(fighter.name, **{name: getattr(fighter, name) for name in labels}), inputs, "w")
    if stats := game.names.attributes:
        ability = (
            Input("stat", "Attribute", Entry.CHOICE, stats),
            Input("points", "Points lost", Entry.NUMBER, low=-limits.NUMBER, high=limits.NUMBER),
        )
        first = "strength" if "strength" in stats else stats[0]
        yield Form("Ability damage", Impair(fighter.name, first), ability, "i")


def gm_forms(state: State, fighter: Fighter, cell: Cell) -> list[Form]:
    """The GM's changes, set up for one fighter and one cell, or the nearest that is free."""
    taken = {other.at for other in state.fighters.values() if other.at}
    free = (cell in state.board and placement.nearest_free(state.board, cell, taken)) or cell
    name = fighter.name
    who = Input("who", "Fighter", Entry.FIGHTER, tuple(state.fighters))
    place = state.order.index(name) + 1 if name in state.order else 1
    bonus = (
        Input("name", "Name", Entry.TEXT),
        Input("value", "Value", Entry.NUMBER, low=-20, high=20),
        Input("rounds", "Rounds (0: next roll)", Entry.NUMBER, high=limits.ROUNDS),
    )
    position = Input("position", "Place", Entry.NUMBER, low=1, high=len(state.order))
    return [
        *_health_forms(state, fighter),
        *_condition_forms(state, fighter),
        amend_form(fighter, state.game.names.resources),
        _paint_form(state, cell),
        *_number_forms(state, fighter),
        Form("Bonus or penalty", commands.Grant(name, value=1), (*bonus, who), "b"),
        Form("Move anyone", commands.Place(name, to=free), (who, Input("to", "Cell", Entry.CELL)), "m"),
        Form("Turn order", commands.Reorder(name, place), (who, position), "o"),
        _newcomer_form(state, free),
        Form("Remove a fighter", commands.RemoveFighter(name), (who,), "x"),
        Form("Write a note", commands.Note(), (Input("text", "Note", Entry.TEXT),), "n"),
    ]


def is_for_gm(state: State, fighter: Fighter, command: Command) -> bool:
    """Whether it is one of the GM's changes or the talk around them, and so no move of a player's."""
    own = (type(form.command) for form in gm_forms(state, fighter, (0, 0)))
    return type(command) in (*gm.DECIDERS, *own)
