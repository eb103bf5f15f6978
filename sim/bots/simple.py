"""The `simple` tactic: the fixed baseline for exact duel odds and benchmarks."""

from typing import Any

from sim.bots.footwork import Footwork
from sim.bots.playbook import Playbook
from sim.commands import Command, EndTurn
from sim.state import AnyState, BaseFighter


def simple(book: Playbook[Any, Any], state: AnyState, me: BaseFighter) -> Command:
    """Attack the nearest enemy with the first listed weapon that reaches, or else close on it."""
    actions = book.actions(me)
    if not actions:
        return EndTurn(me.name)
    board, here, enemies = state.board, me.cell, state.enemies(me)
    if len(enemies) > 1:
        enemies.sort(key=lambda enemy: (board.distance(here, enemy.at), state.order.index(enemy.name)))
    arms = [arm for arm in book.arms(state, me, True) if arm.ap <= actions]
    for enemy in enemies:
        for arm in arms:
            if board.reaches(here, enemy.at, arm.near, arm.far):
                return book.strike(state, me, arm, enemy, True)
        if not any(board.can_get_within(here, enemy.at, arm.near, arm.far) for arm in arms):
            continue
        feet, goal = Footwork(state, me), 0
        for arm in arms:
            goal |= board.band(enemy.at, arm.near, arm.far)
        for route in feet.ways_to(goal, enemy.at) if feet.movement else ():
            if move := feet.along(route):
                return move
    return EndTurn(me.name)
