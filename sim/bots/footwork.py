"""Where a bot can stand this turn, and how it gets nearer to where it wants to be."""

from collections.abc import Iterator

from fistful.sim.grid import Cell
from fistful.sim.grid.masks import Mask
from fistful.sim.grid.paths import Paths
from fistful.sim.model.commands import Move
from fistful.sim.model.state import AnyState, BaseFighter
from fistful.sim.rules.movement import paths_and_room
from fistful.sim.rules.registry import game_of


class Footwork:
    """One decision's view of the ground."""

    __slots__ = ("board", "free", "here", "movement", "name", "paths", "pinned")

    def __init__(self, state: AnyState, me: BaseFighter) -> None:
        self.board, self.name, self.here = state.board, me.name, me.cell
        self.pinned = game_of(state).pinned(me) is not None
        self.movement = 0 if self.pinned else me.movement
        self.paths, free = paths_and_room(state, me)
        self.free = free | self.board.layout.bit(self.here)
        """The cells it could stop in, its own included."""

    def stops(self) -> Mask:
        """The cells it can stop in this turn, its own included."""
        return self.paths.within(self.movement) & self.free

    def move_to(self, cell: Cell | None) -> Move | None:
        return None if cell is None or cell == self.here else Move(self.name, to=cell)

    def nearest(self, goal: Mask, seeing: Cell | None = None, facing: Cell | None = None) -> Cell | None:
        """The cheapest cell of `goal` that it can stop in this turn, and that is in sight of `seeing`."""
        return self._nearest(self.paths, goal & self.free, self.movement, seeing, facing)

    def _nearest(
        self, ways: Paths, goal: Mask, budget: int | None, seeing: Cell | None, facing: Cell | None = None
    ) -> Cell | None:
        board, here, cost = self.board, self.here, 0
        while found := ways.first(goal, cost, budget):
            cost, ring = found[0] + 1, found[1]
            cells = [cell for cell in board.layout.cells(ring) if not seeing or board.sees(cell, seeing)]
            if len(cells) > 1:
                origin = seeing or facing or here
                return min(cells, key=lambda cell: board.bearing(origin, cell, here))
            if cells:
                return cells[0]
        return None

    def ways_to(self, goal: Mask, seeing: Cell | None = None) -> Iterator[tuple[Cell, ...]]:
        """The route to the nearest cell of `goal`, however far, unless the terrain bars it.

        If fighters bar the way or fill every such cell, it is the route there would be without them.
        """
        ways = self.paths
        cell = self._nearest(ways, goal & self.free, None, seeing)
        if cell is None:
            ways = self.board.paths(self.here, False, 0)
            cell = self._nearest(ways, goal, None, seeing)
        if cell and (route := ways.route(cell)):
            yield route.cells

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
