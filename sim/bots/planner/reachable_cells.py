"""Where the planner can stop in this turn, and where others could strike in their next."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from fistful.sim.bots.planner.situation import CLOSE, Situation
from fistful.sim.grid import Board, Cell, Mask, Paths
from fistful.sim.model.commands import Command, Move, Sprint
from fistful.sim.model.state import Fighter, State, copier
from fistful.sim.rules.movement import paths_of, room_for

SPRINTS = 3
"""The most actions that it imagines anyone spending on running."""
HORIZON = 60
"""The dearest way that it weighs cell by cell. Toward anything farther it just marches."""


class ReachableCells:
    def __init__(self, seen: Situation, shunned: Mask = 0, still: bool = False) -> None:
        """It enters no `shunned` cell."""
        state, me, pace = seen.state, seen.me.fighter, seen.values.pace
        self.state, self.me, self.board = state, me, seen.board
        self.here, self.facing = seen.here, seen.facing
        still = still or seen.me.profile.speed is None or bool(me.held_by)
        can_sprint = pace and not still and "act" not in seen.me.profile.traits.bans
        sprints = min(SPRINTS, me.ap) if can_sprint else 0
        self.budgets = [0 if still else me.movement + count * pace for count in range(sprints + 1)]
        self.paths = paths_of(state, me, self.budgets[-1])
        if shunned:
            start, odd, dead_ends, ways_out = self.paths.origin
            self.paths = self.board.paths(start, odd, dead_ends | shunned, ways_out)
        self.allowed = (seen.post if seen.post & self.here else -1) & room_for(state, me) & ~shunned
        self.stops = [self.paths.within(budget) & self.allowed | self.here for budget in self.budgets]
        """By how many actions it spends on running."""

    def soonest(self, cells: Mask) -> tuple[Mask, int]:
        """Those of the cells that take the fewest sprints, and how many."""
        for sprints, stops in enumerate(self.stops):
            if cells & stops:
                return cells & stops, sprints
        return 0, 0

    def within(self, at: Cell, near: int, far: int) -> Mask:
        """Where it can stop that is in range and in sight of a cell."""
        return self.board.seeing(at, self.board.band(at, near, far) & self.stops[-1])

    def ends(self, stands: Mask, sprints: int) -> Mask:
        """Where it can stop after calling at one of these cells."""
        if stands & self.here:
            return self.stops[sprints]
        return _by_way_of(self.paths, stands, self.budgets[sprints]) & self.stops[sprints]

    def by_cost(self, cells: Mask) -> Iterator[tuple[int, Cell]]:
        """Cheapest first. Ties go by the bearing of the nearest enemy, which favours no side of the map."""
        here, board = self.me.cell, self.board
        for cost, ring in self.paths.rings(self.budgets[-1]):
            if ring & cells:
                found = board.layout.cells(ring & cells)
                if found[1:]:
                    found.sort(key=lambda each: board.bearing(here, each, self.facing))
                for cell in found:
                    yield cost, cell

    def nearest(self, cells: Mask) -> Cell:
        return next(self.by_cost(cells))[1]

    def arrived(self, cells: Mask) -> tuple[State, Fighter]:
        """The fight with the planner in the nearest of these cells. Nothing in it may be changed."""
        (cost, cell), state, me = next(self.by_cost(cells)), copier(State)(self.state), self.me.copy()
        me.at, me.moved, me.movement = cell, me.moved + cost, me.sheet.speed
        state.fighters = {**state.fighters, me.name: me}
        return state, me

    def toward(self, cells: Mask, sprints: int = 0, ends: Mask = 0) -> Command | None:
        """The first step to the nearest of the cells that leaves one of `ends` in reach. None once there."""
        if cells & self.here:
            return None
        bit = self.board.layout.bit
        usable = (way for way in self.by_cost(cells) if not ends or self.ends(bit(way[1]), sprints) & ends)
        cost, cell = next(usable, None) or next(self.by_cost(cells))
        return Sprint(self.me.name) if cost > self.budgets[0] else Move(self.me.name, to=cell)


_by_way_of = lru_cache(maxsize=2048)(Paths.by_way_of)


@lru_cache(maxsize=4096)
def strike_zones(
    board: Board, start: Cell, speed: int | None, pace: int, spare: int, far: int, bars: Mask, taken: Mask
) -> list[Mask]:
    """The cells that someone could attack next turn, by how many of its `spare` actions it runs with.

    Its enemies are the `bars` to its way, and it stops in no `taken` cell.
    """
    if speed is None:
        return [board.band(start, 0, far)]
    sprints = min(SPRINTS, spare) if pace and spare > 0 else 0
    budgets, zones = [speed + count * pace for count in range(sprints + 1)], []
    if far > CLOSE:
        return [board.band(start, 0, far + budget) for budget in budgets]
    for budget in budgets:
        cells = board.paths(start, False, bars).within(budget) & ~taken | board.layout.bit(start)
        for _ in range(max(1, far)):
            plain, diagonal = board.spread(cells)
            cells |= (plain | diagonal) & board.clear
        zones.append(cells)
    return zones


@lru_cache(maxsize=64)
def rings_round(
    board: Board, goal: Mask, tolls: tuple[tuple[int, Mask], ...], cells: Mask, horizon: int = HORIZON
) -> list[tuple[int, Mask]]:
    """These cells by what it costs to get from them to the goal."""
    found = []
    for cost, ring in enumerate(islice(board.toward(goal, tolls), horizon)):
        if ring & cells:
            found.append((cost, ring & cells))
            if not (cells := cells & ~ring):
                break
    return found
