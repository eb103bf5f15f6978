"""Where a bot can stand this turn, and how it gets nearer to where it wants to be."""

from collections.abc import Iterator
from functools import reduce
from itertools import islice
from operator import or_
from typing import Any

from fistful.sim.grid import Cell, Mask
from fistful.sim.grid.paths import Search
from fistful.sim.model.commands import Command, Move, Sprint
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.movement import paths_of, pinned, room_for

TRIED_SINGLY = 4


Trail = tuple[Cell, ...]
"""The cells of a route."""


class Footwork:
    """One decision's view of the ground."""

    __slots__ = ("board", "free", "here", "movement", "name", "paths", "pinned")

    def __init__(self, state: State, me: Fighter) -> None:
        self.board, self.name, self.here = state.board, me.name, me.cell
        self.pinned = pinned(state, me) is not None
        self.movement = 0 if self.pinned else me.movement
        self.paths, free = paths_of(state, me), room_for(state, me)
        self.free = free | self.board.layout.bit(self.here)
        """The cells it could stop in, its own included."""

    def move_to(self, cell: Cell | None) -> Move | None:
        return None if cell is None or cell == self.here else Move(self.name, to=cell)

    def _straightest(self, cells: list[Cell], origin: Cell | None) -> Cell:
        if len(cells) == 1:
            return cells[0]
        bearing, here = self.board.bearing, self.here
        bearings = [bearing(origin or here, cell, here) for cell in cells]
        return cells[bearings.index(min(bearings))]

    def _nearest(self, ways: Search[Any], goal: Mask, seeing: Cell | None) -> Cell | None:
        board = self.board
        for cells in ways.reached(goal):
            if seeing:
                cells = [cell for cell in cells if board.sees(cell, seeing)]
            if cells:
                return self._straightest(cells, seeing)
        return None

    def _searches(self, goal: Mask) -> Iterator[tuple[Search[Any], Mask]]:
        """Its ways to the free cells of `goal`, then the ways there would be with nobody about."""
        board = self.board
        yield board.far(self.paths), goal & self.free
        yield board.far(board.paths(self.here, False, 0)), goal

    def way_to(self, goal: Mask, seeing: Cell | None = None) -> Trail | None:
        """The route to the nearest cell of `goal`, however far, unless the terrain bars it.

        If fighters bar the way or fill every such cell, it is the route there would be without them.
        """
        for ways, cells in self._searches(goal):
            if (cell := self._nearest(ways, cells, seeing)) and (route := ways.route(cell)):
                return route.cells
        return None

    def ways_to(self, goals: Iterator[tuple[Mask, Cell]], budget: int) -> Iterator[Trail]:
        """The way to each goal in turn, in sight of its cell, for a caller who stops at one that it can use.

        After a few it must be hemmed in, so those that `budget` would not get it along are left out.
        """
        if self.paths.within(budget) & self.free == self.board.layout.bit(self.here):
            return
        for goal, seeing in islice(goals, TRIED_SINGLY):
            if way := self.way_to(goal, seeing):
                yield way
        rest = list(goals)
        usable = self._usable(reduce(or_, (goal for goal, _ in rest)), budget) if rest else 0
        for goal, seeing in rest:
            if goal & usable and (way := self.way_to(goal, seeing)):
                yield way

    def _usable(self, goal: Mask, budget: int) -> Mask:
        """The cells of `goal` that it stands in, or on whose route it could make some headway."""
        layout = self.board.layout
        usable, last = layout.bit(self.here), None
        for ways, _ in self._searches(goal):
            for opening, cells in ways.openings(goal, budget + 1).items() if ways is not last else ():
                if any(self.along(opening, each) for each in {self.movement, budget}):
                    usable |= layout.mask(cells)
            last = ways
        return usable

    def follow(self, way: Trail, pace: int, actions: int) -> Command | None:
        """Walk along a route, after any sprints that get it farther. An action buys `pace` cells."""
        if self.pinned:
            return None
        move = self.along(way)
        farther = pace and self.along(way, self.movement + pace * actions) not in (None, move)
        return Sprint(self.name) if farther else move

    def along(self, route: tuple[Cell, ...], budget: int | None = None) -> Move | None:
        """The move that gets farthest along a route, stepping beside it if its own cells are taken."""
        board, here, bit = self.board, self.here, self.board.layout.bit
        budget = self.movement if budget is None else budget
        in_reach = self.paths.within(budget) & self.free
        for index in reversed(range(min(budget, len(route)))):
            if bit(route[index]) & in_reach:
                return self.move_to(route[index])
            aim = route[min(index + 1, len(route) - 1)]
            beside = [way.to for way in board.exits(aim) if bit(way.to) & in_reach]
            if here in beside:
                return None
            if beside:
                return self.move_to(min(beside, key=lambda cell: board.bearing(here, cell, route[-1])))
        return None
