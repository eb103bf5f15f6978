"""What dice show, as a script or a person gives it."""

from fistful.sim.util.classes import frozen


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
