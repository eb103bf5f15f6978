"""The `map` key: rows of terrain, or a size of open ground."""

import re
from collections.abc import Iterable, Iterator

from fistful.sim.grid import BUILT_IN, Grid, Ground, Terrain
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.scenario.scalars import Choice, Shape, Whole, misfit
from fistful.sim.scenario.shapes import Field, Fields
from fistful.sim.util import limits
from fistful.sim.util.words import count

DEFAULT_SIZE = (12, 8)

_SIDE = Whole(1, limits.MAP_SIDE)
_USE_A_BLOCK = "write 'rows: |' with each row on its own line below it, all indented alike"


def _cells(row: str) -> str:
    return "".join(row.split())


class Rows(Shape):
    def __init__(self, own: Iterable[Ground]) -> None:
        grounds = (*BUILT_IN.values(), *own)
        self.legend = "   ".join(f"{ground.mark} {ground.name}" for ground in grounds[:30])
        marks = re.escape("".join(ground.mark for ground in grounds if ground.mark != Terrain.WALL))
        self._strange = re.compile(f"[^#{marks}]")
        self._row_like = re.compile(rf"\s*+(?:rows:|-)?([ {marks}]*+#[ #{marks}]*)")

    def read(self, node: Node, report: Report) -> str:
        if node.folded:
            raise Misfit(f"YAML joins these rows into one line; {_USE_A_BLOCK}")
        rows = [(place, cells) for place, row in self._lines(node) if (cells := _cells(row))]
        faults = list(self._comments(node, rows)) or list(self._faults(rows))
        for place, message in faults:
            report.error(place, message)
        if not rows and not faults:
            raise Misfit(f"the map has no rows; {_USE_A_BLOCK}")
        return "" if faults else "".join(f"{cells}\n" for _, cells in rows)

    def _lines(self, node: Node) -> Iterator[tuple[Node, str]]:
        for item in node.items:
            if isinstance(item.value, dict | list):
                raise misfit(item, "lines of terrain", f"; {_USE_A_BLOCK}")
            lines = str(item.value or "").split("\n")
            in_block = item.line and "|" in "".join(item.origin.lines[item.line - 1 : item.line])
            for number, row in enumerate(lines, 1):
                if row.strip():
                    line = item.line + number if item.line and in_block else item.line
                    yield Node(row, node.name, item.origin, line), row

    def _faults(self, rows: list[tuple[Node, str]]) -> Iterator[tuple[Node, str]]:
        widths = [len(cells) for _, cells in rows[: limits.MAP_SIDE + 1]]
        if max([*widths, len(rows)]) > limits.MAP_SIDE:
            yield rows[0][0], f"this map is past the limit of {limits.MAP_SIDE} cells a side"
            return
        width = max(widths, key=widths.count, default=0)
        for number, (place, cells) in enumerate(rows, 1):
            if strange := self._strange.search(cells):
                fix = "a comment cannot go inside the rows" if " # " in place.value else f"use {self.legend}"
                yield place, f"{quoted(strange[0])} in map row {number} is not terrain; {fix}"
            elif len(cells) != width:
                size = count(len(cells), "cell")
                yield place, f"the map is ragged: row {number} has {size}, and the others {width}"

    def _comments(self, node: Node, rows: list[tuple[Node, str]]) -> Iterator[tuple[Node, str]]:
        """Rows that YAML took, whole or in part, for comments."""
        lines, first = node.origin.lines, node.line or 0
        if not first or not lines[first - 1].lstrip().lower().startswith("rows"):
            return
        read = {place.line: cells for place, cells in rows}
        width = max(map(len, read.values()), default=0)
        for number, line in enumerate(lines[first - 1 :], first):
            if found := self._row_like.fullmatch(line):
                cells = _cells(found[1])
                # A line of hashes after the map is only a lost row if it would have fitted.
                if read.get(number) != cells and (number in read or len(cells) == width or not width):
                    message = f"YAML reads the '#' in this map row as the start of a comment; {_USE_A_BLOCK}"
                    yield Node(None, node.name, node.origin, number), message
            elif number > first and number not in read and line.strip():
                return


class Size(Shape):
    def read(self, node: Node, report: Report) -> tuple[int, int]:
        sides = node.items
        if isinstance(node.value, str):
            sides = [node.holding(side) for side in re.split("[xX×]", node.value, maxsplit=2)]
        if len(sides) != 2:
            raise misfit(node, "[columns, rows], such as [12, 8]")
        return _SIDE.read(sides[0], report), _SIDE.read(sides[1], report)


class Map(Fields):
    def __init__(self, own: Iterable[Ground] = ()) -> None:
        rows = Rows(own)
        super().__init__(
            grid=Field(Choice(Grid), "Squares, or hexes with a point on top.", default="square"),
            rows=Field(rows, f"The terrain, a line for each row:   {rows.legend}"),
            size=Field(Size(), "The columns and rows of open ground.", default=list(DEFAULT_SIZE)),
        )

    def read(self, node: Node, report: Report) -> dict[str, Node]:
        clean = super().read(node, report) or {}
        if len(clean) < len(node.entries):
            clean["rows"] = node.holding("", "rows")  # no cell can be checked against a faulty map
        rows = node.holding(clean).get("rows", "").split()
        if "size" in clean and rows and clean["size"].value != (len(rows[0]), len(rows)):
            fault = f"the rows are {len(rows[0])} by {len(rows)}; give 'rows' or 'size', not both"
            report.error(clean["size"], fault)
        return clean


def rows_of(clean: Node, cells: list[tuple[int, int]], fighters: int) -> tuple[str, ...]:
    """A clean map's rows, or none if it is faulty. With no size, it grows to hold `cells` and `fighters`."""
    if "rows" in clean.entries:
        return tuple(clean.get("rows").split())
    width, height = clean.get("size", DEFAULT_SIZE)
    if "size" not in clean.entries:
        while width * height < 3 * fighters:
            width, height = width + 3, height + 2
        for column, row in cells:
            width, height = max(width, column + 1), max(height, row + 1)
    return tuple([Terrain.OPEN * width] * height)
