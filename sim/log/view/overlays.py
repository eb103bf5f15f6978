"""What a page draws and explains beyond the fighters: areas, auras, and what each definition does."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from attrs import frozen

from fistful.sim.grid import Board, Cell
from fistful.sim.mechanics.active_traits import active_traits
from fistful.sim.mechanics.definition_set import SECTIONS
from fistful.sim.model.effect_events import Acted
from fistful.sim.model.events import Event
from fistful.sim.model.state import UP, Fighter, State
from fistful.sim.rules.aims import covered
from fistful.sim.story.sheets import explained


class Meaning(NamedTuple):
    name: str
    kind: str
    """`trait`, `condition`, `terrain` or `action`."""
    text: str
    description: str


class Aura(NamedTuple):
    who: str
    gives: str
    cells: tuple[Cell, ...]


@frozen
class Aimed(Event):
    """An action was aimed at this cell, and fell on these. It is never written to a log file."""

    cell: Cell
    area: tuple[Cell, ...]


def meanings(state: State) -> Iterator[Meaning]:
    for section in SECTIONS:
        for name, each in getattr(state.mechanics, section).items():
            yield Meaning(name, section.removesuffix("s"), explained(state, each), each.description)


def auras(state: State, fighters: Iterable[Fighter]) -> Iterator[Aura]:
    board = state.board
    for fighter in fighters if state.mechanics.gifts else ():
        for aura in active_traits(state, fighter, about=()).auras if fighter.status is UP else ():
            near = board.around(fighter.cell, aura.within)
            cells = (cell for cell in near if board.reaches(fighter.cell, cell, 0, aura.within))
            yield Aura(fighter.name, aura.gives, tuple(cells))


def aimed(event: Acted, state: State, board: Board) -> list[Aimed]:
    """Where an action fell, as drawn on `board`. `state` has everyone where they stood at that moment."""
    action = state.mechanics.actions.get(event.action)
    origin = state.fighters[event.who].at
    aim = event.cell or state.fighters[event.target or event.who].at
    if not (action and action.spreads and origin and aim):
        return []
    drawn = state.copy()
    drawn.board = board
    return [Aimed(aim, tuple(covered(drawn, origin, action, aim)))]
