import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from fistful.sim.bots.autoplay import choose, play_script, script_step
from fistful.sim.engine.fight import Fight
from fistful.sim.log.export import FORMATS
from fistful.sim.model.commands import EndTurn, NextFight
from fistful.sim.model.hiding import hidden_at_first
from fistful.sim.model.state import Status
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.position import position_text
from fistful.sim.util.errors import InputError
from tests.helpers import played, run_cli, simply, start
from tests.sim.rambles import check_sanity, ramble
from tests.sim.random_fights import random_scenario
from tests.sim.random_mechanics import designed_scenario
from tests.sim.scenario.helpers import BRIDGE, load

NOVA = """
traits: {hound master: {on: {fight_start: {summon: hound}}}}
templates: {hound: {hp: 8}}
actions: {nova: {uses: 1, range: 5, effects: {damage: 10}}}
fighters:
  mage: {team: party, at: A1, initiative: 9, hp: 8, actions: [nova], traits: [hound master]}
  orc: {team: orcs, at: C1, initiative: 7, hp: 20}
  imp: {team: orcs, at: D1, initiative: 6}
script:
  - {who: mage, do: action, with: nova, target: orc}
"""
HOLD = """
fighters: {ann: {at: A1, initiative: 9}, bor: {at: B1}, cy: {at: H8}}
script: [{who: ann, do: grapple, target: bor, dice: {actor: [6, 6], defender: [2, 2]}}]
"""


def reopened(source, *overrides):
    return Fight(load(position_text(played(source).state), *overrides), 1)


def test_the_opening_position_is_the_scenario_itself():
    scenario = load(BRIDGE.replace("knight", "'no: [red]李'").replace("square", "hex"))
    saved = load(position_text(Fight(scenario).state))
    assert (saved.fighters, saved.board, saved.rules) == (scenario.fighters, scenario.board, scenario.rules)


def assert_goes_on_alike(fight, decisions=12, bots=choose):
    hidden = hidden_at_first(fight.state.fighters.values())
    saved = Fight(load(position_text(fight.state, hidden)), fight.seed)
    state = fight.state
    assert saved.steps[0].events == ()
    assert saved.state == evolve(state, stage=0, included=(), script_left=0)
    for _ in range(decisions):
        command = bots(state)
        assert bots(saved.state) == command
        if command is None or state.stage:  # the dice of a seed differ from one fight of a run to the next
            return
        assert saved.apply(command).events == fight.apply(command).events


