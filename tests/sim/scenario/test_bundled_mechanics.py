"""Each bundled trait, condition, action and terrain is played, and does what its description says.

In FistFulla6 everyone attacks, dodges and parries with 6 dice, and a hit deals 3 + net.
In 66 everyone rolls 4 dice against a guard of 2, and a hit deals 1 + the hits beyond it.
"""

import json

import pytest

from fistful.sim.mechanics.definition_set import SECTIONS
from fistful.sim.model.attack_events import Struck
from fistful.sim.scenario.catalogue import library_in
from fistful.sim.util.errors import InputError
from tests.helpers import events, played

SHOWN = {"fistfulla6": set(), "66": set()}
SHEETS = {
    "fistfulla6": {
        "weapons": ["rod"],
        "attributes": {"magic": 6},
        "skills": {"rods": 4, "dodge": 4, "grapple": 4},
    },
    "66": {
        "proficiencies": {
            "fencing": {"level": 4, "moves": {"jab": {"reach": 1}, "dart": {"range": 6}}},
            **{name: {"level": 4} for name in ("alchemy", "athletics", "charisma")},
        }
    },
}
GEAR = {"rod": {"skill": "rods", "type": "edge", "damage": 1}, "dart": {"skill": "rods", "range": 6}}


def shows(*names, game="fistfulla6"):
    SHOWN[game].update(names)
    return lambda test: test


class Bout:
    """ann (red) is in B2 and goes first, and bo (blue) is in C2. `row` is the map's second row."""

    def __init__(self, *script, game="fistfulla6", row="........", **sheets):
        usual = {"ann": {"team": "red", "at": "B2"}, "bo": {"team": "blue", "at": "C2"}}
        fighters = {
            name: {
                **SHEETS[game],
                "hp": 60,
                "initiative": 9 - index,
                **usual.get(name, {}),
                **sheets.get(name, {}),
            }
            for index, name in enumerate(usual | sheets)
        }
        text = {"ruleset": game, "map": {"rows": ["........", row, "........"]}, "fighters": fighters}
        text |= {"include": "bestiary-66"} if game == "66" else {"include": "bestiary", "weapons": GEAR}
        self.fight = played(json.dumps({**text, "script": script}))
        self.fighters = self.fight.state.fighters

    def lost(self, *names):
        return [self.fighters[name].hp - self.fighters[name].hp_left for name in names]

    def has(self, name):
        return {each.name: each.stacks for each in self.fighters[name].conditions}

    def pools(self, name):
        return [roll.dice for roll in events(self.fight, "rolled") if roll.who == name]

    def attacks_by(self, name):
        return sum(
            strike.who == name
            for step in self.fight.steps
            for strike in step.events
            if isinstance(strike, Struck)
        )

    @property
    def row(self):
        return self.fight.state.board.rows[1]


def dice(actor, defender=0):
    return {"actor": {"successes": actor}, "defender": {"successes": defender}}


def attack(successes=1, against=0, who="ann", target="bo", **keys):
    keys = {"defence": "dodge", "dice": dice(successes, against), **keys}
    return {"who": who, "do": "attack", "target": target, **keys}


def act(action, target="", who="ann", **keys):
    return {"who": who, "do": "action", "with": action, **({"target": target} if target else {}), **keys}


def move(to, who="ann"):
    return {"who": who, "do": "move", "to": to}


def end(who):
    return {"who": who, "do": "end_turn"}


def rounds(count):
    return [end("ann"), end("bo")] * count


def refused(why, *script, **keys):
    with pytest.raises(InputError, match=why):
        Bout(*script, **keys)


def having(**lists):
    return {key: [name] for key, name in lists.items()}


BACK = attack(0, who="bo", target="ann")


@shows("venomous", "poisoned")
def test_poison():
    assert Bout(attack(), attack(), *rounds(5), ann=having(traits="venomous")).lost("bo") == [4 + 4 + 2 * 3]
    assert Bout(attack(), ann=having(traits="venomous"), bo={"natural": {"edge": 9}}).has("bo") == {}


@shows("serrated", "bleeding", "bandage")
def test_bleeding():
    ann, frail = (
        having(traits="serrated"),
        {"attributes": {"body": 0, "constitution": 0}, **having(actions="bandage")},
    )
    assert Bout(attack(), *rounds(2), act("bandage", "bo", "bo"), *rounds(2), ann=ann, bo=frail).lost(
        "bo"
    ) == [4 + 2]
    assert Bout(attack(), *rounds(3), ann=ann, bo={"attributes": {"body": 60}}).lost("bo") == [4 + 1]
    assert Bout(attack(), ann=ann, bo={"natural": {"edge": 2}}).has("bo") == {}


