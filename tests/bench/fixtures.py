"""The fights that the benchmarks play, kept apart from the bundled ones, which may be retuned."""

from fistful.sim.scenario.load import load_document

GEAR = {
    "weapons": {
        "sword": {"skill": "swords", "type": "edge", "damage": 2, "accuracy": 1, "defence": 1},
        "spear": {"skill": "spears", "type": "edge", "damage": 2, "reach": 2},
        "mace": {"skill": "maces", "type": "blunt", "damage": 2},
        "bow": {"skill": "bows", "type": "edge", "damage": 2, "range": 12},
    },
    "armour": {"mail": {"edge": 3, "blunt": 2, "encumbrance": 1}, "leather": {"edge": 2, "blunt": 1}},
    "shields": {"buckler": {"edge": 1, "blunt": 1}},
}
BODY = {"body": 4, "constitution": 4, "strength": 2, "dexterity": 3, "reflexes": 3}
SQUAD = {
    "sword": {"skills": {"swords": 4, "dodge": 2}, "weapons": ["sword"], "armour": "mail"},
    "spear": {"skills": {"spears": 4, "dodge": 2}, "weapons": ["spear"], "armour": "leather"},
    "mace": {"skills": {"maces": 4, "shield": 3}, "weapons": ["mace"], "armour": "mail", "shield": "buckler"},
    "bow": {"skills": {"bows": 4, "dodge": 3}, "weapons": ["bow"], "armour": "leather"},
}
# The same when turned half round, so that neither side has better ground.
FIELD = [
    "............",
    "...~...#....",
    "..+~........",
    ".....#...+..",
    "..+...#.....",
    "........~+..",
    "....#...~...",
    "............",
]


def duel():
    """Two `simple` swordsmen of 12 HP, who start in reach."""
    swordsman = {"attributes": BODY, "tactic": "simple", **SQUAD["sword"]}
    fighters = {"ann": {**swordsman, "at": [0, 0]}, "bor": {**swordsman, "at": [1, 0]}}
    return load_document({**GEAR, "fighters": fighters})


def skirmish(west="smart", east="smart", across=1, down=1):
    """A mirrored four-a-side on hexes, with the field and its fighters tiled `across` by `down` times."""
    width, height = len(FIELD[0]), len(FIELD)
    fighters = {}
    for tile in range(across * down):
        left, top = tile % across * width, tile // across * height
        for row, (role, sheet) in enumerate(SQUAD.items(), 2):
            column = 0 if role == "bow" else 1
            sides = {"west": (west, column, row), "east": (east, width - 1 - column, height - 1 - row)}
            for team, (tactic, x, y) in sides.items():
                place = {"team": team, "tactic": tactic, "at": [left + x, top + y]}
                fighters[f"{team}-{role}-{tile}"] = {"attributes": BODY, **sheet, **place}
    rows = "\n".join(row * across for row in FIELD * down)
    return load_document({**GEAR, "map": {"grid": "hex", "rows": rows}, "fighters": fighters})
