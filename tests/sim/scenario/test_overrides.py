import pytest

from fistful.sim.scenario.load import load_document
from fistful.sim.util.errors import InputError
from tests.sim.scenario.helpers import BRIDGE, load, problem, sheets

RUN = BRIDGE + "next: {rules: {tie: miss}, fighters: {knight: {}, ogre: {weapons: longsword}}}"


def test_an_override_reaches_a_value_that_comes_from_a_template():
    bandit = sheets(load(BRIDGE, "fighters.bandit.attributes.body=4"))["bandit-2"]
    assert (bandit.attributes.body, bandit.attributes.dexterity) == (4, 4)


def test_overrides_are_yaml_and_match_as_keys_do():
    scenario = load(
        BRIDGE,
        "Fighters.KNIGHT.armor=none",
        "fighters.knight.weapons=[shortbow, longsword]",
        "fighters.knight.skills.first aid=2",
        "fighters.knight.at.0=1",
        "weapons.longsword.defense=-1",
        "fighters.St. John={team: town}",
        "fighters.St. John.ap=3",
        "seed=",
    )
    knight = sheets(scenario)["knight"]
    assert (knight.armour, knight.at, knight.skills) == (None, (1, 1), {"swords": 4, "first aid": 2})
    assert [(weapon.name, weapon.defence) for weapon in knight.weapons] == [
        ("shortbow", 0),
        ("longsword", -1),
    ]
    assert (sheets(scenario)["St. John"].ap, scenario.seed) == (3, None)


def test_a_mapping_overrides_a_document_and_leaves_it_as_it_was():
    document = load(BRIDGE).document
    changed = load_document(document, {"fighters.bandit.count": 6, "rules.opportunity_attacks": False})
    assert (len(changed.fighters), changed.rules.opportunity_attacks) == (7, False)
    assert changed.document["fighters"]["bandit"]["count"] == 6
    assert document == load(BRIDGE).document


@pytest.mark.parametrize(
    "text",
    [
        "# harder\r\nrules.tie=miss\r\n\r\nfighters.knight.skills = {swords: 5}\r\n",
        "rules.tie: miss\nfighters.knight.skills.swords: 5\n",
        "rules: {tie: miss}\nfighters:\n  knight: {skills: {swords: 5}}\n",
    ],
)
def test_a_file_of_overrides(tmp_path, text):
    (tmp_path / "changes").write_bytes(text.encode("utf-8-sig"))
    expected = load(BRIDGE.replace("graze", "miss").replace("swords: 4", "swords: 5"))
    assert load(BRIDGE, f"@{tmp_path / 'changes'}") == expected


def test_a_fault_in_a_file_of_overrides_gives_its_line(tmp_path):
    (tmp_path / "changes").write_text("seed=1\nrules.tie=draw\n")
    found = problem(BRIDGE, f"@{tmp_path / 'changes'}")
    assert (found.file, found.line) == (str(tmp_path / "changes"), 2)


@pytest.mark.parametrize(
    ("override", "words"),
    [
        ("rules.tei=graze", "did you mean 'tie'?"),
        ("rules.tie=draw", "one of miss, graze"),
        ("rulez.tie=graze", "did you mean 'rules'?"),
        ("fighters.knigt.ap=3", "did you mean 'knight'?"),
        ("weapons.longswrod.damage=3", "did you mean 'longsword'?"),
        ("fighters.bandit-1.ap=3", "set fighters.bandit"),
        ("fighters.knight.at=E1", "wall"),
        ("fighters.knight.at.2=1", "a list of 2"),
        ("fighters.knight.armour.edge=4", "has no 'edge' inside it"),
        ("fighters.knight.weapons=[axe", "closing ']'"),
        ("include=other.yaml", "after includes"),
        ("next.seed=1", "no fight follows"),
        ("next=other.yaml", "cannot name a file"),
        ("max_rounds", "PATH=VALUE"),
    ],
)
def test_a_fault_names_the_override(override, words):
    found = problem(BRIDGE, override)
    assert (found.file, found.line) == (f"--set {override}", None)
    assert words in found.message


def test_a_mistyped_proficiency_is_not_a_new_one():
    text = """
        ruleset: 66
        templates: {fencer: {proficiencies: {fencing: {level: 3}}}}
        fighters: {ann: {like: fencer}}
    """
    assert (
        load(text, "fighters.ann.proficiencies.fencing.level=4").fighters[0].proficiencies["fencing"].level
        == 4
    )
    assert "did you mean 'fencing'?" in problem(text, "fighters.ann.proficiencies.fencng.level=4").message


def test_a_value_that_no_file_could_hold_is_refused():
    with pytest.raises(InputError, match="override seed: a scenario cannot hold this set"):
        load_document(load(BRIDGE).document, {"seed": {1}})


@pytest.mark.parametrize("from_document", [False, True])
def test_overrides_follow_a_run_where_they_fit(from_document):
    overrides = (
        "rules.tie=graze",
        "weapons.longsword.damage=9",
        "fighters.knight.ap=3",
        "fighters.ogre.ap=4",
        "max_rounds=5",
        "next.rules.success_on=4",
    )
    first = load_document(load(RUN).document, overrides) if from_document else load(RUN, *overrides)
    second, ogre = first.next, sheets(first.next)["ogre"]
    assert (second.rules.tie, ogre.weapons[0].damage, ogre.ap) == ("graze", 9, 4)
    assert [sheets(fight)["knight"].ap for fight in first.chain] == [3, 3]
    assert [(fight.max_rounds, fight.rules.success_on) for fight in first.chain] == [(5, 5), (100, 4)]
    assert "ogre" not in sheets(first)
    assert load(RUN, "next=null").next is None
    assert [load(RUN, f"camp={time}").camp for time in ("0", "none", "0.5 hours")] == [0, 0, 1800]


def test_adding_a_condition_in_a_later_fight_does_not_bring_back_those_that_the_first_began_with():
    run = """
        conditions: {dazed: {}, slow: {}}
        fighters: {ann: {conditions: [dazed]}, bor: {}}
        next: {fighters: {ann: {}, ogre: {}}}
    """
    later = load(run, "next.fighters.ann.conditions+=slow").next
    assert sheets(later)["ann"].conditions == ("slow",)
