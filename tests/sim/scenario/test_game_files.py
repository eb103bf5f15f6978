"""A designer's own game: its file, its mistakes, and how scenarios, overrides and logs take it."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from ruamel.yaml import YAML

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.bundled import bundled_games
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.load import load_document, load_game_and_rules, load_scenario
from fistful.sim.scenario.schema import json_schema
from fistful.sim.scenario.validate import validate_file, validate_text
from tests.helpers import ROOT, played, run_cli, run_json, story
from tests.test_docs import blocks

TINY = """\
game: Tiny
attributes: {brawn: 2, might: 1}
weapon: {damage: 1}
tracks: {hp: 2 * brawn}
dice: {success_on: 4}
attack:
  - {roll: attack, dice: brawn}
  - miss: attack.hits == 0
  - damage: weapon.damage
"""
FIGHT = """\
ruleset: tiny.yaml
weapons: {club: {}}
fighters:
  ann: {at: A1, initiative: 1, weapons: [club]}
  bor: {at: B1, weapons: [club]}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("tiny.yaml").write_text(TINY)
    Path("fight.yaml").write_text(FIGHT)


def odds(*overrides, using=None):
    return staged_attack_odds(opening_state(load_scenario("fight.yaml", overrides)), "ann", "bor", using)


def problems(text, file="tiny.yaml"):
    return [(each.line, each.message) for each in validate_text(text, Path(file)).problems]


def test_a_scenario_names_a_file_beside_it(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path.parent)
    scenario = load_scenario(tmp_path / "fight.yaml")
    assert (scenario.game.title, scenario.ruleset) == ("Tiny", "tiny.yaml")
    assert scenario.files == ((tmp_path / "tiny.yaml").resolve(),)


def test_a_log_outlives_its_game_and_verify_tries_a_change():
    run_cli("run", "fight.yaml", "--seed", 1, "--log", "night.jsonl")
    Path("tiny.yaml").unlink()
    run_cli("verify", "night.jsonl")
    run_cli("verify", "night.jsonl", "--set", "game.attack.damage=3", status=1)


def test_a_document_opens_no_file():
    with pytest.raises(Exception, match="cannot name a file here"):
        load_document({"ruleset": "tiny.yaml", "fighters": {"ann": {}}})


@pytest.mark.parametrize(
    ("override", "hit"),
    [
        ("game.dice.success_on=6", 11 / 36),
        ("game.attributes.brawn=3", 7 / 8),
        ("game.attack.0.dice=1", 1 / 2),
        ("game.attack.attack.reroll_on=face < 4", 15 / 16),
        ("game.attack.attack.keep={worst: 1}", 1 / 4),
        ("game.dice.faces=[0, 4, 4]", 8 / 9),
        ("game.attack.miss={by: attack.hits, rows: {..1: 1}}", 1 / 4),
        ("game.attack.miss={by: attack.sum, rows: {6-: 1, 7-9: 0}}", 21 / 36),
    ],
)
def test_set_changes_the_game(override, hit):
    assert odds().hit == pytest.approx(3 / 4)
    assert odds(override).hit == pytest.approx(hit)


def test_set_changes_a_bundled_game_for_one_scenario_only():
    changed = load_scenario("duel", ["game.tracks.hp.size=30"])
    assert {each.hp for each in opening_state(changed).fighters.values()} == {30}
    assert load_scenario("duel").game is game_named("fistfulla6") is not changed.game
    assert (
        run_json("odds", "roll", 1, "--ruleset", "tiny.yaml", "--set", "game.dice.sides=4")["success"]
        == 1 / 4
    )


def test_set_can_swap_the_whole_game():
    Path("other.yaml").write_text(TINY.replace("success_on: 4", "success_on: 1"))
    assert odds("ruleset=other.yaml").hit == pytest.approx(1)


def test_a_trait_modifies_and_reads_the_names_of_its_game():
    sure = "traits.t={modify: {attack: might, damage: attack.count(6)}}"
    found = odds(sure, "fighters.ann.traits=t")
    assert (found.hit, found.mean_damage) == pytest.approx((7 / 8, 7 / 8 + 3 / 6))


