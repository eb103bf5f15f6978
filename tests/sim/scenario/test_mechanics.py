"""Reading a designer's mechanics: names, includes, overrides, sums, `amend`, and what is written back."""

import json
import pickle
from pathlib import Path
from textwrap import dedent

import pytest
from attrs import evolve
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from fistful.sim.engine.codec import Malformed, decode, encode
from fistful.sim.grid.board import Ground
from fistful.sim.lab.tweaks import Boost
from fistful.sim.mechanics.definitions import Group, Moment, Role, Side
from fistful.sim.mechanics.in_play import reach
from fistful.sim.model.commands import Act, Amend, Apply, Paint
from fistful.sim.model.formula import Formula
from fistful.sim.model.sheet import StartingCondition
from fistful.sim.model.state import Affliction, Clock
from fistful.sim.rules.game_part import Point
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.document import has_mechanics
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.load import load_document
from fistful.sim.scenario.nodes import Node, Origin, Report, from_plain
from fistful.sim.scenario.position import position_text
from fistful.sim.scenario.scalars import Context
from fistful.sim.scenario.schema import json_schema
from fistful.sim.scenario.shapes import record_of
from fistful.sim.scenario.spreadsheet import import_sheet
from fistful.sim.scenario.yaml_edit.sketch import sketch_of
from fistful.sim.testing.outcomes import outcome_misses
from fistful.sim.util.errors import IllegalAction, InputError
from tests.sim.scenario.helpers import PAIR, load, problem, sheets

CAVE = """\
damage_types: [Fire]
numbers: {Cold Fury: 1}
skills: [lore]
rules: {traits: FLANKING, formulas: {ap: 1 + reflexes / 3}}
map:
  rows: |
    ..^.D_
    ......
traits:
  Flanking: {modify: {attack: 2, when: melee and target.enemies(1) >= 2}}
  venomous:
    on:
      hit:
        test:
          roll: target.constitution
          tn: 2
          fail: {apply: POISONED, lasts: 2 turns}
          pass: {damage: 1, type: fire, to: {within: 1, of: target, affects: enemies}}
  troll blood:
    modify: [{damage_taken: damage, when: type == fire}, {defence: -1}]
    cannot: [Dodge, Fireball]
    on: {turn start: {gain: {cold_fury: 1, AP: lore}}}
  spare: {}
conditions:
  Poisoned: {lasts: 3 turns, stacks: 3, on: {turn_start: {damage: stacks}}}
  burning: {until: move}
actions:
  fireball:
    cost: {ap: 2, mp: 4}
    target: cell
    area: {burst: 1}
    attack: spell
    roll: magic + sorcery
    hit: [{damage: 3 + net, type: fire}, {summon: IMP}]
terrain:
  embers: {mark: "^", cost: 2, colour: red, on: {enter: {apply: burning}}}
  door: {mark: D, blocks: [movement, sight]}
weapons:
  fang: {skill: unarmed, type: [Edge, fire], traits: Venomous, cost: {cold fury: 1}, when: tier < 2}
templates:
  imp: {traits: troll-blood}
fighters:
  mage: {at: A1, attributes: {reflexes: 4}, skills: {sorcery: 4}, actions: Fireball}
  troll:
    at: B1
    ap: 2
    attributes: {reflexes: 9}
    weapons: fang
    numbers: {COLD_FURY: 2}
    conditions: [Burning, {name: poisoned, stacks: 2, source: MAGE}]
"""


def test_every_name_is_spelt_as_its_definition_spells_it():
    scenario = load(CAVE)
    definitions, troll = scenario.mechanics, sheets(scenario)["troll"]
    assert scenario.rules.traits == ("Flanking",)
    assert (troll.numbers, troll.weapons[0].type) == ({"Cold Fury": 2}, ("edge", "Fire"))
    assert troll.conditions == ("burning", StartingCondition(name="Poisoned", stacks=2, source="mage"))
    assert troll.weapons[0].cost == {"Cold Fury": Formula("1")}
    blood, test = definitions.traits["troll blood"], definitions.traits["venomous"].on[Moment.HIT][0].test
    assert (blood.cannot, list(blood.modify[1])) == (("dodge", "fireball"), ["defence"])
    assert list(blood.on[Moment.TURN_START][0].gain) == ["Cold Fury", "ap"]
    assert test.failed[0].apply == "Poisoned"
    assert test.passed[0].to == Group(within=1, of=Role.TARGET, affects=Side.ENEMIES)
    assert definitions.actions["fireball"].hit[1].summon == "imp"


