"""What a command comes to, found by trying it under the real rules."""

from fistful.sim.bots.planner.imagine import futures
from fistful.sim.bots.planner.worth import Worth
from fistful.sim.engine.loop import refusal
from fistful.sim.grid import Cell
from fistful.sim.model.commands import Command


def tried(worth: Worth, command: Command, stand: Cell) -> tuple[float, int] | None:
    """What it gains by the command from that cell, and the actions that it has left. None if refused."""
    state, book, total, left = worth.state.copy(), worth.book, 0.0, 0
    me = state.fighters[worth.me.name]
    me.at = stand
    if refusal(state, command):
        return None
    for chance, after in futures(state, command):
        gain = worth.point * (book.points(after.fighters[me.name]) - book.points(me))
        for name, now in after.fighters.items():
            was = state.fighters[name]
            if now.hp_left != was.hp_left:
                change = worth.alive(was, now.hp_left) - worth.alive(was, was.hp_left)
                gain += change if now.team == me.team else -change
        total, left = total + chance * gain, book.actions(after.fighters[me.name])
    return total, left
