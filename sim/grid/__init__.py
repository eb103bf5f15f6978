"""Square and hex maps: geometry, terrain, sight and paths."""

from fistful.sim.grid.board import BUILT_IN, UNSEEN, Board, Ground, Terrain
from fistful.sim.grid.geometry import Cell, Diagonals, Grid, column_label, label, parse_label
from fistful.sim.grid.paths import Mask, Paths, Route, walk

__all__ = ["BUILT_IN", "UNSEEN", "Board", "Ground", "Mask", "Paths", "Route", "Terrain", "walk"]
__all__ += ["Cell", "Diagonals", "Grid", "column_label", "label", "parse_label"]
