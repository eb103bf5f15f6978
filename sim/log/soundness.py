"""Whether a log's records fit together well enough to be shown and played on.

Whether they follow the rules is for `verify` to say, so a figure that is merely wrong passes here.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

from attrs import asdict, fields

from fistful.sim.engine.codec import Malformed, shown
from fistful.sim.grid import Cell
from fistful.sim.model import effect_events as fx
from fistful.sim.model import events as ev
from fistful.sim.model.attack_events import Asked, TrackSet
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction

_LARGEST = 1_000_000
"""Past any number that a fighter can reach. A damage track is drawn box by box."""
_OFF_THE_MAP = (Status.WAITING, Status.FLED)


def _within(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise Malformed(f"'{key}' must be from {low:,} to {high:,}, not {value}")


def _on_map(state: State, *cells: Cell | None) -> None:
    for cell in cells:
        if cell is not None and cell not in (board := state.board):
            raise Malformed(f"{list(cell)} is off the map, which is {board.width} by {board.height}")


def _known(state: State, *names: str | None) -> None:
    for name in names:
        if name is not None and name not in state.fighters:
            raise Malformed(f"there is no fighter called {shown(name)}")


def _check_fighter(fighter: Fighter, state: State) -> None:
    game, sizes = state.game, fighter.derived.sizes
    if [name for name, _ in fighter.tracks] != [track.name for track in game.other_tracks]:
        raise Malformed(f"{shown(fighter.name)} does not have the tracks of its game")
    for name in (each.name for key, each in game.names.sizes.items() if key not in ("ap", "mp")):
        _within(name, sizes.get(name, -1), 0, _LARGEST)
    for name, lost in fighter.tracks:
        _within(name, lost, 0, sizes.get(name, -1))
    for key, value in asdict(fighter, recurse=False).items():
        if type(value) is int and not -_LARGEST <= value <= _LARGEST:
            _within(key, value, -_LARGEST, _LARGEST)
    _within("hp", fighter.hp, 1, _LARGEST)
    _within("tier", fighter.tier, 0, 4)
    for condition in fighter.conditions:
        _within("stacks", condition.stacks, 1, limits.NUMBER)
        _within("left", condition.left, 0, limits.ROUNDS)
    for name, value in fighter.numbers:
        _within(name, value, 0, limits.RESULT)
    _on_map(state, fighter.at)
    if (fighter.at is None) != (fighter.status in _OFF_THE_MAP):
        place = "on the map" if fighter.at else "nowhere on the map"
        raise Malformed(f"{shown(fighter.name)} is {fighter.status}, but {place}")


def check_fighters(fighters: Sequence[Fighter], state: State) -> None:
    if len({fighter.name for fighter in fighters}) < len(fighters):
        raise Malformed("two fighters have one name")
    for fighter in fighters:
        _check_fighter(fighter, state)
        if fighter.sheet.at is None or fighter.sheet.name != fighter.name:
            raise Malformed(f"the sheet of {shown(fighter.name)} must give that name, and a cell")
        _on_map(state, fighter.sheet.at)


@cache
def _fields_that_name(kind: Any) -> tuple[str, ...]:
    """Not `by`, which may credit a fighter who has been removed, or who was in an earlier fight."""
    return tuple(field.name for field in fields(kind) if field.name in ("who", "target", "attacker"))


def _check_before(event: ev.Event, state: State) -> None:
    """What must hold for an event to be applied at all."""
    kind: type = type(event)
    _known(state, *[getattr(event, key) for key in _fields_that_name(kind)])
    if isinstance(event, fx.TerrainSet):
        if event.mark not in state.board.legend:
            raise Malformed(f"no terrain has the mark {shown(event.mark)}")
        _on_map(state, *event.cells)
    if isinstance(event, fx.Included) and len(state.included) >= limits.INCLUDED:
        raise Malformed(f"the libraries are past the limit of {limits.INCLUDED}")


def _check_after(event: ev.Event, state: State) -> None:
    """What must hold once it has been."""
    match event:
        case ev.Rolled():
            _within("dice", event.dice, 0, limits.POOL_DICE)
            _within("sides", event.sides, 1, limits.SIDES)
            _within("success_on", event.success_on, 0, _LARGEST)
        case TrackSet() | ev.Arrived() | ev.Placed() | fx.Afflicted() | fx.Ticked() | fx.Gained():
            _check_fighter(state.fighters[event.who], state)
        case Asked():
            _known(state, event.attack.who, event.attack.attacker)
        case ev.Moved():
            _on_map(state, *event.path)
        case fx.Shifted():
            _on_map(state, *event.path)
            _check_fighter(state.fighters[event.who], state)
        case ev.RoundStarted() | ev.Reordered():
            _known(state, *state.order, *state.queue)
        case ev.FighterAdded():
            check_fighters([event.fighter], state)
            _known(state, event.by, *state.order, *state.queue)
        case ev.FightBegan() | ev.Cued():
            check_fighters(getattr(event, "fighters", ()), state)
            _within("script steps left", state.script_left, 0, len(state.scenario.script))
        case ev.BonusGiven():
            _known(state, event.bonus.who)
        case fx.Acted():
            _on_map(state, event.cell)
        case fx.Readied(action) if action:
            _known(state, action.who, *action.targets)
            _on_map(state, action.cell)
            _within("answers", len(action.answers), 0, len(action.targets) - 1)
        case fx.Amended():
            check_fighters([event.fighter], state)
            if event.fighter.name not in state.order:
                raise Malformed(f"there is no fighter called {shown(event.fighter.name)}")


def fold_checked(state: State, events: Iterable[ev.Event]) -> None:
    """Apply events. Raises `Malformed`, after which the state is of no use."""
    for event in events:
        try:
            _check_before(event, state)
            event.apply(state)
            if type(event).apply is not ev.Event.apply:  # one that only tells the story can break nothing
                _check_after(event, state)
        except (Malformed, IllegalAction) as error:
            raise Malformed(f"in the event '{event.kind}', {error}") from None
        except (LookupError, ValueError):
            raise Malformed(f"the event '{event.kind}' does not fit the fight so far") from None
