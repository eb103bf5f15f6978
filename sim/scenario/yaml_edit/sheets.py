"""A fighter's sheet as a flat list of values, each of which can be set in the text, with its library."""

from functools import partial
from typing import Any

from fistful.sim.model.slots import KeyPath, Slot, record_slots
from fistful.sim.model.views import Entry
from fistful.sim.scenario.catalogue import Listing
from fistful.sim.scenario.yaml_edit.edits import Refused, Span
from fistful.sim.scenario.yaml_edit.fighters import entry_span, is_free
from fistful.sim.scenario.yaml_edit.sketch import Sketch
from fistful.sim.util.keys import Key
from fistful.sim.util.words import fold

NAME = ("name",)
_BEFORE_INCLUDES = ("fistful", "name", "description", "ruleset", "seed", "seeds", "max_rounds")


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
    if fold(name) != fold(entry) and not is_free(sketch, name):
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
