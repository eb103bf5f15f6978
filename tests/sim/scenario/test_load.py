import json
import pickle

import pytest

from fistful.sim.model.die import Counts, Sides
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.sim.scenario.load import load_document, load_game_and_rules, load_scenario
from fistful.sim.util.errors import InputError
from tests.sim.scenario.helpers import BRIDGE, PAIR, cells, load, problem, problems, sheets


def test_a_file_becomes_sheets_on_a_board():
    scenario = load(BRIDGE)
    knight, bandit = scenario.fighters[:2]
    assert (scenario.name, scenario.seed, scenario.rules.tie) == ("Zoë's toll bridge", 7, "graze")
    assert scenario.board.rows == ("....##....", "..~.....__")
    assert cells(scenario) == {"knight": (0, 1), "bandit-1": (4, 1), "bandit-2": (5, 1), "bandit-3": (6, 1)}
    assert (knight.weapons[0].name, knight.weapons[0].damage, knight.armour.edge) == ("longsword", 3, 3)
    assert (bandit.team, bandit.attributes.body, bandit.attributes.strength) == ("raiders", 3, 2)


def test_only_fighters_are_required():
    scenario = load("fighters:\n  ann:\n  bor: {}")
    assert (scenario.name, scenario.ruleset, scenario.seed, scenario.max_rounds) == (
        "fight",
        "fistfulla6",
        None,
        100,
    )
    assert (scenario.board.width, scenario.board.height) == (12, 8)
    assert [(sheet.team, sheet.at[0]) for sheet in scenario.fighters] == [("ann", 0), ("bor", 11)]


def test_a_66_sheet_names_its_proficiencies_and_moves():
    scenario = load("""
        ruleset: 66
        fighters:
          ann: {flaws: Proud, proficiencies: {Fencing: {level: 3, moves: {Lunge: {reach: 1}}}}}
    """)
    ((skill, move),) = scenario.fighters[0].moves
    assert (skill.name, skill.level, move.name, move.reach) == ("Fencing", 3, "Lunge", 1)
    assert scenario.fighters[0].flaws == ("Proud",)


def test_names_that_look_like_other_values_stay_as_typed():
    scenario = load("fighters: {007: {team: no}, 1.50: {team: NO}, null: {}, '[red]Zoë[/]': {team: 李}}")
    assert [(sheet.name, sheet.team) for sheet in scenario.fighters] == [
        ("007", "no"),
        ("1.50", "no"),
        ("null", "null"),
        ("[red]Zoë[/]", "李"),
    ]


def test_bare_hands_need_no_definition():
    assert load("fighters: {ann: {weapons: unarmed}}").fighters[0].weapons[0].skill == "unarmed"


def test_like_merges_mappings_and_replaces_lists():
    scenario = load("""
        weapons: {axe: {}, bow: {}}
        shields: {kite: {}}
        templates:
          elite: {like: grunt, attributes: {body: 5}, weapons: bow}
          grunt: {attributes: {body: 3, strength: 4}, weapons: axe, shield: kite, team: orcs}
        fighters:
          boss: {like: elite, at: A1, shield: null, skills: {bows: 2}}
          twin: {like: boss, skills: {dodge: 1}}
    """)
    twin = sheets(scenario)["twin"]
    assert (twin.attributes.body, twin.attributes.strength, twin.team) == (5, 4, "orcs")
    assert ([weapon.name for weapon in twin.weapons], twin.shield) == (["bow"], None)
    assert twin.skills == {"bows": 2, "dodge": 1}
    assert twin.at != (0, 0)


@pytest.mark.parametrize(
    ("keys", "expected"),
    [
        ("count: 1, at: B1", {"orc-1": (1, 0)}),
        ("count: 2, at: [[3, 1], A1]", {"orc-1": (3, 1), "orc-2": (0, 0)}),
        ("count: 3, at: C2:B1", {"orc-1": (1, 0), "orc-2": (1, 1), "orc-3": (2, 1)}),
        ("count: 2, at: C2:D2", {"orc-1": (2, 1), "orc-2": (3, 1)}),
        ("count: 2, at: D1:D2", {"orc-1": (3, 1), "orc-2": (2, 1)}),
        ("count: 0", {}),
    ],
)
def test_a_count_fills_its_cells_round_walls_and_other_fighters(keys, expected):
    scenario = load(f"map: {{rows: ['..#.', '....']}}\nfighters: {{orc: {{{keys}}}, ann: {{at: D1}}}}")
    assert cells(scenario) == {**expected, "ann": (3, 0)}


