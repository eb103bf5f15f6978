"""What one team can see of a fight, what it remembers of the ground, and what it calls the fighters."""

import re
from collections.abc import Container, Iterable
from itertools import count
from typing import Any

from attrs import evolve, fields, has

from fistful.sim.grid import BUILT_IN, UNSEEN, Board, Cell, Terrain, areas
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.model.state import UP, Fighter, State, Status


class SeenMap:
    """A map as it was when each cell was last seen."""

    def __init__(self, board: Board) -> None:
        self._true = board
        self._marks = [[UNSEEN.mark] * board.width for _ in board.rows]
        self._wrong = set(board)
        """The cells that have not been seen as they now are."""
        self._surveyed: set[Cell] = set()
        self._drawn: Board | None = None
        self.kinds: set[str] = set()
        """The names of all the ground that it has seen."""

    def survey(self, board: Board, eyes: Iterable[Cell]) -> None:
        if board is not self._true:
            self._true, self._surveyed = board, set()
            self._wrong = {(x, y) for x, y in board if board.rows[y][x] != self._marks[y][x]}
        for eye in eyes:
            if self._wrong and eye not in self._surveyed:
                self._surveyed.add(eye)
                for cell in list(areas.cells_in_view(board, eye, self._wrong)):
                    self._see(cell)

    def _see(self, cell: Cell) -> None:
        """A line along a wall is cut by the wall itself, so the walls beside seen ground count as seen."""
        board = self._true
        self.kinds.add(board.ground(cell).name)
        beside = () if board.ground(cell).opaque else board.around(cell, 1)
        walls = [(x, y) for x, y in beside if board.rows[y][x] == Terrain.WALL]
        for x, y in (cell, *(wall for wall in walls if self._marks[wall[1]][wall[0]] == UNSEEN.mark)):
            self._marks[y][x], self._drawn = board.rows[y][x], None
            self._wrong.discard((x, y))

    @property
    def board(self) -> Board:
        """It knows only those kinds of ground that it shows."""
        if self._drawn is None:
            true, rows = self._true, tuple(map("".join, self._marks))
            marks = sorted(set().union(*rows) - BUILT_IN.keys(), key=lambda mark: (mark == UNSEEN.mark, mark))
            own = tuple(true.legend.get(mark, UNSEEN) for mark in marks)
            self._drawn = Board(true.grid, rows, true.diagonals, own)
        return self._drawn


class Sight:
    def __init__(self, team: str, board: Board) -> None:
        self.team = team
        self.map = SeenMap(board)
        self.ours: dict[str, None] = {}
        self.others: dict[str, None] = {}
        """Those of other teams who are in sight and not hidden."""
        self._eyes: list[Cell] = []
        self._looked_at: object = None

    def __contains__(self, name: object) -> bool:
        return name in self.ours or name in self.others

    def sees(self, board: Board, cell: Cell) -> bool:
        return any(board.sees(eye, cell) for eye in self._eyes)

    def overlooks(self, board: Board, cell: Cell) -> bool:
        """As `sees`, but of ground, which may be a wall."""
        return any(board.in_view(eye, cell) for eye in self._eyes)

    def look(self, state: State, hidden: frozenset[str]) -> None:
        """The team sees through those who stand, or once all have fallen, from where they lie."""
        fighters = state.fighters.values()
        scene = (state.board, hidden, [(f.name, f.team, f.at, f.status) for f in fighters])
        if scene == self._looked_at:
            return
        self._looked_at = scene
        ours = [f for f in fighters if f.team == self.team and f.status is not Status.WAITING]
        self._eyes = [f.cell for f in ours if f.status is UP] or [f.at for f in ours if f.at]
        self.map.survey(state.board, self._eyes)
        self.ours = dict.fromkeys(f.name for f in ours)
        others = (f for f in fighters if f.team != self.team and f.name not in hidden)
        self.others = dict.fromkeys(f.name for f in others if f.at and self.sees(state.board, f.at))


class Numbering:
    """The numbers in fighters' names, as a team is shown them. `bandit-6` would betray a hidden `bandit-5`.

    A fighter takes its group's lowest free number once it is neither hidden nor yet to arrive.
    """

    def __init__(self) -> None:
        self._groups: dict[str, set[int]] = {}
        self._numbered: set[str] = set()
        self._taken: set[str] = set()
        self._changed: dict[str, str] = {}

    def notice(self, fighters: Iterable[Fighter], hidden: Container[str]) -> None:
        ready = []
        for fighter in (each for each in fighters if each.name not in self._numbered):
            if parts := re.fullmatch(r"(.+)-([1-9][0-9]*)", fighter.name):
                self._groups.setdefault(parts[1], set()).add(int(parts[2]))
            if fighter.name not in hidden and fighter.status is not Status.WAITING:
                self._numbered.add(fighter.name)
                ready += [(parts[1], int(parts[2]))] if parts else []
        for stem, number in sorted(ready):
            if self._groups[stem].issuperset(range(1, min(number, len(self._groups[stem]) + 2))):
                shown = next(name for n in count(1) if (name := f"{stem}-{n}") not in self._taken)
                self._taken.add(shown)
                if shown != f"{stem}-{number}":
                    self._changed[f"{stem}-{number}"] = shown
            else:  # such as `agent-47`, whose number counts nobody
                self._taken.add(f"{stem}-{number}")

    def shown(self, value: Any) -> Any:
        """An event or any part of one, with each name as the team knows it."""
        if not self._changed or isinstance(value, Board | Scenario):
            return value
        if type(value) is str:
            names = "|".join(map(re.escape, self._changed))
            return re.sub(rf"(?<![\w-])(?:{names})(?![\w-])", lambda name: self._changed[name[0]], value)
        if isinstance(value, Sheet):
            return evolve(value, name=self.shown(value.name))
        if isinstance(value, tuple):
            return getattr(value, "_make", tuple)(map(self.shown, value))
        if has(type(value)):
            parts = (each for each in fields(type(value)) if each.init)
            return evolve(value, **{each.alias: self.shown(getattr(value, each.name)) for each in parts})
        return value
