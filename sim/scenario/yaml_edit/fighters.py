"""Placing, adding and removing fighters."""

import re
from itertools import count
from typing import Any

from fistful.sim.grid import Cell, label
from fistful.sim.model.sheet import Control
from fistful.sim.rules.placement import nearest_free
from fistful.sim.scenario.assemble import NOBODY
from fistful.sim.scenario.roster import cell_fault
from fistful.sim.scenario.yaml_edit.edits import Edits, Refused, Span
from fistful.sim.scenario.yaml_edit.sketch import Sketch
from fistful.sim.util.words import fold


def place(sketch: Sketch, name: str, cell: Cell) -> Sketch:
    """Start a fighter in `cell`. The others of its `count` stay where they are, as a list of cells."""
    piece = sketch.piece(name)
    if fault := cell_fault(sketch.ground, cell):
        raise Refused(fault)
    if piece.at == cell:
        return sketch
    edits = sketch.edits()
    group = [cell if other is piece else other.at for other in sketch.pieces if other.entry == piece.entry]
    if None in group[: group.index(cell)]:
        raise Refused(f"place the fighters numbered before {name} first")
    _put_cells(edits, entry_span(edits, piece.entry), list(filter(None, group)))
    return _checked(sketch, edits, name, cell)


def _put_cells(edits: Edits, entry: Span, cells: list[Cell]) -> None:
    old = entry.get("at")
    as_pairs = old is not None and any(_is_pair(span) for span in (old, *old.items))
    values = [list(at) if as_pairs else label(at) for at in cells]
    as_list = len(values) != 1 or (old is not None and old.kind == "list" and not _is_pair(old))
    edits.put(entry, "at", values if as_list else values[0], entry.get("count") or entry.get("team"))


def is_free(sketch: Sketch, name: str) -> bool:
    return fold(name) not in sketch.names


def _free_name(sketch: Sketch, like: str) -> str:
    stem = re.sub(r"-[0-9]+$", "", like)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if is_free(sketch, name))


def add_fighter(sketch: Sketch, template: str, near: Cell, team: str = "") -> Sketch:
    """Add a last fighter, like a template, in the nearest free cell. A team of players stays one."""
    keys = {"like": template, **({"team": team} if team else {})}
    if {piece.sheet.control for piece in sketch.pieces if piece.sheet.team == team} == {Control.HUMAN}:
        keys["control"] = Control.HUMAN.value
    return _add(sketch, _free_name(sketch, template), keys, near)


def copy_fighter(sketch: Sketch, entry: str, near: Cell) -> Sketch:
    """Add a last fighter, like an entry under `fighters`, in the nearest free cell."""
    keys: dict[str, Any] = {"like": entry}
    if sketch.has_template(entry):  # which is what `like` would find
        keys = sketch.section("fighters").child(fold(entry)).without("at", "count").plain()
    if any(piece.entry == piece.sheet.team == entry for piece in sketch.pieces):
        keys["team"] = entry  # a fighter with no team is a team of its own, and its copy belongs there too
    return _add(sketch, _free_name(sketch, entry), keys, near)


def _add(sketch: Sketch, name: str, keys: dict[str, Any], near: Cell) -> Sketch:
    cell = nearest_free(sketch.ground, near, {piece.at for piece in sketch.pieces if piece.at})
    if cell is None:
        raise Refused("the map has no free cell")
    edits = sketch.edits()
    edits.put(_roster(edits), name, {**keys, "at": label(cell)})
    return _checked(sketch, edits, name, cell)


def remove_fighter(sketch: Sketch, name: str) -> Sketch:
    """One of a `count` lowers it. An entry that others are `like` stays for them, with `count: 0`."""
    piece, edits = sketch.piece(name), sketch.edits()
    entry = entry_span(edits, piece.entry)
    if rest := [other for other in sketch.pieces if other.entry == piece.entry and other is not piece]:
        _require_unnamed(sketch, [other.name for other in sketch.pieces if other.entry == piece.entry], name)
        edits.put(entry, "count", len(rest))
        if entry.get("at"):
            _put_cells(edits, entry, [other.at for other in rest if other.at])
    elif sketch.followers(piece.entry):
        edits.put(entry, "count", 0)
    else:
        edits.remove(_roster(edits), entry)
    after = sketch.changed_to(edits.result(), may_add=[NOBODY])
    if len(after.pieces) != len(sketch.pieces) - 1:
        raise Refused(f"{name} is written in a way that cannot be changed from here; edit the text")
    return after


def _require_unnamed(sketch: Sketch, names: list[str], deleted: str) -> None:
    """From the deleted one on, each name of a `count` passes to the next fighter."""
    for name in names[names.index(deleted) : -1]:
        spelling = "[-_ ]+".join(map(re.escape, re.split("[-_ ]+", name)))
        if re.search(rf"(?<![\w-]){spelling}(?![\w-])", sketch.text, re.IGNORECASE):
            raise Refused(f"the text names {name}, which would become another fighter; change that first")


def entry_span(edits: Edits, entry: str) -> Span:
    span = _roster(edits).get(entry)
    if span is None:
        raise Refused(f"{entry} comes from a merge key; give it an entry of its own under 'fighters'")
    return span


def _roster(edits: Edits) -> Span:
    roster = edits.root.own("fighters")
    if roster is None:
        raise Refused("this file has no 'fighters' of its own; add that key in the text")
    return roster


def _is_pair(span: Span) -> bool:
    return span.kind == "list" and len(span.items) == 2 and span.items[0].value.lstrip("+")[:1].isdigit()


def _checked(sketch: Sketch, edits: Edits, name: str, cell: Cell) -> Sketch:
    """A named cell outranks an area, so the loader would push a fighter in an area aside in silence."""
    after = sketch.changed_to(edits.result())
    now = {piece.name: piece.at for piece in after.pieces}
    for piece in sketch.pieces:
        if piece.at == cell and now.get(piece.name) != cell:
            raise Refused(f"{piece.name} is already in {label(cell)}")
        if piece.name != name and piece.at != cell and now.get(piece.name) == cell:
            raise Refused(f"{piece.name} shares this 'at' through an anchor; change it in the text")
    if now.get(name) != cell:
        raise Refused(f"{name} is written in a way that cannot be changed from here; edit the text")
    return after
