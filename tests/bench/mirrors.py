"""Generated fights in which both sides have the same fighters on the same ground, turned half round."""

from itertools import product
from random import Random

FAMILIES = ("duel", "melee", "party", "ruins")
GRIDS = ("square", "hex")
KINDS = list(product(FAMILIES, GRIDS, (False, True)))
"""A family, a grid, and whether there are mechanics."""

GEAR = {
    "weapons": {
        "dagger": {"skill": "arms", "type": "edge", "damage": 1, "accuracy": 1},
        "sword": {"skill": "arms", "type": "edge", "damage": 2, "accuracy": 1, "defence": 1},
        "axe": {"skill": "arms", "type": "edge", "damage": 4, "hands": 2},
        "mace": {"skill": "arms", "type": "blunt", "damage": 2},
        "spear": {"skill": "arms", "type": "edge", "damage": 2, "reach": 2},
        "bow": {"skill": "arms", "type": "edge", "damage": 1, "range": 10, "min_range": 2, "hands": 2},
        "crossbow": {"skill": "arms", "type": "edge", "damage": 4, "accuracy": 2, "range": 9, "ap": 2},
    },
    "armour": {
        "padded": {"edge": 1, "blunt": 1},
        "leather": {"edge": 2, "blunt": 1},
        "mail": {"edge": 3, "blunt": 2, "encumbrance": 1},
    },
    "shields": {"buckler": {"edge": 1, "blunt": 1}},
    "spells": {
        "bolt": {"mp": 2, "skill": "sorcery", "type": "pure", "damage": 3, "range": 7},
        "mend": {"mp": 2, "skill": "sorcery", "heal": 2, "range": 2},
    },
}
MECHANICS = {
    "damage_types": ["fire"],
    "traits": {
        "flanker": {"modify": {"attack": 2, "when": "melee and target.enemies(1) >= 2"}},
        "venomous": {"on": {"hit": {"apply": "poisoned", "when": "damage > 0"}}},
        "regenerating": {"on": {"turn_start": {"heal": 2, "when": "not has(burning)"}}},
        "thorny": {"on": {"was_hit": {"damage": 1, "to": "attacker", "when": "melee"}}},
        "leader": {"aura": {"within": 2, "gives": "heartened"}},
        "heartened": {"modify": {"rolls": 1}},
    },
    "conditions": {
        "poisoned": {"lasts": "3 turns", "stacks": 3, "on": {"turn_start": {"damage": "stacks"}}},
        "burning": {"lasts": "2 turns", "on": {"turn_end": {"damage": 2, "type": "fire"}}},
        "braced": {"lasts": "1 round", "modify": {"defence": 3}},
        "sundered": {"modify": {"av": -3}},
        "stunned": {"lasts": "1 turn", "cannot": ["act"]},
        "raging": {"lasts": "3 turns", "modify": {"attack": 2, "damage": 1}},
    },
    "actions": {
        "brace": {"target": "self", "effects": {"apply": "braced"}},
        "rage": {"target": "self", "uses": 1, "effects": {"apply": "raging"}},
        "potion": {"target": "self", "uses": 1, "effects": {"heal": 5}},
        "power attack": {"attack": "weapon", "modify": {"attack": -2, "damage": 3}},
        "sunder": {"attack": "melee", "roll": "dexterity + arms", "hit": {"apply": "sundered"}},
        "stun": {"attack": "melee", "roll": "dexterity + arms", "cooldown": 2, "hit": {"apply": "stunned"}},
        "shove": {"roll": "strength + arms", "opposed": "target.strength + target.body", "hit": {"push": 2}},
        "fireball": {
            "cost": {"ap": 2, "mp": 4},
            "target": "cell",
            "range": 8,
            "area": {"burst": 1},
            "attack": "spell",
            "roll": "magic + sorcery",
            "hit": [{"damage": "3 + net", "type": "fire"}, {"apply": "burning"}],
        },
    },
    "terrain": {"embers": {"mark": "^", "on": {"enter": {"apply": "burning"}}}},
}
TRAITS = ("flanker", "venomous", "regenerating", "thorny", "leader")
ACTIONS = ("brace", "rage", "potion", "power attack", "sunder", "stun", "shove")
FRONT = ("sword", "axe", "mace", "spear")
STATS = ("body", "constitution", "strength", "dexterity", "reflexes")


def _sheet(rng, role, mechanics):
    sheet = {
        "attributes": {stat: rng.randint(2, 4) + (stat in STATS[:2]) for stat in STATS},
        "skills": {"arms": rng.randint(3, 5), "dodge": rng.randint(1, 3)},
        "weapons": [role] if role in FRONT else ["dagger"] if role == "mage" else [role, "dagger"],
        "armour": rng.choice(list(GEAR["armour"])) if role in FRONT else "padded",
        "speed": rng.choice((4, 5, 5, 6)),
    }
    if role in ("sword", "mace") and rng.random() < 0.5:
        sheet["shield"], sheet["skills"]["shield"] = "buckler", 3
    if role == "mage":
        sheet["attributes"]["magic"], sheet["skills"]["sorcery"], sheet["spells"] = 5, 4, ["bolt", "mend"]
    if mechanics:
        sheet["traits"] = rng.sample(TRAITS, rng.randint(0, 1))
        sheet["actions"] = ["fireball"] if role == "mage" else rng.sample(ACTIONS, rng.randint(1, 2))
    return sheet


