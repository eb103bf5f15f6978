"""What a game's part tells the lab of the things that the game's file does not show."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from fistful.sim.model.gear import Weapon
from fistful.sim.model.sheet import Sheet

Namer = Callable[[Any], str | None]
"""Gives the name of what an event's `who` used, if it used anything."""


class Point(NamedTuple):
    """A number on a sheet that one could add 1 to."""

    label: str
    path: tuple[str, ...]
    """From the sheet to the number, by key, or by the name of an item in a list."""
    unset: int = 0
    """What the number counts as where the sheet leaves it out."""


class LabHooks(NamedTuple):
    uses: Mapping[Any, Namer] = {}
    """Its events that a batch counts as the use of something."""
    points: Callable[[Any], Iterable[Point]] = lambda sheet: ()
    options: Callable[[Any], Iterable[str]] = lambda sheet: ()
    """What a sheet could use in a fight, besides weapons and spells."""
    left_out: Callable[[Any], Iterable[str]] = lambda sheet: ()
    """What a sheet has that `simple` never uses, such as `grapple skill`."""
    armed: Callable[[Any, Weapon, int], Sheet] | None = None
    """If it makes a sheet's weapons: the sheet with only this one, at this level of skill."""
    weapon_word: str = "weapon"
