"""Each mistake in a designer's mechanics is told once, at its line, with a likely fix."""

from pathlib import Path

import pytest

from fistful.sim.scenario.validate import validate_text
from tests.sim.scenario.helpers import load, problem, problems

REST = """
damage_types: [fire]
weapons: {sword: {skill: melee}}
templates: {wolf: {}}
fighters: {ann: {skills: {first aid: 1}}, bor: {}}
"""
DEFINED = {"traits": "keen: {}", "conditions": "sick: {}", "actions": "jab: {}", "terrain": "mud: {mark: m}"}


def with_one(section, definition):
    """The definition is on line 2."""
    others = "".join(f"\n{key}:\n  {each}" for key, each in DEFINED.items() if key != section)
    return f"{section}:\n  x: {definition}\n  {DEFINED[section]}{others}\nnumbers: {{fury: 0}}{REST}"


def assert_told(text, line, said):
    found = problem(text)
    assert found.line == line and said in found.message, found


TRAITS = {
    "{modify: {attack: strenght}}": "did you mean 'strength'?",
    "{modify: {attack: zzz}}": "'numbers' or 'skills'",
    "{modify: {atack: 1}}": "did you mean 'attack'?",
    "{modify: {attack: sick}}": "write has(sick)",
    "{modify: {attack: has}}": "needs brackets",
    "{modify: {attack: large}}": "write size == large",
    "{modify: {attack: has(sik)}}": "did you mean 'sick'?",
    "{modify: {attack: net}}": "only after a roll",
    "{modify: {attack: damage}}": "once a blow has landed",
    "{modify: {attack: stacks}}": "only a condition",
    "{on: {turn_start: {damage: might}}}": "'might' cannot be read here",
    "{modify: {attack: foe.hp}}": "cannot stand before a dot",
    "{modify: {attack: target.round}}": "without 'target.'",
    "{modify: {attack: target.melee}}": "write skills.melee",
    "{modify: {attack: skills.mele}}": "did you mean 'melee'?",
    "{modify: {attack: weapon.damge}}": "did you mean 'damage'?",
    "{modify: {attack: 1, when: defence == parry}}": "defender's dice",
    "{modify: {damage: 1, when: roll == attack}}": "modifier of dice",
    "{modify: {speed: target.speed}}": "nobody is the target",
    "{modify: {dodge: 1, when: defence == pary}}": "did you mean 'parry'?",
    "{modify: {rolls: 1, when: roll == atack}}": "did you mean 'attack'?",
    "{modify: {av: 1, when: type == fier}}": "did you mean 'fire'?",
    "{modify: {av: 1, when: weapon == swrd}}": "did you mean 'sword'?",
    "{modify: {av: 1, when: terrain == mudd}}": "did you mean 'mud'?",
    "{modify: [{attack: 1}, {when: melee}]}": "nothing to modify",
    "{modify: {attack: 1d6}}": "rolls none",
    "{modify: {attack: [1]}}": "a number or a formula",
    "{modify: {attack: 1}, when: melee}": "beside the amounts",
    "{hit: {damage: 1}}": "goes under 'on'",
    "{lasts: 2 turns}": "only a condition",
    "{on: {hitt: {damage: 1}}}": "did you mean 'hit'?",
    "{on: {enter: {damage: 1}}}": "only a terrain",
    "{on: {hit: {damage: 1, apply: sick}}}": "write a list",
    "{on: {hit: {when: melee}}}": "needs a verb",
    "{on: {hit: {damage: 2 ** 3}}}": "'**'",
    "{on: {hit: {heal: 1, type: fire}}}": "'type' goes with damage",
    "{on: {hit: {remove: sick, lasts: turn}}}": "'lasts' goes with apply",
    "{on: {hit: {apply: sick, lasts: 3}}}": "N turns or N rounds",
    "{on: {hit: {apply: keen}}}": "defined under 'traits'",
    "{on: {hit: {gain: {luck: 1}}}}": "define it under 'numbers'",
    "{on: {hit: {impair: {strenth: 1}}}}": "did you mean 'strength'?",
    "{on: {hit: {summon: wolff}}}": "did you mean 'wolf'?",
    "{on: {hit: {attack: swrd}}}": "did you mean 'sword'?",
    "{on: {hit: {terrain: wal}}}": "did you mean 'wall'?",
    "{on: {hit: {place: cell}}}": "'target: cell'",
    "{on: {hit: {heal: 1, to: {of: target}}}}": "needs 'within'",
    "{on: {hit: {test: {roll: 1, fail: {heal: hpp}}}}}": "did you mean 'hp'?",
    "{on: {move: {heal: 1, to: attacker}}}": "nobody is attacking",
    "{on: {move: {heal: 1, to: {within: 1, of: target}}}}": "nobody is the target",
    "{on: {turn_end: {heal: damage}}}": "at 'turn_end'",
    "{cannot: dodgee}": "did you mean 'dodge'?",
    "{immune: sik}": "did you mean 'sick'?",
    "{actions: jabb}": "did you mean 'jab'?",
    "{aura: {within: 1, gives: x}}": "cannot give an aura",
    "{aura: {within: 1, gives: sick}}": "name of a trait",
}
ACTIONS = {
    "{attack: melee}": "needs a 'roll'",
    "{attack: melee, roll: 1 +}": "something is missing",
    "{attack: weapon, roll: 3}": "the weapon's dice",
    "{attack: spell, roll: 3, tn: 2}": "meets a defence",
    "{roll: 3}": "'tn', 'opposed' or 'attack'",
    "{tn: 3}": "needs a 'roll'",
    "{roll: 3, tn: 1, opposed: 2}": "not both",
    "{roll: net, tn: 1}": "only after a roll",
    "{hit: {damage: 1}}": "under 'effects'",
    "{effects: {damage: net}}": "with no roll",
    "{effects: {damage: weapon.damage}}": "with a weapon",
    "{area: {burst: 1, line: 2}}": "one of burst, line and cone",
    "{area: {line: 2}, target: self}": "needs a direction",
    "{attack: weapon, target: self}": "add an 'area'",
    "{when: cell == mud}": "'target: cell'",
    "{cost: {furry: 1}}": "did you mean 'fury'?",
    "{modify: {speed: 1}}": "use 'gain'",
}
TERRAIN = {
    "{}": "needs 'mark'",
    "{mark: ab}": "one character",
    "{mark: ~}": "put it in quotes",
    "{mark: '+'}": "built-in cover",
    "{mark: x, colour: '#12'}": "a colour such as",
    "{mark: x, cost: 21}": "from 1 to 20",
}
CONDITIONS = {"{lasts: a while}": "not a duration", "{until: enter}": "only a terrain"}
SECTIONS = {"traits": TRAITS, "actions": ACTIONS, "terrain": TERRAIN, "conditions": CONDITIONS}


