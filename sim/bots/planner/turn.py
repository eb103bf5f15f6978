"""Planning a turn: where to stand, what to do there, and where to end."""

from collections.abc import Iterator
from typing import NamedTuple

from fistful.sim.bots.planner import weights
from fistful.sim.bots.planner.deeds import Deed, Deeds
from fistful.sim.bots.planner.ground import Footing
from fistful.sim.bots.planner.legs import Legs
from fistful.sim.bots.planner.places import Places
from fistful.sim.bots.planner.worth import Definitions, Worth
from fistful.sim.bots.smart import Smart
from fistful.sim.grid.masks import Mask
from fistful.sim.model.commands import Command, Move
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.playbook import PLACES, end_turn

REPLANNED = 4
"""For how many deeds that change the ground, or its place on it, it plans the rest of the turn afresh."""


class Plan(NamedTuple):
    value: float
    legs: Legs
    sprints: int
    ends: Mask
    """The cells that it would as soon end in."""
    deed: Deed | None = None


class Planner:
    """One decision. It plans the rest of the turn, takes the first step, and plans afresh after it."""

    def __init__(self, book: Definitions, state: State, me: Fighter) -> None:
        self.book, self.state, self.me = book, state, me
        self.worth = Worth(book, state, me)
        self.aims, self.footing = self.worth.aims, Footing(self.worth)
        self.daring = Legs(self.worth)
        near = self.footing.harmful & state.board.band(me.cell, 1, self.daring.budgets[-1])
        self.careful = Legs(self.worth, near) if near else self.daring

    def choose(self) -> Command:
        if command := self._win() or self._chore():
            return command
        places = Places(self.worth, self.footing, self.daring.stops[-1])
        plan = self._best(places)
        if plan.deed is None:
            command = (self._march() if places.lost else None) or plan.legs.toward(plan.ends)
        else:
            command = plan.legs.toward(plan.deed.stands, plan.sprints, plan.ends)
            command = command or Deeds(self.worth, plan.legs).command(plan.deed)
        return command or end_turn(self.me.name)

    def _win(self) -> Command | None:
        goal = self.aims.goal & ~self.careful.here
        return next((self.careful.toward(stops & goal) for stops in self.careful.stops if stops & goal), None)

    def _chore(self) -> Command | None:
        """What the game says must be seen to, such as a hold or a task. Cures are weighed with the rest."""
        book, state, me = self.book, self.state, self.me
        chores = book.support_actions(state, me, self.aims.hides or self.aims.runs)
        cures = [cure.command for cure in book.cures(state, me)] if chores else []
        chores = [chore for chore in chores if chore.command not in cures]
        command = Smart(book, state, me, self.footing.harmful).see_to(chores) if chores else None
        strays = isinstance(command, Move) and not state.board.layout.bit(command.to) & self.aims.post
        return None if strays else command

    def _march(self) -> Command | None:
        bot = Smart(self.book, self.state, self.me)
        if self.aims.post != -1:
            return None if self.aims.post & self.careful.here else bot.run_for(self.aims.post)
        return (bot.run_for(self.aims.goal) if self.aims.runs else None) or bot.close()

    def _best(self, places: Places, plain: bool = False) -> Plan:
        """With `plain`, it thinks only of walking and of plain attacks."""
        plans = list(self._plans(places, self.careful, plain))
        if self.daring is not self.careful:
            toll = self.footing.toll(self.daring.stops[-1])
            plain = plain or any(plan.deed for plan in plans)
            plans += [p._replace(value=p.value - toll) for p in self._plans(places, self.daring, plain)]
        return max(plans, key=lambda plan: round(plan.value - weights.EFFORT * plan.sprints, PLACES))

    def _plans(self, places: Places, legs: Legs, plain: bool) -> Iterator[Plan]:
        for sprints, stops in enumerate(legs.stops):
            value, ends = places.best(stops)
            yield Plan(value, legs, sprints, ends)
        deeds, replanned = Deeds(self.worth, legs), 0
        for deed in deeds.strikes() if plain else deeds.all():
            urge = self.worth.urgency * deed.wounds
            if deed.leads_to is None:
                value, ends = self._after(places, legs, deed)
                yield Plan(value + deed.gain + urge, legs, deed.sprints, ends, deed)
            elif (replanned := replanned + 1) <= REPLANNED:
                rest = Planner(self.book, deed.leads_to, deed.leads_to.fighters[self.me.name])
                value = rest._best(Places(rest.worth, rest.footing, rest.daring.stops[-1]), plain=True).value
                yield Plan(value + deed.gain - weights.EFFORT, legs, deed.sprints, 0, deed)

    def _after(self, places: Places, legs: Legs, deed: Deed) -> tuple[float, Mask]:
        """The best cells that it can still get to after the deed, and their worth."""
        ends, foe = legs.ends(deed.stands, deed.sprints), deed.foe
        blunted = deed.blunted or {}
        if foe and deed.blunted is None:
            blunted = {foe.name: deed.gain / self.worth.alive(foe, foe.hp_left)}
        value, best = places.best(ends, blunted, deed.exposure)
        if foe and self.book.leaving_hurts(self.state) and not places.parting_blow(foe, legs.here):
            for away, cost in places.parting_blow(foe, deed.stands):
                staying = places.best(ends & ~away, blunted, deed.exposure)
                value, best = max((value + cost * bool(best & away), best), staying)
        return value, best


def planner(book: Definitions, state: State, me: Fighter) -> Command:
    return Planner(book, state, me).choose()
