"""Gear that a game gives to everyone, such as `unarmed`, where a scenario has defined its own."""

from collections.abc import Mapping
from typing import Any

from attrs import evolve

from fistful.sim.model.sheet import Sheet
from fistful.sim.rules.game import Game
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import match


def with_redefined_gear(sheet: Sheet, game: Game, library: Mapping[str, Mapping[str, Any]]) -> Sheet:
    """The sheet with the scenario's version listed last, so that the game does not add its own."""
    for attribute, note in keys_of(type(sheet)).values():
        for name, usual in game.builtin.get(note.refers or "", {}).items():
            defined, carried = library[note.refers or ""], getattr(sheet, attribute.name)
            own = defined.get(match(name, defined) or name, usual)
            if own != usual and not match(name, [each.name for each in carried]):
                changes: dict[str, Any] = {attribute.name: (*carried, own)}
                sheet = evolve(sheet, **changes)
    return sheet
