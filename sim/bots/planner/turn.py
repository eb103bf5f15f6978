"""Planning a turn: where to stand, what to do there, and where to end."""

from collections.abc import Iterator
from typing import NamedTuple

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.places import Places
from fistful.sim.bots.planner.reach import SPRINTS, Reach
from fistful.sim.bots.planner.trials import tried
from fistful.sim.bots.planner.worth import Book, Worth
from fistful.sim.bots.smart import Smart, preference
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell
from fistful.sim.grid.masks import Mask
from fistful.sim.model.commands import Command, Move
from fistful.sim.model.state import AnyState, BaseFighter
from fistful.sim.rules import movement
from fistful.sim.rules.movement import paths_and_room
from fistful.sim.rules.playbook import PLACES, Arm, Effort, Prospect, SupportAction, end_turn


class Strike(NamedTuple):
    arm: Arm
    target: BaseFighter


class Plan(NamedTuple):
    value: float
    sprints: int
    ends: Mask
    """The cells that it would as soon end in."""
    stands: Mask = 0
    """The cells from which it could do the deed."""
    deed: Strike | Command | None = None


class Planner:
    """One decision. It plans the rest of the turn, takes the first step, and plans afresh after it."""

    def __init__(self, book: Book, state: AnyState, me: BaseFighter) -> None:
        self.book, self.state, self.me, self.board = book, state, me, state.board
        self.worth, self.reach = Worth(book, state, me), Reach(book, state, me)
        self.aims, self.actions = self.worth.aims, book.actions(me)
        self.here = self.board.layout.bit(me.cell)
        pinned = movement.pinned(state, me)
        self.sprint = None if pinned or not self.actions else book.sprint(state, me)
        pace, sprints = (self.sprint[1], min(SPRINTS, self.actions)) if self.sprint else (0, 0)
        self.budgets = [0 if pinned else me.movement + count * pace for count in range(sprints + 1)]
        """How far it can go, by the actions that it spends on that."""
        self.paths, free = paths_and_room(state, me, self.budgets[-1])
        allowed = self.aims.post if self.aims.post & self.here else -1
        self.stops = [self.paths.within(budget) & free & allowed | self.here for budget in self.budgets]

    def choose(self) -> Command:
        if command := self._win() or self._chore():
            return command
        self.places = Places(self.worth, self.reach, self.stops[-1])
        plans = [*self._walks(), *self._strikes()]
        plans += self._others(plans)
        plan = max(plans, key=lambda each: round(each.value - weights.EFFORT * each.sprints, PLACES))
        if plan.deed is None and self.places.lost and (command := self._march()):
            return command
        return self._first_step(plan)

    def _win(self) -> Command | None:
        for sprints, stops in enumerate(self.stops):
            if stops & self.aims.goal & ~self.here:
                return self._first_step(Plan(0.0, sprints, stops & self.aims.goal & ~self.here))
        return None

    def _chore(self) -> Command | None:
        """What the game says must be seen to, such as a hold or a task. Cures are weighed with the rest."""
        book, state, me = self.book, self.state, self.me
        chores = book.support_actions(state, me, self.aims.hides or self.aims.runs)
        cures = [cure.command for cure in book.cures(state, me)] if chores else []
        chores = [chore for chore in chores if chore.command not in cures]
        command = Smart(book, state, me).see_to(chores) if chores else None
        strays = isinstance(command, Move) and not self.board.layout.bit(command.to) & self.aims.post
        return None if strays else command

    def _march(self) -> Command | None:
        bot = Smart(self.book, self.state, self.me)
        if self.aims.post != -1:
            return None if self.aims.post & self.here else bot.run_for(self.aims.post)
        return (bot.run_for(self.aims.goal) if self.aims.runs else None) or bot.close()

    # The plans

    def _walks(self) -> Iterator[Plan]:
        for sprints, stops in enumerate(self.stops):
            value, ends = self.places.best(stops)
            yield Plan(value, sprints, ends)

    def _plan(
        self, deed: Strike | Command, gain: float, sprints: int, stands: Mask, foe: BaseFighter | None = None
    ) -> Plan:
        """The deed, and then the best cell that it can still get to. `foe` is whom the gain is taken from."""
        ends = self.paths.by_way_of(stands, self.budgets[sprints]) & self.stops[sprints]
        if foe is None:
            value, ends = self.places.best(ends)
            return Plan(value + gain, sprints, ends, stands, deed)
        share = min(1.0, gain / self.worth.alive(foe, foe.hp_left))
        value, best = self.places.best(ends, foe.name, share)
        if self.book.leaving_hurts(self.state) and not self.places.parting_blow(foe, self.here):
            for away, cost in self.places.parting_blow(foe, stands):
                value, best = max(
                    (value + cost * bool(best & away), best), self.places.best(ends & ~away, foe.name, share)
                )
        return Plan(value + gain + weights.URGENCY * self.worth.overdue, sprints, best, stands, deed)

    def _strikes(self) -> list[Plan]:
        worth, me, plans = self.worth, self.me, []
        for foe in self._targets() if self.actions else ():
            for prospect in self._attacks_on(foe):
                arm = prospect.arm
                for sprints, stops in enumerate([self.here] if self.aims.wary else self.stops):
                    left = self.actions - sprints
                    if arm.ap <= left and (stands := self._stands(foe, arm, stops)):
                        gain = worth.harm(me, foe, prospect, left)
                        price = min(gain / 2, worth.point * self.book.price(arm) * (left // max(1, arm.ap)))
                        plans.append((foe, self._plan(Strike(arm, foe), gain - price, sprints, stands, foe)))
        ranks = {foe.name: preference(me, foe, self.board.distance(me.cell, foe.cell)) for foe, _ in plans}
        first = max(ranks.values(), default=0)
        return [plan for foe, plan in plans if ranks[foe.name] == first or foe.name == self.aims.own.down]

    def _targets(self) -> list[BaseFighter]:
        return self.worth.foes

    def _attacks_on(self, foe: BaseFighter) -> list[Prospect]:
        prospects, price = self.book.prospects(self.state, self.me, foe), self.book.price
        kept = self.reach.distinct(prospects)
        if any(price(each.arm) for each in kept):
            kept += [
                e for e in self.reach.distinct([p for p in prospects if not price(p.arm)]) if e not in kept
            ]
        return kept

    def _stands(self, foe: BaseFighter, arm: Arm, stops: Mask) -> Mask:
        stands = self.reach.stands(foe.cell, arm, stops)
        if stands and self.book.crowding_hurts(self.state, arm):
            return stands & ~Smart(self.book, self.state, self.me).threatened() or stands
        return stands

    def _others(self, plans: list[Plan]) -> list[Plan]:
        found: list[Plan] = []
        for cure in self.book.cures(self.state, self.me) if self.actions else ():
            found += self._trial(cure, plans)
        return found

    def _trial(self, option: SupportAction, plans: list[Plan]) -> Iterator[Plan]:
        command, at, far, _ = option
        in_range = self.board.band(at, 0, far) if at != self.me.at else self.here
        for sprints, stops in enumerate(self.stops):
            if stands := self.board.seeing(at, in_range & stops):
                if result := tried(self.worth, command, self._nearest(stands)):
                    gain, left = result
                    times = (self.actions - sprints) // max(1, self.actions - left)
                    if gain > 0 and times:
                        yield self._plan(command, gain * (1 + 0.7 * (times - 1)), sprints, stands)
                return

    # Carrying one out

    def _by_cost(self, cells: Mask) -> Iterator[tuple[int, Cell]]:
        """Cheapest first. Ties go by the bearing of the nearest enemy, which favours no side of the map."""
        here, board = self.me.cell, self.board
        facing = self.worth.foes[0].cell if self.worth.foes else here
        for cost, ring in self.paths.rings(self.budgets[-1]):
            for cell in sorted(
                board.layout.cells(ring & cells), key=lambda c: board.bearing(here, c, facing)
            ):
                yield cost, cell

    def _nearest(self, cells: Mask) -> Cell:
        return next(self._by_cost(cells))[1]

    def _first_step(self, plan: Plan) -> Command:
        me, budget = self.me, self.budgets[plan.sprints]
        cost, cell = next(
            (cost, cell)
            for cost, cell in self._by_cost(plan.stands or plan.ends)
            if not plan.stands or self.paths.by_way_of(self.board.layout.bit(cell), budget) & plan.ends
        )
        if cost > self.budgets[0] and self.sprint:
            command = self.sprint[0]
        elif cost:
            command = Move(me.name, to=cell)
        elif isinstance(plan.deed, Strike):
            command = self._strike(*plan.deed)
        else:
            return plan.deed or end_turn(me.name)
        return (
            command if not self.state.mechanics or refusal(self.state, command) is None else end_turn(me.name)
        )

    def _strike(self, arm: Arm, target: BaseFighter) -> Command:
        """The attack, with as many bought dice as are worth their price."""
        worth = self.worth
        efforts = self.book.efforts(self.state, self.me, arm, target)

        def value(effort: Effort) -> tuple[bool, float]:
            loss = worth.loss(target, effort.odds)
            return loss > 0, round(loss - worth.point * effort.points, PLACES)

        return max(efforts, key=value).command


def planner(book: Book, state: AnyState, me: BaseFighter) -> Command:
    return Planner(book, state, me).choose()
