from itertools import chain

import pytest

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.log.reader import read_log
from fistful.sim.log.view.censor import seen_by
from fistful.sim.log.writer import record
from fistful.sim.model.sheet import Tactic
from fistful.sim.scenario.load import load_scenario
from fistful.sim.story import tell_step
from fistful.sim.story.glossary import glossary, is_in
from fistful.sim.story.results import folded, with_results
from tests.helpers import start

YARD = """
conditions: {burning: {on: {turn_end: {damage: 1}}}}
actions:
  blast:
    {target: cell, range: 5, area: {burst: 1}, attack: ranged, roll: 2, hit: [damage: 3, apply: burning]}
weapons: {sword: {type: edge, damage: 3}}
after_script: stop
fighters:
  ann: {at: A1, initiative: 9, weapons: [sword], actions: [blast]}
  bor: {at: B1, hp: 10, team: wild}
  cob: {at: E1, hp: 20, team: wild}
  dan: {at: E2, hp: 20, team: wild}
"""


def story(timeline, opened=()):
    state = timeline.opening.copy()
    lines = chain(*[with_results(step, state) for step in timeline.steps])
    return [line.text for line, _ in folded(lines, opened)][1:]


def played(*steps):
    return play_out(start(YARD + "script:\n" + "".join(f"  - {{who: ann, {step}}}\n" for step in steps)))


def swing(dice):
    return f"do: attack, target: bor, defence: dodge, dice: {dice}"


def test_a_hit_a_miss_and_a_kill_are_one_line_each():
    # Damage is sword 3 + strength 2 + net. The first wound takes both of bor's dice.
    assert story(played(swing([5, 2, 3, 2]), swing([6, 5])).timeline) == [
        "▸ ann hits bor for 6, 4 left",
        "▸ ann hits bor for 7, now dead",
    ]
    assert story(played(swing([5, 2, 5, 2])).timeline) == ["▸ ann misses bor"]


def test_a_folded_fumble_says_that_it_was_the_defence():
    timeline = played(swing([5, 2, 1, 2])).timeline
    assert story(timeline)[-1] == "bor fumbles! (in its defence roll)"
    assert "bor fumbles!" in story(timeline, [0])
    assert story(played(swing([1, 2, 5, 2])).timeline)[-1] == "ann fumbles!"


def test_an_area_has_a_result_for_each_target_with_the_damage_of_its_effects():
    fight = played("do: action, with: blast, target: E1, dice: [5, 5, 2, 2, 2, 2, 5, 5]")
    assert story(fight.timeline) == [
        "▸ ann uses blast at E1.",
        "ann hits cob for 3, 17 left",
        "ann misses dan",
        "cob gains burning from blast.",
    ]


def test_a_team_s_view_gives_no_stranger_s_hp(tmp_path):
    record(played(swing([5, 2, 3, 2])), path := tmp_path / "a.jsonl").close()
    assert "▸ ann hits bor for 6, now wounded" in story(seen_by(read_log(path), "ann").timeline)


@pytest.mark.parametrize("name", ["skirmish", "brawl", "wrestler", "barrow"])
def test_opened_attacks_lose_no_line_of_the_story(name):
    fight = play_out(Fight(load_scenario(name, ["tactic=simple"]), 1))
    opened = [text.removeprefix("▾ ") for text in story(fight.timeline, range(10_000))]
    rest = iter(opened)
    whole = [line.text for step in fight.steps for line in tell_step(step, fight.game)][1:]
    assert all(text in rest for text in whole)


def test_the_glossary_follows_the_scenario():
    terms = glossary(start(YARD, "rules.tie=graze").state)
    assert "takes 1 damage" in terms["burning"]
    assert terms["rules.tie"].endswith('This fight has the second setting, "graze".')
    assert terms["rules.hp"].endswith('the first setting, "body plus double con".')
    assert terms["rules.opportunity_attacks"].endswith("It is off in this fight.")
    assert [term for term, meaning in terms.items() if meaning.startswith("It is ")] == []
    assert {"lowest AV", "might", "dead", "size", "Camp", *(f"{each} bot" for each in Tactic)} <= set(terms)
    assert {"AV", "MP", "HP", "accuracy", "reflexes"} <= set(terms)
    other = glossary(start({"ruleset": "66", "fighters": {"ann": {}}}).state)
    assert ("guard" in other, "AV" in other) == (True, False)


def test_a_term_is_found_as_a_whole_word():
    assert [is_in("AP", text) for text in ("AP 2/2", "the map", "1 ap.")] == [True, False, True]
    assert is_in("success", "2 successes")
