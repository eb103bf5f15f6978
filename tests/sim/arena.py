"""A fixed FistFulla6 pair for the tests of the rules: ann at B2, who acts first, beside bor at C2.

Both have 12 HP (tiers at 3, 6 and 9 lost), 6 MP, strength 3, dexterity 4 and reflexes 3, and a sword:
8 dice to hit, 2 + net + 3 damage. They dodge on 5 dice and parry on 7.
"""

import pytest

from fistful.sim.util.errors import IllegalAction
from tests.helpers import events, played

GEAR = {
    "weapons": {
        "sword": {"skill": "swords", "type": "edge", "damage": 2, "accuracy": 1, "defence": 1},
        "mace": {"skill": "clubs", "type": "blunt", "damage": 2},
        "poleaxe": {"stat": "strength", "type": ["edge", "blunt"], "damage": 3, "reach": 2, "hands": 2},
        "bow": {"skill": "swords", "type": "edge", "damage": 1, "range": 5},
        "crossbow": {"type": "edge", "damage": 4, "range": 5, "min_range": 2, "ap": 2},
        "bite": {"type": "edge", "damage": 1, "reach": 0},
    },
    "armour": {"mail": {"edge": 3, "blunt": 1, "encumbrance": 2, "mobility": 1}},
    "shields": {"kite": {"edge": 2, "blunt": 1, "encumbrance": 1}},
    "spells": {
        "spark": {"mp": 2, "skill": "sorcery", "type": "pure", "damage": 3, "accuracy": 1, "range": 4},
        "hail": {"mp": 1, "type": "blunt", "damage": 3, "range": 4},
        "mend": {"mp": 2, "skill": "sorcery", "heal": 2, "range": 1},
    },
    "templates": {
        "soldier": {
            "attributes": {
                "body": 4,
                "constitution": 4,
                "strength": 3,
                "dexterity": 4,
                "reflexes": 3,
                "magic": 2,
            },
            "skills": {"swords": 3, "dodge": 2, "shield": 2, "grapple": 2, "sorcery": 3, "first_aid": 4},
            "weapons": ["sword"],
            "spells": ["spark", "hail", "mend"],
            "tactic": "simple",
        }
    },
}


def arena(*script, ann=(), bor=(), others=(), rows=None, grid="square", **keys):
    """The scenario's data. `ann` and `bor` change their sheets, and `others` adds soldiers by name."""
    sheets = {
        "ann": {"team": "red", "at": "B2", "initiative": 9, **dict(ann)},
        "bor": {"team": "blue", "at": "C2", **dict(bor)},
        **dict(others),
    }
    return {
        **GEAR,
        "map": {"grid": grid, "rows": "\n".join(rows or ["." * 10] * 5)},
        "fighters": {name: {"like": "soldier", **sheet} for name, sheet in sheets.items()},
        "script": list(script),
        **keys,
    }


def bout(*script, seed=1, **keys):
    """The fight at the end of this script."""
    return played(arena(*script, **keys), seed=seed)


def camp(*script, bor=(), **keys):
    """The same with both on one team, so that there is time to heal."""
    return bout(*script, bor={"team": "red", **dict(bor)}, **keys)


def step(do, who="ann", **keys):
    keys = {key.removesuffix("_"): value for key, value in keys.items()}
    return {"do": do, **({"who": who} if who else {}), **keys}


def scores(actor, defender=0):
    return {"actor": {"successes": actor}, "defender": {"successes": defender}}


def attack(successes, against=0, who="ann", do="attack", **keys):
    """A step against the other of the pair, with each side's successes fixed."""
    keys = {"target": "bor" if who == "ann" else "ann", "dice": scores(successes, against), **keys}
    return step(do, who, **keys)


def end_turn(who="ann"):
    return step("end_turn", who)


def rest(time, **keys):
    return step("rest", None, time=time, **keys)


def track(fight, who="bor"):
    """Lethal and non-lethal damage."""
    return fight.state.fighters[who].lethal, fight.state.fighters[who].nonlethal


def pools(fight):
    """The dice in each roll so far."""
    return [roll.dice for roll in events(fight, "rolled")]


def turns(fight):
    return [turn.who for turn in events(fight, "turn_started")]


def refuses(fight, command, reason):
    """Check that a command is refused with this reason, and changes nothing."""
    before, steps = fight.state.copy(), list(fight.steps)
    with pytest.raises(IllegalAction, match=reason):
        fight.apply(command)
    assert (fight.state, fight.steps) == (before, steps)
