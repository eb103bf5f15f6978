"""Square and hex maps: geometry, terrain, sight and paths."""

from sim.grid.board import Board
from sim.grid.cells import Cell, column_label, label, parse_label
from sim.grid.geometry import Diagonals, Grid
from sim.grid.terrain import Terrain

__all__ = ["Board", "Cell", "Diagonals", "Grid", "Terrain", "column_label", "label", "parse_label"]
