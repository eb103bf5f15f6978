"""What the page's script draws from. It holds changes only, so it grows with the action.

A *series* is a list of `[step, value]`, with an entry for each step at which the value changes.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from fistful.sim.grid import Board, Cell, Ground, Terrain, label
from fistful.sim.grid.terrain import UNSEEN
from fistful.sim.log.export.sheets import sheet_rows
from fistful.sim.log.view.records import (
    Aimed,
    Sighted,
    Threatened,
    Walked,
    aimed,
    auras,
    card_of,
    is_stranger,
    meanings,
)
from fistful.sim.model.attack_events import Attacked, Struck
from fistful.sim.model.effect_events import Acted, Hurt, Shifted
from fistful.sim.model.events import Moved
from fistful.sim.model.state import Fighter, State
from fistful.sim.model.timeline import Step, Timeline
from fistful.sim.story.effects import format_condition
from fistful.sim.story.report import ground_facts

Series = list[tuple[int, Any]]
_LONGEST_TRACK = 60


def page_data(timeline: Timeline) -> dict[str, Any]:
    """The timeline is a log's own, or a team's view of one."""
    cast, overlays, board = _Cast(), _Overlays(timeline), None
    names, boards, rows = dict[int, str](), Series(), dict[str, int]()
    frames: list[dict[str, Any]] = []
    for step, state, touched in _with_touched(timeline.walk()):
        if state.board is not board:
            _note(boards, step.number, _map(board := state.board, rows))
        cast.record(step.number, state, touched)
        frame = {"fight": state.stage, "round": state.round, "active": state.active, **_action(step)}
        awaited = frames[-1].get("aimed") if frames and "threat" in frames[-1] else None
        if aim := overlays.record(step) or awaited:  # an area stays drawn until its defences are chosen
            frame["aimed"] = aim
        frames.append(frame)
        names[state.stage] = state.scenario.name
    return {
        "frames": frames,
        "fights": names,
        "boards": boards,
        "rows": list(rows),
        "cast": cast.roles,
        "teams": list(cast.team_hp.items()),
        "meanings": overlays.meanings,
        "auras": overlays.auras,
    }


def _note(series: Series, step: int, value: Any) -> None:
    if not series or series[-1][1] != value:
        series.append((step, value))


def _action(step: Step) -> dict[str, Any]:
    """What the map draws of the step itself."""
    action: dict[str, Any] = {}
    strikes: dict[str, tuple[str | None, int | None]] = {}
    """For each fighter who was struck at: by whom, and the damage in all. None is a miss."""
    for event in step.events:
        if isinstance(event, Moved | Walked | Shifted):
            mover, path = action.get("move", (None, ()))  # a hazard on the way splits a move in two
            action["move"] = (event.who, (*path, *event.path) if mover == event.who else event.path)
        elif isinstance(event, Struck):
            so_far = strikes.get(event.target, (None, None))[1]
            strikes[event.target] = event.who, (so_far or 0) + event.damage if event.hit else so_far
        elif isinstance(event, Hurt):
            by, so_far = strikes.get(event.who, (None, None))
            strikes[event.who] = by, (so_far or 0) + event.damage
        elif isinstance(event, Attacked | Threatened):
            action["threat"] = event.who
    if strikes:
        action["strikes"] = [(by, who, damage) for who, (by, damage) in strikes.items()]
    return action


def _legend_entry(board: Board, ground: Ground) -> dict[str, Any]:
    like = UNSEEN.name if ground == UNSEEN else ground.like.name.lower()
    entry: dict[str, Any] = {"mark": ground.mark, "name": ground.name, "like": like, "about": _about(ground)}
    if ground in board.own and ground != UNSEEN:
        entry |= {"own": board.own.index(ground), "colour": ground.colour, "facts": ground_facts(ground)}
    return entry


def _about(ground: Ground) -> str:
    if ground == UNSEEN:
        return "The team has not seen this ground."
    facts = {
        "Nobody can walk into it.": ground.cost is None,
        f"It costs {ground.cost} movement to enter.": ground.cost is not None,
        "It blocks sight.": ground.opaque,
        "Something happens to whoever enters it.": ground.hazard,
        "Whoever is in it is harder to shoot.": ground.mark == Terrain.COVER,
        "Whoever is pushed into it dies.": ground.mark == Terrain.CHASM,
    }
    return " ".join(words for words, holds in facts.items() if holds)


class _Overlays:
    """A team's view brings its own. For a whole log they are worked out from the definitions."""

    def __init__(self, timeline: Timeline) -> None:
        self.meanings: Series = []
        self.auras: Series = []
        self._state = timeline.opening.copy()
        self._definitions: object = None

    def record(self, step: Step) -> tuple[Cell, tuple[Cell, ...]] | None:
        """Gives the cell that the step's action was aimed at, and its area."""
        state, aims = self._state, [event for event in step.events if isinstance(event, Aimed)]
        for event in step.events:
            aims += aimed(event, state, state.board) if isinstance(event, Acted) else ()
            event.apply(state)
        if step.events and isinstance(sighted := step.events[-1], Sighted):
            _note(self.meanings, step.number, sighted.meanings)
            _note(self.auras, step.number, sighted.auras)
        else:
            if self._definitions is not state.mechanics:
                self._definitions = state.mechanics
                _note(self.meanings, step.number, tuple(meanings(state)))
            _note(self.auras, step.number, tuple(auras(state, state.fighters.values())))
        return (aims[-1].cell, aims[-1].area) if aims else None


