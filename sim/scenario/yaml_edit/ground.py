"""Painting, resizing and changing the grid of a map."""

import re
from collections.abc import Iterable, Sequence

from fistful.sim.grid import Cell, Grid, Terrain
from fistful.sim.grid.board import Rows
from fistful.sim.scenario.document import drawn_rows
from fistful.sim.scenario.yaml_edit.edits import Edits, Lines, Refused, Span
from fistful.sim.scenario.yaml_edit.sketch import Sketch
from fistful.sim.util import limits

_MARK = re.compile(r"\S")
_FILLED_LINE = re.compile(r"(?m)^.*\S.*$")
_BEFORE_THE_MAP = ("include", "rules", "max_rounds", "seeds", "seed", "ruleset", "description", "name")


def paint(sketch: Sketch, cells: Iterable[Cell], mark: str) -> Sketch:
    board = sketch.ground
    marks = [list(row) for row in board.rows]
    for column, row in filter(board.__contains__, cells):
        marks[row][column] = mark
    return _with_map(sketch, board.grid, tuple(map("".join, marks)))


def resize(sketch: Sketch, width: int, height: int) -> Sketch:
    """Cut or extend the map at its right and bottom edges. New ground is open."""
    board = sketch.ground
    if not 1 <= min(width, height) <= max(width, height) <= limits.MAP_SIDE:
        raise Refused(f"a map has from 1 to {limits.MAP_SIDE} cells a side")
    rows = (*board.rows, *[""] * height)[:height]
    return _with_map(sketch, board.grid, tuple(row[:width].ljust(width, Terrain.OPEN) for row in rows))


def set_grid(sketch: Sketch, grid: Grid) -> Sketch:
    """Every cell keeps its label. Rows that were typed the usual way for the old grid are laid out anew."""
    return _with_map(sketch, grid, sketch.ground.rows)


def _with_map(sketch: Sketch, grid: Grid, rows: Rows) -> Sketch:
    board = sketch.ground
    if (grid, rows) == (board.grid, board.rows):
        return sketch
    after = sketch.changed_to(_with_rows(sketch, rows) if grid is board.grid else _with_grid(sketch, grid))
    if (after.ground.grid, after.ground.rows) != (grid, rows):
        raise Refused("the map is written in a way that cannot be changed from here; edit the text")
    return after


def _put(edits: Edits, key: str, value: object) -> None:
    """Set a key of the map, adding the map if the text has none."""
    if area := edits.root.own("map"):
        edits.put(area, key, value)
    else:
        edits.put(edits.root, "map", {key: value}, edits.last_of(_BEFORE_THE_MAP))


def _with_rows(sketch: Sketch, rows: Rows) -> str:
    edits = sketch.edits()
    area = edits.root.get("map")
    typed, size = (area and area.own(key) for key in ("rows", "size"))
    width, height = len(rows[0]), len(rows)
    drawn = Lines(drawn_rows(rows, sketch.ground.grid))
    is_open = not "".join(rows).strip(Terrain.OPEN)
    if size and (typed or is_open):
        edits.replace(size, f"{width}x{height}" if size.value else [width, height])
    if typed:
        old = _typed_lines(edits, typed)
        _retype(edits, typed, [_redrawn(old, n, row, sketch.ground.grid) for n, row in enumerate(rows)])
    elif not size:
        _put(edits, *(("size", [width, height]) if is_open else ("rows", drawn)))
    elif not is_open:
        edits.exchange(size, "rows", drawn)
    return edits.result()


def _with_grid(sketch: Sketch, grid: Grid) -> str:
    edits, board = sketch.edits(), sketch.ground
    area = edits.root.get("map")
    old = area and area.get("grid")
    if old and not old.style and re.match(r" {2,}#", edits.text[old.end : edits.line_end(old.end)]):
        comment = edits.text.index("#", old.end)
        edits.splice(old.start, comment, f"{grid} ".ljust(comment - old.start))
    else:
        _put(edits, "grid", grid.value)
    typed = area and area.get("rows")
    if typed and typed.style == "|":
        lines = _typed_lines(edits, typed)
        indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
        if [line.rstrip() for line in lines] == [indent + row for row in drawn_rows(board.rows, board.grid)]:
            _retype(edits, typed, [indent + row for row in drawn_rows(board.rows, grid)])
    return edits.result()


def _block_lines(edits: Edits, block: Span) -> list[re.Match[str]]:
    return list(_FILLED_LINE.finditer(edits.text, edits.line_end(block.start), edits.line_end(block.end)))


def _typed_lines(edits: Edits, typed: Span) -> list[str]:
    """Each row with the spaces that it was typed with."""
    if typed.style == "|":
        return [line[0] for line in _block_lines(edits, typed)]
    return [line for item in typed.items or [typed] for line in item.value.split("\n") if line.strip()]


def _retype(edits: Edits, typed: Span, lines: Sequence[str]) -> None:
    if typed.kind == "list":
        edits.replace(typed, list(lines))
    elif typed.style != "|":
        edits.replace(typed, "\n".join(lines) + "\n" * typed.value.endswith("\n"))
    else:
        old = _block_lines(edits, typed)
        for found, line in zip(old, lines, strict=False):
            edits.splice(*found.span(), line)
        kept = old[: len(lines)][-1]
        edits.splice(kept.end(), old[-1].end(), "".join(f"\n{line}" for line in lines[len(old) :]))


def _redrawn(old: list[str], number: int, row: str, grid: Grid) -> str:
    """`row`, spaced like the line that it replaces or, if it is new, like the last of its parity."""
    is_new = number >= len(old)
    model = old[number % 2 :: 2][-1] if is_new and len(old) > 1 else old[min(number, len(old) - 1)]
    places = [found.start() for found in _MARK.finditer(model)]
    gap = model[places[-2] + 1 : places[-1]] if len(places) > 1 else " " * (grid is Grid.HEX)
    letters = list(model)
    for place, mark in zip(places, row, strict=False):
        letters[place] = mark
    stagger = " " if is_new and len(old) == 1 and gap and grid is Grid.HEX and number % 2 else ""
    body = "".join(letters[: places[: len(row)][-1] + 1]) + "".join(gap + mark for mark in row[len(places) :])
    return stagger + body + ("" if is_new else model[places[-1] + 1 :])
