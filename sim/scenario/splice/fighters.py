"""Placing fighters and adding them."""

from itertools import count

from fistful.sim.grid import Cell, label
from fistful.sim.rules.placement import nearest_free
from fistful.sim.scenario.roster import cell_fault
from fistful.sim.scenario.splice.edits import Edits
from fistful.sim.scenario.splice.sketch import Sketch
from fistful.sim.scenario.splice.spans import Kind, Refused, Span
from fistful.sim.util.words import fold


def place(sketch: Sketch, name: str, cell: Cell) -> Sketch:
    """Start a fighter in `cell`. The others of its `count` stay where they are, as a list of cells."""
    piece = sketch.piece(name)
    if fault := cell_fault(sketch.ground, cell):
        raise Refused(fault)
    if piece.at == cell:
        return sketch
    edits = Edits(sketch.text)
    entry = _roster(edits).get(piece.entry)
    if entry is None:
        raise Refused(f"{name} comes from a merge key; give it an entry of its own under 'fighters'")
    group = [cell if other is piece else other.at for other in sketch.pieces if other.entry == piece.entry]
    if None in group[: group.index(cell)]:
        raise Refused(f"place the fighters numbered before {name} first")
    cells = list(filter(None, group))
    old = entry.get("at")
    as_pairs = old is not None and any(_is_pair(span) for span in (old, *old.items))
    values = [list(at) if as_pairs else label(at) for at in cells]
    as_list = len(values) > 1 or (old is not None and old.kind is Kind.LIST and not _is_pair(old))
    edits.put(entry, "at", values if as_list else values[0], entry.get("count") or entry.get("team"))
    return _checked(sketch, edits, name, cell)


def _is_free(sketch: Sketch, name: str) -> bool:
    taken = {fold(each) for piece in sketch.pieces for each in (piece.name, piece.entry)}
    return fold(name) not in taken and not _roster(Edits(sketch.text)).get(name)


def free_name(sketch: Sketch, like: str) -> str:
    names = (like if number == 1 else f"{like}-{number}" for number in count(1))
    return next(name for name in names if _is_free(sketch, name))


def add_fighter(sketch: Sketch, like: str, near: Cell, name: str = "") -> Sketch:
    """Add a last fighter, `like` a template or an entry under `fighters`, in the nearest free cell."""
    cell = nearest_free(sketch.ground, near, {piece.at for piece in sketch.pieces if piece.at})
    if cell is None:
        raise Refused("the map has no free cell")
    edits = Edits(sketch.text)
    roster = _roster(edits)
    name = name or free_name(sketch, like)
    if not _is_free(sketch, name):
        raise Refused(f"there is already a fighter called '{name}'")
    # A fighter with no team is a team of its own, and its copy belongs there too.
    alone = any(piece.entry == piece.sheet.team == like for piece in sketch.pieces)
    edits.put(roster, name, {"like": like, **({"team": like} if alone else {}), "at": label(cell)})
    return _checked(sketch, edits, name, cell)


def _roster(edits: Edits) -> Span:
    roster = edits.root.get("fighters")
    if roster is None:
        raise Refused("this file has no 'fighters' of its own; add that key in the text")
    if roster.kind is Kind.ALIAS:
        raise Refused("'fighters' is an alias; change the fighters at its anchor, in the text")
    return roster


def _is_pair(span: Span) -> bool:
    return span.kind is Kind.LIST and len(span.items) == 2 and span.items[0].value.lstrip("+")[:1].isdigit()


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