def test_a_cell_may_be_shared_by_size_or_by_arriving_later():
    scenario = load("fighters: {ann: {at: A1}, rat: {at: A1, size: small}, bor: {at: A1, arrives: 2}}")
    assert set(cells(scenario).values()) == {(0, 0)}


def test_the_default_map_grows_to_fit():
    assert load("fighters: {ann: {at: Z20}}").board.rows == ("." * 26,) * 20
    assert len(set(cells(load("fighters: {a: {count: 100}, b: {count: 100}}")).values())) == 200


def test_a_step_holds_a_command_its_answer_and_its_dice():
    script = load(
        PAIR
        + """script:
        - {who: ann, do: attack, target: bor, mp: 1, Defense: dodge, defence_mp: 2, dice: [6, 1]}
        - {do: test, tn: 3.0, dice: {actor: {successes: 2}, defender: 5 4}}
        - {do: End Turn}"""
    ).script
    assert (script[0].command.who, script[0].command.mp, script[0].dice) == ("ann", 1, (6, 1))
    assert (script[0].defend.who, script[0].defend.defence, script[0].defend.mp) == ("", "dodge", 2)
    assert (script[1].command.tn, script[1].dice) == ("3", Sides(Counts(2), (5, 4)))
    assert [(step.command.kind, step.line) for step in script] == [
        ("attack", 3),
        ("test", 4),
        ("end_turn", 5),
    ]


def test_objectives_and_expectations_use_the_names_as_first_typed():
    scenario = load("""
        seeds: [9, 1..3]
        fighters: {Ann Lee: {team: Town}, Bor: {control: human}}
        victory: {town: {down: bor, reach: "B1:C1"}}
        expect:
          winner: TOWN
          ended: null
          fighters: {ann_lee: {at: B2, status: Up, lethal: "0"}}
          win_rate: {town: 40%..60%, bor: [0, 0.25]}
    """)
    assert (scenario.seeds, scenario.party) == ((9, 1, 2, 3), "Bor")
    assert (scenario.victory["Town"].down, scenario.victory["Town"].reach) == ("Bor", ((1, 0), (2, 0)))
    assert scenario.expect == {
        "winner": "Town",
        "ended": None,
        "fighters": {"Ann Lee": {"at": (1, 1), "status": "up", "lethal": 0}},
        "win_rate": {"Town": (0.4, 0.6), "Bor": (0, 0.25)},
    }


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        (
            "    armour: mail",
            "    armuor: mail",
            22,
            "unknown key 'armuor' in 'knight'; did you mean 'armour'?",
        ),
        ("damage: 3", "damage: lots", 10, "'damage' must be a whole number, not 'lots'"),
        ("damage: 3", "damage: 2.5", 10, "whole number"),
        ("damage: 3", "damage: ", 10, "not nothing"),
        ("{swords: 4}", "{swords:4}", 20, "space after the colon"),
        ("{swords: 4}", "{swords: -1}", 20, "from 0 to 1,000"),
        ("[longsword]", "[longswrod]", 21, "did you mean 'longsword'?"),
        ("tie: graze", "tie: grase", 3, "did you mean 'graze'?"),
        ("at: [0, 1]", "at: E1", 19, "E1 is a wall"),
        ("at: [0, 1]", "at: J2", 19, "J2 is a chasm"),
        ("at: [0, 1]", "at: [10, 0]", 19, "K1 is off the map, which runs from A1 to J2"),
        ("at: [0, 1]", "at: [A1, A2]", 19, "one fighter"),
        ('"E2:H2"', "[B2, A2]", 23, "bandit-2 cannot start there: knight is already in A2"),
        ("count: 3", "count: 30", 23, "room for only"),
        ("..~.....__", "..~....__", 8, "ragged: row 2 has 9 cells"),
        ("..~.....__", "..~..x..__", 8, "'x' in map row 2 is not terrain"),
        ("like: bandit", "like: bandt", 23, "did you mean 'bandit'?"),
        ("seed: 7", "seed: 7\nSeed: 8", 3, "'Seed' is the same as 'seed' (first on line 2)"),
        ("  bandit: {like", "  Bandit 2: {}\n  bandit: {like", 24, "already makes a fighter 'bandit-2'"),
        ("seed: 7", "fistful: 2\nnovelty: 1", 2, "format 2"),
        ("seed: 7", "ruleset: 67", 2, "fistfulla6, 66"),
        ("seed: 7", "victory: {twon: {survive: 3}}", 2, "did you mean 'town'?"),
        ("seed: 7", "victory: {town: {down: bandit}}", 2, "no fighter called 'bandit'"),
        ("seed: 7", "victory: {town: {reach: E1}}", 2, "E1 is a wall"),
        ("seed: 7", "party: nobody", 2, "no team called 'nobody'"),
        ("seed: 7", "camp: a while", 2, "not a length of time"),
        ("seed: 7", "expect: {fighters: {knight: {guard: 2}}}", 2, "unknown key 'guard'"),
        ("seed: 7", "expect: {win_rate: {town: 40..60}}", 2, "40%..60%"),
        ("seed: 7", "script: [{do: atack}]", 2, "did you mean 'attack'?"),
        ("seed: 7", "script: [{who: knight}]", 2, "needs 'do'"),
        ("seed: 7", "script: [{do: move}]", 2, "needs 'to'"),
        ("seed: 7", "script: [{do: move, to: 3}]", 2, "must be a cell"),
        ("seed: 7", "script: [{do: sprint, dice: [7]}]", 2, "from 1 to 6"),
        ("team: town", "wounds: {lethal: 7}", 18, "7 damage on a track of 6 HP"),
        ("team: town", "guard: 3", 18, "unknown key 'guard' in 'knight'; it belongs to 'ruleset: 66'"),
        ("team: town", "task: {at: Z9}", 18, "Z9 is off the map"),
        ("team: town", 'team: "\\e[2J"', 18, "control code"),
        ("  knight:", '  "kni\\nght":', 17, "line break"),
        ("seed: 7", 'description: "\\x9b2J"', 2, "control code"),
    ],
)
def test_a_mistake_gives_its_file_line_and_cause(old, new, line, words):
    found = problem(BRIDGE.replace(old, new))
    assert (found.file, found.line) == ("nowhere/fight.yaml", line)
    assert words in found.message
    assert found.source == BRIDGE.replace(old, new).splitlines()[line - 1].rstrip()


