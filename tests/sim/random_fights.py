"""Random scenarios of both games, and random decisions in them, for the property tests."""

from enum import Enum

from attrs import evolve, fields

from fistful.sim.engine import choices
from fistful.sim.engine.gm_forms import gm_forms as engine_gm_forms
from fistful.sim.engine.loop import commands_of
from fistful.sim.model.commands import Act, Amend, Apply, Heal, Hurt, Paint, Remove
from fistful.sim.model.views import Entry
from fistful.sim.scenario.games import game_named
from fistful.sim.util.keys import dials_of
from tests.helpers import scenario

STATS = ["body", "constitution", "strength", "dexterity", "reflexes", "intelligence", "charisma", "magic"]
SKILLS = ["arms", "dodge", "shield", "grapple", "first_aid", "medicine", "unarmed"]
TEAMS = ["red", "blue", "green"]
TEXTS = {"tn": ["1", "3", "4/round", "6/5 minutes"], "time": ["30 minutes", "2 hours", "7 hours", "1 day"]}
AMENDMENTS = ["{hp: 1}", "{hp: 30}", "{team: green}", "{size: large}", "{traits: keen}", "{numbers.fury: 4}"]


def house_rules(rng, ruleset):
    """Read from the game's own keys, so that a new house rule is covered as soon as it exists."""
    rules = {}
    for name, (attribute, note) in dials_of(game_named(ruleset).rules_type).items():
        default = attribute.default
        if note.words:
            values = list(note.words)
        elif isinstance(default, Enum):
            values = [value.value for value in type(default)]
        elif isinstance(default, bool):
            values = [False, True]
        else:
            values = range(note.low, min(note.high, note.low + 4) + 1)
        if rng.random() < 0.5:
            rules[name] = rng.choice(values)
    return rules


def _sometimes(rng, chance, **keys):
    return {key: value for key, value in keys.items() if rng.random() < chance}


def _armoury(rng):
    roll = rng.randint

    def weapon(**span):
        kind = rng.choice(["edge", "blunt", ["edge", "blunt"]])
        odd = _sometimes(rng, 0.2, ap=2, hands=2, stat="strength", modifiers={"keen": {"attack": 1}})
        return {"skill": "arms", "type": kind, "damage": roll(0, 4), "defence": roll(-1, 2), **span, **odd}

    def armour():
        return {"edge": roll(0, 3), "blunt": roll(0, 2), "encumbrance": roll(0, 2), "mobility": roll(0, 1)}

    return {
        "weapons": {
            "sword": weapon(),
            "claw": weapon(reach=0),
            "pike": weapon(reach=3, min_range=roll(0, 2)),
            "bow": weapon(range=roll(2, 9), min_range=roll(0, 2)),
        },
        "armour": {"mail": armour()},
        "shields": {"kite": armour()},
        "spells": {
            "bolt": {"mp": roll(0, 3), "type": rng.choice(["pure", "edge"]), "damage": 2, "range": 5},
            "mend": {"mp": roll(1, 3), "heal": roll(0, 3), "range": roll(0, 4)},
        },
    }


def _fistfulla6_sheet(rng):
    roll = rng.randint
    return {
        "attributes": {stat: roll(1, 5) for stat in STATS},
        "skills": {skill: roll(0, 5) for skill in SKILLS},
        "weapons": rng.sample(["sword", "claw", "pike", "bow"], roll(0, 3)),
        **_sometimes(rng, 0.4, armour="mail", shield="kite", spells=rng.sample(["bolt", "mend"], roll(1, 2))),
        **_sometimes(
            rng,
            0.15,
            ap=roll(0, 4),
            natural={"edge": roll(0, 9), "blunt": roll(0, 9)},
            wounds={"lethal": roll(0, 2), "nonlethal": roll(0, 1), "ability": {rng.choice(STATS): 2}},
            modifiers={"cursed": {"attack": -1, "defence": -1, "damage": -1}},
            task={"name": "the lock", "stat": "dexterity", "tn": rng.choice(["2", "5/round"])},
        ),
    }


def _sixtysix_sheet(rng):
    roll = rng.randint
    moves = {
        "lunge": {"reach": roll(0, 2), "damage": roll(0, 3)},
        "dart": {"range": roll(1, 6)},
        "flame": {"effect": "damage", "range": 3},
        "salve": {"effect": "heal", "reach": 1},
    }
    known = {name: moves[name] for name in rng.sample(list(moves), roll(0, 4))}
    return {
        "hp": roll(2, 7),
        "proficiencies": {
            "craft": {"level": roll(1, 6), "moves": known},
            **_sometimes(rng, 0.7, charisma={"level": roll(1, 6)}),
        },
        **_sometimes(rng, 0.4, guard=roll(0, 4), initiative=roll(-1, 1), wounds=roll(0, 2)),
    }


