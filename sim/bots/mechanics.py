"""How the tactics that follow a ladder use a designer's mechanics. They borrow the planner's values."""

from collections.abc import Callable

from fistful.sim.bots.planner.deeds import Deed, Deeds
from fistful.sim.bots.planner.ground import Footing
from fistful.sim.bots.planner.legs import Legs
from fistful.sim.bots.planner.options import Options
from fistful.sim.bots.planner.turn import planner
from fistful.sim.bots.planner.worth import Definitions, Worth
from fistful.sim.bots.smart import Smart
from fistful.sim.grid.masks import Mask
from fistful.sim.mechanics.active_traits import actions_of
from fistful.sim.model.commands import Command, EndTurn
from fistful.sim.model.sheet import Tactic
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.playbook import PLACES

SHELTER = 0.5
"""What it reckons of the harm that the nearest enemy could do it, when an action would change that."""


def with_mechanics(
    book: Definitions, state: State, me: Fighter, ladder: Callable[[Mask], Command]
) -> Command:
    """The ladder's choice, given the cells to keep out of, unless one of its own actions does more."""
    has_actions = bool(actions_of(state, me))
    worth = Worth(book, state, me)
    footing = Footing(worth)
    shunned, holds = footing.harmful | footing.unhealthy, me.sheet.tactic is Tactic.HOLD
    command = ladder(shunned)
    if has_actions and not _is_chore(worth):
        still = worth.aims.runs or (holds and isinstance(command, EndTurn))
        if own := _own_action(worth, Legs(worth, shunned, 0, still)):
            return own
    if not isinstance(command, EndTurn):
        return command
    if footing.unhealthy & state.board.layout.bit(me.cell):
        legs = Legs(worth, footing.harmful, 0)
        if way_out := legs.stops[0] & ~shunned:
            return legs.toward(way_out) or command
    return planner(book, state, me) if not holds and _is_stuck(worth, footing, shunned) else command


def _is_chore(worth: Worth) -> bool:
    return any(each.pursue for each in worth.book.support_actions(worth.state, worth.me, False))


def _own_action(worth: Worth, legs: Legs) -> Command | None:
    """The action that gains more than any plain attack, or the step that leads to it."""
    deeds, me = Deeds(worth, legs), worth.me
    own = deeds.others(*Options(worth, legs).actions())
    if not own:
        return None
    danger = max((worth.turn_harm(f, me) * (worth.busy(f, me, 0) == 1) for f in worth.foes[:2]), default=0.0)

    def value(deed: Deed) -> float:
        return round(deed.gain + SHELTER * danger * (1 - deed.exposure), PLACES)

    best, plain = max(own, key=value), Deeds(worth, legs)
    if value(best) <= 0 or any(value(deed) >= value(best) for deed in plain.checked(list(plain.strikes()))):
        return None
    return legs.toward(best.stands) or deeds.command(best)


def _is_stuck(worth: Worth, footing: Footing, shunned: Mask) -> bool:
    """Whether it has done nothing, and only harmful ground, a door or an action would get it anywhere."""
    book, state, me = worth.book, worth.state, worth.me
    idle = book.actions(me) >= book.full_actions(me) or me.movement > me.sheet.speed
    if not idle or not worth.foes or worth.aims.wary:
        return False
    bot, board = Smart(book, state, me), state.board
    goals = [cells for cells, _ in bot.goals()] + [worth.aims.goal] * worth.aims.runs
    if not goals:
        return any(worth.best(me, foe) for foe in worth.foes)
    if not (shunned or footing.doors):
        return False
    safe = sum(board.waves(board.layout.bit(me.cell), board.passable & ~shunned))
    return not any(
        safe & (worth.aims.goal if worth.aims.runs else board.band(e.cell, 0, 1)) for e in worth.enemies
    )
