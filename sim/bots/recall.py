"""What `smart` has chosen before in a duel, where nine positions in ten of a batch have been met already."""

from collections.abc import Hashable

from fistful.sim.model.commands import Command
from fistful.sim.model.state import Fighter, State
from fistful.sim.rules.playbook import Playbook
from fistful.sim.util.memo import Memo

CHOICES = Memo()
"""For each position: the choice, and the things whose ids are in the position, which this keeps alive."""


def position(book: Playbook, state: State, me: Fighter) -> Hashable:
    """All that the turn's choice depends on. None if that is too much to be worth remembering."""
    if len(state.fighters) != 2 or state.mechanics is not None or state.bonuses:
        return None
    first, second = state.fighters.values()
    other = second if me is first else first
    particulars = book.particulars(state.rules, me, other)
    return particulars and (
        id(state.scenario),
        id(state.board),
        id(me.sheet),
        id(other.sheet),
        state.round == 1,
        not state.rolls,
        me.at,
        other.at,
        me.hp_left,
        other.hp_left,
        me.movement,
        me.odd_diagonal,
        me.at == other.at and me.came_from,
        particulars,
    )


def remember(state: State, seen: Hashable, command: Command) -> None:
    sheets = [fighter.sheet for fighter in state.fighters.values()]
    CHOICES.keep(seen, (command, state.scenario, state.board, *sheets))