def test_every_problem_is_reported_at_once_in_the_order_of_the_file():
    text = BRIDGE.replace("[longsword]", "[axe]").replace("range", "rnage").replace("at: [0, 1]", "at: E1")
    assert [found.line for found in problems(text + "nmae: x")] == [11, 19, 21, 24]


def test_a_cycle_of_templates_is_named():
    found = problem("templates: {a: {like: b}, b: {like: a}}\nfighters: {ann: {like: a}}")
    assert "a -> b -> a" in found.message


@pytest.mark.parametrize("name", bundled_scenarios())
def test_a_document_loads_alone_as_the_same_scenario(name):
    scenario = load_scenario(name)
    again = load_document(json.loads(json.dumps(scenario.document)))
    assert again == scenario == pickle.loads(pickle.dumps(scenario))
    assert json.dumps(again.document) == json.dumps(scenario.document)


def test_a_document_spells_out_every_house_rule():
    document = load(BRIDGE).document
    assert (document["fistful"], document["ruleset"]) == (1, "fistfulla6")
    assert (document["rules"]["tie"], document["rules"]["success_on"]) == ("graze", 5)
    assert document["fighters"]["bandit"]["count"] == 3


@pytest.mark.parametrize("key", ["include", "next"])
def test_a_document_cannot_name_a_file(key):
    with pytest.raises(InputError, match="cannot name a file"):
        load_document({key: "armoury.yaml", "fighters": {"ann": {}}})


def test_an_unchecked_document_skips_the_games_own_checks():
    document = {"fighters": {"ann": {"wounds": {"lethal": 99}}}}
    assert load_document(document, checked=False).fighters[0].wounds.lethal == 99
    with pytest.raises(InputError, match=r"old\.jsonl: ann has 99 damage"):
        load_document(document, file="old.jsonl")


def test_house_rules_load_with_no_scenario():
    assert load_game_and_rules("fistfulla6", [])[1].success_on == 5
    assert load_game_and_rules("66", ["rules.chain_sixes=no"])[1].chain_sixes is False
    with pytest.raises(InputError, match="only house rules"):
        load_game_and_rules("66", ["seed=1"])


def test_an_unknown_scenario_suggests_a_bundled_one():
    name = next(iter(bundled_scenarios()))
    with pytest.raises(InputError, match=f"did you mean '{name}'"):
        load_scenario(name + "x")
    assert "armoury" not in bundled_scenarios()


def test_a_party_or_an_objective_that_is_left_blank_names_nobody():
    scenario = load(PAIR + "party:\nvictory: {ann: {down: ''}}")
    assert (scenario.party, scenario.victory["ann"].down) == ("ann", "")
    assert load_document(scenario.document) == scenario
