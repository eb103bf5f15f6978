"""What a designer's own terrain means to one fighter, found by standing it there."""

from functools import cached_property

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.imagined import futures, verbs_of, ways_of
from fistful.sim.bots.planner.outlook import Outlook
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell, label
from fistful.sim.grid.masks import Mask
from fistful.sim.grid.terrain import Ground
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.mechanics.definitions import Moment
from fistful.sim.model.commands import Act
from fistful.sim.model.state import State
from fistful.sim.rules.moments import fire
from fistful.sim.rules.play import Play

Layer = list[tuple[Mask, float]]
"""Amounts for sets of cells. A cell has that of the first set that it is in, or else 0."""


class Footing:
    def __init__(self, worth: Worth) -> None:
        self.worth, self.state, self.me, self.board = worth, worth.state, worth.me, worth.state.board
        self.entering: Layer = []
        self.staying: Layer = []
        for ground in self.board.own_shown:
            if ground.cost and (cells := self.board.marked([ground])):
                self._learn(ground, cells)
        self.harmful = sum(cells for cells, gain in self.entering if gain < -weights.EFFORT)
        """The cells that it hurts to enter."""
        self.unhealthy = sum(cells for cells, gain in self.staying if gain < -weights.EFFORT)
        """The cells that it hurts to stay in."""

    def _put(self, cell: Cell) -> State:
        state = self.state.copy()
        state.fighters[self.me.name].at = cell
        return state

    def _learn(self, ground: Ground, cells: Mask) -> None:
        board, name = self.board, self.me.name
        trait = self.state.mechanics.by_mark[ground.mark]
        cell = min(
            board.layout.cells(cells & board.band(self.me.cell, 0, 8) or cells & -cells), key=self._away
        )
        there = self._put(cell)
        if ground.hazard:

            def enter(play: Play) -> None:
                fire(play, play.state.fighters[name], Moment.ENTER)

            outlook = Outlook(self.worth, there)
            ways = ways_of(there, enter)
            self.entering.append((cells, sum(way.chance * outlook.change(way.state).gain for way in ways)))
        if trait.modify or trait.cannot or set(trait.on) - {Moment.ENTER}:
            bare = there.copy()
            bare.board = board.painted([cell], ".")
            change = Outlook(self.worth, bare).change(there)
            self.staying.append(
                (cells, weights.STAYING * (change.gain + weights.COVER * (1 - change.exposure)))
            )

    def _away(self, cell: Cell) -> tuple[int, int]:
        return self.board.bearing(self.me.cell, cell, self.me.cell)

    def toll(self, cells: Mask) -> float:
        """What the worst of the harmful ground among these cells costs to enter."""
        return -min((gain for kind, gain in self.entering if kind & cells & self.harmful), default=0.0)

    @cached_property
    def doors(self) -> Mask:
        """The cells that bar its way, but that one of its actions would clear."""
        state, board, found = self.state, self.board, 0
        names = [n for n in actions_of(state, self.me) if "terrain" in verbs_of(state.mechanics.actions[n])]
        for ground in board.own_shown if names else ():
            cells = 0 if ground.cost else board.marked([ground])
            beside = (
                (c, s) for c in board.layout.cells(cells) for s in board.around(c, 1) if board.is_passable(s)
            )
            for cell, stand in beside:
                there = self._put(stand)
                there.fighters[self.me.name].set_resource("ap", self.worth.book.full_actions(self.me))
                acts = (Act(self.me.name, name, label(cell)) for name in names)
                ways = (way for act in acts if not refusal(there, act) for way in futures(there, act))
                found |= cells if any(way.state.board.is_passable(cell) for way in ways) else 0
                break
        return found
