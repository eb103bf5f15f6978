"""A scenario's map and fighters, read even from a text that has mistakes elsewhere."""

from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from fistful.sim.grid import Board, Cell, Grid
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import BaseSheet
from fistful.sim.scenario.includes import Files
from fistful.sim.scenario.layout import sheet_of
from fistful.sim.scenario.load import load_text, prepare
from fistful.sim.scenario.maps import Map, rows_of
from fistful.sim.scenario.mechanics import grounds_in
from fistful.sim.scenario.nodes import Node, Report
from fistful.sim.scenario.roster import Group, Likeness, Placer, groups_of, named_cells
from fistful.sim.scenario.scalars import Context, cells_in
from fistful.sim.scenario.splice.spans import Refused
from fistful.sim.util import limits
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import fold

_PLACING = ("team", "at", "count", "size", "arrives")


@frozen
class Piece:
    """A fighter on the editor's map."""

    sheet: BaseSheet
    """Only its name, team, size, round of arrival and cell are certain. It may have no cell."""
    entry: str
    """The key under `fighters` that makes it."""
    line: int | None

    @property
    def name(self) -> str:
        return self.sheet.name

    @property
    def at(self) -> Cell | None:
        return self.sheet.at


@frozen(kw_only=True)
class Sketch:
    text: str
    file: Path
    scenario: Scenario | None = None
    """None if the text has `problems`."""
    problems: tuple[Problem, ...] = ()
    board: Board | None = None
    """None if the map cannot be read."""
    pieces: tuple[Piece, ...] = ()
    templates: tuple[str, ...] = ()

    @property
    def ground(self) -> Board:
        """The board, for an edit that cannot do without one."""
        if self.board is None:
            line = next((problem.line for problem in self.problems if problem.line), None)
            raise Refused(f"the map cannot be read; mend the text first{f' (line {line})' if line else ''}")
        return self.board

    def piece(self, name: str) -> Piece:
        for piece in self.pieces:
            if piece.name == name:
                return piece
        raise Refused(f"there is no fighter called '{name}'")

    def changed_to(self, text: str) -> "Sketch":
        """The sketch of an edited text. The loader is the judge: an edit that adds a problem is refused."""
        after = sketch_of(text, self.file)
        known = {problem.message for problem in self.problems}
        new = [problem for problem in after.problems if problem.message not in known]
        if new and (len(after.problems) > len(self.problems) or after.board is None):
            raise Refused(new[0].message)
        return after


def sketch_of(text: str, file: Path) -> Sketch:
    """Nothing in `text` can make this raise."""
    sketch = Sketch(text=text, file=file)
    try:
        sketch = evolve(sketch, scenario=load_text(text, file))
    except InputError as error:
        sketch = evolve(sketch, problems=error.problems)
    with suppress(InputError):
        return _drawn(sketch)
    return sketch


def _drawn(sketch: Sketch) -> Sketch:
    report = Report()
    tree, run = prepare(Files(report).join(sketch.text, sketch.file), (), report)
    shape, likeness = sheet_of(run.game), Likeness(tree, report)
    nodes = []
    for entry in tree.child("fighters"):
        whole = likeness.resolve(entry)
        placing = entry.holding({key: node for key, node in whole.entries.items() if key in _PLACING})
        nodes.append(shape.clean(placing, report) or entry.holding({}))
    groups = groups_of(nodes, shape, Context(report), {})
    if sketch.scenario:
        board, sheets = sketch.scenario.board, list(sketch.scenario.fighters)
    elif found := _board(tree, groups):
        board, sheets = found, _placed(found, groups)
    else:
        return sketch
    entries = {fold(name): group.node for group in groups for name in group.names}
    homes = [(sheet, entries[fold(sheet.name)]) for sheet in sheets]
    pieces = [Piece(sheet, node.name, node.line) for sheet, node in homes]
    templates = tuple(entry.name for entry in tree.child("templates"))
    return evolve(sketch, board=board, pieces=tuple(pieces), templates=templates)


def _board(tree: Node, groups: list[Group]) -> Board | None:
    report, node, own = Report(), tree.child("map"), grounds_in(tree)
    clean = node.holding({}) if node.value is None else Map(own).clean(node, report)
    if clean is None or report.problems:
        return None
    rows = rows_of(clean, named_cells(groups), sum(len(group.names) for group in groups))
    if not rows or max(len(rows), len(rows[0])) > limits.MAP_SIDE:
        return None
    return Board(Grid(clean.get("grid", Grid.SQUARE)), rows, own=own)


def _placed(board: Board, groups: list[Group]) -> list[BaseSheet]:
    """Where the loader would put everyone or, if it cannot, where the text asks for them."""
    report = Report()
    sheets = Placer(board, report).place([group for group in groups if group.names], "")
    if not report.problems:
        return sheets
    sheets = []
    for group in groups:
        cells = (cell for item in group.node.child("at").items for cell in cells_in(item, report))
        for name in group.names:
            cell = next(cells, None)
            sheets.append(evolve(group.sheet, name=name, at=cell if cell and cell in board else None))
    return sheets
