"""The `expert` tactic: `smart`, but weighing by the exact odds what each enemy could do next turn."""

from functools import cached_property
from heapq import nsmallest
from typing import NamedTuple

from fistful.sim.bots.smart import Smart
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command
from fistful.sim.model.state import Fighter
from fistful.sim.rules.playbook import PLACES, Prospect

WEIGHED = 6
"""How many of the nearest enemies, and of the nearest allies, it weighs."""
PATIENCE = 3
"""For this many rounds it waits outside a charge, to strike first. Then it closes, so that fights end."""

# The weights of a cell's score, against the harm that it invites. They were set by play against `smart`.
NEXT_ATTACK = 0.3
ALLY_AS_TARGET = 0.5
IN_COVER = 0.6
PER_CELL_AWAY = 0.002


class Menace(NamedTuple):
    """One fighter's best whole turn against another."""

    harm: float
    """The share of the target's fresh strength that it would take."""
    at: Cell
    far: int
    radius: int
    """From how far away it could be delivered, moving first."""


class Expert(Smart):
    @cached_property
    def allies(self) -> list[Fighter]:
        me, state = self.me, self.state
        side = (f for f in map(state.fighters.__getitem__, state.order) if f.team == me.team and f is not me)
        standing = (fighter for fighter in side if fighter.hp_left and fighter.at)
        return nsmallest(WEIGHED, standing, key=lambda fighter: self.board.distance(self.here, fighter.cell))

    def menace(self, attacker: Fighter, target: Fighter) -> Menace:
        prospects = self.book.prospects(self.state, attacker, target)
        if not prospects:
            return Menace(0.0, attacker.cell, -1, -1)
        _, sap, arm = max(prospects, key=lambda prospect: prospect.sap)
        harm = sap * self.book.full_actions(attacker)
        return Menace(harm, attacker.cell, arm.far, attacker.sheet.speed + arm.far)

    def worth(self, prospect: Prospect, target: Fighter) -> float:
        """The harm that the attack spares its side. A crippled enemy is left for last."""
        harm = max(self.menace(target, friend).harm for friend in (self.me, *self.allies))
        when_fresh = harm / self.book.vigour(self.state, target)[target.hp_left]
        return round(prospect.sap * (when_fresh + 0.05) + prospect.finish / 100, PLACES)

    def fight(self) -> Command | None:
        state, me = self.state, self.me
        if not self.foes or self.book.leaving_hurts(state):
            return super().fight()
        if self.actions:
            if command := self.attack():
                return command
            about_to_meet = self.foes[0][0] <= 2 * me.sheet.speed + 3
            if state.round > PATIENCE or not about_to_meet or state.scenario.victory:
                return self.close()
        elif self.has_sprinted():
            return self.close()
        return self.feet.move_to(self.best_stop()) if me.movement else None

    def best_stop(self) -> Cell:
        """Where to end its turn: out of harm's way, and within a move of its own next attack."""
        board, me, distance = self.board, self.me, self.board.distance
        threats, chances = [], []
        for _, _, enemy in self.foes[:WEIGHED]:
            # An enemy that cannot reach it will strike an ally instead, so getting away saves less.
            others = [(self.menace(enemy, ally), distance(enemy.cell, ally.cell)) for ally in self.allies]
            instead = max((menace.harm for menace, gap in others if gap <= menace.radius), default=0.0)
            threats.append((self.menace(enemy, me), ALLY_AS_TARGET * instead))
            if (chance := self.menace(me, enemy)).harm:
                chances.append(chance._replace(at=enemy.cell))

        def score(cell: Cell) -> tuple[float, int, tuple[int, int]]:
            shelter = IN_COVER if cell in board.cover else 1.0
            danger = sum(
                max(0.0, threat.harm * (shelter if threat.far > 2 else 1.0) - instead)
                for threat, instead in threats
                if distance(cell, threat.at) <= threat.radius
            )
            gaps = [(distance(cell, chance.at), chance) for chance in chances]
            gain = max((chance.harm for gap, chance in gaps if gap <= chance.radius), default=0.0)
            away = min((max(0, gap - chance.far) for gap, chance in gaps), default=0)
            value = round(NEXT_ATTACK * gain - danger - PER_CELL_AWAY * away, PLACES)
            return value, -distance(self.here, cell), board.bearing(self.here, cell, self.foes[0][2].cell)

        return max(board.layout.cells(self.feet.stops()), key=score)
