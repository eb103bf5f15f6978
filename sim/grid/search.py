"""What every search for cheapest ways shares: the routes that it finds, and how they are read back."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Generic, NamedTuple, Protocol, TypeVar

from fistful.sim.grid.cells import Cell
from fistful.sim.grid.masks import Layout, Mask

Node = TypeVar("Node")


class Exit(NamedTuple):
    to: Cell
    alternates: bool
    """Whether the step is a diagonal under the alternating rule."""


class Walkable(Protocol):
    """What a search needs of a board."""

    layout: Layout
    rows: tuple[str, ...]
    costs: dict[str, int]
    by_cost: list[tuple[int, Mask]]
    passable: Mask
    hazards: Mask

    @property
    def exits(self) -> Callable[[Cell], tuple[Exit, ...]]: ...
    @property
    def exits_toward(self) -> Callable[[Cell, Cell], list[Exit]]: ...
    def spread(self, cells: Mask) -> tuple[Mask, Mask]: ...


class Route(NamedTuple):
    cells: tuple[Cell, ...]
    """From the first cell entered to the last."""
    cost: int
    odd_diagonal: bool
    """Whether the next alternating diagonal costs extra."""


def walk(board: Walkable, start: Cell, cells: Iterable[Cell], odd_diagonal: bool) -> Route | None:
    """The route through exactly these cells, if the terrain allows each step."""
    cells, cost = tuple(cells), 0
    for cell in cells:
        way = next((way for way in board.exits(start) if way.to == cell), None)
        if way is None:
            return None
        cost += board.costs[board.rows[cell[1]][cell[0]]] + (way.alternates and odd_diagonal)
        start, odd_diagonal = cell, odd_diagonal != way.alternates
    return Route(cells, cost, odd_diagonal)


class Search(ABC, Generic[Node]):
    """The cheapest ways from one cell, explored as far as they are asked about.

    A path may enter a dead end, but not leave it. Its first step is to one of `ways_out`.
    """

    @abstractmethod
    def reached(self, goal: Mask) -> Iterator[list[Cell]]:
        """The cells of `goal` that cost the same to reach, cheapest first, each lot in reading order."""

    @abstractmethod
    def route(self, to: Cell) -> Route | None:
        """The cheapest route. Among equals it leaves the next diagonal cheap, and keeps a straight line."""

    @abstractmethod
    def _end(self, cell: Cell) -> Node:
        """Where the route to a cell that has been reached ends."""

    @abstractmethod
    def _back(self, node: Node) -> tuple[tuple[Cell, ...], Node] | None:
        """The cells that lead to a node from the one before it on its route, and that. None at the start."""

    def _cells_to(self, node: Node) -> tuple[Cell, ...]:
        legs = []
        while step := self._back(node):
            legs.append(step[0])
            node = step[1]
        return tuple(chain.from_iterable(reversed(legs)))

    def openings(self, goal: Mask, length: int) -> dict[tuple[Cell, ...], list[Cell]]:
        """The first `length` cells of the routes to the cells of `goal`, and which cells each leads to.

        Routes that have met share the rest of their way back, so each node is traced once.
        """
        found: dict[tuple[Cell, ...], list[Cell]] = {}
        known: dict[Node, tuple[Cell, ...]] = {}
        for cells in self.reached(goal):
            for end in cells:
                node, trail = self._end(end), []
                while node not in known and (step := self._back(node)):
                    trail.append((node, step[0]))
                    node = step[1]
                opening = known.get(node, ())
                for node, leg in reversed(trail):
                    known[node] = opening = opening if len(opening) == length else (opening + leg)[:length]
                found.setdefault(opening, []).append(end)
        return found
