"""The `simple` tactic: the fixed baseline for exact duel odds and benchmarks."""

from typing import Any

from fistful.sim.bots.footwork import Footwork
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command, Move
from fistful.sim.model.state import AnyState, BaseFighter
from fistful.sim.rules.playbook import Arm, Playbook, end_turn


def simple(book: Playbook[Any, Any], state: AnyState, me: BaseFighter) -> Command:
    """Attack the nearest enemy with the first listed weapon that reaches, or else close on it."""
    actions = book.actions(me)
    if not actions:
        return end_turn(me.name)
    board, here, enemies = state.board, me.cell, state.enemies(me)
    if len(enemies) > 1:
        enemies.sort(key=lambda enemy: (board.distance(here, enemy.at), state.order.index(enemy.name)))
    arms = book.arms(state, me, True)
    for enemy in enemies:
        for arm in arms:
            if arm.ap <= actions and board.reaches(here, enemy.at, arm.near, arm.far):
                return book.strike(state, me, arm, enemy, True)
            # Bare hands reach from the next cell, but a bite is worth the step into a larger creature's.
            if not arm.far and refusal(state, step_in := Move(me.name, to=enemy.at)) is None:
                return step_in
        if me.movement and (move := _close(state, me, [arm for arm in arms if arm.ap <= actions], enemy.at)):
            return move
    return end_turn(me.name)


def _close(state: AnyState, me: BaseFighter, arms: list[Arm], target: Cell) -> Move | None:
    """The move towards the nearest cell from which one of `arms` reaches the target."""
    board, goal = state.board, 0
    for arm in arms:
        if board.can_get_within(me.cell, target, arm.near, arm.far):
            goal |= board.band(target, arm.near, arm.far)
    feet = Footwork(state, me)
    return next(map(feet.along, feet.ways_to(goal, target)), None)
