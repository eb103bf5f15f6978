"""The next decision, for whoever must make it, by its tactic."""

from fistful.sim.bots.flight import flee
from fistful.sim.bots.simple import simple, simple_answer
from fistful.sim.model.commands import Command, NextFight
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import State

_SIMPLE = Tactic.SIMPLE


def choose(state: State) -> Command | None:
    """What a bot would do next, or None when bots have nothing more to do."""
    if state.pending is not None:
        me = state.fighters[state.pending.who]
        if me.sheet.tactic is _SIMPLE:
            return simple_answer(state, me)
        from fistful.sim.bots.planner.answers import best_answer  # slow to import, and `simple` needs none

        return best_answer(state, me)
    if state.active is None or not state.contested:
        if not state.can_go_on:
            return None
        return state.game.camp(state) or NextFight()
    me = state.fighters[state.active]
    tactic, flees_at = me.sheet.tactic, me.sheet.flees_at
    if flees_at is not None and me.tier >= flees_at and (command := flee(state, me)):
        return command
    if tactic is _SIMPLE:
        return simple(state, me)
    from fistful.sim.bots.planner.turn import plan_turn

    return plan_turn(state, me, tactic)