def test_a_trait_cannot_read_a_net_that_the_game_does_not_name():
    ((_, message),) = problems(FIGHT + "traits: {t: {on: {hit: {damage: net}}}}", "fight.yaml")
    assert "an attack in Tiny names no 'net'" in message


def test_the_bundled_mechanics_lend_what_fits_and_explain_the_rest():
    text = FIGHT.replace("{at: B1,", "{at: B1, traits: [%s],") + "include: mechanics.yaml"
    assert problems(text % "flanking", "fight.yaml") == []
    ((line, message),) = problems(text % "armour-piercing", "fight.yaml")
    assert line == 5 and "cannot be used in this game" in message and "'pierce'" in message


def test_a_key_of_the_games_dice_need_fit_only_one_of_its_rolls():
    game = TINY.replace("success_on: 4", "success_on: 4, explode: face == 10")
    assert "holds for no face" in problems(game)[0][1]
    assert problems(game + "  - {roll: more, dice: 1, sides: 10}") == []


def test_a_skill_that_the_game_misspells_is_not_blamed_on_the_sheet():
    Path("tiny.yaml").write_text(TINY + "  - damage: skills.atheltics")
    text = FIGHT.replace("at: B1,", "at: B1, skills: {athletics: 1},")
    (warning,) = validate_text(text, Path("fight.yaml")).warnings
    assert warning.message.endswith("tiny.yaml has 'atheltics', so one is misspelt")


TAUNT = """\
conditions: {dazed: {modify: {attack: -1}}}
actions:
  taunt:
    steps:
      - {roll: jeer, dice: 1, sides: 8}
      - miss: jeer.sum < 7
      - {ask: rub it in, then: [{damage: 1}]}
      - {table: jeer.sum, rows: {8: [{effects: {apply: Dazed}}]}}
"""


def test_everyone_has_the_actions_of_a_game_and_they_take_their_own_steps():
    Path("tiny.yaml").write_text(TINY + TAUNT)
    assert odds(using="taunt").conditions == pytest.approx({"dazed": 1 / 8})
    step = "script: [{do: action, with: taunt, target: bor, dice: [8], choose: {rub it in: yes}}]"
    bor = played(FIGHT.replace("tiny.yaml", str(Path("tiny.yaml").resolve())) + step).state.fighters["bor"]
    assert (bor.hp_left, [each.name for each in bor.conditions]) == (3, ["dazed"])


def test_a_skill_keeps_its_meaning_where_the_game_has_a_value_of_its_name():
    text = "traits: {t: {modify: {attack: won}}}\nscript: [{do: attack, target: bor}]\n"
    fight = played(
        text + "fighters: {ann: {at: A1, initiative: 9, traits: t, skills: {won: 3}}, bor: {at: B1}}"
    )
    assert "+ t 3" in story(fight)


