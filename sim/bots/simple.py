"""The `simple` tactic: the fixed baseline for exact duel odds and benchmarks."""

from collections.abc import Sequence
from functools import reduce
from operator import or_

from fistful.sim.bots.footwork import Footwork
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Board, Cell
from fistful.sim.grid.masks import Mask
from fistful.sim.model.commands import Command, Move
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.playbook import Arm, Playbook, end_turn


def simple(book: Playbook, state: State, me: Fighter) -> Command:
    """Attack the nearest enemy with the first listed weapon that reaches, or else close on it."""
    actions = book.actions(me)
    if not actions:
        return end_turn(me.name)
    board, here, enemies = state.board, me.cell, state.enemies(me)
    if len(enemies) > 1:
        places = {name: place for place, name in enumerate(state.order)}
        enemies.sort(key=lambda enemy: (board.distance(here, enemy.at), places[enemy.name]))
    arms = book.arms(state, me, True)
    command, nearer = None, []
    for enemy in enemies:
        if command := _at_once(book, state, me, arms, enemy):
            break
        nearer.append(enemy.cell)
    if nearer and me.movement:
        feet, ranges = Footwork(state, me), [(arm.near, arm.far) for arm in arms if arm.ap <= actions]
        for way in feet.ways_to(((_goal(board, here, at, ranges), at) for at in nearer), feet.movement):
            if move := feet.along(way.cells):
                return move
    return command or end_turn(me.name)


def _goal(board: Board, here: Cell, target: Cell, ranges: list[tuple[int, int]]) -> Mask:
    """The cells from which an attack of one of these ranges reaches the target."""
    bands = (board.band(target, *each) for each in ranges if board.can_get_within(here, target, *each))
    return reduce(or_, bands, 0)


def _at_once(
    book: Playbook, state: State, me: Fighter, arms: Sequence[Arm], enemy: Fighter
) -> Command | None:
    """The attack that it can make on this enemy without walking."""
    for arm in arms:
        if arm.ap <= book.actions(me) and state.board.reaches(me.cell, enemy.cell, arm.near, arm.far):
            strike = book.strike(state, me, arm, enemy, True)
            if state.mechanics is None or refusal(state, strike) is None:
                return strike
        # Bare hands reach from the next cell, but a bite is worth the step into a larger creature's.
        if not arm.far and refusal(state, step_in := Move(me.name, to=enemy.cell)) is None:
            return step_in
    return None
