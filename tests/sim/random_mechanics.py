"""Random traits, conditions, terrain and actions, laid over a random scenario. All of them are valid."""

from tests.helpers import scenario
from tests.sim.random_fights import STATS, random_document

TRAITS, CONDITIONS = ["keen", "Odd One", "wild", "zeal"], ["dazed", "Sick", "warded"]
ACTIONS, TERRAIN = ["blast", "Jab", "rally", "trick"], {"embers": "^", "door": "D"}
QUIET = ["fight_start", "turn_start", "turn_end", "move", "source_downed"]
LOUD = ["hit", "miss", "was_hit", "was_missed", "damaged", "downed", "downs", "fumble"]
LASTS = ["1 turn", "2 turns", "1 round", "2 rounds", "turn", "fight", "run"]
SIDES = ["everyone", "enemies", "allies"]


class Designer:
    """`reads` says what a formula may read: `hand` an attack, `rolled` its result, and `stacks`."""

    def __init__(self, rng, ruleset):
        self.rng, self.full = rng, ruleset != "66"
        self.sixes = "attack.count(6)" if self.full else "check.count(6)"
        self.pick, self.roll = rng.choice, rng.randint
        self.extremes = ["999 * 999", "-999 * 999", 0] * (rng.random() < 0.15)

    def some(self, chance, **makers):
        return {key: make() for key, make in makers.items() if self.rng.random() < chance}

    def several(self, make, most=2):
        return [make() for _ in range(self.roll(1, most))]

    def owner(self, reads):
        return self.pick(["", "", "source.", *["target.", "attacker."] * ("hand" in reads)])

    def name(self, reads):
        own = [
            "hp_left / 4",
            "tier",
            "ap",
            "speed / 2",
            "moved",
            "fury",
            "allies(2)",
            "enemies(1 + tier)",
            "allies(3, tier < 2)",
        ]
        own += [f"has('{self.pick(TRAITS + CONDITIONS)}')"]
        own += [self.pick(STATS), "mp / 3", "arms", "mobility"] if self.full else ["craft", "guard"]
        names = [self.owner(reads) + self.pick(own)] * 3 + ["round"]
        names += ["distance"] * ("hand" in reads) + ["stacks"] * ("stacks" in reads)
        return self.pick(names + ["net", "successes", "damage", self.sixes] * ("rolled" in reads))

    def amount(self, reads):
        one, other, number = self.name(reads), self.name(reads), self.roll(1, 3)
        forms = [number, number, number, -number, one, f"{number} + {one}", f"{one} / 2 - {other}"]
        return self.pick([*forms, *self.extremes, f"min({one}, 3)", f"{number} if {self.when(reads)} else 0"])

    def when(self, reads):
        tests = [f"{self.name(reads)} {self.pick(['<', '>=', '!='])} {self.roll(0, 3)}"] * 3
        tests += [f"{self.owner(reads)}terrain != {self.pick([*TERRAIN, 'cover'])}", "size == medium"]
        tests += ["melee", "not ranged", "target != source", "type != fire"] * ("hand" in reads)
        return self.pick(tests + ["defence != dodge"] * (self.full and "rolled" in reads))

    def modifier(self, reads, in_action=False):
        dice, blows = ["attack", "defence", "test", "rolls"], ["damage", "damage_taken"]
        if self.full:
            dice += [
                "dodge",
                "parry",
                "block",
                "penalty",
                "success_on",
                "reroll",
                "explode",
                self.pick(STATS),
            ]
            blows += ["pierce", "av"]
        what = self.pick(dice + blows * 2 + ["ap", "speed"] * (not in_action))
        reads = {*reads, *["hand"] * (what in dice + blows), *["rolled"] * (what in blows)}
        return {what: self.amount(reads), **self.some(0.4, when=lambda: self.when(reads))}

    def recipient(self, reads):
        roles = ["self", "source", *["target", "attacker"] * ("hand" in reads)]
        group = {"within": self.roll(0, 3), "of": self.pick(roles), "affects": self.pick(SIDES)}
        return self.pick(
            [*roles, group | self.some(0.3, most=lambda: self.roll(1, 2), when=lambda: "target.tier < 2")]
        )

    def effect(self, reads, depth=0):
        pick, some = self.pick, self.some

        def amount():
            return self.amount(reads)

        def inner():
            return self.several(lambda: self.effect(reads, depth + 1))

        def kind():
            return pick(["fire", "pure", *["edge", "blunt"] * self.full])

        verbs = {
            "damage": lambda: {"damage": amount(), **some(0.4, type=kind, nonlethal=lambda: self.full)},
            "heal": lambda: {"heal": amount()},
            "apply": lambda: {
                "apply": pick(CONDITIONS),
                **some(0.3, stacks=amount, lasts=lambda: pick(LASTS)),
            },
            "remove": lambda: {"remove": pick(CONDITIONS), **some(0.3, stacks=amount)},
            "gain": lambda: {"gain": {pick(["ap", "movement", "fury", *["mp"] * self.full]): amount()}},
            "set": lambda: {"set": {"fury": amount()}},
            "flee": lambda: {"flee": True, "when": "tier > 1"},
            "impair": lambda: {"impair": {pick(STATS): amount()}},
            "push": lambda: {"push": amount()},
            "place": lambda: {"place": "cell"},
            "summon": lambda: {"summon": "imp", "when": "allies(9) < 3"},
            "test": lambda: {
                "test": {"roll": amount(), "tn": self.roll(0, 2), "pass": inner(), "fail": inner()}
            },
            "attack": lambda: {"attack": "weapon", **some(0.3, by=lambda: "source")},
            "terrain": lambda: {
                "terrain": pick([*TERRAIN, "open", "wall", "chasm", "cover"]),
                **some(0.5, lasts=lambda: "1 round"),
            },
            "say": lambda: {"say": "[b]Ha![/b]"},
        }
        barred = {"impair": not self.full, "place": "cell" not in reads, "test": depth > 0}
        verb = pick([verb for verb in verbs if not barred.get(verb)] + ["damage", "apply"] * 2)
        return (
            some(0.2, when=lambda: self.when(reads))
            | some(0.4, to=lambda: self.recipient(reads))
            | verbs[verb]()
        )

    def moment(self):
        return self.pick(QUIET + LOUD + ["hit", "was_hit", "damaged"] + ["oddity"] * self.full)

    def trait(self, reads=(), aura=True):
        def on():
            moments = dict.fromkeys(self.several(self.moment))
            reading = {each: {*reads, *["hand", "rolled"] * (each not in QUIET)} for each in moments}
            return {each: self.several(lambda each=each: self.effect(reading[each])) for each in moments}

        bans = ["act", "move", "defend", "weapons", *ACTIONS, *["cast", "dodge", "parry"] * self.full]
        shed = {"within": self.roll(0, 3), "affects": self.pick(SIDES[1:]), "gives": TRAITS[0]}
        return {
            **self.some(0.6, modify=lambda: self.several(lambda: self.modifier(reads)), on=on),
            **self.some(0.15, cannot=lambda: self.pick(bans), immune=lambda: self.pick(CONDITIONS)),
            **self.some(0.15, actions=lambda: self.pick(ACTIONS)),
            **self.some(0.1, reaction=lambda: self.reaction(reads)),
            **self.some(0.15 * aura, aura=lambda: shed),
        }

    def reaction(self, reads):
        reads = {*reads, "hand"}
        asked = self.some(
            0.4, when=lambda: self.when(reads), default=lambda: self.when(reads), cost=lambda: {"fury": 1}
        )
        return asked | self.pick(
            [{"within": 2, "takes_blow": True}, {"within": self.roll(0, 2), "effects": self.effect(reads)}]
        )

    def condition(self):
        own = self.some(0.5, stacks=lambda: self.roll(1, 3), lasts=lambda: self.pick(LASTS))
        return self.trait({"stacks"}) | own | self.some(0.25, until=self.moment)

    def terrain(self, mark):
        own = {"mark": mark, "cost": self.roll(1, 3), **self.some(0.3, blocks=lambda: "sight")}
        if mark == "D":
            return own | {"blocks": self.pick(["movement", ["movement", "sight"]])}
        trait = self.trait()
        return (
            trait
            | own
            | {
                "on": trait.get("on", {})
                | {"enter": self.effect(()), **self.some(0.5, expires=lambda: self.effect(()))}
            }
        )

    def cost(self):
        spent = self.pick(["fury", "movement", *["mp"] * self.full])
        return self.some(0.5, ap=lambda: self.pick([0, 1, 2, "1 + moved"])) | {
            spent: self.pick([0, 1, "tier"])
        }

    def action(self):
        pick, roll = self.pick, self.roll
        target = pick(["enemy", "enemy", "ally", "anyone", "self", "cell", "cell"])
        shape = pick(["burst"] if target == "self" else ["burst", "line", "cone"])
        action = {"target": target, **self.some(0.7, range=lambda: roll(0, 6))}
        if self.rng.random() < 0.35:
            action |= {"area": {shape: roll(1, 3)}, "affects": pick(SIDES)}
        dice = pick([roll(1, 4), "arms + 1" if self.full else "craft", self.amount({"hand"})])
        rolls = [{}, {"roll": dice, "tn": roll(0, 2)}]
        if target != "self" or "area" in action:
            rolls += [{"roll": dice, "opposed": self.amount({"hand"})}, {"attack": "weapon"}]
            rolls += [{"roll": dice, "attack": pick(["melee", "ranged", "spell"])}]
        action |= (how := pick(rolls))
        reads = {"hand", *["rolled"] * bool(how), *["cell"] * (target == "cell")}

        def effects():
            return self.several(lambda: self.effect(reads))

        action |= (
            {"hit": effects(), **self.some(0.4, miss=effects, effects=effects)}
            if how
            else {"effects": effects()}
        )
        return action | self.some(
            0.25,
            cost=self.cost,
            uses=lambda: roll(1, 2),
            cooldown=lambda: roll(0, 2),
            when=lambda: self.when({"hand"}),
            modify=lambda: self.modifier((), in_action=True),
        )

    def traits(self):
        return self.rng.sample(TRAITS, self.roll(1, 2))

    def outfit(self, sheet):
        sheet |= self.some(0.7, traits=self.traits, actions=lambda: self.rng.sample(ACTIONS, self.roll(1, 3)))
        sheet |= self.some(0.25, conditions=lambda: self.pick(CONDITIONS), numbers=lambda: {"fury": 3})
        for move in sheet.get("proficiencies", {}).get("craft", {}).get("moves", {}).values():
            move |= self.some(0.3, traits=self.traits)

    def stage(self, fight):
        rows = [list(row) for row in fight["map"]["rows"].split()]
        taken = [sheet["at"] for sheet in fight["fighters"].values()]
        taken += (cell for goal in fight.get("victory", {}).values() for cell in goal.get("reach", ()))
        for _ in range(self.roll(0, 3)):
            cell = [self.rng.randrange(len(rows[0])), self.rng.randrange(len(rows))]
            rows[cell[1]][cell[0]] = "^" if cell in taken else self.pick("^^D")
        fight["map"]["rows"] = "\n".join(map("".join, rows))
        for sheet in fight["fighters"].values():
            self.outfit(sheet)
            sheet |= self.some(0.15, tactic=lambda: self.pick(["planner", "expert"]))

    def document(self, document):
        for fight in filter(None, (document, document.get("next"))):
            self.stage(fight)
        for section in ("weapons", "armour", "shields", "spells"):
            for item in document.get(section, {}).values():
                item |= self.some(0.3, traits=self.traits)
        for weapon in document.get("weapons", {}).values():
            weapon |= self.some(0.1, cost=self.cost, when=lambda: self.when({"hand"}), type=lambda: "fire")
        formulas = self.some(0.15, speed=lambda: "3 + fury", damage=lambda: "weapon.damage + 2 * net")
        document["rules"] |= {"formulas": formulas, **self.some(0.2, traits=self.traits)}
        self.outfit(imp := {"hp": 3})
        return document | {
            "damage_types": "fire",
            **self.some(0.3, shared_numbers=lambda: ["fury"]),
            "numbers": {"fury": self.roll(0, 2)},
            "traits": {name: self.trait(aura=name != TRAITS[0]) for name in TRAITS},
            "conditions": {name: self.condition() for name in CONDITIONS},
            "actions": {name: self.action() for name in ACTIONS},
            "terrain": {name: self.terrain(mark) for name, mark in TERRAIN.items()},
            "templates": {"imp": imp},
        }


def designed_document(rng, ruleset):
    return Designer(rng, ruleset).document(random_document(rng, ruleset))


def designed_scenario(rng, ruleset):
    return scenario(designed_document(rng, ruleset))