STEPS = {
    "{damage: brwn}": "did you mean 'brawn'?",
    "{damage: dodge}": "for a skill write skills.dodge",
    "{damage: attack}": "as in attack.hits",
    "{damage: attack.hit}": "did you mean 'hits'?",
    "{damage: attack.count(brawn)}": "takes one face",
    "{damage: weapon.dmage}": "did you mean 'damage'?",
    "{damage: target.armour.rating}": "'armour' cannot stand before a dot",
    "{damage: face}": "only a key about dice",
    "{damage: 1, track: stun}": "there is no track called 'stun'",
    "{damage: 1, hurt: 1}": "a step has one verb",
    "{when: brawn > 1}": "this step needs a verb",
    "{damage: 1, dice: 2}": "'dice' goes with roll or reroll, not with damage",
    "{damge: 1}": "did you mean 'damage'?",
    "{let: {a: b, b: 1}}": "no step before this one names it",
    "{let: {brawn: 1}}": "already means something",
    "{let: {a: 1}, or_miss: true}": "this needs 'against'",
    "{roll: more}": "needs either 'dice' or 'kinds'",
    "{roll: more, dice: {a: 1, b: 2}}": "go under 'kinds'",
    "{roll: more, dice: 1, explode: 6}": "as in face == 6",
    "{roll: more, dice: 1, sides: 101}": "the limit of 100 sides",
    "{roll: more, dice: 4dF}": "{dice: 4, faces: [-1, 0, 1]}",
    "{roll: more, dice: 1, sides: d8}": "write sides: 8",
    "{damage: 1d8 + 1}": "add a step such as {roll: harm",
    "{damage: brawn % 2}": "write a - b * floor(a / b)",
    "{roll: more, dice: 1, sides: 10, roll_on: face == 11}": "holds for no face",
    "{then: [{roll: more, dice: 1, roll_on: face > 4}, {damage: more.count(6)}]}": "which face rolled on",
    "{roll: more, dice: 1, keep: {}}": "takes 'best' or 'worst'",
    "{roll: hp, dice: 1}": "already means something",
    "{reroll: atack, dice: face < 3}": "did you mean 'attack'?",
    "{reroll: attack, kinds: {base: face < 3}}": "has no dice called 'base'",
    "{ask: more, cost: {luck: 1}}": "there is no resource called 'luck'",
    "{ask: more, options: {fast: {}, slow: {}}, default: fats}": "did you mean 'fast'?",
    "{ask: more, up_to: 21}": "the limit of 20 options",
    "{ask: defence}": "needs 'by: target' and 'options'",
    "{then: [{ask: more}, {ask: more}]}": "give each choice its own name",
    "{then: [{ask: way, options: {up: {}}}, {miss: way == down}]}": "'way' is never 'down'",
    "{do: nothing}": "there is no routine called 'nothing'",
    "{table: brawn, rows: {1..3: [], 3+: []}}": "overlap",
    "{damage: {by: brawn, rows: {few: 1}}}": "is not a row of a table",
    "{effects: {apply: dazed}}": "there is no condition called 'dazed'",
    "{damage: __import__(os)}": "there is no function",
}
KEYS = {
    "values: {a: b, b: a}": "a -> b -> a",
    "values: {brawn: 1}": "is also under 'attributes'",
    "values: {" + ", ".join(f"v{n}: v{n + 1}" for n in range(9)) + ", v9: 1}": "the limit of 6 values",
    "values: {"
    + ", ".join(f"v{n}: " + "+".join([f"v{n + 1}"] * 30) for n in range(5))
    + ", v5: 1}": "5,000 characters",
    "sheet: {team: 1}": "already means something",
    "sheet: {2nd: 1}": "a formula could not read",
    "rules: {crits: double}": "for a word, write",
    "rules: {x: {default: 9, max: 3}}": "outside its min and max",
    "resources: {luck: hp.left}": "has no value in 'size'",
    "penalty: target.brawn": "has no value in 'penalty'",
    "sprint: brawn": "can read only house rules",
    "parts: [spels]": "did you mean 'spells'?",
    "parts: [spells]": "needs the key 'spell'",
    "routines: {again: {do: again}}\ntest: {do: again}": "does a routine do itself?",
    "test: {roll: test, dice: pool}": "must name its 'successes'",
    "traits: {cover: {modify: {atack: 1}}}": "did you mean 'attack'?",
    "initiative: {roll: 1, score: roll.hits}": "counts no hits",
}


@pytest.mark.parametrize(
    ("text", "words"), [*((f"  - {step}", why) for step, why in STEPS.items()), *KEYS.items()]
)
def test_a_mistake_gets_its_line_its_cause_and_a_fix(text, words):
    line, message = problems(TINY + text)[0]
    assert line == 10 and words in message


def test_a_mistake_in_the_game_is_told_in_the_game_s_file():
    Path("tiny.yaml").write_text(TINY + "  - {damage: brwn}")
    assert "tiny.yaml:10: " in run_cli("run", "fight.yaml", status=2).stderr