def test_own_terrain_is_on_the_board_and_on_the_editors_even_beside_a_mistake():
    own = (Ground("embers", "^", 2, False, True, "red"), Ground("door", "D", None, True))
    assert load(CAVE).board.own == own
    sketch = sketch_of(CAVE.replace("ap: 2\n", "ap: lots\n"), Path("cave.yaml"))
    assert sketch.problems and sketch.board.ground((4, 0)) == own[1]


def test_it_is_the_same_from_its_document_from_a_pickle_and_to_the_schema():
    scenario = load(CAVE)
    assert load_document(json.loads(json.dumps(scenario.document))) == scenario
    assert pickle.loads(pickle.dumps(scenario)) == scenario
    validator = Draft7Validator(json_schema())
    assert list(validator.iter_errors(scenario.document)) == []
    for old, new in (("damage_taken", "damage_tken"), ("tn", "tm"), ("apply", "aply")):
        document = json.dumps(scenario.document).replace(f'"{old}":', f'"{new}":', 1)
        assert list(validator.iter_errors(json.loads(document)))


def test_the_key_that_yaml_1_1_makes_of_on_is_taken_for_it():
    document = {"traits": {"x": {True: {"hit": {"say": "ha"}}}}, "fighters": {"ann": {}}}
    assert list(load_document(document).mechanics.traits["x"].on) == [Moment.HIT]


@pytest.mark.parametrize(
    ("text", "has_one"),
    [
        ("", False),
        ("skills: [lore]\ntraits: {}\ntactic: hold", False),
        ("numbers: {fury: 0}", True),
        ("damage_types: fire", True),
        ("rules: {formulas: {damage: net}}", True),
        ("weapons: {bow: {when: tier < 2}}", True),
    ],
)
def test_only_definitions_and_formulas_count_as_mechanics(text, has_one):
    assert has_mechanics(load(f"{text}\n{PAIR}")) == has_one


def test_a_plain_scenario_has_no_new_key_in_its_document():
    document = load("weapons: {axe: {type: EDGE}}\n" + PAIR).document
    assert document["weapons"] == {"axe": {"type": ["edge"]}}
    assert not document["rules"].keys() & {"traits", "formulas"}


LIBRARY = """\
damage_types: [fire]
numbers: {fury: 1}
traits: {keen: {modify: {attack: 1}}, odd: {on: {move: {terrain: embers}}}}
terrain: {embers: {mark: "^"}}
"""


def test_includes_add_up_and_the_later_file_has_the_mark(tmp_path):
    (tmp_path / "lib.yaml").write_text(LIBRARY)
    text = """
        include: lib.yaml
        damage_types: [frost, fire]
        traits: {keen: {modify: {damage: 2}}}
        terrain: {hill: {mark: "^"}}
        map: {rows: "^.."}
    """
    scenario = load(dedent(text) + PAIR, folder=tmp_path)
    definitions = scenario.mechanics
    assert (definitions.damage_types, definitions.numbers) == (("fire", "frost"), {"fury": 1})
    assert definitions.traits["keen"].modify == ({"damage": Formula("2")},)
    assert scenario.board.ground((0, 0)).name == "hill"
    assert definitions.terrain["embers"].mark == "\N{GREEK SMALL LETTER ALPHA}"
    assert load_document(scenario.document) == scenario


def test_a_later_fight_inherits_and_can_take_a_rule_back():
    text = """
        tactic: hold
        traits: {keen: {modify: {attack: lore}}}
        conditions: {sick: {}}
        rules: {traits: keen}
        fighters: {ann: {conditions: sick, traits: keen}, bor: {skills: {lore: 1}, tactic: simple}}
        next: {rules: {traits: []}, fighters: {ann: {}, cy: {}}}
    """
    first, second = load(text, "traits.keen.modify.attack=lore + 1", "tactic=expert").chain
    assert [sheet.tactic for fight in (first, second) for sheet in fight.fighters] == [
        *("expert", "simple", "expert", "expert")
    ]
    assert second.mechanics.traits["keen"].modify == ({"attack": Formula("lore + 1")},)
    assert (second.fighters[0].traits, second.fighters[0].conditions) == (("keen",), ())
    assert load_document(first.document).next.rules.traits == ()