@shows("embers", "burning", "smother", "fireproof")
def test_fire():
    assert Bout(move("A2"), *rounds(4), row="*.......").lost("ann") == [2 * 3]  # that turn, and the next two
    assert Bout(move("A2"), act("smother"), *rounds(2), row="*.......").lost("ann") == [0]
    proof = Bout(
        act("fireball", "E2", dice=dice(2)),
        ann=having(actions="fireball"),
        bo={"at": "E2", "traits": "fireproof"},
    )
    assert (proof.lost("bo"), proof.has("bo")) == ([0], {})


@shows("stunning blow", "stunned")
def test_stun():
    ann, blow = having(actions="stunning blow"), act("stunning blow", "bo", dice=dice(1))
    assert Bout(blow, *rounds(1), BACK, ann=ann).pools("ann")[0] == 6 - 2
    refused("stunned", blow, BACK, ann=ann)
    refused("round 4", blow, *rounds(2), blow, ann=ann)


@shows("trip", "prone", "stand up", "knockdown")
def test_prone():
    ann, trip = having(actions="trip"), act("trip", "bo", dice=dice(1))
    assert Bout(trip, attack(0), BACK, ann=ann).pools("bo")[1:] == [4, 4]
    refused("prone", trip, move("D2", "bo"), ann=ann)
    assert Bout(trip, act("stand up", who="bo"), move("D2", "bo"), ann=ann).has("bo") == {}
    assert [Bout(attack(net), ann=having(traits="knockdown")).has("bo") for net in (2, 3)] == [
        {},
        {"prone": 1},
    ]


@shows("disarm", "disarmed")
def test_disarm():
    ann, disarm, rod = having(actions="disarm"), act("disarm", "bo", dice=dice(1)), {**BACK, "with": "rod"}
    refused("disarmed", disarm, rod, ann=ann)
    assert Bout(disarm, *rounds(1), rod, ann=ann).lost("bo") == [0]


@shows("morale", "war cry", "frightened")
def test_fear():
    timid = {"hp": 16, "attributes": {"charisma": 0, "constitution": 0}, **having(traits="morale")}
    assert [Bout(attack(net), bo=timid).has("bo") for net in (4, 5)] == [{}, {"frightened": 1}]
    assert Bout(attack(5), bo={**timid, "attributes": {"charisma": 60}}).has("bo") == {}
    cry = Bout(
        act("war cry", dice=dice(1)),
        BACK,
        ann=having(actions="war cry"),
        cy={"team": "blue", "at": "F2"},
        di={"team": "red", "at": "A2"},
    )
    assert (cry.pools("bo")[-1], cry.has("cy"), cry.has("di")) == (4, {}, {})


@shows("flanking")
def test_flanking():
    bouts = (
        Bout(attack(), ann=having(traits="flanking"), cy={"team": "red", "at": at}) for at in ("D2", "E2")
    )
    assert [bout.pools("ann") for bout in bouts] == [[8], [6]]


@shows("charge")
def test_charge():
    bouts = (
        Bout(move("B2"), attack(), ann={"at": at, **having(traits="charge")}, bo={"at": "A2"})
        for at in ("E2", "D2")
    )
    assert [bout.lost("bo") for bout in bouts] == [[6], [4]]


@shows("aim", "aiming")
def test_aim():
    ann, shot = {"weapons": ["dart"], **having(actions="aim")}, attack(0)
    assert Bout(act("aim"), shot, *rounds(1), shot, ann=ann).pools("ann") == [10, 6]
    assert Bout(act("aim"), move("A2"), shot, ann=ann).pools("ann") == [6]


@shows("full defence", "guarded", "all-out attack", "exposed")
def test_stances():
    assert Bout(act("full defence"), BACK, end("bo"), BACK, ann=having(actions="full defence")).pools(
        "ann"
    ) == [10, 6]
    all_out = act("all-out attack", "bo", dice=dice(0))
    assert Bout(all_out, BACK, end("bo"), BACK, ann=having(actions="all-out attack")).pools("ann") == [
        9,
        3,
        6,
    ]


@shows("riposte")
@pytest.mark.parametrize(("defence", "by", "earned"), [("parry", 2, 1), ("parry", 1, 0), ("dodge", 2, 0)])
def test_riposte(defence, by, earned):
    assert Bout(attack(1, 1 + by, defence=defence), bo=having(traits="riposte")).attacks_by("bo") == earned


@shows("cleave")
@pytest.mark.parametrize(("hp", "attacks"), [(4, 2), (5, 1)])
def test_cleave(hp, attacks):
    bout = Bout(attack(), ann=having(traits="cleave"), bo={"hp": hp}, cy={"team": "blue", "at": "A2"})
    assert bout.attacks_by("ann") == attacks