def test_too_many_tracks_are_refused():
    tracks = ", ".join(f"t{number}: 1" for number in range(9))
    assert "the limit of 8" in problems(TINY.replace("hp: 2 * brawn", tracks))[0][1]


def test_a_file_that_is_no_game_is_refused_in_none_of_its_words():
    Path("tiny.yaml").write_text("game: hunter2\npassword: [hunter2")
    told = run_cli("validate", "fight.yaml", status=2).output
    assert "is not a game" in told and "hunter2" not in told


def test_commands_know_a_game_from_a_scenario():
    assert "ok, a game" in run_cli("validate", "tiny.yaml").stdout
    assert "miss attack.hits == 0" in run_cli("show", "tiny.yaml").stdout
    assert "this is a game, not a scenario" in run_cli("run", "tiny.yaml", status=2).stderr
    assert "name it under 'ruleset'" in problems(FIGHT + "include: tiny.yaml", "fight.yaml")[0][1]


def test_new_writes_a_scenario_for_a_game_unlike_any_other():
    Path("fights").mkdir()
    run_cli("new", "fights/first.yaml", "--ruleset", "tiny.yaml")
    findings = validate_file("fights/first.yaml")
    assert not findings.problems and findings.scenario.ruleset == "../tiny.yaml"
    assert run_json("run", "fights/first.yaml", "--seed", 1)["winner"]


def test_import_takes_the_columns_of_the_game():
    Path("foes.csv").write_text("Name,Brawn,Might\nOgre,5,2\n")
    found = run_json("import", "foes.csv", "--as", "templates", "--ruleset", "tiny.yaml")
    assert found["imported"] == {"Ogre": {"attributes": {"brawn": 5, "might": 2}}}


def test_the_schema_knows_games_and_the_scenarios_of_one():
    check = Draft7Validator(json_schema(load_game_and_rules("tiny.yaml")[0])).is_valid
    assert all(check(json.loads(game_named(name).text)) for name in bundled_games())
    assert not check(json.loads(game_named("soak").text) | {"attack": [{"damge": 1}]})
    assert check({"ruleset": "tiny.yaml", "fighters": {"ann": {"attributes": {"brawn": 1}}}})
    assert not check({"ruleset": "tiny.yaml", "fighters": {"ann": {"attributes": {"body": 1}}}})


def test_the_manual_s_fragments_fit_its_smallest_game():
    found = [(title, text) for kind, title, text in blocks(ROOT / "docs/games.md") if kind == "yaml"]
    start = [title for title, _ in found].index("tiny.yaml")
    tiny, *fragments = (YAML(typ="safe").load(text) for _, text in found[start:])
    tiny |= {"resources": {"luck": 1}, "conditions": {"dazed": {}}, "tracks": tiny["tracks"] | {"stress": 3}}
    tiny["attack"].append({"let": {"net": "attack.hits"}})
    assert len(fragments) > 10
    for keys in fragments:
        keys = {"attack": tiny["attack"] + keys} if isinstance(keys, list) else keys
        keys["attributes"] = tiny["attributes"] | keys.get("attributes", {})
        keys["weapon"] = tiny["weapon"] | keys.get("weapon", {})
        assert problems(json.dumps(tiny | keys), "tiny.json") == []


@pytest.mark.parametrize(
    "steps",
    [
        "[{roll: a, dice: 1000, sides: 100, roll_on: true}, {miss: a.set < 1}]",
        "["
        + ", ".join(f"{{ask: q{n}, up_to: 20, default: 1}}" for n in range(6))
        + ", {hurt: q0*q1*q2*q3*q4*q5}]",
    ],
)
def test_steps_that_can_go_very_many_ways_still_end(steps):
    assert (
        run_json(
            "run",
            "fight.yaml",
            "--set",
            f"game.attack={steps}",
            "--set",
            "max_rounds=1",
            "--set",
            "tactic=simple",
        )["rounds"]
        == 1
    )
