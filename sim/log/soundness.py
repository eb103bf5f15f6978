"""Whether a log's records fit together well enough to be shown and played on.

Whether they follow the rules is for `verify` to say, so a figure that is merely wrong passes here.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import Any

from attrs import asdict, fields

from fistful.sim.engine.codec import Malformed, shown
from fistful.sim.grid import Board, Cell
from fistful.sim.model import effect_events as fx
from fistful.sim.model import events as ev
from fistful.sim.model.attack_events import Asked, TrackSet
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.util import limits
from fistful.sim.util.errors import IllegalAction

_LARGEST = 1_000_000
"""Past any number that a fighter can reach. A damage track is drawn box by box."""
_OFF_THE_MAP = (Status.WAITING, Status.FLED)

Check = Callable[[Any, State], None]


def _within(key: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise Malformed(f"'{key}' must be from {low:,} to {high:,}, not {value}")


def _on_map(cell: Cell | None, board: Board) -> None:
    if cell is not None and cell not in board:
        raise Malformed(f"{list(cell)} is off the map, which is {board.width} by {board.height}")


def _known(names: Iterable[str | None], state: State) -> None:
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
    _on_map(fighter.at, state.board)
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
        _on_map(fighter.sheet.at, state.board)


def _rolled(event: ev.Rolled, state: State) -> None:
    _within("dice", event.dice, 0, limits.POOL_DICE)
    _within("sides", event.sides, 1, limits.SIDES)
    _within("success_on", event.success_on, 0, _LARGEST)


def _asked(event: Asked, state: State) -> None:
    _known((event.attack.who, event.attack.attacker), state)


def _moved(event: ev.Moved, state: State) -> None:
    for cell in event.path:
        _on_map(cell, state.board)


def _reordered(event: Any, state: State) -> None:
    _known((*state.order, *state.queue), state)


def _fighter_added(event: ev.FighterAdded, state: State) -> None:
    check_fighters([event.fighter], state)
    _reordered(event, state)


def _cued(event: Any, state: State) -> None:
    _within("script steps left", state.script_left, 0, len(state.scenario.script))


def _fight_began(event: ev.FightBegan, state: State) -> None:
    check_fighters(event.fighters, state)
    _cued(event, state)


def _shifted(event: fx.Shifted, state: State) -> None:
    for cell in event.path:
        _on_map(cell, state.board)
    _condition(event, state)


def _readied(event: fx.Readied, state: State) -> None:
    if deed := event.deed:
        _known((deed.who, *deed.targets), state)
        _on_map(deed.cell, state.board)
        _within("answers", len(deed.answers), 0, len(deed.targets) - 1)


def _amended(event: fx.Amended, state: State) -> None:
    check_fighters([event.fighter], state)
    if event.fighter.name not in state.order:
        raise Malformed(f"there is no fighter called {shown(event.fighter.name)}")


def _terrain_set(event: fx.TerrainSet, state: State) -> None:
    if event.mark not in state.board.legend:
        raise Malformed(f"no terrain has the mark {shown(event.mark)}")
    for cell in event.cells:
        _on_map(cell, state.board)


def _condition(event: Any, state: State) -> None:
    _check_fighter(state.fighters[event.who], state)


_CHECKS: dict[type, Check] = {
    ev.Rolled: _rolled,
    ev.Moved: _moved,
    ev.RoundStarted: _reordered,
    ev.Reordered: _reordered,
    ev.FighterAdded: _fighter_added,
    ev.FightBegan: _fight_began,
    ev.Cued: _cued,
    ev.BonusGiven: lambda event, state: _known([event.bonus.who], state),
    TrackSet: _condition,
    Asked: _asked,
    ev.Arrived: _condition,
    ev.Placed: _condition,
    fx.Acted: lambda event, state: _on_map(event.cell, state.board),
    fx.Afflicted: _condition,
    fx.Ticked: _condition,
    fx.Gained: _condition,
    fx.Shifted: _shifted,
    fx.Readied: _readied,
    fx.Amended: _amended,
}
"""What must hold once an event of each kind is applied."""


@cache
def _checks_for(kind: Any) -> tuple[tuple[str, ...], Check | None]:
    naming = tuple(field.name for field in fields(kind) if field.name in ("who", "target", "attacker", "by"))
    return naming, next((check for base, check in _CHECKS.items() if issubclass(kind, base)), None)


def fold_checked(state: State, events: Iterable[ev.Event]) -> None:
    """Apply events. Raises `Malformed`, after which the state is of no use."""
    for event in events:
        kind: type = type(event)
        naming, check = _checks_for(kind)
        try:
            _known([getattr(event, key) for key in naming], state)
            if isinstance(event, fx.TerrainSet):  # a board cannot be made to check afterwards
                _terrain_set(event, state)
            if isinstance(event, fx.Included) and len(state.included) >= limits.INCLUDED:
                raise Malformed(f"the libraries are past the limit of {limits.INCLUDED}")
            event.apply(state)
            if check:
                check(event, state)
        except (Malformed, IllegalAction) as error:
            raise Malformed(f"in the event '{event.kind}', {error}") from None
        except (LookupError, ValueError):
            raise Malformed(f"the event '{event.kind}' does not fit the fight so far") from None
