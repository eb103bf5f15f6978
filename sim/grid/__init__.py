"""Square and hex maps: geometry, terrain, sight and paths."""

from fistful.sim.grid.board import Board
from fistful.sim.grid.geometry import Cell, Diagonals, Grid, column_label, label, parse_label
from fistful.sim.grid.terrain import Ground, Terrain

__all__ = ["Board", "Cell", "Diagonals", "Grid", "Ground", "Terrain", "column_label", "label", "parse_label"]
