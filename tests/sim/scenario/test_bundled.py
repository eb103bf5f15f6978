"""The bundled scenarios are sound, close fights, and each shows what its description promises."""

from collections import Counter

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.bundled import bundled_files, bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.validate import validate_file
from tests.helpers import story

FIGHTS = 60
FEATURES = {
    "duel": ["knight, block", "raider, parry", "wound tier"],
    "spear-and-sword": ["with spear", "with sword"],
    "archers": ["- cover 2", "with bow", "with crossbow"],
    "brawl": ["- non-lethal 2", "is down"],
    "skirmish": ["with spear", "with poleaxe", "shoots at"],
    "ogre": ["- 5 edge AV", "- 3 blunt AV"],
    "ambush": ["is surprised", "arrives at", "flees the field"],
    "mage": ["casts spark", "+ MP"],
    "wrestler": ["wrestler holds pikeman", "with chokehold"],
    "long-day": ["first aid", "medicine", "regains", "Fight 3"],
    "lockpick": ["Progress:", "arrives at"],
    "rooftops": ["uses lunge", "uses salve", "uses flask"],
}
"""What the story says in at least a quarter of a scenario's fights."""


@pytest.mark.parametrize("name", bundled_files())
def test_it_has_no_problems_or_warnings(name):
    findings = validate_file(bundled_files()[name])
    assert not findings.problems and not findings.warnings


@pytest.mark.parametrize("name", bundled_scenarios())
def test_it_is_described_seeded_playable_and_fits_a_small_terminal(name):
    for scenario in (first := load_scenario(name)).chain:
        assert scenario.board.width <= 12 and scenario.board.height <= 8
    assert first.description and first.seeds
    assert len({sheet.team for sheet in first.fighters if sheet.control == "human"}) == 1


@pytest.mark.parametrize("name", sorted(set(bundled_scenarios()) - {"parley"}))
def test_bots_make_a_close_fight_of_it_and_show_its_point(name):
    scenario = load_scenario(name)
    fights = [play_out(Fight(scenario, seed)) for seed in range(FIGHTS)]
    ours = next(sheet.team for sheet in scenario.fighters if sheet.control == "human")
    wins = Counter(fight.state.winner for fight in fights)
    assert 0.25 < wins[ours] / FIGHTS < 0.75 and wins[None] / FIGHTS < 0.1
    stories = [story(fight) for fight in fights[:20]]
    assert [feature for feature in FEATURES[name] if sum(feature in told for told in stories) < 5] == []
    if name == "brawl":
        assert not any("is dead" in told for told in stories)
