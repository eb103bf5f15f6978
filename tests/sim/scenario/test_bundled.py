"""The bundled scenarios are sound, close fights, and each shows what its description promises."""

import json
from collections import Counter

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.scenario.bundled import bundled_files, bundled_scenarios
from fistful.sim.scenario.catalogue import library_in
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.validate import validate_file, validate_text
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
    "crossroads": ["chooses push", "from push", ", armour:"],
    "loading-dock": ["second chance", "stun", "physical"],
    "last-call": ["d10", "- wounds"],
    "boarding-party": ["(wild)", "rolled on"],
    "the-ruins": [", wound:", ", save:"],
    "goblin-cellar": ["1d20", "pack tactics"],
    "rooftops": ["uses lunge", "uses salve", "uses flask"],
}
"""What the story says in at least a quarter of a scenario's fights."""
MECHANICS = {
    "barrow": ["blessed", "brittle", "uses trip"],
    "troll-bridge": ["regeneration", "uses fireball", "gains burning"],
    "powder-keg": ["inspired", "uses taunt", "uses fire flask"],
}
"""These are played by the planner, which is too slow for a win rate here."""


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


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(set(bundled_scenarios()) - {"parley", *MECHANICS}))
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


@pytest.mark.slow
@pytest.mark.parametrize("name", MECHANICS)
def test_the_planner_shows_off_its_mechanics(name):
    scenario, unseen = load_scenario(name), MECHANICS[name]
    for seed in range(1, 9):
        told = story(play_out(Fight(scenario, seed)))
        if not (unseen := [feature for feature in unseen if feature not in told]):
            break
    assert unseen == []


@pytest.mark.parametrize(("ending", "ruleset"), [("", "fistfulla6"), ("-66", "66")])
def test_every_creature_is_described_rated_sound_and_can_fight(ending, ruleset, tmp_path):
    bestiary, mechanics = f"bestiary{ending}.yaml", f"mechanics{ending}.yaml"
    file, listings = library_in(f"bestiary{ending}")
    creatures = [each for each in listings if each.section == "templates" and each.file == str(file)]
    assert all(each.description and each.rating for each in creatures)
    fighters = {each.name: {"like": each.name, "team": "ab"[n % 2]} for n, each in enumerate(creatures)}
    for include in ([bestiary], [mechanics, bestiary], [bestiary, mechanics]):
        text = json.dumps(
            {
                "ruleset": ruleset,
                "include": include,
                "tactic": "simple",
                "max_rounds": 2,
                "fighters": fighters,
            }
        )
        found = validate_text(text, tmp_path / "all.json")
        assert not found.problems
        assert [each.message for each in found.warnings if "never" not in each.message] == []
    assert any(each.hp_left < each.hp for each in play_out(Fight(found.scenario, 1)).state.fighters.values())
