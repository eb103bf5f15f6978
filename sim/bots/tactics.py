"""The next decision, for whoever must make it, by its tactic.

The planner is imported on demand, to keep it out of the start-up of a fight that has no use for it.
"""

from collections.abc import Callable
from functools import partial

from fistful.sim.bots.expert import Expert
from fistful.sim.bots.recall import CHOICES, position, remember
from fistful.sim.bots.simple import simple
from fistful.sim.bots.smart import Smart
from fistful.sim.bots.stalls import goes_in_circles, remedy
from fistful.sim.engine.loop import refusal
from fistful.sim.grid.masks import Mask
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.model.commands import Command, Flee, NextFight
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.playbook import Playbook, end_turn
from fistful.sim.rules.registry import game_of

_SIMPLE, _PLANNER = Tactic.SIMPLE, Tactic.PLANNER
Play = Callable[[Playbook, State, Fighter], Command]


def _hold(book: Playbook, state: State, me: Fighter, shunned: Mask) -> Command:
    """Keep its place until an enemy is in range of one of its attacks, then fight as `smart` does."""
    bot = Smart(book, state, me, shunned)
    reaches, arms = state.board.reaches, book.arms(state, me, False)
    if any(reaches(me.cell, enemy.cell, arm.near, arm.far) for _, _, enemy in bot.foes for arm in arms):
        return bot.choose()
    on_the_spot = (support.command for support in book.support_actions(state, me, False))
    return next((command for command in on_the_spot if refusal(state, command) is None), end_turn(me.name))


def _plan(book: Playbook, state: State, me: Fighter) -> Command:
    from fistful.sim.bots.planner.turn import planner

    return planner(book, state, me)


TACTICS: dict[Tactic, Play] = {Tactic.SIMPLE: simple, Tactic.PLANNER: _plan}
LADDERS: dict[Tactic, type[Smart]] = {Tactic.SMART: Smart, Tactic.EXPERT: Expert}
"""The tactics that are helped out of stalls."""


def _flee(book: Playbook, state: State, me: Fighter) -> Command | None:
    """Run for the map's edge. None if it is cornered, and must fight."""
    if refusal(state, Flee(me.name)) is None:
        return Flee(me.name)
    bot = Smart(book, state, me)
    if bot.feet.pinned:
        return bot.support(must_move=True)
    if step := bot.run_for(state.board.edge):
        return step
    can_get_away = bot.feet.paths.first(state.board.edge & bot.feet.free) is not None
    return (bot.attack(move=False) or end_turn(me.name)) if can_get_away else None


def choose(state: State, mending: bool = True) -> Command | None:
    """What a bot would do next, or None when bots have nothing more to do."""
    book = game_of(state).playbook
    if state.pending is not None:
        me = state.fighters[state.pending.who]
        if me.sheet.tactic is _PLANNER:
            from fistful.sim.bots.planner.replies import reply

            return reply(book, state, me)
        return book.reply(state, me, me.sheet.tactic is _SIMPLE)
    if state.active is None or not state.contested:
        return (book.camp(state) or NextFight()) if state.can_go_on else None
    me = state.fighters[state.active]
    flees_at = me.sheet.flees_at
    if flees_at is not None and me.tier >= flees_at and (command := _flee(book, state, me)):
        return command
    if not (me.movement or book.actions(me) or (state.mechanics and actions_of(state, me))):
        return end_turn(me.name)
    if play := TACTICS.get(me.sheet.tactic):
        return play(book, state, me)
    if state.mechanics is None or not (state.board.own_shown or actions_of(state, me)):
        return _climb(book, state, me, mending, 0)
    from fistful.sim.bots.mechanics import with_mechanics

    return with_mechanics(book, state, me, partial(_climb, book, state, me, mending))


def _climb(book: Playbook, state: State, me: Fighter, mending: bool, shunned: Mask) -> Command:
    """The choice of a tactic that follows a ladder."""
    ladder = LADDERS.get(me.sheet.tactic)
    if ladder is None:
        return _hold(book, state, me, shunned)
    seen = position(book, state, me) if ladder is Smart else None
    if seen and (known := CHOICES.get(seen)):
        recalled: Command = known[0]
        return recalled
    command = (bot := ladder(book, state, me, shunned)).choose()
    if mending and (other := remedy(bot, command)):
        objective = state.scenario.victory.get(me.team)
        pacing = me.team if bot.way and objective and objective.reach else ""
        return other if goes_in_circles(state, partial(choose, mending=False), pacing) else command
    if seen and mending:
        remember(state, seen, command)
    return command
