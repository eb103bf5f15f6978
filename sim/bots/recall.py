"""What `smart` has chosen before in a duel, where nine positions in ten of a batch have been met already."""

from collections.abc import Hashable
from typing import Any

from fistful.sim.model.commands import Command
from fistful.sim.model.state import AnyState
from fistful.sim.rules.playbook import Playbook
from fistful.sim.util.memo import Memo

CHOICES = Memo()
"""For each position: the choice, and the things whose ids are in the position, which this keeps alive."""


def position(book: Playbook[Any, Any], state: AnyState) -> Hashable:
    """All that the turn's choice depends on. None if that is too much to be worth remembering."""
    if len(state.fighters) != 2 or state.mechanics is not None or state.bonuses:
        return None
    one, other = state.fighters.values()
    particulars = book.particulars(one, other)
    return particulars and (
        id(state.scenario),
        id(state.board),
        id(state.rules),
        id(one.sheet),
        id(other.sheet),
        state.active,
        state.round == 1,
        not state.rolls,
        state.order,
        particulars,
    )


def remember(state: AnyState, seen: Hashable, command: Command) -> None:
    sheets = [fighter.sheet for fighter in state.fighters.values()]
    CHOICES.keep(seen, (command, state.scenario, state.board, state.rules, *sheets))
