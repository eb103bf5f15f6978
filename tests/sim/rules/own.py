"""The arena's pair with a designer's own mechanics. See `tests.sim.arena` for their numbers."""

from tests.sim.arena import bout, end_turn, step

ROUND = (end_turn("ann"), end_turn("bor"))


def act(name, target=None, who="ann", **keys):
    return step("action", who, with_=name, **({"target": target} if target else {}), **keys)


def having(*script, ann=(), bor=(), **keys):
    """A bout in which each of the two has the traits given as {name: definition}."""
    sheets = {"ann": {"traits": [*ann]}, "bor": {"traits": [*bor]}}
    for who, sheet in keys.pop("sheets", {}).items():
        sheets[who] |= sheet
    return bout(*script, traits={**dict(ann), **dict(bor), **keys.pop("traits", {})}, **sheets, **keys)


def doing(action, *script, ann=(), **keys):
    """A bout in which ann has one action, called `it`."""
    return bout(*script, actions={"it": action}, ann={"actions": "it", **dict(ann)}, **keys)


def hp(fight, *names):
    return tuple(fight.state.fighters[name].hp_left for name in names or ("ann", "bor"))


def conditions(fight, who="bor"):
    return fight.outcome.fighters[who].conditions


def said(fight):
    return [event.text for step in fight.steps for event in step.events if event.kind == "remarked"]
