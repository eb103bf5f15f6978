"""The forms of the GM's changes to wounds, conditions and the ground, and for bringing fighters in."""

import re
from collections.abc import Mapping
from typing import Any

from fistful.sim.engine.amend_form import amend_form
from fistful.sim.engine.attack_forms import nonlethal_inputs
from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.mechanics.words import explain
from fistful.sim.model import commands
from fistful.sim.model.sheet import Control, Sheet
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.views import Entry, Form, Input
from fistful.sim.rules.gm import models
from fistful.sim.util import limits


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
    book, who = state.mechanics, (fighter.name,)

    def condition(names: list[str]) -> Input:
        about = tuple(explain(book.conditions[name], state.game.names) for name in names)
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
    book, grounds = state.mechanics, state.board.legend.values()
    about = tuple(
        explain(book.by_mark[each.mark], state.game.names)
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


def hand_forms(state: State, fighter: Fighter, cell: Cell) -> list[Form]:
    return [
        *_health_forms(state, fighter),
        *_condition_forms(state, fighter),
        amend_form(fighter, state.game.names.resources),
        _paint_form(state, cell),
    ]


def _summary(sheet: Sheet) -> str:
    parts = (*(item.name for item in sheet.gear), *sheet.carried_traits, *sheet.carried_actions)
    return ", ".join(part for part in parts if part != "unarmed")


def newcomer_form(state: State, cell: Cell) -> Form:
    """A sheet that names no team starts on the first that no person plays in."""
    sheets = models(state)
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
