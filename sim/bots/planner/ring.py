"""A sparring ring, in which the real rules show what a fighter's traits and conditions do over a few turns.

The ring is a fight of two on a strip of open ground. All that is learnt there depends only on what is put
into it, so it can be remembered.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar

from attrs import evolve

from fistful.sim.bots.planner.imagined import Middling
from fistful.sim.engine.loop import settle, step
from fistful.sim.grid import Board, Grid
from fistful.sim.grid.terrain import Ground
from fistful.sim.model.commands import EndTurn
from fistful.sim.model.dice import Dice
from fistful.sim.model.state import UP, Fighter, State, copier
from fistful.sim.rules.play import Play
from fistful.sim.rules.registry import combat_of, game_of

T = TypeVar("T")

TURNS = 3
"""How many of a fighter's turns are played."""
LENGTH = 12


@lru_cache(maxsize=64)
def _strip(mark: str, own: tuple[Ground, ...]) -> Board:
    return Board(Grid.SQUARE, (mark + "." * LENGTH,), own=own)


def mend(ring: State) -> None:
    for fighter in ring.fighters.values():
        if fighter.hp_left < fighter.hp:
            for event in combat_of(ring).mend(ring, fighter, fighter.hp):
                event.apply(ring)


def _loose(state: State, fighter: Fighter) -> Fighter:
    """A copy that has no hold on anyone, and that nobody holds."""
    fighter = fighter.copy()
    if partings := game_of(state).displaced(state, fighter):
        state = state.copy()
        state.fighters[fighter.name] = fighter
        for event in partings:
            event.apply(state)
    return fighter


def entered(state: State, bearer: Fighter, partner: Fighter) -> State:
    """The two alone, rested, and with the bearer on its own kind of ground. The partner has no conditions."""
    ring: State = copier(type(state))(state)
    one, other, memo = _loose(state, bearer), _loose(state, partner), state.scenario.memo
    ring.scenario = memo.get("ring") or memo.setdefault(
        "ring", evolve(state.scenario, victory={}, max_rounds=3 * TURNS, next=None)
    )
    ground = state.board.ground(bearer.cell)
    ring.board = _strip(ground.mark if ground in state.board.own else ".", state.board.own)
    one.conditions = tuple(
        c if c.source == one.name else evolve(c, source=other.name) for c in one.conditions
    )
    other.conditions, other.status = (), UP
    first, second = (one, other) if state.active == bearer.name else (other, one)
    ring.fighters, ring.order = {one.name: one, other.name: other}, (first.name, second.name)
    ring.active, ring.place, ring.passed, ring.queue = first.name, first.name, (first.name,), (second.name,)
    ring.contested, ring.round, ring.rolls, ring.bonuses, ring.script_left = False, 2, {}, (), 0
    ring.pending = ring.interrupted = ring.underway = ring.ended = None
    for column, fighter in enumerate((one, other)):
        fighter.at, fighter.came_from, fighter.odd_diagonal, fighter.used = (column, 0), None, False, ()
        fighter.movement = fighter.moved = fighter.exertions = 0
        fighter.begin_turn()
        if (full := combat_of(state).most(fighter, "mp")) is not None:
            fighter.set_resource("mp", full)
    for event in game_of(state).refresh(ring):
        event.apply(ring)
    return ring


def remembered(work: Callable[[State], T], ring: State) -> T:
    sheets = [fighter.sheet for fighter in ring.fighters.values()]
    fighters = tuple(fighter.key() for fighter in ring.fighters.values())
    key, memo = (
        (work, *map(id, sheets), fighters, ring.order, ring.board.rows, ring.rules),
        ring.mechanics.memo,
    )
    found: tuple[T, Any] = memo.get(key) or memo.keep(key, (work(ring), sheets))  # kept, so ids stay theirs
    return found[0]


def pass_turn(ring: State) -> None:
    dice = Dice(0, given=Middling())
    if ring.active and ring.fighters[ring.active].status is UP:
        step(ring, EndTurn(ring.active), dice)
    elif ring.active:
        settle(game_of(ring), Play(ring, dice))