@pytest.mark.parametrize(
    "path", ["flanking.modify.attack", "flanking.modify.0.attack", "flanking.modify[0].attack"]
)
def test_a_path_reaches_into_a_lone_mapping_and_into_a_list_of_one(path):
    changes = [f"traits.{path}=max(1, tier)"]
    for scenario in (load(CAVE, *changes), load_document(load(CAVE).document, changes)):
        assert scenario.mechanics.traits["Flanking"].modify[0]["attack"] == Formula("max(1, tier)")


def test_a_path_finds_the_one_item_that_has_its_key():
    definitions = load(CAVE, "actions.fireball.hit.damage=9", "numbers.cold_fury=7").mechanics
    assert (definitions.actions["fireball"].hit[0].damage, definitions.numbers) == (
        Formula("9"),
        {"Cold Fury": 7},
    )
    assert "did you mean 'Flanking'?" in problem(CAVE, "traits.flankng.modify.attack=1").message


def test_formulas_fill_in_what_a_sheet_does_not_set():
    scenario = load(CAVE, "rules.formulas.hp=3 * reflexes + cold_fury + sorcery / 3")
    mage, troll = scenario.fighters
    assert (mage.ap, mage.hp, mage.by_formula) == (3, 12 + 1 + 2, ("hp", "ap"))
    assert (troll.ap, troll.hp, troll.by_formula) == (2, 27 + 2, ("hp",))
    assert scenario.templates["imp"].hp == 7
    quicker = Boost(("mage",), Point("reflexes", ("attributes", "reflexes"))).on(scenario)
    assert quicker.fighters[0].hp == 18
    assert Boost(("mage",), Point("AP", ("ap",))).on(scenario).fighters[0].ap == 4


def test_formulas_read_proficiencies_in_66():
    text = "ruleset: 66\nrules: {formulas: {hp: 2 * grit + guard}}\n"
    ann, bor = load(text + "fighters: {ann: {proficiencies: {Grit: {level: 4}}}, bor: {hp: 6}}").fighters
    assert (ann.hp, bor.hp) == (10, 6)


def test_what_a_fight_can_bring_into_play():
    scenario = load(CAVE)

    def names(*sheets):
        found = reach(evolve(scenario, fighters=tuple(sheets)))
        return [each.name for each in (*found.traits, *found.actions)], found.templates

    mage, troll = scenario.fighters
    assert names() == (["Flanking", "burning", "embers", "door"], ())
    assert names(mage) == (["Flanking", "troll blood", "burning", "embers", "door", "fireball"], ("imp",))
    assert names(troll) == (["Flanking", "venomous", "Poisoned", "burning", "embers", "door"], ())


def amend(changes, who="mage"):
    state = opening_state(load(CAVE))
    return state.scenario.amend(state, state.fighters[who].sheet, changes)


def test_amend_changes_paths_and_works_the_sums_out_again():
    sheet = amend("{attributes.reflexes: 9, skills: {Swords: 5}, weapons: FANG, traits: [SPARE]}")
    assert (sheet.ap, sheet.skills) == (4, {"sorcery": 4, "Swords": 5})
    assert (sheet.weapons[0].name, sheet.traits, sheet.actions) == ("fang", ("spare",), ("fireball",))
    sheet = amend("{attributes.reflexes: 9, ap: 1}")
    assert (sheet.ap, sheet.by_formula, sheet.at) == (1, (), (0, 0))


@pytest.mark.parametrize(
    ("changes", "said"),
    [
        ("", "say what to set"),
        ("{sped: 3}", "did you mean 'speed'?"),
        ("{speed: fast}", "whole number"),
        ("{traits: spar}", "did you mean 'spare'?"),
        ("{at: B2}", "use 'place'"),
        ("{speed.fast: 1}", "has no 'fast' inside it"),
        ("{attributes: {body: 0, constitution: 0}}", "has no HP"),
        ("{attributes.reflexes: 1000}", "past the limit of 100"),
        ("{speed: [", "YAML"),
    ],
)
def test_amend_refuses(changes, said):
    with pytest.raises(IllegalAction, match=said):
        amend(changes)


