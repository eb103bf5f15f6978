"""Where a bot can stand this turn, and how it gets nearer to where it wants to be."""

from functools import cached_property

from sim.bots.playbook import Arm
from sim.commands import Move
from sim.games import game_of
from sim.grid import Cell
from sim.grid.masks import Mask
from sim.grid.paths import Paths
from sim.movement import crowded, paths
from sim.state import AnyState, BaseFighter


class Footwork:
    """One decision's view of the ground. Nothing is worked out until it is asked for."""

    def __init__(self, state: AnyState, me: BaseFighter) -> None:
        self.state, self.me, self.board = state, me, state.board
        self.pinned = game_of(state).pinned(me) is not None
        self.movement = 0 if self.pinned else me.movement

    @cached_property
    def paths(self) -> Paths:
        return paths(self.state, self.me)

    @cached_property
    def free(self) -> Mask:
        """The cells it could stop in, its own included."""
        layout = self.board.layout
        return ~layout.mask(crowded(self.state, self.me)) | layout.bit(self.me.cell)

    def stops(self) -> list[tuple[Cell, int]]:
        """The cells it can stop in this turn, its own first, with their costs."""
        cells = self.board.layout.cells
        return [
            (cell, cost) for cost, ring in self.paths.rings(self.movement) for cell in cells(ring & self.free)
        ]

    def nearest(self, goal: Mask, budget: int | None, seeing: Cell | None = None) -> tuple[int, Cell] | None:
        """The cheapest free cell of `goal`, in sight of `seeing` if that is given, and its cost."""
        return self._nearest(self.paths, goal & self.free, budget, seeing)

    def _nearest(
        self, ways: Paths, goal: Mask, budget: int | None, seeing: Cell | None
    ) -> tuple[int, Cell] | None:
        board, here = self.board, self.me.cell
        for cost, ring in ways.rings(budget) if goal else ():
            if ring & goal:
                found = [c for c in board.layout.cells(ring & goal) if not seeing or board.sees(c, seeing)]
                if found:
                    return cost, min(
                        found, key=lambda cell: board.geometry.bearing(seeing or here, cell, here)
                    )
        return None

    def spot(self, target: Cell, arm: Arm, budget: int | None) -> tuple[int, Cell] | None:
        """The cheapest cell from which `arm` reaches `target`, and its cost."""
        return self.nearest(self.board.band(target, arm.near, arm.far), budget, target)

    def way_to(self, goal: Mask, seeing: Cell | None = None) -> list[tuple[Cell, ...]]:
        """The route to the nearest cell of `goal`, in a list that is empty if the terrain bars it.

        If fighters bar the way or fill every such cell, it is the route there would be without them.
        """
        for ways, wanted in ((self.paths, goal & self.free), (Paths(self.board, self.me.cell), goal)):
            if (found := self._nearest(ways, wanted, None, seeing)) and (route := ways.route(found[1])):
                return [route.cells]
        return []

    def along(self, route: tuple[Cell, ...], budget: int | None = None) -> Move | None:
        """The move that gets farthest along a route, stepping beside it if its own cells are taken."""
        board, here = self.board, self.me.cell
        budget = self.movement if budget is None else budget
        in_reach = self.paths.within(budget) & self.free
        ahead = route[:budget]
        for index in reversed(range(len(ahead))):
            cell = ahead[index]
            if board.layout.bit(cell) & in_reach:
                return Move(self.me.name, to=cell)
            aim = route[min(index + 1, len(route) - 1)]
            beside = [way.to for way in board.exits(aim) if board.layout.bit(way.to) & in_reach]
            if here in beside:
                return None
            if beside:
                return Move(
                    self.me.name, to=min(beside, key=lambda c: board.geometry.bearing(here, c, route[-1]))
                )
        return None
