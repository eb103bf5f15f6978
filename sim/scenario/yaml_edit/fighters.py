"""Changing fighters: placing, adding and removing them, and setting each value on their sheets."""

import re
from functools import partial
from itertools import count
from typing import Any

from fistful.sim.grid import Cell, label
from fistful.sim.model.sheet import Control
from fistful.sim.model.slots import KeyPath, Slot, record_slots
from fistful.sim.model.views import Entry
from fistful.sim.rules.placement import nearest_free
from fistful.sim.scenario.assemble import NOBODY
from fistful.sim.scenario.catalogue import Listing
from fistful.sim.scenario.roster import cell_fault
from fistful.sim.scenario.yaml_edit.edits import Edits, Refused, Span
from fistful.sim.scenario.yaml_edit.sketch import Sketch
from fistful.sim.util.keys import Key
from fistful.sim.util.words import fold

NAME = ("name",)
_BEFORE_INCLUDES = ("fistful", "name", "description", "ruleset", "seed", "seeds", "max_rounds")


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


def _free_name(sketch: Sketch, like: str) -> str:
    stem = re.sub(r"-[0-9]+$", "", like)
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    return next(name for name in names if fold(name) not in sketch.names)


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


def slots_of(sketch: Sketch, entry: str) -> list[Slot]:
    """Every key of an entry under `fighters` but its place, with the value that the loader gives it."""
    if sketch.scenario is None:
        raise sketch.unsound("a sheet cannot be read")
    sheet = next((piece.sheet for piece in sketch.pieces if piece.entry == entry), None)
    if sheet is None:
        raise Refused(f"there is no fighter called '{entry}'")
    name = Slot(NAME, Entry.TEXT, entry, Key("What the story calls it."))
    slots = record_slots(sheet, partial(_suggested, sketch))
    return [name, *(slot for slot in slots if slot.path != ("at",))]


def _suggested(sketch: Sketch, path: KeyPath, note: Key) -> list[str]:
    """The names that other sheets have at this place. Skills are also named by gear and by the rules."""
    if path == ("team",):
        return list(sketch.teams)
    if note.keyed == "numbers":
        return [entry.name for entry in sketch.section("numbers")]
    names: list[str] = []
    for listing in (*sketch.as_listings, *sketch.catalogue):
        found = listing.keys
        for key in path:
            found = found.get(key, {}) if isinstance(found, dict) else {}
        names += found if isinstance(found, dict) else ()
        if path == ("skills",) and isinstance(listing.keys.get("skill"), str):
            names.append(listing.keys["skill"])
    if path == ("skills",):
        names += sketch.game.names.skills
    return sorted({fold(name): name for name in names}.values(), key=fold)


def _spans_to(entry: Span, path: KeyPath) -> list[Span]:
    """The entry, and each value on the path for as far as it is written there."""
    spans = [entry]
    for key in path:
        if (inner := spans[-1].get(key)) is None:
            break
        spans.append(inner)
    return spans


def written_paths(sketch: Sketch, entry: str, paths: list[KeyPath]) -> set[KeyPath]:
    """Those of the paths that the entry sets itself."""
    span = entry_span(sketch.edits(), entry)
    return {path for path in paths if len(_spans_to(span, path)) > len(path)}


def amend(sketch: Sketch, entry: str, path: KeyPath, value: Any) -> Sketch:
    """Set one value on an entry's own sheet, and leave whatever it is `like` alone."""
    edits = sketch.edits()
    spans = _spans_to(entry_span(edits, entry), path[:-1])
    key, *missing = path[len(spans) - 1 :]
    for inner in reversed(missing):
        value = {inner: value}
    edits.put(spans[-1], key, value)
    return sketch.changed_to(edits.result())


def reset(sketch: Sketch, entry: str, path: KeyPath) -> Sketch:
    """Take a key out of an entry, with any mapping that this leaves empty."""
    edits = sketch.edits()
    spans = _spans_to(entry_span(edits, entry), path)
    if len(spans) <= len(path):
        raise Refused(f"{entry} does not set '{path[-1]}' itself")
    while len(spans) > 2 and len(spans[-2].items) == 1:
        spans.pop()
    edits.remove(spans[-2], spans[-1])
    return sketch.changed_to(edits.result())


def rename(sketch: Sketch, entry: str, name: str) -> Sketch:
    if fold(name) != fold(entry) and fold(name) in sketch.names:
        raise Refused(f"there is already a fighter called '{name}'")
    edits = sketch.edits()
    key = entry_span(edits, entry).key
    assert key is not None
    edits.replace(key, name)
    for other in sketch.followers(entry):
        edits.put(entry_span(edits, other), "like", name)
    return sketch.changed_to(edits.result())


def include(sketch: Sketch, file: str) -> Sketch:
    """Add a library to `include`. It goes first, so that names keep their meaning. "" is no change."""
    edits = sketch.edits(0)
    old = edits.root.own("include")
    names = [] if old is None or old.is_null else [item.value for item in old.items or [old] if item.value]
    if not file or file in names:
        return sketch
    if old and old.items:
        edits.prepend(old, file)
    elif old:
        edits.replace(old, [file, *names])
    elif earlier := edits.last_of(_BEFORE_INCLUDES):
        edits.put(edits.root, "include", [file], earlier)
    else:
        edits.prepend(edits.root, [file], "include")
    after = sketch.changed_to(edits.result())
    if sketch.scenario and after.scenario:
        for was, now in zip(sketch.scenario.chain, after.scenario.chain, strict=True):
            for one, other in zip(was.fighters, now.fighters, strict=False):
                if one != other:
                    raise Refused(f"{one.name} is like a fighter whose name {file} uses too; rename that one")
    return after


def toggle(sketch: Sketch, entry: str, slot: Slot, listing: Listing) -> Sketch:
    """Give a fighter a piece of gear or a trait, with the include that it needs, or take it away."""
    sketch, name = include(sketch, listing.include), listing.name
    if not isinstance(slot.value, list):
        return amend(sketch, entry, slot.path, None if fold(name) in slot.names else name)
    # As they are written, since a starting condition can have keys of its own.
    node = next(piece.keys for piece in sketch.pieces if piece.entry == entry)
    for key in slot.path:
        node = node.child(fold(key))
    kept = [item.plain() for item in node.items if fold(str(item.get("name", item.value))) != fold(name)]
    return amend(sketch, entry, slot.path, kept if len(kept) < len(node.items) else [*kept, name])


def share(sketch: Sketch, entry: str, slot: Slot) -> Sketch:
    """Give one of a fighter's values to the rest of its team."""
    if slot.entry is Entry.NEW_KEY or slot.path == NAME:
        raise Refused("this is not a value that a team can share")
    team = next(piece.sheet.team for piece in sketch.pieces if piece.entry == entry)
    for other in dict.fromkeys(piece.entry for piece in sketch.pieces if piece.sheet.team == team):
        theirs = {each.path: each.value for each in slots_of(sketch, other)}
        if theirs.get(slot.path) != slot.value:
            sketch = amend(sketch, other, slot.path, slot.value)
    return sketch
