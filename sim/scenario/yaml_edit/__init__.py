"""Changes to a scenario's map and fighters, made in its own text so that nothing else in it moves."""

from fistful.sim.scenario.yaml_edit.edits import Refused
from fistful.sim.scenario.yaml_edit.fighters import add_fighter, copy_fighter, place, remove_fighter
from fistful.sim.scenario.yaml_edit.ground import paint, resize, set_grid
from fistful.sim.scenario.yaml_edit.sheets import include
from fistful.sim.scenario.yaml_edit.sketch import Piece, Sketch, sketch_of

__all__ = [
    "Piece",
    "Refused",
    "Sketch",
    "add_fighter",
    "copy_fighter",
    "include",
    "paint",
    "place",
    "remove_fighter",
    "resize",
    "set_grid",
    "sketch_of",
]
