"""The `state` of a saved position: all that a fight under way holds beyond what its sheets say.

It goes by the fields of the state and of a fighter, in a log's encoding, so a new field needs no code here.
A fighter's field is kept as what the `file` gave and what it is `now`. If the file comes to give something
else, someone has edited it, and the edit stands.
"""

import json
from collections.abc import Collection, Mapping
from typing import Any, get_args, get_origin

from attrs import evolve, field, fields, frozen

from fistful.sim.engine.codec import Malformed, decode, encode, shown
from fistful.sim.engine.loop import step
from fistful.sim.model.dice import Dice
from fistful.sim.model.events import Event
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Fighter, State, Status
from fistful.sim.rules.answers import answer_command, pending_question
from fistful.sim.rules.game import Game
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.nodes import Misfit
from fistful.sim.story.sheets import full_sheet
from fistful.sim.util.errors import FistfulError

Json = dict[str, Any]

_FROM_THE_SCENARIO = ("scenario", "board", "rules", "game", "mechanics", "included", "stage", "script_left")
_FIELDS = {each.name: each for each in fields(State) if each.name not in (*_FROM_THE_SCENARIO, "fighters")}
_WATCHED = ("at", "status", "initiative", "sheet.surprised")
"""An edit to one of these bears on holds or on the turn order, so they are kept even when unchanged."""
_SHEET = "sheet."
_AFRESH = "or delete 'state' to start the fight afresh"


def _flat(fighter: Fighter) -> Json:
    data = encode(fighter)
    sheet = data.pop("sheet")
    return dict(json.loads(json.dumps(data | {_SHEET + key: value for key, value in sheet.items()})))


def _differences(given: Fighter, live: Fighter) -> Json:
    file, now = _flat(given), _flat(live)
    kept = (key for key in now if key in _WATCHED or file[key] != now[key])
    return {key: {"file": file[key], "now": now[key]} for key in kept}


def state_text(live: State, given: State) -> str:
    """JSON that makes `live` of the opening that a file has `given`, with a line for each part."""
    values = {name: getattr(live, name) for name in _FIELDS if getattr(live, name) != getattr(given, name)}
    data = {name: encode(tuple(v.items()) if isinstance(v, dict) else v) for name, v in values.items()}
    lines = [f"{json.dumps(name)}: {json.dumps(value)}" for name, value in data.items()]
    changes = {name: _differences(given.fighters[name], each) for name, each in live.fighters.items()}
    fighters = ",\n  ".join(f"{json.dumps(name)}: {json.dumps(each)}" for name, each in changes.items())
    return "{" + ",\n ".join([*lines, f'"fighters": {{\n  {fighters}}}']) + "}\n"


def _value(game: Game, name: str, data: Any) -> Any:
    if name not in _FIELDS:
        raise Malformed(f"there is no key {shown(name)}")
    kind: Any = _FIELDS[name].type
    if get_origin(kind) is dict:
        pairs: Any = tuple[tuple[get_args(kind)], ...]  # type: ignore[misc]
        return dict(decode(game, data, pairs, name))
    return decode(game, data, Event if name == "pending" else kind, name)


def _mentions(data: Any, names: Collection[str]) -> bool:
    if isinstance(data, dict | list):
        return any(_mentions(each, names) for each in (data.values() if isinstance(data, dict) else data))
    return data in names