def _map(board: Board, rows: dict[str, int]) -> dict[str, Any]:
    """It gives its rows by their numbers in `rows`, since a change of terrain leaves most as they were."""
    marks, numbers = set().union(*board.rows), [rows.setdefault(row, len(rows)) for row in board.rows]
    legend = [_legend_entry(board, ground) for ground in board.legend.values() if ground.mark in marks]
    return {"grid": board.grid, "rows": numbers, "legend": legend}


class _Cast:
    def __init__(self) -> None:
        self.roles: list[dict[str, Any]] = []
        """A fighter with one sheet and team, and a series of its cards that ends in None if it leaves."""
        self.team_hp: dict[str, Series] = defaultdict(list)
        """None while the team has nobody in the fight whose HP is known."""
        self._playing: dict[str, tuple[Fighter, dict[str, Any]]] = {}
        self._members: dict[str, dict[str, int | None]] = defaultdict(dict)

    def record(self, step: int, state: State, touched: Iterable[str] | None) -> None:
        teams: dict[str, None] = {}
        for name in {**self._playing, **state.fighters} if touched is None else touched:
            fighter, (known, role) = state.fighters.get(name), self._playing.get(name, (None, {}))
            if fighter == known:
                continue
            if known and not (fighter and (fighter.team, fighter.sheet) == (known.team, known.sheet)):
                _note(role["cards"], step, None)
                del self._playing[name], self._members[known.team][name]
                teams[known.team] = None
            if fighter:
                if name not in self._playing:
                    sheet = [] if is_stranger(fighter) else sheet_rows(fighter.sheet)
                    role = {"name": name, "team": fighter.team, "sheet": sheet, "cards": []}
                    self.roles.append(role)
                self._playing[name] = fighter.copy(), role
                _note(role["cards"], step, _card(state, fighter))
                hp = None if is_stranger(fighter) else fighter.hp_left
                if self._members[fighter.team].get(name, -1) != hp:
                    self._members[fighter.team][name], teams[fighter.team] = hp, None
        for team in teams:
            known_hp = [hp for hp in self._members[team].values() if hp is not None]
            _note(self.team_hp[team], step, sum(known_hp) if known_hp else None)


def _card(state: State, fighter: Fighter) -> dict[str, Any]:
    card, sizes = card_of(state, fighter), fighter.derived.sizes
    numbers = ((name, str(value)) for name, value in fighter.numbers if value and name not in sizes)
    return {
        "at": fighter.at,
        "cell": label(fighter.at) if fighter.at else "",
        "status": fighter.status,
        "health": round(fighter.hp_left / fighter.hp, 2),
        "track": card.track if fighter.hp <= _LONGEST_TRACK else (),
        "facts": (*card.facts, *numbers),
        "notes": (*map(format_condition, fighter.conditions), *card.notes),
        "conditions": [each.name for each in fighter.conditions],
    }


class _Watched(dict[str, Any]):
    """A state's fighters. An event must fetch one to change it, so this learns which may have changed."""

    fetched: dict[str, None] | None = None
    """None once they have all been gone through."""

    def __getitem__(self, name: str) -> Any:
        if self.fetched is not None:
            self.fetched[name] = None
        return super().__getitem__(name)

    def get(self, name: str, default: Any = None) -> Any:
        return self.__getitem__(name) if name in self else default

    def values(self) -> Any:
        self.fetched = None
        return super().values()

    def items(self) -> Any:
        self.fetched = None
        return super().items()

    def __setitem__(self, name: str, fighter: Any) -> None:
        self.fetched = None
        super().__setitem__(name, fighter)


def _with_touched(walk: Iterable[tuple[Step, State]]) -> Iterator[tuple[Step, State, list[str] | None]]:
    """Adds the fighters that each step may have changed, or None for all, so a crowd is not searched."""
    watched, size = _Watched(), 0
    for step, state in walk:
        fetched = watched.fetched if state.fighters is watched and len(watched) == size else None
        yield step, state, None if fetched is None else list(fetched)
        if state.fighters is not watched:
            state.fighters = watched = _Watched(state.fighters)
        watched.fetched, size = {}, len(watched)