@shows("shove")
def test_shove():
    assert Bout(act("shove", "bo", dice=dice(3, 1)), ann=having(actions="shove")).fighters["bo"].at == (4, 1)


@shows("rage", "raging")
def test_rage():
    refused("hp_left < hp", act("rage"), ann=having(actions="rage"))
    ann = {"wounds": {"lethal": 15}, **having(actions="rage")}
    bout = Bout(act("rage"), attack(), attack(), BACK, ann=ann)
    assert (bout.pools("ann"), bout.lost("bo")) == ([6, 6, 5], [12])
    refused("rage", act("rage"), act("rage"), ann=ann)


@shows("regeneration")
def test_regeneration():
    troll = {"wounds": {"lethal": 9}, **having(traits="regeneration")}
    assert Bout(*rounds(2), bo=troll).lost("bo") == [5]
    assert Bout(end("ann"), bo={**troll, **having(conditions="burning")}).lost("bo") == [9]


@shows("blessing aura", "blessed")
def test_blessing():
    bouts = (
        Bout(attack(), BACK, cy={"team": "red", "at": at, **having(traits="blessing aura")})
        for at in ("D1", "E1")
    )
    assert [bout.pools("ann") for bout in bouts] == [[7, 7], [6, 6]]


@shows("quiver")
def test_ammunition():
    keys = {"ann": {"weapons": ["longbow"], "ap": 9, **having(traits="quiver")}, "bo": {"at": "F2"}}
    assert Bout(*[attack(0)] * 6, **keys).attacks_by("ann") == 6
    refused("arrows", *[attack(0)] * 7, **keys)


@shows("slow to load", "unloaded", "reload", "armour-piercing")
def test_the_heavy_crossbow():
    keys = {"ann": {"weapons": ["heavy crossbow"], "ap": 3}, "bo": {"natural": {"edge": 3}}}
    shot = attack(**{"with": "heavy crossbow"})
    assert Bout(shot, act("reload"), shot, **keys).lost("bo") == [2 * (4 + 1 + 2 - 1)]
    refused("unloaded", shot, shot, **keys)


@shows("exploding sixes")
def test_exploding_sixes():
    faces = {"actor": [6, 2, 2, 2, 2, 2, 6, 5], "defender": [2] * 6}
    assert Bout(attack(dice=faces), ann=having(traits="exploding sixes")).lost("bo") == [3 + 3]


@shows("fireball")
def test_fireball():
    others = {"bo": {"at": "E2"}, "cy": {"team": "red", "at": "G3"}, "di": {"team": "blue", "at": "H2"}}
    bout = Bout(act("fireball", "F2", dice=dice(3, 1)), ann=having(actions="fireball"), **others)
    assert (bout.lost("bo", "cy", "di"), bout.has("cy"), bout.fighters["ann"].mp) == (
        [4, 4, 0],
        {"burning": 1},
        10 - 4,
    )


@shows("fire breath")
@pytest.mark.parametrize(("successes", "damage"), [(2, 5), (0, 1)])
def test_fire_breath(successes, damage):
    others = {name: {"team": "blue", "at": at} for name, at in (("cy", "F3"), ("di", "G2"), ("ed", "A2"))}
    bout = Bout(act("fire breath", "D2", dice=dice(successes)), ann=having(actions="fire breath"), **others)
    assert bout.lost("ann", "bo", "cy", "di", "ed") == [0, damage, damage, 0, 0]


@shows("chain lightning")
def test_chain_lightning():
    others = {name: {"team": "blue", "at": at} for name, at in (("cy", "D2"), ("di", "D3"), ("ed", "E2"))}
    bout = Bout(act("chain lightning", "bo", dice=dice(2)), ann=having(actions="chain lightning"), **others)
    assert bout.lost("ann", "bo", "cy", "di", "ed") == [0, 4, 2, 2, 0]


@shows("summon spirit")
def test_a_summons():
    *_, hound = Bout(act("summon spirit", "E1"), ann=having(actions="summon spirit")).fighters.values()
    assert (hound.name, hound.team, hound.at) == ("spirit hound-1", "red", (4, 0))


@shows("set trap", "trap", "snared", "web")
def test_snares():
    keys, script = (
        {"ann": having(actions="set trap"), "bo": {"at": "D2"}},
        [act("set trap", "C2"), move("C2", "bo")],
    )
    assert Bout(script[0], **keys).row == "..%....."
    sprung = Bout(*script, **keys)
    assert (sprung.lost("bo"), sprung.row) == ([3], "........")
    refused("snared", *script, move("D2", "bo"), **keys)
    refused("dodge", act("web", "bo", dice=dice(1)), attack(), ann=having(actions="web"))


