"""The kinds of ground, by the marks that a map is typed in."""

from enum import StrEnum
from typing import NamedTuple


class Terrain(StrEnum):
    """The marks that every map knows."""

    OPEN = "."
    WALL = "#"
    ROUGH = "~"
    COVER = "+"
    CHASM = "_"


class Ground(NamedTuple):
    """A kind of ground, built in or a designer's own, as far as the map is concerned."""

    name: str
    mark: str
    cost: int | None = 1
    """The movement that it takes to enter. None: it cannot be entered."""
    opaque: bool = False
    hazard: bool = False
    """Whether something happens to whoever enters it."""
    colour: str = ""

    @property
    def like(self) -> Terrain:
        """The built-in terrain that it is, or that it most resembles."""
        if self.mark in BUILT_IN:
            return Terrain(self.mark)
        if self.cost is None:
            return Terrain.WALL if self.opaque else Terrain.CHASM
        return Terrain.OPEN if self.cost == 1 else Terrain.ROUGH


UNSEEN = Ground("unseen", " ")
"""In a team's view, ground that it has not seen. No map can be typed with its mark."""

BUILT_IN: dict[str, Ground] = {
    ground.mark: ground
    for ground in (
        Ground("open", Terrain.OPEN.value),
        Ground("wall", Terrain.WALL.value, None, opaque=True),
        Ground("rough", Terrain.ROUGH.value, 2),
        Ground("cover", Terrain.COVER.value, 2),
        Ground("chasm", Terrain.CHASM.value, None),
    )
}
