"""What a team's view of a fight is made of, with the areas and auras that a page draws.

None of these is ever written to a log file.
"""

from collections.abc import Iterable, Iterator
from math import ceil
from typing import NamedTuple

from attrs import frozen

from fistful.sim.grid import Board, Cell
from fistful.sim.mechanics import definition_set, traits
from fistful.sim.mechanics.game_file import WhenFull
from fistful.sim.model.attack_events import Struck
from fistful.sim.model.effect_events import Acted
from fistful.sim.model.events import Event
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import UP, Bonus, Derived, Ending, Fighter, State
from fistful.sim.model.views import Card
from fistful.sim.rules.action_checks import covered
from fistful.sim.rules.game import Game
from fistful.sim.story import Line, sheets, tell
from fistful.sim.story.cards import card, tracks_left
from fistful.sim.story.lines import tell_worded

HEALTH = ("fallen", "badly hurt", "wounded", "scratched", "unhurt")
WHOLE = len(HEALTH) - 1


def health_of(game: Game, fighter: Fighter) -> int:
    """A place in `HEALTH`, for the worst track that could fell it. Each word but the ends covers a third."""
    tracks = zip(game.file.tracks.values(), tracks_left(game, fighter), strict=True)
    felling = (figures for track, figures in tracks if track.when_full is not WhenFull.NOTHING)
    share = min((left / size for _, left, size in felling if size), default=1)
    return WHOLE if share >= 1 else max(0, ceil((WHOLE - 1) * share))


@frozen(kw_only=True)
class Appearance(Derived):
    """`derived`, in a view. A stranger's sheet is blank, and its `hp_left` is a place in `HEALTH`."""

    card: Card
    stranger: bool


def is_stranger(fighter: Fighter) -> bool:
    return isinstance(fighter.derived, Appearance) and fighter.derived.stranger


def card_of(state: State, fighter: Fighter) -> Card:
    derived = fighter.derived
    return derived.card if isinstance(derived, Appearance) else card(state.game, fighter, state)


def format_hp(fighter: Fighter) -> str:
    """`7/12`, or for a stranger, `wounded`."""
    return HEALTH[fighter.hp_left] if is_stranger(fighter) else f"{fighter.hp_left}/{fighter.hp}"


class Meaning(NamedTuple):
    name: str
    kind: str
    """`trait`, `condition`, `terrain` or `action`."""
    text: str
    description: str


class SeenAura(NamedTuple):
    who: str
    gives: str
    cells: tuple[Cell, ...]


class Aimed(Event):
    """An action was aimed at this cell, and fell on these."""

    cell: Cell
    area: tuple[Cell, ...]


def meanings(state: State) -> Iterator[Meaning]:
    for section in definition_set.SECTIONS:
        for name, each in getattr(state.mechanics, section).items():
            yield Meaning(name, section.removesuffix("s"), sheets.explained(state, each), each.description)


def auras(state: State, fighters: Iterable[Fighter]) -> Iterator[SeenAura]:
    board = state.board
    for fighter in fighters if state.mechanics.gifts else ():
        for aura in traits.active_traits(state, fighter, about=()).auras if fighter.status is UP else ():
            near = board.around(fighter.cell, aura.within)
            cells = (cell for cell in near if board.reaches(fighter.cell, cell, 0, aura.within))
            yield SeenAura(fighter.name, aura.gives, tuple(cells))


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


class Told(Event):
    """Lines of story, in place of an event that holds more than they say."""

    lines: tuple[Line, ...]
    about: Event | None = None
    """What the team may know of that event, for a recap to tell in its own words. It is never applied."""


@tell.register
def _told(event: Told) -> Iterable[Line]:
    return event.lines


class Threatened(Event):
    """A fighter was seen to be attacked, for a map to draw. A `Told` has the story."""

    who: str


class SeenStrike(Struck):
    """Whether it hit and for how much, for a map and a summary. A `Told` has its story."""


@tell_worded.register
def _silent(event: SeenStrike, game: Game) -> Iterable[Line]:
    return ()


class Walked(Event):
    """A fighter was seen to go through these cells."""

    who: str
    path: tuple[Cell, ...]


class Sighted(Event, kw_only=True):
    """How things now stand in the team's eyes. It ends each step of a view."""

    scenario: Scenario
    board: Board
    stage: int
    round: int
    order: tuple[str, ...]
    active: str | None
    contested: bool
    ended: Ending | None
    winner: str | None
    bonuses: tuple[Bonus, ...]
    meanings: tuple[Meaning, ...] = ()
    """Of the definitions that the team understands."""
    auras: tuple[SeenAura, ...] = ()
    """Those of its own fighters."""
    gone: tuple[str, ...] = ()
    changed: tuple[Fighter, ...] = ()

    def since(self, earlier: "Sighted") -> "Sighted":
        """With only the figures that differ. Both must hold everyone in sight as `changed`."""
        had, here = {each.name: each for each in earlier.changed}, {each.name for each in self.changed}
        afresh = self.stage != earlier.stage
        gone = tuple(who for who in had if afresh or who not in here)
        changed = tuple(each for each in self.changed if afresh or each != had.get(each.name))
        return self.but(gone=gone, changed=changed)

    def apply(self, state: State) -> None:
        state.scenario, state.board = self.scenario, self.board
        state.stage, state.round, state.order, state.active = self.stage, self.round, self.order, self.active
        state.contested, state.ended, state.winner = self.contested, self.ended, self.winner
        state.bonuses, state.pending, state.queue, state.rolls = self.bonuses, None, (), {}
        for name in self.gone:
            del state.fighters[name]
        for figure in self.changed:
            state.fighters[figure.name] = figure