def _roles(rng, family):
    if family == "duel":
        return [rng.choice((*FRONT, *FRONT, "bow", "mage"))]
    if family == "melee":
        return rng.choices(FRONT, k=rng.randint(2, 4))
    return [*rng.choices(FRONT, k=2), *rng.sample(("bow", "crossbow", "mage"), rng.randint(1, 2))]


def _ground(rng, family, mechanics):
    """An even number of rows, so that hexes too are the same when turned. The first columns stay open."""
    width, height = rng.randint(10, 18), rng.choice((6, 8, 10))
    marks, share = ("####~+_", 0.28) if family == "ruins" else ("#~++_", 0.08)
    rows = [["."] * width for _ in range(height)]
    for x, y in product(range(2, width - 2), range(height // 2)):
        if rng.random() < share and y != 1:
            rows[y][x] = rows[-1 - y][-1 - x] = rng.choice(marks + "^" * mechanics)
    return ["".join(row) for row in rows]


def mirrored(kind, number, west, east):
    """The scenario of this kind and number, with a tactic for each side."""
    family, grid, mechanics = kind
    rng = Random(f"{family} {grid} {number}")
    rows, roles = _ground(rng, family, mechanics), _roles(rng, family)
    width, height, fighters = len(rows[0]), len(rows), {}
    for index, (role, y) in enumerate(zip(roles, rng.sample(range(height), len(roles)), strict=True), 1):
        sheet, x = _sheet(rng, role, mechanics), int(role in FRONT)
        for team, tactic, at in (("west", west, [x, y]), ("east", east, [width - 1 - x, height - 1 - y])):
            fighters[f"{team}-{role}-{index}"] = {**sheet, "team": team, "tactic": tactic, "at": at}
    board = {"grid": grid, "rows": "\n".join(rows)}
    return {**GEAR, **(MECHANICS if mechanics else {}), "map": board, "fighters": fighters}


def _arms(blade, spear, bow):
    return {"blade": blade, "spear": {**spear, "reach": 2}, "bow": {**bow, "range": 8}}


def _skilled(*damage, **more):
    return _arms(*({"skill": "arms", "damage": each, **more} for each in damage))


GAMES = {
    "fistfulla6": (dict.fromkeys(STATS, 3), {"arms": 4, "dodge": 2}, _skilled(3, 2, 1, type="edge")),
    "66": ({}, {"arms": 4}, _arms({"reach": 1, "damage": 2}, {"damage": 1}, {"damage": 1})),
    "push": ({"strength": 4, "agility": 3}, {"arms": 3, "move": 1}, _skilled(2, 1, 1, bonus=1)),
    "soak": (
        {"body": 4, "agility": 4, "reaction": 3, "intuition": 3, "willpower": 3, "edge": 2},
        {"arms": 4},
        _skilled(6, 5, 4),
    ),
    "tens": ({"strength": 3, "dexterity": 3, "stamina": 2}, {"arms": 3, "dodge": 1}, _skilled(3, 2, 1)),
    "sums": ({"might": 2, "agility": 2}, {"arms": 2, "dodge": 1}, _skilled(2, 1, 1)),
    "volley": (
        {"aim": 3, "toughness": 3, "save": 5, "vitality": 4},
        {},
        _arms({"attacks": 5}, {"attacks": 4}, {"attacks": 3}),
    ),
    "d20": (
        {"ac": 12, "vitality": 16, "dexterity": 1, "advantage": 0},
        {},
        _arms(*({"bonus": 4, "sides": sides, "damage": 2} for sides in (10, 8, 6))),
    ),
}
"""For each bundled game: the usual attributes, the usual skills, and three weapons."""


def armed(game, sheet, weapons):
    """The sheet with these weapons. In 66 they are the moves of its one proficiency."""
    if game != "66":
        return {**sheet, "weapons": weapons}
    moves = {name: GAMES[game][2][name] for name in weapons}
    rest = {key: value for key, value in sheet.items() if key not in ("skills", "attributes")}
    return {**rest, "proficiencies": {"arms": {"level": sheet["skills"]["arms"], "moves": moves}}}


def three_a_side(game, number, west, east, improve=lambda sheet, weapons: (sheet, weapons)):
    """A mirrored fight in any bundled game. `improve` changes each of the west's sheets and weapons."""
    rng, (attributes, skills, weapons) = Random(f"{game} {number}"), GAMES[game]
    rows, fighters = _ground(rng, "party", False), {}
    width, height = len(rows[0]), len(rows)
    for index, y in enumerate(rng.sample(range(height), 3)):
        weapon = rng.choice(("blade", "spear", "bow") if index else ("blade", "spear"))
        sheet = {
            "attributes": {name: usual + (usual and rng.randint(0, 1)) for name, usual in attributes.items()},
            "skills": {name: usual + rng.randint(-1, 1) for name, usual in skills.items()},
            "speed": rng.choice((4, 5, 5, 6)),
            **({"hp": rng.randint(5, 8)} if game == "66" else {}),
        }
        x = int(weapon != "bow")
        for team, tactic, at in (("west", west, [x, y]), ("east", east, [width - 1 - x, height - 1 - y])):
            own = armed(game, *(improve(sheet, [weapon]) if team == "west" else (sheet, [weapon])))
            fighters[f"{team}-{weapon}-{index}"] = {**own, "team": team, "tactic": tactic, "at": at}
    return {
        "ruleset": game,
        **({} if game == "66" else {"weapons": weapons}),
        "map": {"grid": GRIDS[number % 2], "rows": "\n".join(rows)},
        "fighters": fighters,
    }