@pytest.mark.many_seeds
@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("make", [random_scenario, designed_scenario])
@settings(max_examples=settings().max_examples // 8)
@given(seed=st.integers(0, 2**32))
def test_from_any_turn_of_a_random_fight_the_saved_file_goes_on_alike(ruleset, make, seed):
    *_, fight = ramble(seed, ruleset, 1 + seed % 40, make)
    assert_goes_on_alike(fight, bots=choose if make is random_scenario else simply)


@pytest.mark.slow
@pytest.mark.parametrize("name", bundled_scenarios())
def test_a_bundled_fight_under_way_goes_on_alike(name):
    fight = Fight(load_scenario(name), 3)
    play_script(fight)
    while len(fight.steps) < 15 and (command := choose(fight.state)):
        fight.apply(command)
    assert "include" not in position_text(fight.state)
    assert_goes_on_alike(fight, 4)


def test_a_use_stays_spent_and_fight_start_does_not_come_again():
    state = reopened(NOVA, "seed=77").state
    assert list(state.fighters) == ["mage", "orc", "imp", "hound-1"]
    assert (state.active, state.fighters["mage"].used[0][:2]) == ("mage", ("nova", 1))
    assert reopened(NOVA, "state=null").state.fighters["mage"].used == ()


def test_a_change_to_a_sheet_counts_and_what_was_spent_stays_spent():
    changes = "fighters.orc.hp=30", "fighters.orc.at=F5", "fighters.mage.ap=5", "fighters.imp.initiative=20"
    state = reopened(NOVA, *changes).state
    mage, orc = state.fighters["mage"], state.fighters["orc"]
    assert (orc.hp_left, orc.at, mage.ap, mage.used[0][:2]) == (20, (5, 4), 4, ("nova", 1))
    assert (state.order[:2], state.active, state.queue[:2]) == (("imp", "mage"), "mage", ("imp", "orc"))
    assert reopened(NOVA, "fighters.orc.wounds.lethal=0").state.fighters["orc"].hp_left == 20
    assert "orc" not in reopened(NOVA, "fighters.orc.surprised=true").state.queue


def test_the_script_that_is_left_is_kept_with_those_of_later_fights():
    fight = start("""
        fighters: {ann: {at: A1}}
        script: [{who: ann, do: move, to: B1}, {who: ann, do: move, to: C1}]
        after_script: continue
        next: {fighters: {orc: {at: H8}}, script: [{do: note, text: Later}]}
    """)
    script_step(fight)
    first, second = load(position_text(fight.state, source=fight.scenario)).chain
    assert (first.script, first.after_script) == (fight.scenario.script[1:], "continue")
    assert second.script == fight.scenario.next.script


def test_fighters_may_be_added_and_taken_out():
    assert reopened(NOVA, "fighters.mage.count=0").state.active == "orc"
    fight = reopened(NOVA, "fighters.elf={at: H8, traits: [hound master]}")
    while fight.state.round == 1:
        assert fight.state.fighters["elf"].status is Status.WAITING
        fight.apply(EndTurn())
    assert fight.state.fighters["elf"].at == (7, 7) and fight.state.fighters["hound-2"].team == "elf"


@pytest.mark.parametrize("change", ["ann.at=F5", "ann.count=0", "ann.wounds.lethal=6", "bor.at=F5"])
def test_a_hold_is_kept_unless_a_change_breaks_it(change):
    bor = reopened(HOLD).state.fighters["bor"]
    assert (bor.held_by, bor.at) == (("ann",), played(HOLD).state.fighters["ann"].at)
    fight = reopened(HOLD, f"fighters.{change}")
    assert fight.state.fighters["bor"].held_by == ()
    check_sanity(fight.state)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("  imp:", "  elf:", "'state' knows 'imp' and not 'elf'"),
        ('"round": 1', '"round": "one"', "'round' must be a whole number"),
        ('"round": 1', '"rownd": 1', 'there is no key "rownd"'),
        ('"round": 1', '"round": 101', "past its 'max_rounds'"),
        ('"active": "mage"', '"active": "elf"', "does not name the fighters"),
        ('"fighters": {', '"fighters": [', "'state' is damaged"),
    ],
)
def test_a_change_that_cannot_be_followed_is_refused_with_its_line(old, new, cause):
    with pytest.raises(InputError, match=r":\d+: .*" + cause):
        load(position_text(played(NOVA).state).replace(old, new))


@pytest.mark.slow
def test_the_commands_take_a_saved_position(tmp_path):
    (file := tmp_path / "saved.yaml").write_text(position_text(played(NOVA).state))
    log = tmp_path / "saved.jsonl"
    assert "nova" not in run_cli("run", file, "--seed", 1, "--log", log).stdout
    run_cli("verify", log)
    for form in FORMATS:
        run_cli("export", log, "--format", form, "--as", "party", "-o", tmp_path / f"out.{form}")
    for words in (["validate"], ["show"], ["matrix"], ["odds", "attack"]):
        run_cli(*words, file, *["mage", "orc"] * (len(words) - 1))
    for words in (["batch"], ["compare", "--set", "fighters.orc.hp=12"], ["worth"], ["review"]):
        run_cli(*words, file, "-n", 4, "--jobs", 1)


def test_gear_of_one_name_from_two_fights_stays_apart():
    run = load("""
        weapons: {axe: {damage: 1}}
        fighters: {ann: {weapons: axe}}
        next: {weapons: {axe: {damage: 5}}, fighters: {orc: {weapons: axe}}}
    """)
    fight = Fight(run, 1)
    fight.apply(NextFight())
    assert [sheet.weapons[0].damage for sheet in load(position_text(fight.state)).fighters] == [1, 5]