@pytest.mark.parametrize(
    ("keys", "command"),
    [
        ({"with": "x", "target": [3, 1]}, Act(using="x", target="D2")),
        ({"who": "ann", "with": "x"}, Apply(("ann",), "x")),
        ({"set": {"skills.swords": 5, "team": "a, b"}}, Amend(changes='{skills.swords: 5, team: "a, b"}')),
        ({"set": "{speed:   3}"}, Amend(changes="{speed: 3}")),
        ({"at": "A1:B1", "terrain": "wall"}, Paint(at=((0, 0), (1, 0)), terrain="wall")),
    ],
)
def test_the_keys_of_the_new_commands(keys, command):
    shape, report = record_of(type(command)), Report()
    clean = shape.clean(from_plain(keys, Node(None, "", Origin("")), report), report)
    assert shape.build(clean, Context(report)) == command


def test_expect_checks_the_conditions_and_numbers_that_it_names():
    fighters = (
        "{troll: {conditions: {POISONED: 2, burning: 0}, numbers: {cold_fury: 2}}, mage: {conditions: {}}}"
    )
    expect = load(f"{CAVE}expect: {{fighters: {fighters}}}").expect

    def misses(troll, mage):
        found = {"troll": {"conditions": troll, "numbers": {"Cold Fury": 2}}, "mage": {"conditions": mage}}
        return [message for _, message in outcome_misses(expect, {"fighters": found})]

    assert misses({"Poisoned": 2, "other": 1}, {}) == []
    assert misses({}, {"burning": 1}) == [
        "expected fighters.troll.conditions.Poisoned to be 2, but it is 0",
        "expected fighters.mage.conditions.burning to be 0, but it is 1",
    ]


def test_a_sheet_with_formulas_and_conditions_goes_through_a_log():
    game, troll = game_named("fistfulla6"), load(CAVE).fighters[1]
    data = json.loads(json.dumps(encode(troll)))
    assert decode(game, data, type(troll), "sheet") == troll
    data["weapons"][0]["when"] = "tier <"
    with pytest.raises(Malformed, match="is not a formula"):
        decode(game, data, type(troll), "sheet")


def test_a_position_keeps_definitions_conditions_numbers_and_the_ground():
    scenario = load(CAVE, "rules.formulas.hp=10 + cold_fury")
    state = opening_state(scenario).copy()
    mage, troll = state.fighters.values()
    mage.conditions = (Affliction("Poisoned", 3, "troll", Clock.ROUNDS, 1, False),)
    mage.numbers, troll.at = (("Cold Fury", 5),), (5, 0)
    state.board = state.board.painted([(0, 1)], "D")
    text = position_text(state)
    saved = load(text)
    assert (saved.mechanics, saved.board, saved.rules) == (scenario.mechanics, state.board, scenario.rules)
    mage, troll = saved.fighters
    assert mage.conditions == (StartingCondition(name="Poisoned", stacks=3, lasts="1 round", source="troll"),)
    assert (mage.numbers, mage.hp, mage.by_formula) == ({"Cold Fury": 5}, 11, ("ap",))
    assert troll.ap == 2 and saved.board.distance(troll.at, (5, 0)) == 1
    assert list(Draft7Validator(json_schema()).iter_errors(YAML(typ="safe").load(text))) == []


def test_a_position_still_knows_the_skills_and_moves_of_those_who_are_gone():
    text = """
        ruleset: 66
        traits: {odd: {modify: {attack: fencing, when: weapon == lunge}}}
        fighters: {ann: {traits: odd}, bor: {count: 0, proficiencies: {fencing: {moves: {lunge: {}}}}}}
    """
    assert load(position_text(opening_state(load(text)))).mechanics.skills == ("fencing", "lunge")


def test_a_spreadsheet_gives_traits_and_its_cost_is_a_price(tmp_path):
    (file := tmp_path / "arms.csv").write_text('name,type,cost,traits\naxe,Edge/blunt,30,"keen, heavy"\n')
    imported = import_sheet(file, "weapons", game_named("fistfulla6"))
    assert imported.records == {"axe": {"type": ["edge", "blunt"], "traits": ["keen", "heavy"]}}
    assert ["cost" in each.message for each in imported.warnings] == [True, False]
    file.write_text("name,type,damage\naxe,egde,3\n")
    with pytest.raises(InputError, match="did you mean 'edge'"):
        import_sheet(file, "weapons", game_named("fistfulla6"))
