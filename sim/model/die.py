"""One kind of die, the ways to read some of them, and what a script or a person says that they show."""

from attrs import field

from fistful.sim.util.classes import frozen

HITS, ONES, DICE, SUM, HIGHEST, LOWEST = "hits", "ones", "dice", "sum", "highest", "lowest"
SET, SET_FACE = "set", "set_face"
READINGS = (HITS, ONES, DICE, SUM, HIGHEST, LOWEST, SET, SET_FACE)
"""What can be read of any roll, besides `count(FACE)` and the game's own counts."""
Faces = tuple[int, ...]


@frozen(cache_hash=True)
class Die:
    faces: Faces = (1, 2, 3, 4, 5, 6)
    success_on: int = 0
    """The lowest face that is a hit. 0: the game counts none."""
    counts: tuple[tuple[str, tuple[tuple[int, int], ...]], ...] = ()
    """The game's own counts: for each, what every face adds to it."""
    reroll: frozenset[int] = frozenset()
    """The faces that are rolled again, once."""
    explode: frozenset[int] = frozenset()
    """The faces that add one more die."""
    roll_on: frozenset[int] = frozenset()
    """The faces on which the same die is rolled again and added."""
    causes: tuple[str, str] = ("", "")
    """The trait that gives the rerolls, and the one that gives the added dice."""
    sides: int = field(init=False, eq=False, repr=False)
    is_numbered: bool = field(init=False, eq=False, repr=False)
    """Whether its faces are 1, 2, 3 and so on."""
    _weights: dict[str, dict[int, int]] = field(init=False, eq=False, repr=False)

    misses: bytes | None = field(init=False, eq=False, repr=False)
    """The faces that are no hits, if it is numbered and has no counts of its own."""

    @sides.default
    def _sides(self) -> int:
        return len(self.faces)

    @misses.default
    def _misses(self) -> bytes | None:
        is_plain = self.is_numbered and not self.counts
        return bytes(range(min(self.success_on or 256, 256))) if is_plain else None

    @is_numbered.default
    def _is_numbered(self) -> bool:
        return self.faces == tuple(range(1, len(self.faces) + 1))

    @_weights.default
    def _by_name(self) -> dict[str, dict[int, int]]:
        return {name: dict(weights) for name, weights in self.counts}

    def read(self, reading: str, faces: Faces) -> int:
        """What some faces come to. Every reading of no dice is 0."""
        if (weights := self._weights.get(reading)) is not None:
            return sum([weights.get(face, 0) for face in faces])
        if reading == HITS:
            needed = self.success_on
            return len([face for face in faces if face >= needed]) if needed else 0
        if self.roll_on and self.shows_it_rolled_on and reading == f"count.{max(self.faces)}":
            return sum(map(max(self.faces).__le__, faces))
        return read_faces(reading, faces)

    @property
    def shows_it_rolled_on(self) -> bool:
        """Whether a total tells that the die rolled on, and from which face: only its highest does so."""
        return self.roll_on == {max(self.faces)} and min(self.faces) >= 0


D6 = Die()


def read_faces(reading: str, faces: Faces) -> int:
    """A reading that needs only the faces, whatever dice show them."""
    if reading == ONES:
        return faces.count(1)
    if reading.startswith("count."):
        return faces.count(int(reading.removeprefix("count.")))
    if reading in (SET, SET_FACE):
        size, face = max(((faces.count(face), face) for face in set(faces)), default=(0, 0))
        return size if reading == SET else face
    if reading in (HIGHEST, LOWEST):
        return (max if reading == HIGHEST else min)(faces, default=0)
    return sum(faces) if reading == SUM else len(faces) if reading == DICE else 0


@frozen
class Counts:
    """A roll given without its faces."""

    successes: int
    ones: int = 0


Shown = tuple[int, ...] | Counts


@frozen
class Sides:
    """Each side's dice. A side that is left out is rolled from the seed."""

    actor: Shown | None = None
    defender: Shown | None = None


ScriptedFaces = tuple[int, ...] | Sides