@pytest.mark.parametrize(
    ("section", "definition"), [(section, each) for section in SECTIONS for each in SECTIONS[section]]
)
def test_a_mistake_in_a_definition(section, definition):
    assert_told(with_one(section, definition), 2, SECTIONS[section][definition])


@pytest.mark.parametrize(
    "definition",
    [
        "{modify: {rolls: skills.melee + first_aid + source.fury, when: melee or roll == test}}",
        "{modify: {damage: net + weapon.damage, when: target != source and defence == none}}",
        "{on: {move: {damage: target.tier, to: {within: 2}, when: target.has(mud)}}}",
        "{on: {turn_end: {test: {roll: body, pass: {heal: net}}}}}",
    ],
)
def test_what_may_have_a_value_is_allowed(definition):
    assert "x" in load(with_one("traits", definition)).mechanics.traits


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("terrain: {a: {mark: x}, b: {mark: x}}", "already the mark of 'a'"),
        ("terrain: {Wall: {mark: x}}", "built-in terrain"),
        ("numbers: {Strength: 0}", "already means something"),
        ("numbers: {melee: 0}", "already means something"),
        ("numbers: {2nd wind: 0}", "start with a letter"),
        ("rules: {traits: sick}", "defined under 'conditions'"),
        ("rules: {formulas: {hp: hp_left}}", "only attributes, skills and numbers"),
        ("rules: {formulas: {damage: damage}}", "has no value in rules.formulas.damage"),
        ("weapons: {bow: {when: net > 0}}", "only after a roll"),
        ("weapons: {bow: {cost: {arrows: 1}}}", "define it under 'numbers'"),
        ("weapons: {bow: {type: fire}}", "choose from edge, blunt, pure, or define it under 'damage_types'"),
        ("templates: {orc: {numbers: {fury: 1}}}", "define it under 'numbers'"),
        ("templates: {orc: {conditions: {name: sick, stacks: 2}}}", "at most 1"),
        ("templates: {orc: {conditions: {name: sick, lasts: long}}}", "not a duration"),
        ("map: {rows: ..x}", "is not terrain"),
        ("expect: {fighters: {ann: {conditions: {sik: 1}}}}", "did you mean 'sick'?"),
    ],
)
def test_a_mistake_elsewhere(line, said):
    assert_told(f"{line}\nconditions:\n  sick: {{}}\nfighters: {{ann: {{}}}}", 1, said)


