"""From `templates` and `fighters` to sheets: `like`, `count`, teams, gear and starting cells."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any

from attrs import evolve, field

from fistful.sim.grid import Board, Cell, label
from fistful.sim.model.sheet import Control, Sheet
from fistful.sim.rules.game import Game
from fistful.sim.rules.placement import gather
from fistful.sim.scenario.nodes import Node, Report, merged, quoted
from fistful.sim.scenario.scalars import Context, cells_in, corners
from fistful.sim.scenario.shapes import RecordShape
from fistful.sim.util import limits
from fistful.sim.util.classes import define
from fistful.sim.util.errors import IllegalAction
from fistful.sim.util.keys import keys_of
from fistful.sim.util.words import fold, hint, match

_TOO_DEEP = f"is past the limit of {limits.NESTING} sheets, each like the next"


@define
class FighterGroup:
    """One entry under `fighters` or `templates`: its keys once `like` is applied, and whom it makes."""

    node: Node
    sheet: Sheet
    names: list[str] = field(factory=list)
    cells: list[Cell] = field(factory=list)

    @property
    def sheets(self) -> list[Sheet]:
        """One for each fighter. In a faulty scenario, some may have no cell."""
        return [evolve(self.sheet, name=name, at=cell) for name, cell in zip_longest(self.names, self.cells)]

    @property
    def unplaced(self) -> int:
        return len(self.names) - len(self.cells)


class Inheritance:
    """Applies `like`: gives a sheet the keys of the template or fighter that it copies."""

    def __init__(self, tree: Node, report: Report, veterans: Mapping[str, Node] = {}) -> None:
        """`veterans` are the party's earlier sheets. An entry with no `like` starts from that of its name."""
        self._veterans, self._report = veterans, report
        self._templates, self._fighters = tree.child("templates").entries, tree.child("fighters").entries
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
            start = self._start(node, base)
            self._done[node] = merged(start, node) if start else node
            self._report.spend(node, sum(len(part.entries) for part in self._done[node]) // 10)
            base = node
        return self._done[entry]

    def _start(self, entry: Node, base: Node | None) -> Node | None:
        """The keys that an entry is laid on: those of its `like`, or else its own from an earlier fight."""
        if base is None:
            return self._veterans.get(fold(entry.name)) if self._is_fighter(entry) else None
        return self._done[base].without("at", "count") if self._is_fighter(base) else self._done[base]

    def _is_fighter(self, entry: Node) -> bool:
        return self._fighters.get(fold(entry.name)) is entry

    def _model(self, entry: Node) -> Node | None:
        name = entry.get("like")
        if not name or not isinstance(name, str):
            return None
        for section in (self._templates, self._fighters):
            if section.get(fold(name), entry) is not entry:
                return section[fold(name)]
        others = [*self._templates.values(), *self._fighters.values()]
        self._report.spend(entry, len(others))
        fix = hint(name, (other.name for other in others if other is not entry))
        message = f"there is no template or other fighter called {quoted(name)}{fix}"
        self._report.not_found(entry.at("like"), message, maybe_elsewhere=not fix.endswith("?"))
        return None


def groups_of(
    nodes: Iterable[Node], shape: RecordShape, context: Context, teams: dict[str, str]
) -> list[FighterGroup]:
    """`teams` holds each team's first spelling by its folded name, and gains those met here."""
    groups, report = [], context.report
    seen: dict[str, str] = {}
    for node in nodes:
        number = node.get("count")
        names = [node.name] if number is None else [f"{node.name}-{n}" for n in range(1, number + 1)]
        if len(seen) + len(names) > limits.FIGHTERS:
            report.stop(node.problem(f"this is past the limit of {limits.FIGHTERS:,} fighters"))
        for name in names:
            if (first := seen.setdefault(fold(name), node.name)) != node.name:
                report.error(node, f"{quoted(first)} already makes a fighter {quoted(name)}; rename one")
        team = node.get("team") or node.name
        sheet = shape.build(node, context, team=teams.setdefault(fold(team), team), at=None)
        groups.append(FighterGroup(node, sheet, names))
    return groups


def gear_by_name(game: Game, library: Mapping[str, Mapping[str, Any]]) -> dict[str, dict[str, Any]]:
    """What a sheet can name, by section and folded name: a scenario's gear, and the game's own."""
    whole = {section: {**game.builtin.get(section, {}), **items} for section, items in library.items()}
    return {section: {fold(name): item for name, item in whole[section].items()} for section in whole}


def with_redefined_gear(sheet: Sheet, game: Game, library: Mapping[str, Mapping[str, Any]]) -> Sheet:
    """Where a scenario has its own `unarmed`, the sheet lists it last, so that the game adds no other."""
    for attribute, note in keys_of(type(sheet)).values():
        for name, usual in game.builtin.get(note.refers or "", {}).items():
            defined, carried = library[note.refers or ""], getattr(sheet, attribute.name)
            own = defined.get(match(name, defined) or name, usual)
            if own != usual and not match(name, [each.name for each in carried]):
                changes: dict[str, Any] = {attribute.name: (*carried, own)}
                sheet = evolve(sheet, **changes)
    return sheet


def party_of(groups: list[FighterGroup], earlier: str) -> str:
    """The team that goes on, if the fight names none: the same as before, or the first player's."""
    humans = [group for group in groups if group.sheet.control is Control.HUMAN]
    return earlier or next((group.sheet.team for group in (*humans, *groups)), "")


def veterans_of(groups: list[FighterGroup], party: str) -> dict[str, Node]:
    """The sheets that a party takes on to the next fight, by the folded name of each group and member."""
    veterans = {}
    for group in (group for group in groups if fold(group.sheet.team) == fold(party)):
        team = group.node.holding(party, "team")
        sheet = group.node.without("at", "surprised", "arrives", "conditions").having(team)
        veterans[fold(group.node.name)] = sheet
        veterans |= dict.fromkeys(map(fold, group.names), sheet.without("count"))
    return veterans


def inheritance_in(fights: Sequence[Node], shape: RecordShape) -> Inheritance:
    """For the last of some fights that are not yet checked, with the party's sheets from those before it."""
    veterans, party, report = dict[str, Node](), "", Report()
    for fight in fights[:-1]:
        sheets = list(map(Inheritance(fight, report, veterans).resolve, fight.child("fighters")))
        sides = (shape.clean(sheet.only("team", "count", "control"), report) for sheet in sheets)
        groups = groups_of(filter(None, sides), shape, Context(report), {})
        party = str(fight.get("party", "")) or party_of(groups, party)
        whole = [evolve(group, node=sheet) for group, sheet in zip(groups, sheets, strict=True)]
        veterans |= veterans_of(whole, party)
    return Inheritance(fights[-1], report, veterans)


def cell_fault(board: Board, cell: Cell, *, standing: bool = True) -> str | None:
    if cell not in board:
        last = label((board.width - 1, board.height - 1))
        return f"{label(cell)} is off the map, which runs from A1 to {last}"
    if standing and not board.is_passable(cell):
        nearby = filter(board.is_passable, board.around(cell, 3))
        near = min(nearby, key=lambda other: board.distance(cell, other), default=None)
        fix = f"; the nearest open cell is {label(near)}" if near else ""
        return f"{label(cell)} is a {board.ground(cell).name}{fix}"
    return None


class Placer:
    """Gives each group its starting cells."""

    def __init__(self, board: Board, groups: list[FighterGroup], report: Report) -> None:
        self._board, self._groups, self._report = board, groups, report
        self._holders: dict[tuple[Cell, str, int], str] = {}
        """Who starts in each cell, by size and round of arrival."""
        self._refused = False

    def place(self, first_team: str) -> None:
        """Named cells are given out first, then areas, then the room that is left."""
        asking = [group for group in self._groups if group.node.child("at").items]
        for group in sorted(asking, key=lambda group: any(map(_is_area, group.node.at("at").items))):
            self._claim(group)
        if self._refused:
            return
        crowded = [group for group in asking if group.unplaced]
        for group in crowded:  # a count may outgrow its cells, as it does when the lab varies it
            room = f"'at' has room for {len(group.cells)} of the {len(group.names)}"
            self._report.warn(group.node.at("at"), f"{room}, so the rest start in the nearest free cells")
        self._gather({group.node.name: [group] for group in crowded})
        teams: dict[str, list[FighterGroup]] = {first_team: []} if first_team else {}
        for group in self._groups:
            teams.setdefault(group.sheet.team, []).append(group)
        self._gather(teams)

    def _claim(self, group: FighterGroup) -> None:
        at, sheet = group.node.at("at"), group.sheet
        if len(at.items) > 1 and group.node.get("count") is None:
            self._refuse(group, at, f"{quoted(group.node.name)} is one fighter; give one cell, or a 'count'")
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
                fault = holder and f"{holder} is already in {label(item.value)}"
                fault = fault or f"{item.value} has no free cell"
            if fault:
                self._refuse(group, item, f"{names[0]} cannot start there: {fault}")
            self._holders.update(zip(found, names, strict=False))
            group.cells += [spot[0] for spot in found]

    def _refuse(self, group: FighterGroup, item: Node, fault: str) -> None:
        """The group still gets the cells that it asks for, so that the editor can show it there."""
        self._report.error(item, fault)
        asked = (cell for each in item.items for cell in cells_in(each, self._report))
        group.cells += filter(self._board.__contains__, islice(asked, group.unplaced))
        self._refused = True

    def _gather(self, bands: dict[str, list[FighterGroup]]) -> None:
        """Each band gathers round its first member that has a cell, or else at its own side of the map."""
        sizes = {name: sum(group.unplaced for group in band) for name, band in bands.items()}
        if not any(sizes.values()):
            return
        placed = {name: group.cells[0] for name in bands for group in reversed(bands[name]) if group.cells}
        taken = {cell for group in self._groups for cell in group.cells}
        try:
            found = gather(self._board, sizes, taken, placed)
        except IllegalAction as error:
            last = [group for band in bands.values() for group in band if group.unplaced][-1]
            self._report.stop(last.node.problem(f"{error}; make it larger"))
        for name, band in bands.items():
            cells = iter(found[name])
            for group in band:
                group.cells += islice(cells, group.unplaced)


def _is_area(item: Node) -> bool:
    return isinstance(item.value, str)