def _stage(rng, ruleset, prefix):
    roll = rng.randint
    width, height = roll(3, 7), roll(3, 6)
    cells = [(column, row) for row in range(height) for column in range(width)]
    spots = rng.sample(cells, roll(2, 5))
    marks = "".join("." if cell in spots else rng.choice("......#~+_") for cell in cells)
    teams = TEAMS[: rng.choice([1, 2, 2, 2, 2, 2, 3])]
    fighters = {
        f"{prefix}{number}": {
            "team": teams[number % len(teams)],
            "at": list(spot),
            "tactic": rng.choice(["simple", "smart", "smart", "hold"] * 5 + ["expert"]),
            **(_sixtysix_sheet(rng) if ruleset == "66" else _fistfulla6_sheet(rng)),
            **_sometimes(
                rng,
                0.15,
                surprised=True,
                arrives=roll(2, 3),
                flees_at=roll(0, 3),
                speed=roll(0, 3),
                size=rng.choice(["small", "large"]),
                tuning=_sometimes(rng, 0.5, spare=True, mp="free", retreat_at=1, target="weakest"),
            ),
        }
        for number, spot in enumerate(spots)
    }
    goal = _sometimes(rng, 0.1, survive=roll(1, 4), reach=[list(spots[1])], down=f"{prefix}1")
    return {
        "max_rounds": roll(2, 8),
        "map": {
            "grid": rng.choice(["square", "hex"]),
            "rows": "\n".join(marks[row * width : (row + 1) * width] for row in range(height)),
        },
        "fighters": fighters,
        **({"victory": {"red": goal}} if goal else {}),
    }


def random_document(rng, ruleset):
    document = {"ruleset": ruleset, "rules": house_rules(rng, ruleset), **_stage(rng, ruleset, "a")}
    if ruleset != "66":
        document |= _armoury(rng)
    if rng.random() < 0.3:
        following = _stage(rng, ruleset, "b")
        following["map"]["rows"] = following["map"]["rows"].replace("#", ".").replace("_", ".")
        following["map"]["rows"] += ("\n" + following["map"]["rows"].split()[0]) * 3  # room for the party
        document |= {"party": "red", "next": following, **_sometimes(rng, 0.5, camp="7 hours")}
    return document


def random_scenario(rng, ruleset):
    return scenario(random_document(rng, ruleset))


def _any_cell(rng, state):
    return rng.randint(-1, state.board.width), rng.randint(-1, state.board.height)


def filled(rng, state, form):
    """The form's command as a careless person might fill it in."""
    values = {}
    for entry in form.inputs:
        if entry.choices:
            values[entry.field] = rng.choice(entry.choices)
        elif entry.entry is Entry.FLAG:
            values[entry.field] = rng.random() < 0.3
        elif entry.entry is Entry.NUMBER:
            values[entry.field] = rng.randint(max(entry.low, -3), min(entry.high, 5))
        elif entry.entry is Entry.CELL:
            values[entry.field] = _any_cell(rng, state)
        else:
            values[entry.field] = rng.choice(TEXTS.get(entry.field, ["", "red", "blue", "new one"]))
    return form.fill(values)


def gm_forms(rng, state):
    fighter = rng.choice(list(state.fighters.values()))
    return [*engine_gm_forms(state, fighter, _any_cell(rng, state)), *choices.table_forms(fighter)]


def every_form(rng, state):
    """All that a screen could offer now, whether or not it is the time for it."""
    fighter = rng.choice(list(state.fighters.values()))
    return [
        *choices.forms(state),
        *choices.downtime_forms(state, fighter),
        *gm_forms(rng, state),
    ]


def wild_command(rng, state):
    """Any command of the game, by anyone, on anyone, as a script could give it."""
    kind = rng.choice(list(commands_of(state.game).values()))
    names = [*state.fighters, "", "nobody"]
    values = {
        "who": rng.choice(names),
        "target": rng.choice(names),
        "like": rng.choice(names),
        "to": _any_cell(rng, state),
        "at": _any_cell(rng, state),
    }
    definitions = state.mechanics
    values |= {
        Act: {
            "using": rng.choice([*definitions.actions, ""]),
            "target": rng.choice([*names, "A1", "B2", "Z99"]),
        },
        Amend: {"changes": rng.choice(AMENDMENTS)},
        Paint: {
            "at": (values["at"],),
            "terrain": rng.choice([*definitions.terrain, "wall", "chasm", "open"]),
        },
        **{each: {"using": rng.choice([*definitions.conditions, ""])} for each in (Apply, Remove)},
        **{each: {"amount": rng.randint(0, 9)} for each in (Hurt, Heal)},
    }.get(kind, {})
    known = {field.name: field for field in fields(kind)}
    if "who" in known and known["who"].type == tuple[str, ...]:
        values["who"] = tuple(rng.sample(names, rng.randint(0, 2)))
    command = kind(**{name: value for name, value in values.items() if name in known})
    return evolve(command, mp=rng.choice([0, 0, 1, 50])) if "mp" in known else command
