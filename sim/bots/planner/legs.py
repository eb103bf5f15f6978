"""Where the planner can stop in this turn, by how many actions it spends on running."""

from collections.abc import Iterator

from fistful.sim.bots.planner.reach import SPRINTS
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.grid import Cell
from fistful.sim.grid.masks import Mask
from fistful.sim.model.commands import Command, Move
from fistful.sim.model.state import State
from fistful.sim.rules.movement import paths_of, pinned, room_for


class Legs:
    def __init__(self, worth: Worth, shunned: Mask = 0, sprints: int = SPRINTS, still: bool = False) -> None:
        """It enters no `shunned` cell."""
        state, me, book = worth.state, worth.me, worth.book
        self.state, self.me, self.board = state, me, state.board
        self.here = self.board.layout.bit(me.cell)
        self.facing = worth.foes[0].cell if worth.foes else me.cell
        still = still or pinned(state, me) is not None
        self.sprint = None if still or not book.actions(me) else book.sprint(state, me)
        pace, sprints = (self.sprint[1], min(sprints, book.actions(me))) if self.sprint else (0, 0)
        self.budgets = [0 if still else me.movement + count * pace for count in range(sprints + 1)]
        self.paths, free = paths_of(state, me, self.budgets[-1]), room_for(state, me)
        if shunned:
            start, odd, dead_ends, ways_out = self.paths.origin
            self.paths = self.board.paths(start, odd, dead_ends | shunned, ways_out)
        allowed = (worth.aims.post if worth.aims.post & self.here else -1) & free & ~shunned
        self.stops = [self.paths.within(budget) & allowed | self.here for budget in self.budgets]

    def ends(self, stands: Mask, sprints: int) -> Mask:
        """Where it can stop after calling at one of these cells."""
        return self.paths.by_way_of(stands, self.budgets[sprints]) & self.stops[sprints]

    def by_cost(self, cells: Mask) -> Iterator[tuple[int, Cell]]:
        """Cheapest first. Ties go by the bearing of the nearest enemy, which favours no side of the map."""
        here, board = self.me.cell, self.board
        for cost, ring in self.paths.rings(self.budgets[-1]):
            found = board.layout.cells(ring & cells)
            for cell in sorted(found, key=lambda each: board.bearing(here, each, self.facing)):
                yield cost, cell

    def nearest(self, cells: Mask) -> Mask:
        """The one of these cells that it would go to, or none."""
        return next((self.board.layout.bit(cell) for _, cell in self.by_cost(cells)), 0)

    def arrived(self, cells: Mask, sprints: int) -> State:
        """The fight with the planner in the nearest of these cells, having paid for the way."""
        state, (cost, cell) = self.state.copy(), next(self.by_cost(cells))
        me = state.fighters[self.me.name]
        me.at, me.moved, me.movement = cell, me.moved + cost, self.budgets[sprints] - cost
        if sprints:
            me.set_resource("ap", me.resource("ap") - sprints)
        return state

    def toward(self, cells: Mask, sprints: int = 0, ends: Mask = 0) -> Command | None:
        """The first step to the nearest of the cells that leaves one of `ends` in reach. None once there."""
        bit = self.board.layout.bit
        cost, cell = next(
            way for way in self.by_cost(cells) if not ends or self.ends(bit(way[1]), sprints) & ends
        )
        if cost > self.budgets[0] and self.sprint:
            return self.sprint[0]
        return Move(self.me.name, to=cell) if cost else None
