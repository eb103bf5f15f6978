"""From `templates` and `fighters` to sheets: `like`, `count`, teams and starting cells."""

from collections import Counter
from itertools import islice

from attrs import define, evolve

from sim import limits
from sim.errors import IllegalAction
from sim.grid import Board, Cell, label
from sim.placement import gather, nearest_free
from sim.scenario.nodes import Node, Report, merged, quoted
from sim.scenario.scalars import Shelf, cells_in, corners
from sim.scenario.shapes import Record
from sim.sheet import BaseSheet
from sim.words import count, fold, hint


@define
class Group:
    """One entry under `fighters`: the fighters that it makes, and its keys once `like` is applied."""

    node: Node
    sheet: BaseSheet
    names: list[str]
    cells: list[Cell]


class Likeness:
    """Applies `like`."""

    def __init__(self, tree: Node, report: Report) -> None:
        self._templates, self._fighters = tree.child("templates").entries, tree.child("fighters").entries
        self._report = report
        self._done: dict[Node, Node] = {}

    def resolve(self, entry: Node) -> Node:
        trail: list[Node] = []
        base: Node | None = entry
        while base is not None and base not in self._done:
            if base in trail or len(trail) > limits.NESTING:
                names = " -> ".join(node.name for node in (*trail, base))
                fault = f"goes round in a cycle: {names}" if base in trail else _TOO_DEEP
                self._report.error(trail[-1].at("like"), f"'like' {fault}")
                base = None
            else:
                trail.append(base)
                base = self._model(base)
        for node in reversed(trail):
            self._done[node] = node if base is None else merged(self._lent(base), node)
            self._report.spend(node, sum(len(part.entries) for part in self._done[node]) // 10)
            base = node
        return self._done[entry]

    def _lent(self, base: Node) -> Node:
        is_fighter = self._fighters.get(fold(base.name)) is base
        return self._done[base].without("at", "count") if is_fighter else self._done[base]

    def _model(self, entry: Node) -> Node | None:
        name = entry.get("like")
        if not name or not isinstance(name, str):
            return None
        for section in (self._templates, self._fighters):
            if section.get(fold(name), entry) is not entry:
                return section[fold(name)]
        others = [*self._templates.values(), *self._fighters.values()]
        fix = hint(name, (other.name for other in others if other is not entry))
        message = f"there is no template or other fighter called {quoted(name)}{fix}"
        self._report.not_found(entry.at("like"), message, maybe_elsewhere=not fix.endswith("?"))
        return None


_TOO_DEEP = f"is past the limit of {limits.NESTING} sheets, each like the next"


def groups_of(nodes: list[Node], shape: Record, shelf: Shelf, teams: dict[str, str]) -> list[Group]:
    """`teams` holds each team's first spelling by its folded name, and gains those met here."""
    groups, report = [], shelf.report
    seen: dict[str, str] = {}
    for node in nodes:
        number = node.get("count")
        names = [node.name] if number is None else [f"{node.name}-{n}" for n in range(1, number + 1)]
        if len(seen) + len(names) > limits.FIGHTERS:
            report.stop(node.problem(f"this is past the limit of {limits.FIGHTERS:,} fighters"))
        for name in names:
            if (first := seen.setdefault(fold(name), node.name)) != node.name:
                report.error(
                    node, f"{quoted(first)} already makes a fighter {quoted(name)}; rename one of them"
                )
        team = node.get("team") or node.name
        sheet = shape.build(node, shelf, team=teams.setdefault(fold(team), team), at=None)
        groups.append(Group(node, sheet, names, []))
    return groups


def named_cells(groups: list[Group]) -> list[Cell]:
    """The far corner of everything that an `at` names."""
    return [corners(item)[1] for group in groups for item in group.node.child("at").items]


def cell_fault(board: Board, cell: Cell, *, standing: bool = True) -> str | None:
    if cell not in board:
        last = label((board.width - 1, board.height - 1))
        return f"{label(cell)} is off the map, which runs from A1 to {last}"
    if standing and not board.is_passable(cell):
        near = nearest_free(board, cell, set())
        fix = f"; the nearest open cell is {label(near)}" if near else ""
        return f"{label(cell)} is a {board.terrain(cell).name.lower()}{fix}"
    return None


class Placer:
    def __init__(self, board: Board, report: Report) -> None:
        self._board, self._report = board, report
        self._holders: dict[tuple[Cell, str, int], str] = {}
        """Who starts in each cell, by size and round of arrival."""
        self._taken: set[Cell] = set()

    def place(self, groups: list[Group], first_team: str) -> list[BaseSheet]:
        """Named cells are given out first, then areas, then the room that is left."""
        asking = [group for group in groups if group.node.child("at").items]
        for group in sorted(asking, key=lambda group: any(map(_is_area, group.node.at("at").items))):
            self._claim(group)
        if self._report.problems:
            return []
        for group in asking:
            self._spill(group)
        self._gather(groups, first_team)
        return [
            evolve(group.sheet, name=name, at=cell)
            for group in groups
            for name, cell in zip(group.names, group.cells, strict=False)
        ]

    def _claim(self, group: Group) -> None:
        at, sheet = group.node.at("at"), group.sheet
        if len(at.items) > 1 and group.node.get("count") is None:
            self._report.error(at, f"{quoted(group.node.name)} is one fighter; give one cell, or a 'count'")
            return
        for item in at.items:
            names = group.names[len(group.cells) :]
            if not names:
                return
            fault = cell_fault(self._board, corners(item)[1], standing=not _is_area(item))
            spots = ((cell, sheet.size, sheet.arrives) for cell in cells_in(item, self._report))
            free = (spot for spot in spots if spot not in self._holders and self._board.is_passable(spot[0]))
            found = [] if fault else list(islice(free, len(names)))
            if not found and not fault:
                holder = self._holders.get((item.value, sheet.size, sheet.arrives))
                fault = (
                    f"{holder} is already in {label(item.value)}"
                    if holder
                    else f"{item.value} has no free cell"
                )
            if fault:
                self._report.error(item, f"{names[0]} cannot start there: {fault}")
                return
            self._holders.update(zip(found, names, strict=False))
            group.cells += [spot[0] for spot in found]
            self._taken.update(spot[0] for spot in found)

    def _spill(self, group: Group) -> None:
        """A count may outgrow its cells, as it does when the lab varies it."""
        if extra := len(group.names) - len(group.cells):
            room = f"'at' has room for {len(group.cells)} of the {len(group.names)}"
            self._report.warn(group.node.at("at"), f"{room}, so the rest start in the nearest free cells")
        for _ in range(extra):
            cell = nearest_free(self._board, group.cells[len(group.cells) // 2], self._taken)
            if cell is None:
                self._report.error(
                    group.node, f"the map has no room for {count(len(group.names), 'fighter')}"
                )
                return
            group.cells.append(cell)
            self._taken.add(cell)

    def _gather(self, groups: list[Group], first_team: str) -> None:
        sizes = Counter({first_team: 0} if first_team else {})
        for group in groups:
            sizes[group.sheet.team] += len(group.names) - len(group.cells)
        if not sizes.total() or self._report.problems:
            return
        placed = {group.sheet.team: group.cells[0] for group in reversed(groups) if group.cells}
        try:
            found = gather(self._board, sizes, self._taken, {t: placed[t] for t in sizes if t in placed})
        except IllegalAction as error:
            self._report.error(groups[-1].node, f"{error}; make it larger")
            return
        cells = {team: iter(found[team]) for team in sizes}
        for group in groups:
            group.cells += islice(cells[group.sheet.team], len(group.names) - len(group.cells))


def _is_area(item: Node) -> bool:
    return isinstance(item.value, str)
