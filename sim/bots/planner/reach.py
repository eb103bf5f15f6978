"""Who could get where, and strike whom from there, as the planner sees the ground."""

from collections.abc import Iterator, Sequence
from itertools import islice

from fistful.sim.bots.planner.feats import Feat
from fistful.sim.grid import Cell
from fistful.sim.grid.masks import Mask
from fistful.sim.grid.paths import Paths, Route
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.movement import pinned
from fistful.sim.rules.playbook import Arm, Playbook, Prospect
from fistful.sim.rules.scope import turn_number

HORIZON = 80
"""The dearest way that it weighs cell by cell. Toward anything farther it just marches."""
CLOSE = 2
"""An attack that reaches no farther than this is stopped by the walls in its way."""
SPRINTS = 3
"""The most actions that it imagines anyone spending on running."""


def distinct(prospects: Sequence[Prospect]) -> list[Prospect]:
    """Those that no other beats in harm, in reach and in speed."""
    kept: list[Prospect] = []
    for each in sorted(prospects, key=lambda prospect: -prospect.sap):
        arm = each.arm
        if not any(k.arm.near <= arm.near and k.arm.far >= arm.far and k.arm.ap <= arm.ap for k in kept):
            kept.append(each)
    return kept


class Reach:
    def __init__(self, book: Playbook, state: State, me: Fighter) -> None:
        self.book, self.state, self.me, self.board = book, state, me, state.board
        self.teams: dict[str, Mask] = {}
        """Where everyone else stands."""
        for other in state.fighters.values():
            if other.status is UP and other is not me:
                self.teams[other.team] = self.teams.get(other.team, 0) | self.board.layout.bit(other.at)
        self.free = self.board.passable & ~self._all_but("")
        self.tolls = [(2 * me.sheet.speed + 1, self._all_but(me.team))]
        """Cells that cost more or less than the map says. An enemy in the way costs two turns."""
        self._zones: dict[tuple[str, int, int], list[tuple[int, Mask]]] = {}

    def _all_but(self, team: str) -> Mask:
        cells = 0
        for other, theirs in self.teams.items():
            cells |= theirs if other != team else 0
        return cells

    def _paths(self, fighter: Fighter, budget: int, barred: Mask = 0) -> Paths:
        near = self.board.band(fighter.cell, 0, budget)
        return self.board.paths(fighter.cell, False, (self._all_but(fighter.team) | barred) & near)

    def walk(self, fighter: Fighter, budget: int) -> Mask:
        """Where someone else could stop, if the planner were not there."""
        here = self.board.layout.bit(fighter.cell)
        if pinned(self.state, fighter):
            return here
        return self._paths(fighter, max(budget, fighter.sheet.speed + 2)).within(budget) & self.free | here

    def route(self, fighter: Fighter, goal: Mask, barred: Mask = 0) -> Route | None:
        paths = self._paths(fighter, HORIZON, barred)
        found = paths.first(goal & ~barred & ~self._all_but(fighter.team), 0, HORIZON)
        if not found:
            return None
        cells = self.board.layout.cells(found[1])
        return paths.route(min(cells, key=lambda cell: self.board.bearing(fighter.cell, cell, fighter.cell)))

    def stands(self, target: Cell, arm: Arm, among: Mask) -> Mask:
        """Those of the cells from which an attack reaches the target."""
        return self.board.seeing(target, self.board.band(target, arm.near, arm.far) & among)

    def zones(self, foe: Fighter, arm: Arm) -> list[tuple[int, Mask]]:
        """The cells that it could attack next turn, for each count of actions that it would have left."""
        key = foe.name, arm.far, arm.ap
        if key not in self._zones:
            full, speed = (turn_number(self.state, foe, what) for what in ("ap", "speed"))
            pace, found = self.book.pace(self.state), []
            for sprints in range(min(SPRINTS, full - arm.ap) + 1 if pace else 1):
                found.append((full - sprints, self._zone(foe, speed + sprints * pace, arm.far)))
            self._zones[key] = found
        return self._zones[key]

    def _zone(self, foe: Fighter, budget: int, far: int) -> Mask:
        board = self.board
        if far > CLOSE:
            return board.band(foe.cell, 0, far + (0 if pinned(self.state, foe) else budget))
        cells = self.walk(foe, budget)
        for _ in range(max(1, far)):
            plain, diagonal = board.spread(cells)
            cells |= (plain | diagonal) & board.clear
        return cells

    def shelter(self, foe: Fighter, prospect: Prospect, zone: Mask) -> Iterator[tuple[Mask, float]]:
        """The parts of a zone, and the harm that the attack would do in each against what it would here."""
        board, me = self.board, self.me
        like_here = board.cover_mask if me.at in board.cover else ~board.cover_mask
        unlike = zone & ~like_here if prospect.arm.far > CLOSE and not isinstance(prospect.arm, Feat) else 0
        yield zone & ~unlike, 1.0
        if unlike:
            there = me.copy()
            there.at = board.layout.cells(unlike & -unlike)[0]
            saps = (
                each.sap for each in self.book.prospects(self.state, foe, there) if each.arm == prospect.arm
            )
            yield unlike, next(saps, 0.0) / (prospect.sap or 1.0)

    def striking_distance(self, foe: Fighter, arm: Arm) -> Mask:
        """About the cells from which the planner could walk up and attack."""
        budget = self.me.sheet.speed + arm.far
        if arm.far > CLOSE:
            return self.board.band(foe.cell, 0, budget)
        return self.board.paths(foe.cell, False, 0).within(budget)

    def rings_round(self, goal: Mask, cells: Mask) -> list[tuple[int, Mask]]:
        """These cells by what it costs to get from them to the goal."""
        board, found = self.board, []
        for cost, ring in enumerate(islice(board.toward(goal, self.tolls), HORIZON)):
            if ring & cells:
                found.append((cost, ring & cells))
                if not (cells := cells & ~ring):
                    break
        return found
