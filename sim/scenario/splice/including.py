"""Adding a library to a scenario's `include`."""

from fistful.sim.scenario.splice.sketch import Sketch
from fistful.sim.scenario.splice.spans import Kind, Refused

_BEFORE_INCLUDES = ("fistful", "name", "description", "ruleset", "seed", "seeds", "max_rounds")


def include(sketch: Sketch, file: str) -> Sketch:
    """It goes first, so that every name in use keeps its meaning. No `file` is no change."""
    edits = sketch.edits(0)
    old = edits.root.get("include")
    if old and old.kind is Kind.ALIAS:
        raise Refused(f"'include' is an alias; add {file} to it in the text")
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