@frozen
class SavedState:
    """A `scenario.Saved`."""

    values: Mapping[str, Any]
    """The fields of the state."""
    fighters: Mapping[str, Mapping[str, Json]] = field(repr=False)

    def restored(self, game: Game, given: Mapping[str, Fighter]) -> dict[str, Fighter]:
        gone = self.fighters.keys() - given.keys()
        return {name: self._restored(game, fighter, gone) for name, fighter in given.items()}

    def _restored(self, game: Game, given: Fighter, gone: Collection[str]) -> Fighter:
        if given.name not in self.fighters:
            return evolve(given, status=Status.WAITING, at=None)
        data = _flat(given)
        here: Any
        for key, sides in self.fighters[given.name].items():
            here, now = data.get(key), sides.get("now")
            saved = sides.get("file", here)
            if key.startswith(_SHEET):
                if here != saved:
                    continue
            elif here != saved or _mentions(now, gone):
                if all(type(each) is int for each in (here, saved, now)) and saved != now:
                    data[key] = max(0, here - saved + now)  # what it has spent stays spent
                continue
            data.pop(key, None)
            data |= {key: now} if "now" in sides else {}
        sheet = {key.removeprefix(_SHEET): data.pop(key) for key in [*data] if key.startswith(_SHEET)}
        fighter = decode(game, data | {"sheet": sheet}, Fighter, given.name)
        if (fighter.at is None) != (fighter.status in (Status.WAITING, Status.FLED)):
            fighter.at, fighter.status = given.at, given.status
        return fighter

    def _edited(self, fighter: Fighter, key: str, value: Any) -> bool:
        sides = self.fighters.get(fighter.name, {}).get(key)
        return sides is None or bool(sides.get("now") != encode(value))

    def resume(self, state: State) -> None:
        fighters, gone = state.fighters, self.fighters.keys() - state.fighters.keys()
        for name, value in self.values.items():
            if isinstance(value, dict):
                setattr(state, name, value.copy())
            elif isinstance(value, tuple):
                setattr(state, name, tuple(each for each in value if not _mentions(encode(each), gone)))
            elif not _mentions(encode(value), gone):
                setattr(state, name, value)
        order, to_come = [name for name in state.order if name in fighters], set(state.queue)
        for name, fighter in fighters.items():
            if self._edited(fighter, "initiative", fighter.initiative):
                order = [other for other in order if other != name]
                slower = [other for other in order if fighters[other].initiative < fighter.initiative]
                order.insert(order.index(slower[0]) if slower else len(order), name)
            if state.round == 1 and self._edited(fighter, "sheet.surprised", fighter.sheet.surprised):
                to_come = to_come - {name} if fighter.sheet.surprised else to_come | {name}
                state.active = None if state.active == name else state.active
        state.order, state.queue = tuple(order), tuple(name for name in order if name in to_come)
        if state.active and not state.passed:
            state.place, state.passed = state.active, tuple(name for name in order if name not in to_come)

    def settle_edits(self, state: State) -> None:
        for fighter in state.fighters.values():
            if self._edited(fighter, "at", fighter.at) or self._edited(fighter, "status", fighter.status):
                for event in state.game.displaced(fighter):
                    event.apply(state)


def read_state(text: str, game: Game) -> SavedState:
    """Raises `Misfit`."""
    try:
        data = json.loads(text)
        fighters = data.pop("fighters")
        entries = (sides for each in fighters.values() for sides in each.values())
        if not all(sides.keys() <= {"file", "now"} for sides in entries):
            raise Malformed("each of a fighter's keys takes only 'file' and 'now'")
        return SavedState({name: _value(game, name, value) for name, value in data.items()}, fighters)
    except ValueError as error:
        raise Misfit(f"'state' is damaged ({error}); undo the change to it, {_AFRESH}") from None
    except (AttributeError, LookupError, RecursionError, TypeError):
        raise Misfit(f"'state' is not what saving a position writes; restore it, {_AFRESH}") from None


def check_fit(scenario: Scenario, saved: SavedState) -> None:
    """Raises `Misfit` if the file has been changed so that the fight cannot go on as its state says."""
    names = [sheet.name for sheet in scenario.fighters]
    new, gone = [n for n in names if n not in saved.fighters], [n for n in saved.fighters if n not in names]
    if new and gone:
        raise Misfit(f"'state' knows '{gone[0]}' and not '{new[0]}'; rename it there too, {_AFRESH}")
    if new and saved.values.get("ended"):
        raise Misfit(f"this fight was over when it was saved; take '{new[0]}' out, {_AFRESH}")
    if saved.values.get("round", 0) > scenario.max_rounds and not saved.values.get("ended"):
        raise Misfit(f"this fight was saved in a round past its 'max_rounds'; raise that, {_AFRESH}")
    try:
        state = opening_state(scenario).copy()
        for fighter in state.fighters.values():
            if any(cell not in state.board for cell in filter(None, (fighter.at, fighter.sheet.at))):
                raise Malformed(f"{fighter.name} stands or started off the map")
            full_sheet(state, fighter)
        if {state.active, state.place} - {None, *names} or (state.round and set(names) != {*state.order}):
            raise Malformed("its turn order does not name the fighters")
        while state.pending is not None:
            step(state, answer_command(state, pending_question(state)[0].default), Dice(0))
    except (Malformed, FistfulError) as error:
        raise Misfit(f"'state' does not fit the file: {error}; undo the change, {_AFRESH}") from None
    except (ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError):
        raise Misfit(f"'state' does not fit the file; undo the change, {_AFRESH}") from None
