"""The next decision, for whoever must make it, by its tactic."""

from fistful.sim.bots.simple import simple, simple_answer
from fistful.sim.model.commands import Command, NextFight
from fistful.sim.model.state import State


def choose(state: State) -> Command | None:
    """What a bot would do next, or None when bots have nothing more to do."""
    if state.pending is not None:
        return simple_answer(state, state.fighters[state.pending.who])
    if state.active is None or not state.contested:
        if not state.can_go_on:
            return None
        return next(filter(None, (part.camp(state) for part in state.game.parts)), NextFight())
    return simple(state, state.fighters[state.active])
