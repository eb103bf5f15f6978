"""What one team can see of a fight, and what it remembers of the ground."""

from collections.abc import Iterable

from fistful.sim.grid import BUILT_IN, UNSEEN, Board, Cell, Terrain, areas
from fistful.sim.model.state import UP, State, Status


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
