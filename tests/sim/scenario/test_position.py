import pytest

from fistful.sim.bots.autoplay import play_script
from fistful.sim.bots.tactics import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.model.commands import NextFight
from fistful.sim.model.state import Status
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.bundled import bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.position import position_text
from tests.helpers import played
from tests.sim.scenario.helpers import BRIDGE, cells, load, sheets


def test_the_opening_position_is_the_scenario_itself():
    scenario = load(BRIDGE.replace("knight", "'no: [red]李'").replace("square", "hex"))
    saved = load(position_text(Fight(scenario).state))
    assert (saved.fighters, saved.board, saved.rules) == (scenario.fighters, scenario.board, scenario.rules)


@pytest.mark.parametrize("name", bundled_scenarios())
def test_a_fight_under_way_is_saved_as_it_stands(name):
    fight = Fight(load_scenario(name), 3)
    play_script(fight)
    while len(fight.steps) < 30 and (command := choose(fight.state)):
        fight.apply(command)
    text = position_text(fight.state)
    saved = opening_state(load(text))
    staying = [fighter for fighter in fight.state.fighters.values() if fighter.status is not Status.FLED]
    assert [(f.name, f.team, f.status, f.hp, f.hp_left) for f in saved.fighters.values()] == [
        (f.name, f.team, f.status, f.hp, f.hp_left) for f in staying
    ]
    assert {f.at for f in staying} <= {f.at for f in saved.fighters.values()}
    assert len(saved.scenario.chain) == len(fight.state.scenario.chain)
    assert "include" not in text


def test_rounds_count_from_the_present():
    state = played("""
        fighters:
          ann: {at: A1, initiative: 9}
          bor: {at: C1, surprised: true}
          cy: {at: A1, arrives: 5}
          dee: {at: A3, initiative: 8}
        victory: {ann: {survive: 4, down: dee}}
        script:
          - {who: dee, do: flee}
          - {who: ann, do: move, to: B2}
    """).state
    saved = load(position_text(state))
    assert state.round == 2
    assert cells(saved) == {"ann": (1, 1), "bor": (2, 0), "cy": (0, 0)}
    assert (sheets(saved)["bor"].surprised, sheets(saved)["cy"].arrives) == (False, 4)
    assert (saved.victory["ann"].survive, saved.victory["ann"].down) == (3, None)


def test_grapplers_are_set_side_by_side():
    state = played(
        "fighters: {ann: {at: A1}, bor: {at: B1}}\nscript: [{who: ann, do: grapple, target: bor}]"
    ).state
    assert state.fighters["ann"].at == state.fighters["bor"].at
    assert state.board.distance(*cells(load(position_text(state))).values()) == 1


def test_gear_of_one_name_from_two_fights_stays_apart():
    run = load("""
        weapons: {axe: {damage: 1}}
        fighters: {ann: {weapons: axe}}
        next: {weapons: {axe: {damage: 5}}, fighters: {orc: {weapons: axe}}}
    """)
    fight = Fight(run, 1)
    fight.apply(NextFight())
    assert [sheet.weapons[0].damage for sheet in load(position_text(fight.state)).fighters] == [1, 5]
