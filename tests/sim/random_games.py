"""Random games, each with a scenario, for the property tests."""


def _die(rng):
    """The keys of one kind of dice, and its highest face."""
    if rng.random() < 0.15:
        return {"faces": [-1, 0, 1, 2], "success_on": 1}, 2
    sides = rng.choice([2, 4, 6, 8, 10])
    keys = {"sides": sides, "success_on": rng.randint(2, sides)}
    twist = rng.choice([None, None, None, "explode", "roll_on", "reroll_on"])
    return keys | ({twist: f"face == {1 if twist == 'reroll_on' else sides}"} if twist else {}), sides


def _roll(rng, name, pool, **keys):
    """A roll, and a formula that reads it."""
    die, top = _die(rng)
    step = {"roll": name, "dice": pool, **die, **keys}
    readings = ["hits", "hits", "sum", "highest", "lowest", "set", "set_face", "ones", f"count({top})"]
    match rng.randrange(8):
        case 0:
            odd = {"dice": 1, "sides": 4, "replaces": rng.random() < 0.5}
            step["kinds"] = {"main": step.pop("dice"), "odd": odd}
            readings += ["odd.sum", "main.hits"]
        case 1:
            step["keep"] = {rng.choice(["best", "worst"]): rng.randint(1, 2)}
        case 2:
            step["count"] = {"score": f"(face >= {top}) * 2 - (face == 1)"}
            readings = ["score"]
        case 3 if not die.keys() & {"explode", "roll_on", "reroll_on"}:
            step["retry"] = {"on": f"face == {top}", "chain": rng.random() < 0.5}
    return step, f"{name}.{rng.choice(readings)}"


def _choice(rng, score):
    """The attacker's, after its roll. It names `extra`."""
    match rng.randrange(4):
        case 0:
            again = [{"reroll": "attack", "dice": "face < 3"}, *[{"hurt": "attack.ones"}] * rng.randint(0, 1)]
            ask = {"ask": "again", "cost": {"luck": 1}, "default": f"{score} < 2", "then": again}
            return [ask, {"let": {"extra": 0}}]
        case 1:
            return [{"ask": "extra", "up_to": 2, "cost": {"luck": 1}, "default": rng.randint(0, 2)}]
        case 2:
            options = {"calm": None, "wild": {"when": "hp.left > 1", "then": [{"hurt": 1}]}}
            ask = {"ask": "stance", "options": options, "default": rng.choice(list(options))}
            return [ask, {"let": {"extra": "2 if stance == wild else 0"}}]
    return [{"let": {"extra": "bonus"}}]


def _defence(rng):
    """It names `guarded`."""
    if rng.random() < 0.3:
        return [{"let": {"guarded": "target.wits / 2"}, "by": "target", "takes": ["defence"]}]
    options = {"duck": {"dice": "target.wits", "cost": {"luck": rng.randint(0, 1)}}, "none": None}
    roll, reading = _roll(rng, "defence", "defence.dice", by="target")
    return [
        {"ask": "defence", "by": "target", "options": options},
        roll,
        {"let": {"guarded": f"{reading} / 2"}},
    ]


def _harm(rng, tracks):
    roll, reading = _roll(rng, "harm", "weapon.dice")
    damage = {
        "damage": f"weapon.damage + min(3, {reading}) - target.armour.rating",
        "track": rng.choice(tracks),
    }
    rows = {
        "..1": [{"damage": 1}],
        "2..3": [{"effects": [{"apply": "dazed"}]}],
        "5+": [{"grant": {"flow": 1}}],
    }
    return rng.choice(
        [
            [roll, damage],
            [roll, damage, {"table": "net", "rows": rows}],
            [{"damage": {"by": "net", "rows": {"1": 1, "2..4": "weapon.damage", "5+": 4}}}],
        ]
    )


def random_game(rng):
    tracks = {"body": {"size": "3 + brawn", "when_full": rng.choice(["down", "dead"])}}
    if rng.random() < 0.5:
        tracks["nerve"] = {
            "size": "2 + wits",
            "when_full": rng.choice(["down", "nothing"]),
            "overflow": {"body": "excess"},
        }
    attack, score = _roll(rng, "attack", "brawn + weapon.skill - penalty")
    roll, reading = _roll(rng, "jeer", "wits")
    press = {"ask": "press", "default": True, "then": [{"damage": 1, "track": rng.choice(list(tracks))}]}
    taunt = {
        "range": 2,
        "uses": 1,
        "steps": [roll, {"miss": f"{reading} < 1"}, press],
        "hit": {"apply": "dazed"},
    }
    return {
        "game": "Random",
        "attributes": {"brawn": 2, "wits": 2},
        "weapon": {"damage": 2, "dice": 1},
        "armour": {"rating": 0},
        "rules": {"gritty": rng.random() < 0.5},
        "tracks": tracks,
        "penalty": rng.choice(
            [0, "rules.gritty * floor(body.lost / 3)", {"by": "hp.lost", "rows": {"3+": 1}}]
        ),
        "values": {"bonus": "floor(wits / 2)"},
        "resources": {
            "luck": {"size": rng.randint(0, 2), "refills": rng.choice(["turn", "round", "fight", "never"])},
            "ap": {"size": rng.randint(1, 2), "refills": rng.choice(["turn", "round"])},
        },
        "initiative": rng.choice(
            [{}, "wits", {"base": "wits", "roll": 1, "each": rng.choice(["round", "fight"])}]
        ),
        "free_attacks": rng.random() < 0.3,
        "conditions": {"dazed": {"lasts": "1 turn", "modify": {"attack": -1}}},
        "traits": {"lucky": {"modify": {"damage": 1, "when": "attack.highest > 4 and net > 1"}}},
        "actions": {"taunt": taunt} if rng.random() < 0.4 else {},
        "attack": [
            attack,
            *_choice(rng, score),
            {"mishap": "fumble", "when": "attack.ones > 1", "loses_ap": rng.random() < 0.3},
            *_defence(rng),
            {"let": {"net": f"{score} + extra - guarded"}},
            {"miss": "net <= 0"},
            *_harm(rng, list(tracks)),
        ],
    }


def random_fight(rng, tactics=("simple", "smart", "planner")):
    """A scenario that holds a random game. `ann` goes first, and stands beside `bor`."""

    def sheet(team, at):
        return {
            "team": team,
            "at": at,
            "tactic": rng.choice(tactics),
            "attributes": {"brawn": rng.randint(1, 3), "wits": rng.randint(1, 3)},
            "skills": {"arms": rng.randint(0, 1)},
            "weapons": rng.choice([["club"], ["sling"], ["club", "sling"]]),
            "armour": rng.choice(["coat", None]),
            "traits": rng.choice([[], [], ["keen"], ["brutal"]]),
        }

    return {
        "ruleset": "random.yaml",
        "game": random_game(rng),
        "max_rounds": 6,
        "traits": {
            "keen": {"modify": {"attack": 1}},
            "brutal": {"modify": {"damage": 1, "when": "attack.ones == 0"}},
        },
        "weapons": {"club": {"skill": "arms", "dice": 2}, "sling": {"skill": "arms", "range": 4}},
        "armour": {"coat": {"rating": 1}},
        "fighters": {
            "ann": sheet("red", "A1") | {"initiative": 99},
            "bor": sheet("blue", "B1"),
            "cy": sheet("blue", "E3"),
        },
    }
