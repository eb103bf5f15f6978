from fistful.sim.story import story_text
from tests.helpers import played


def test_the_story_says_when_a_pool_or_an_own_number_is_cut_to_its_limit():
    fight = played("""
    numbers: {gold: 900000}
    traits: {titan: {modify: {attack: 5000}, on: {turn_start: {gain: {gold: 200000}}}}}
    fighters: {ann: {at: A1, initiative: 9, traits: titan}, bor: {at: B1}}
    script: [{who: ann, do: attack, target: bor}]
    """)
    story = story_text(fight.steps, fight.game)
    assert story.count("gold is at the limit of 1,000,000.") == 1
    assert "1000 dice = dexterity 2 + titan 5000 (never above 1000)" in story
