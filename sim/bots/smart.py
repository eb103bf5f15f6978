"""The `smart` tactic: take the best attack it can get to, and otherwise close or keep its distance."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from sim.bots.footwork import Footwork
from sim.bots.playbook import Arm, Playbook, Prospect
from sim.commands import Command, EndTurn, Move
from sim.engine import refusal
from sim.games import game_of
from sim.grid import Cell
from sim.grid.masks import Mask
from sim.sheet import Targeting
from sim.state import AnyState, BaseFighter

_BEST = Targeting.BEST
QUARRY = 3.0
"""How much more an attack is worth on the fighter whose fall wins the fight."""


class Option(NamedTuple):
    rank: tuple[float, ...]
    """Higher is better. The last number but one is the attack's worth for each action."""
    arm: Arm
    target: BaseFighter


class Smart:
    """One decision. A bot keeps nothing between decisions, so a resumed fight goes as an unbroken one."""

    def __init__(self, book: Playbook[Any, Any], state: AnyState, me: BaseFighter) -> None:
        self.book, self.state, self.me, self.board = book, state, me, state.board
        self.here = me.cell
        self.actions = book.actions(me)
        self.arms = book.arms(state, me, False)
        self.enemies = state.enemies(me)
        self.objective = state.scenario.victory.get(me.team)

    @cached_property
    def feet(self) -> Footwork:
        return Footwork(self.state, self.me)

    def choose(self) -> Command:
        retreat_at = self.me.sheet.tuning.retreat_at
        wary = retreat_at is not None and self.me.tier >= retreat_at
        goal = self.board.layout.mask(self.objective.reach) if self.objective else 0
        command = self.errand(must_move=wary or bool(goal))
        if goal:
            command = command or self.run_for(goal)
        if wary:
            command = command or self.attack(move=False) or self.withdraw()
        return command or (None if wary else self.fight()) or EndTurn(self.me.name)

    def fight(self) -> Command | None:
        if self.actions:
            return self.attack() or self.close()
        return self.reposition() if self.me.movement else None

    # Choosing an attack

    def worth(self, prospect: Prospect, target: BaseFighter) -> float:
        """Damage counts for more the less the target has left, so the wounded are finished."""
        return prospect.damage / target.hp_left + prospect.down

    def options(self, enemies: Sequence[BaseFighter]) -> list[Option]:
        """Each attack that could do harm, best first."""
        book, state, me, options = self.book, self.state, self.me, []
        targeting, quarry = me.sheet.tuning.target, self.objective and self.objective.down
        for enemy in enemies:
            distance = self.board.distance(self.here, enemy.cell)
            first = 0 if targeting is _BEST else self._preference(targeting, enemy, distance)
            for arm in self.arms:
                if arm.ap > (self.actions or arm.ap):
                    continue
                worth = self.worth(book.prospect(state, me, arm, enemy), enemy) / arm.ap
                if worth > 0:
                    worth *= QUARRY if enemy.name == quarry else 1
                    # Rounding keeps the last bits of a float sum from deciding between equals.
                    rank = (first, round(worth, 9), -distance, -state.order.index(enemy.name))
                    options.append(Option(rank, arm, enemy))
        options.sort(key=lambda option: option.rank, reverse=True)
        return options

    @staticmethod
    def _preference(targeting: Targeting, enemy: BaseFighter, distance: int) -> int:
        if targeting is Targeting.NEAREST:
            return -distance
        return -enemy.hp_left if targeting is Targeting.WEAKEST else enemy.hp_left

    def within(self, movement: int) -> list[BaseFighter]:
        """The enemies that are not plainly too far to attack after moving this much."""
        limit, distance = movement + max((arm.far for arm in self.arms), default=0), self.board.distance
        return [enemy for enemy in self.enemies if distance(self.here, enemy.cell) <= limit]

    def attack(self, move: bool = True) -> Command | None:
        """The best attack it can make this turn, or the step that leads to it."""
        if not self.actions:
            return None
        book, state, me = self.book, self.state, self.me
        if move and book.leaving_hurts(state) and self.engaged():
            return self.attack(move=False)
        for _, arm, target in self.options(self.within(me.movement if move else 0)):
            if self.board.reaches(self.here, target.cell, arm.near, arm.far):
                clear = move and book.crowding_hurts(state, arm) and self.step_clear(arm, target)
                return clear or book.strike(state, me, arm, target, False)
            if move and me.movement and (cell := self.attack_from(arm, target)):
                return Move(me.name, to=cell)
        return None

    def attack_from(self, arm: Arm, target: BaseFighter) -> Cell | None:
        spot = self.feet.spot(target.cell, arm, self.feet.movement)
        return spot and spot[1]

    def threatened(self) -> Mask:
        game, layout = game_of(self.state), self.board.layout
        return layout.mask(cell for enemy in self.enemies for cell in game.threatens(self.state, enemy))

    def engaged(self) -> bool:
        return bool(self.threatened() & self.board.layout.bit(self.here))

    def step_clear(self, arm: Arm, target: BaseFighter) -> Move | None:
        """The step out of every enemy's reach that keeps the target in range."""
        goal = self.board.band(target.cell, arm.near, arm.far) & ~self.threatened()
        spot = self.feet.nearest(goal, self.feet.movement, target.cell)
        return Move(self.me.name, to=spot[1]) if spot and spot[0] else None

    # Moving

    def routes(self) -> Iterator[tuple[Cell, ...]]:
        """Ways to an attack on each enemy it could harm, nearest first."""
        board, order = self.board, self.state.order
        quarry = self.objective and self.objective.down
        enemies = sorted(
            self.enemies,
            key=lambda e: (e.name != quarry, board.distance(self.here, e.at), order.index(e.name)),
        )
        for enemy in enemies:
            for _, arm, _ in self.options([enemy]):
                if board.can_get_within(self.here, enemy.cell, arm.near, arm.far):
                    yield from self.feet.way_to(board.band(enemy.cell, arm.near, arm.far), enemy.cell)

    def follow(self, route: tuple[Cell, ...]) -> Command | None:
        """Walk along a route, then sprint if that gets it any farther."""
        if self.feet.pinned:
            return None
        if move := self.feet.along(route):
            return move
        sprint = self.book.sprint(self.state, self.me)
        if sprint and self.feet.along(route, self.me.movement + sprint[1] * self.actions):
            return sprint[0]
        return None

    def close(self) -> Command | None:
        return next(filter(None, map(self.follow, self.routes())), None)

    def run_for(self, goal: Mask) -> Command | None:
        return next(filter(None, map(self.follow, self.feet.way_to(goal))), None)

    def reach_of(self, fighter: BaseFighter) -> int:
        """How far its best attack on the other reaches."""
        other = self.me if fighter is not self.me else min(self.enemies, key=self.distance_to)
        book, state = self.book, self.state
        arms = book.arms(state, fighter, False)
        return (
            max(arms, key=lambda arm: book.prospect(state, fighter, arm, other).damage / arm.ap).far
            if arms
            else 0
        )

    def distance_to(self, other: BaseFighter) -> int:
        return self.board.distance(self.here, other.cell)

    def reposition(self) -> Command | None:
        """With its actions spent: keep a shorter-armed enemy at a distance, or close on one out of reach."""
        if not self.enemies or self.feet.pinned:
            return None
        nearest = min(
            self.enemies, key=lambda enemy: (self.distance_to(enemy), self.state.order.index(enemy.name))
        )
        mine = self.reach_of(self.me)
        if mine <= self.reach_of(nearest):
            return self.close() if self.distance_to(nearest) > mine else None
        return self.withdraw(keep_within=mine + self.me.sheet.speed)

    def withdraw(self, keep_within: int | None = None) -> Move | None:
        """Back away until no enemy could reach it next turn, preferring cover."""
        if not self.enemies or (self.book.leaving_hurts(self.state) and self.engaged()):
            return None
        board = self.board
        threats = [
            (e.cell, e.sheet.speed + self.reach_of(e) + 1)
            for e in sorted(self.enemies, key=self.distance_to)[:4]
        ]

        def safety(stop: tuple[Cell, int]) -> tuple[int, ...]:
            cell, cost = stop
            gaps = [board.distance(cell, at) for at, _ in threats]
            margin = min(0, *(gap - safe for gap, (_, safe) in zip(gaps, threats, strict=True)))
            close_enough = keep_within is None or min(gaps) <= keep_within
            return (
                close_enough,
                margin,
                cell in board.cover,
                -cost,
                *board.geometry.bearing(self.here, cell, threats[0][0]),
            )

        best = max(self.feet.stops(), key=safety)[0]
        return None if best == self.here else Move(self.me.name, to=best)

    def errand(self, must_move: bool) -> Command | None:
        for command, at, far, pursue in self.book.errands(self.state, self.me, must_move):
            if refusal(self.state, command) is None:
                return command
            goal = self.board.band(at, 0, far)
            seeing = at if self.board.is_passable(at) else None
            spot = self.feet.nearest(goal, self.feet.movement, seeing)
            if spot and spot[0]:
                return Move(self.me.name, to=spot[1])
            if pursue and not spot and (step := self.run_for(goal)):
                return step
        return None