def test_traits_and_conditions_share_their_names():
    assert_told("traits: {sick: {}}\nconditions: {Sick: {}}\nfighters: {ann: {}}", 2, "(see line 1)")


def test_a_sum_that_leaves_no_hp_is_told_at_the_fighter():
    assert_told("rules: {formulas: {hp: magic}}\nfighters: {ann: {}}", 2, "gives ann 0")


@pytest.mark.parametrize(
    ("definition", "lacks"),
    [
        ("{modify: {av: 1}}", "armour"),
        ("{modify: {explode: 1}}", "dice variants"),
        ("{modify: {attack: strength}}", "such attribute"),
        ("{modify: {attack: mp}}", "MP"),
        ("{modify: {damage: 1, when: defence == parry}}", "defences"),
        ("{cannot: dodge}", "such defence"),
        ("{on: {hit: {gain: {mp: 1}}}}", "MP"),
        ("{on: {hit: {damage: 1, type: edge}}}", "armour"),
        ("{on: {hit: {damage: 1, nonlethal: true}}}", "non-lethal"),
        ("{on: {oddity: {say: odd}}}", "oddities"),
    ],
)
def test_what_66_lacks(definition, lacks):
    assert_told(f"traits: {{x: {definition}}}\nruleset: 66\nfighters: {{ann: {{}}}}", 1, f"66 has no {lacks}")


def test_a_proficiency_may_be_called_like_what_66_lacks():
    text = (
        "ruleset: 66\ntraits: {x: {modify: {attack: magic}}}\nfighters: {ann: {proficiencies: {magic: {}}}}"
    )
    assert load(text).mechanics


def test_a_comma_inside_braces_asks_for_quotes():
    found = problems(with_one("traits", "{modify: {attack: max(1, tier)}}"))
    assert all("comma in quotes" in each.message for each in found)


def warnings(text, folder=Path("nowhere")):
    found = validate_text(text, folder / "fight.yaml")
    assert not found.problems
    return [(each.line, each.message.split(";")[0]) for each in found.warnings]


def test_only_the_scenarios_own_unused_definitions_are_warned_of(tmp_path):
    (tmp_path / "lib.yaml").write_text("traits: {spare: {modify: {attack: 1}}}")
    text = """include: lib.yaml
traits:
  keen: {on: {hit: {apply: sick}}, immune: cold}
  idle: {actions: jab}
conditions: {sick: {}, cold: {}}
actions: {jab: {}}
terrain: {mud: {mark: m}}
fighters: {ann: {}, bor: {}}
next: {fighters: {cy: {traits: keen}}}
"""
    assert sorted(warnings(text, tmp_path)) == [
        (4, "nothing uses 'idle'"),
        (6, "nothing uses 'jab'"),
        (7, "nothing uses 'mud'"),
    ]


def test_a_library_may_leave_a_name_to_the_file_that_includes_it():
    assert warnings("traits: {x: {modify: {attack: zeal}, immune: woe}}") == [
        (1, "there is no condition called 'woe'"),
        (1, "there is no name 'zeal'"),
    ]


def test_an_effect_that_can_do_nothing_is_a_warning():
    text = "traits: {x: {on: {was_missed: {attack: weapon}}}}\nfighters: {ann: {traits: x}}"
    assert warnings(text) == [(1, "this would have a fighter attack itself, so it does nothing")]
