"""The kinds of ground, by the marks that a map is typed in."""

from enum import StrEnum


class Terrain(StrEnum):
    OPEN = "."
    WALL = "#"
    ROUGH = "~"
    COVER = "+"
    CHASM = "_"


ENTRY_COST: dict[str, int] = {Terrain.OPEN: 1, Terrain.ROUGH: 2, Terrain.COVER: 2}
"""Terrain that is not listed cannot be entered."""