@shows("high ground")
def test_high_ground():
    assert [Bout(attack(), row=row).pools("ann") for row in (".^......", ".^^.....")] == [[8], [6]]


@shows("door", "doorway", "opens doors", "open door", "shut door")
def test_a_door():
    keys = {"row": "=.......", "ann": having(traits="opens doors")}
    refused("A2", move("A2"), **keys)
    assert Bout(act("open door", "A2"), move("A2"), **keys).row == "/......."
    assert Bout(act("open door", "A2"), act("shut door", "A2"), **keys).row == "=......."


@shows("undead", "unflinching", "brittle", "life drain", "fiery")
def test_the_bestiarys_own():
    assert Bout(attack(), ann={"wounds": {"lethal": 30}, **having(traits="unflinching")}).pools("ann") == [
        6 - 2
    ]
    dead = Bout(
        attack(), ann=having(traits="venomous"), bo={"wounds": {"lethal": 15}, **having(traits="undead")}
    )
    assert (dead.has("bo"), dead.pools("bo")) == ({}, [6])
    assert Bout(attack(), attack(**{"with": "unarmed"}), bo=having(traits="brittle")).lost("bo") == [
        4 + 3 + 2
    ]
    assert Bout(attack(2), ann={"wounds": {"lethal": 9}, **having(traits="life drain")}).lost("ann") == [
        9 - 3
    ]
    assert Bout(attack(), attack(0), bo=having(traits="fiery")).lost("ann") == [1]


# 66


def hits(count):
    return [4] * count + [2] * (4 - count)


def jab(count=2, who="ann", target="bo"):
    return {"who": who, "do": "use", "with": "jab", "target": target, "dice": {"actor": hits(count)}}


def bout66(*script, **keys):
    return Bout(*script, game="66", **keys)


@shows("venomous", "poisoned", "embers", "burning", "regeneration", "tough", game="66")
def test_harm_in_66():
    assert bout66(jab(), *rounds(4), ann=having(traits="venomous")).lost("bo") == [1 + 2]
    assert bout66(move("A2"), *rounds(4), row="*.......").lost("ann") == [3]
    assert bout66(*rounds(2), bo={"wounds": 5, **having(traits="regeneration")}).lost("bo") == [3]
    assert [bout66(jab(count), bo=having(traits="tough")).lost("bo") for count in (2, 4)] == [[1], [2]]


@shows("flanking", "charge", "leader", "inspired", "high ground", game="66")
def test_each_edge_in_66_is_worth_a_point():
    assert bout66(jab()).lost("bo") == [1]
    bouts = [
        bout66(jab(), ann=having(traits="flanking"), cy={"team": "red", "at": "D2"}),
        bout66(move("D2"), jab(), ann={"at": "G2", **having(traits="charge")}),
        bout66(jab(), cy={"team": "red", "at": "A1", **having(traits="leader")}),
        bout66(jab(), row=".^......"),
    ]
    assert [bout.lost("bo") for bout in bouts] == [[2]] * 4


@shows("riposte", "full defence", "guarded", "taunt", "rattled", game="66")
def test_guard_in_66():
    assert [bout66(jab(count), bo=having(traits="riposte")).attacks_by("bo") for count in (0, 1)] == [1, 0]
    assert bout66(act("full defence"), jab(4, "bo", "ann"), ann=having(actions="full defence")).lost(
        "ann"
    ) == [1]
    taunt = act("taunt", "bo", dice=hits(2))
    assert bout66(taunt, jab(), jab(2, "bo", "ann"), ann=having(actions="taunt")).lost("ann", "bo") == [0, 2]


@shows("stunning blow", "stunned", "shove", "fire flask", game="66")
def test_actions_in_66():
    blow, ann = act("stunning blow", "bo", dice=hits(3)), having(actions="stunning blow")
    assert bout66(blow, ann=ann).lost("bo") == [1]
    refused("stunned", blow, jab(2, "bo", "ann"), game="66", ann=ann)
    assert bout66(act("shove", "bo", dice=hits(2)), ann=having(actions="shove")).fighters["bo"].at == (4, 1)
    flask = bout66(act("fire flask", "C1", dice={"actor": hits(3)}), ann=having(actions="fire flask"))
    assert (flask.lost("ann", "bo"), flask.has("bo")) == ([2, 2], {"burning": 1})


@pytest.mark.parametrize(("game", "library"), [("fistfulla6", "bestiary"), ("66", "bestiary-66")])
def test_every_definition_is_described_and_played_above(game, library):
    found = [each for each in library_in(library)[1] if each.section in SECTIONS]
    assert {each.name for each in found} == SHOWN[game]
    assert all(each.description for each in found)
