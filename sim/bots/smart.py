"""The `smart` tactic: take the best attack it can get to, and otherwise close or keep its distance."""

from collections.abc import Iterator, Sequence

from fistful.sim.bots.footwork import Footwork, Way
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell
from fistful.sim.grid.masks import Mask
from fistful.sim.model.commands import Command, Move
from fistful.sim.model.sheet import Targeting
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.playbook import Arm, Playbook, Prospect, SupportAction, end_turn
from fistful.sim.rules.registry import game_of

WATCHED = 4
"""How many of the nearest enemies a bot weighs when it backs away."""
_BEST = Targeting.BEST


def preference(me: Fighter, enemy: Fighter, distance: int) -> int:
    """How its tuning ranks a target. Higher is better."""
    return {
        Targeting.BEST: 0,
        Targeting.NEAREST: -distance,
        Targeting.WEAKEST: -enemy.hp_left,
        Targeting.STRONGEST: enemy.hp_left,
    }[me.sheet.tuning.target]


class Smart:
    """One decision. A bot keeps nothing between decisions, so a resumed fight goes as an unbroken one."""

    __slots__ = (
        "_feet",
        "actions",
        "board",
        "book",
        "foes",
        "here",
        "me",
        "quarry",
        "shunned",
        "state",
        "way",
    )

    def __init__(self, book: Playbook, state: State, me: Fighter, shunned: Mask = 0) -> None:
        self.shunned = shunned
        self.book, self.state, self.me, self.board = book, state, me, state.board
        self.here = here = me.cell
        self.actions = book.actions(me)
        distance, team, fighters = state.board.distance, me.team, state.fighters
        foes: list[tuple[int, int, Fighter]] = []
        for name in state.order:
            other = fighters[name]
            if other.status is UP and other.team != team:
                foes.append((distance(here, other.at), len(foes), other))
        foes.sort()
        self.foes = foes
        """Nearest first. Ties go by the turn order, which unlike the file's order favours no side."""
        self.quarry: str | None = None
        self.way: Way | None = None
        """The route that its choice takes it along, if there is one."""
        self._feet: Footwork | None = None

    @property
    def feet(self) -> Footwork:
        if self._feet is None:
            self._feet = Footwork(self.state, self.me, self.shunned)
        return self._feet

    def choose(self) -> Command:
        me, goal = self.me, 0
        if objective := self.state.scenario.victory.get(me.team):
            self.quarry, goal = objective.down, self.board.layout.mask(objective.reach)
        retreat_at = me.sheet.tuning.retreat_at
        wary = retreat_at is not None and me.tier >= retreat_at
        if command := self.support(wary or goal != 0):
            return command
        if goal and (command := self.run_for(goal) or self.attack(move=False)):
            return command
        if goal and me.movement < me.sheet.speed:
            return end_turn(me.name)  # it has gained ground, and will not give that up to chase an enemy
        return ((self.attack(move=False) or self.withdraw()) if wary else self.fight()) or end_turn(me.name)

    def fight(self) -> Command | None:
        if self.actions:
            return self.attack() or self.close()
        return self.reposition() if self.me.movement and self.foes else None

    # Choosing an attack

    def worth(self, prospect: Prospect, target: Fighter) -> float:
        """Damage counts for more the less the target has left, so the wounded are finished."""
        return prospect.finish

    def preference(self, enemy: Fighter, distance: int) -> float:
        """What outranks an attack's worth: the fighter whose fall wins the fight, then its tuning."""
        return float("inf") if enemy.name == self.quarry else preference(self.me, enemy, distance)

    def attack(self, move: bool = True) -> Command | None:
        """The best attack it can make this turn, or the step that leads to it."""
        book, state, me, board, actions = self.book, self.state, self.me, self.board, self.actions
        if move and book.leaving_hurts(state) and self.engaged():
            move = False
        movement = me.movement if move else 0
        options: list[tuple[float, float, int, Arm, Fighter]] = []
        choosy = self.quarry is not None or me.sheet.tuning.target is not _BEST
        farthest = 0
        for arm in book.arms(state, me, False):
            if arm.far > farthest:
                farthest = arm.far
        for distance, _, enemy in self.foes:
            if (gap := distance - movement) > farthest:
                break
            first = -self.preference(enemy, distance) if choosy else 0
            for prospect in book.prospects(state, me, enemy):
                arm = prospect.arm
                if gap <= arm.far and arm.ap <= actions:
                    options.append((first, -self.worth(prospect, enemy), len(options), arm, enemy))
        options.sort()
        for _, _, _, arm, target in options:
            if board.reaches(self.here, target.cell, arm.near, arm.far):
                better = self.better_footing(arm, target) if movement else None
                command = better or book.strike(state, me, arm, target, False)
                if state.mechanics is None or not me.sheet.priced or refusal(state, command) is None:
                    return command
            elif movement and (step := self.step_up(arm, target)):
                return step
        return None

    def step_up(self, arm: Arm, target: Fighter) -> Move | None:
        """The cheapest move that brings the target within the attack's reach."""
        return self.feet.move_to(
            self.feet.nearest(self.board.band(target.cell, arm.near, arm.far), target.cell)
        )

    def better_footing(self, arm: Arm, target: Fighter) -> Move | None:
        """If enemies spoil its aim, the step out of their reach that keeps the target in range."""
        if not self.book.crowding_hurts(self.state, arm):
            return None
        goal = self.board.band(target.cell, arm.near, arm.far) & ~self.threatened()
        return self.feet.move_to(self.feet.nearest(goal, target.cell))

    def threatened(self) -> Mask:
        game = game_of(self.state)
        return self.board.layout.mask(
            c for _, _, enemy in self.foes for c in game.threatens(self.state, enemy)
        )

    def engaged(self) -> bool:
        return bool(self.threatened() & self.board.layout.bit(self.here))

    # Moving

    def goals(self) -> Iterator[tuple[Mask, Cell]]:
        """For each enemy that it could harm, nearest first: the cells to attack from, and the enemy's own."""
        board = self.board
        for _, _, enemy in (
            sorted(self.foes, key=lambda foe: foe[2].name != self.quarry) if self.quarry else self.foes
        ):
            for _, _, arm in self.book.prospects(self.state, self.me, enemy):
                if board.can_get_within(self.here, enemy.cell, arm.near, arm.far):
                    yield board.band(enemy.cell, arm.near, arm.far), enemy.cell
                    break

    def stride(self) -> int:
        """How far it could move if it spent all its actions on that."""
        sprint = self.book.sprint(self.state, self.me)
        return self.feet.movement + (sprint[1] * self.actions if sprint else 0)

    def follow(self, way: Way) -> Command | None:
        """Walk along a route, after buying any extra movement that gets it farther."""
        feet = self.feet
        if feet.pinned:
            return None
        move: Command | None = feet.along(way.cells)
        sprint = self.book.sprint(self.state, self.me)
        if sprint and feet.along(way.cells, feet.movement + sprint[1] * self.actions) not in (None, move):
            move = sprint[0]
        self.way = way if move else None
        return move

    def close(self) -> Command | None:
        for way in self.feet.ways_to(self.goals(), self.stride()):
            if not way.cells:
                return None
            if command := self.follow(way):
                return command
        return None

    def run_for(self, goal: Mask) -> Command | None:
        way = self.feet.way_to(goal)
        return self.follow(way) if way else None

    def reach(self, fighter: Fighter, target: Fighter) -> int:
        """How far the fighter's best attack on the target reaches, or -1 if it has none."""
        prospects = self.book.prospects(self.state, fighter, target)
        return prospects[0].arm.far if prospects else -1

    def reposition(self) -> Command | None:
        """With its actions spent: keep a shorter-armed enemy at a distance, or close on one out of reach."""
        me, (distance, _, nearest) = self.me, self.foes[0]
        mine = self.reach(me, nearest)
        next_turn = mine + me.sheet.speed
        if self.has_sprinted() or distance > next_turn or not self.board.sees(self.here, nearest.cell):
            return self.close()
        if mine > self.reach(nearest, me) >= 0:
            return self.withdraw(self.board.band(nearest.cell, 0, next_turn), nearest.cell)
        return self.close() if distance > mine else None

    def has_sprinted(self) -> bool:
        """Whether it has bought movement that it has yet to use."""
        return self.me.movement > self.me.sheet.speed

    def withdraw(self, bounds: Mask = -1, watching: Cell | None = None) -> Move | None:
        """Back away until no enemy could reach it next turn, or as nearly so as it can.

        It keeps within `bounds` and in sight of `watching`, so that it has no cause to walk back.
        """
        if not self.foes or (self.book.leaving_hurts(self.state) and self.engaged()):
            return None
        board, feet = self.board, self.feet
        stops = feet.stops()
        stops = stops & bounds or stops
        # There is no outrunning a bow, so an archer is only kept from closing to point-blank range.
        threats, gained, widest = [], 0, -1
        for distance, _, enemy in self.foes[:WATCHED]:
            if (reach := self.reach(enemy, self.me)) >= 0:
                radius = enemy.sheet.speed + (reach if reach < 2 else 2)
                threats.append((enemy.cell, radius))
                gained = gained if gained > radius - distance else radius - distance
                widest = widest if widest > radius else radius
        # No cell is outside a threat's circle until that has shrunk to less than the gap and its move.
        for slack in range(max(0, gained - feet.movement), widest + 2):
            safe = stops
            for at, radius in threats:
                if radius >= slack:
                    safe &= ~board.band(at, 0, radius - slack)
            for wanted in (safe & board.cover_mask, safe):
                if wanted and (cell := feet.nearest(wanted, watching, self.foes[0][2].cell)):
                    return feet.move_to(cell)
        return None

    def support(self, must_move: bool) -> Command | None:
        actions = self.book.support_actions(self.state, self.me, must_move)
        return self.see_to(actions) if actions else None

    def see_to(self, actions: Sequence[SupportAction]) -> Command | None:
        """The first of these that it can do, or the step that leads to it."""
        for command, at, far, pursue in actions:
            if refusal(self.state, command) is None:
                return command
            goal = self.board.band(at, 0, far)
            cell = self.feet.nearest(goal, at if self.board.is_passable(at) else None)
            if step := self.feet.move_to(cell):
                return step
            if pursue:
                return (
                    (None if cell else self.run_for(goal))
                    or self.attack(move=False)
                    or end_turn(self.me.name)
                )
        return None
