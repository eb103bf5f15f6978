"""`--set` and `--vary` in every command: warnings of slips, awkward names, and lists."""

import shlex
from pathlib import Path

import pytest

from fistful.sim.util.errors import InputError
from fistful.tui.session import Session
from tests.helpers import run_cli, run_json, scenario
from tests.sim.lab.fights import DUEL, saved

FEW = "-n 2 -j 1"
COMMANDS = [
    *(f"{verb} yard.yaml" for verb in ("run", "show", "validate", "odds duel", "matrix")),
    *(f"{verb} yard.yaml {FEW}" for verb in ("batch", "compare", "worth", "review")),
    *(f"{verb} yard.yaml {FEW} --vary max_rounds=1,2" for verb in ("sweep", "balance")),
    "odds attack yard.yaml bor {ann}",
    "optimise yard.yaml --prices prices.yaml -j 1",
    "verify yard.jsonl",
]
TROLLS = """\
traits: {tough: {modify: {av: 1}}, sly: {modify: {defence: stealth}}}
templates: {troll: {traits: [tough], skills: {stealth: 1}}, ghost: {hp: 3}}
fighters:
  grub: {like: troll, team: party}
  snag: {like: troll, team: foes}
next: {fighters: {grub: {at: A1}, snag: {team: foes}}}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yard(DUEL)
    Path("prices.yaml").write_text("budget: 1\nspeed: 4..5")


def yard(text):
    saved(Path(), text)
    run_cli("run", "yard.yaml", "--seed", 1, "--log", "yard.jsonl", "--force")


def warnings(command, *changes, ann="ann"):
    flags = (word for change in changes for word in ("--set", change))
    said = run_cli(*command.format(ann=ann).split(), *flags).output
    return [line for line in said.splitlines() if line.startswith("warning: ")]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_warns_of_a_misspelt_skill_and_of_a_change_that_is_none(command):
    said = "".join(warnings(command, "fighters.ann.skills.sword=6", "weapons.sword.damage=2"))
    assert "skills.sword=6: nothing that ann has uses the skill 'sword'; did you mean 'swords'?" in said
    assert "weapons.sword.damage=2: this changes nothing" in said


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize("name", ["a=b", "bor.jr", "a+"])
def test_an_awkward_name_works_in_every_command(command, name):
    yard(DUEL.replace("ann:", f'"{name}":').replace("like: ann", f'like: "{name}"'))
    assert warnings(command, f"fighters.{name}.skills.dodge=0", ann=name) == []


def test_an_awkward_name_is_set_varied_and_measured():
    text = DUEL.replace("ann", "x=y.z")
    yard(text)
    assert run_json("show", "yard.yaml", "--set", "fighters.x=y.z.hp=17")["fighters"]["x=y.z"]["hp"] == 17
    swept = run_json(*f"sweep yard.yaml {FEW} --vary fighters.x=y.z.hp=3,4 --measure x_y_z.hp".split())
    assert [point["measure"]["mean"] for point in swept["points"]] == [3, 4]
    lopsided = (
        "--set",
        "fighters.x=y.z.hp=1",
        "--set",
        "fighters.bor.hp=50",
        "--set",
        "fighters.bor.skills.swords=12",
    )
    findings = run_json("review", "yard.yaml", "-n", 100, "-j", 1, *lopsided)["findings"]
    assert "deadly" in [finding["kind"] for finding in findings]
    for finding in findings:
        run_cli(*shlex.split(finding["command"])[1:], *FEW.split())


@pytest.mark.parametrize("command", ["roll 3", "odds roll 3"])
def test_a_house_rule_that_holds_already(command):
    assert "changes nothing" in warnings(command, "rules.wound_penalty=2")[0]
    assert warnings(command, "rules.wound_penalty=1") == []


def test_play_warns_too():
    assert (
        "did you mean 'swords'?" in Session.load("yard.yaml", 1, ["fighters.ann.skills.sword=6"]).warnings[0]
    )


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (["weapons.maul.damage=9"], "no fighter uses what it changes"),
        (["fighters.ann.skills.mauls=9"], "nothing that ann has uses the skill 'mauls'"),
        (["weapons.sword.skill=sords"], "did you mean 'swords'?"),
        (["fighters.ann.hp=3", "fighters.ann.hp=4"], "hp=3: this changes nothing"),
        (["fighters.ann.weapons+=sword"], "this changes nothing"),
    ],
)
def test_other_slips(changes, words):
    (warning,) = warnings("show yard.yaml", *changes)
    assert words in warning


def test_a_change_that_matters_anywhere_gets_no_warning():
    maul = "weapons.maul.damage=9"
    assert warnings("show yard.yaml", maul, "fighters.ann.skills.mauls=2", "fighters.ann.weapons+=maul") == []
    assert warnings("matrix yard.yaml", maul) == []
    assert warnings(f"sweep yard.yaml {FEW} --vary fighters.ann.weapons=[sword],[maul]", maul) == []
    assert warnings(f"compare yard.yaml {FEW} --base fighters.ann.hp=3", "fighters.ann.hp=4") == []
    saved(Path(), TROLLS)
    assert warnings("show yard.yaml", "fighters.grub.traits+=sly", "templates.troll.skills.stealth=3") == []
    assert "no fighter uses" in warnings("show yard.yaml", "templates.ghost.hp=9")[0]


def test_a_vary_is_judged_as_a_whole():
    sweep = f"sweep yard.yaml {FEW} --vary fighters.ann.skills."
    assert warnings(sweep + "swords=4..6") == []
    (warning,) = warnings(sweep + "sword=4..6")
    assert "sword=4..6" in warning and "did you mean 'swords'?" in warning
    (warning,) = warnings(f"balance yard.yaml {FEW} --vary weapons.maul.damage=1..5")
    assert "changes nothing" in warning


def traits(*changes):
    return [[sheet.traits for sheet in fight.fighters] for fight in scenario(TROLLS, *changes).chain]


def test_adding_to_a_list_keeps_what_comes_from_a_template_or_an_earlier_fight():
    tough, both = ("tough",), ("tough", "sly")
    assert traits("fighters.grub.traits+=sly") == [[both, tough], [both, ()]]
    assert traits("next.fighters.grub.traits += sly") == [[tough, tough], [both, ()]]
    assert traits("fighters.snag.traits+=[sly]") == [[tough, both], [tough, ("sly",)]]
    assert traits("templates.troll.traits+=sly") == [[both, both], [both, ()]]
    assert [fight.rules.traits for fight in scenario(TROLLS, "rules.traits+=sly").chain] == [("sly",)] * 2


def test_taking_from_a_list():
    assert traits("fighters.grub.traits-=Tough") == [[(), ("tough",)], [(), ()]]
    assert traits("fighters.snag.traits+=sly", "fighters.snag.traits-=tough")[0][1] == ("sly",)


def test_a_sweep_can_add_each_of_several_items():
    saved(Path(), DUEL.replace("weapons: [sword]", "weapons: []"))
    swept = run_json(*f"sweep yard.yaml {FEW} --vary fighters.ann.weapons+=sword,maul".split())
    assert len(swept["points"]) == 2
    assert swept["vary"] == ["fighters.ann.weapons+"]


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("fighters.grub.traits-=tuogh", "there is no 'tuogh' in 'traits'; did you mean 'tough'?"),
        ("fighters.grub.traits+=slyy", "did you mean 'sly'?"),
        ("fighters.grub.hp+=1", "to change a number, write PATH=VALUE"),
        ("fighters.grub.traits+=", "name an item"),
    ],
)
def test_a_change_to_a_list_that_cannot_be_made(change, words):
    with pytest.raises(InputError) as refusal:
        scenario(TROLLS, change)
    assert words in str(refusal.value)
