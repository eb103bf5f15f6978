"""The names that one game lends to a designer's mechanics."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from attrs import field, frozen

COMMON_NAMES = ("hp", "hp_left", "tier", "ap", "speed", "moved")
"""What a formula can read of a fighter in every game, besides `size`, `terrain` and own numbers."""
COMMON_BANS = ("act", "move", "defend", "weapons")


@frozen(kw_only=True, eq=False)
class GameNames:
    attributes: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """What else a formula can read of a fighter, besides its skills and `COMMON_NAMES`."""
    skills: tuple[str, ...] = ()
    """Those that the rules name."""
    skills_of: Callable[[Any], Iterable[str]]
    """The skills that a sheet, with its gear, names."""
    modifiers: tuple[str, ...]
    """What a trait can modify, besides attributes."""
    resources: tuple[str, ...] = ("ap", "movement")
    """What can be paid and gained, besides own numbers."""
    defences: tuple[str, ...] = ()
    """The words that `defence` can be."""
    bans: tuple[str, ...] = COMMON_BANS
    """What `cannot` takes, besides the name of an action."""
    damage_types: tuple[str, ...] = ("pure",)
    weapon_numbers: tuple[str, ...]
    """What can follow `weapon.` in a formula."""
    formulas: tuple[str, ...]
    """The keys of `rules.formulas`."""
    lacks: Mapping[str, str] = field(factory=dict)
    """Names and keys of other games, each with what this one lacks for it, such as `armour`."""
    phrases: Mapping[str, str] = field(factory=dict)
    """How `mechanics.words` puts a modifier that is not a number of dice here: `{signed} guard`."""
