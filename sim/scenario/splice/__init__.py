"""Changes to a scenario's map and fighters, made in its own text so that nothing else in it moves."""

from fistful.sim.scenario.splice.fighters import add_fighter, free_name, place
from fistful.sim.scenario.splice.ground import paint, resize, set_grid
from fistful.sim.scenario.splice.sketch import Piece, Sketch, sketch_of
from fistful.sim.scenario.splice.spans import Refused

__all__ = [
    "Piece",
    "Refused",
    "Sketch",
    "add_fighter",
    "free_name",
    "paint",
    "place",
    "resize",
    "set_grid",
    "sketch_of",
]
