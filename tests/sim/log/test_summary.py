from math import sqrt

from pytest import approx

from fistful.sim.log.reader import read_log
from fistful.sim.log.summary import figures, summarise
from tests.helpers import played
from tests.sim.log.helpers import BOUT, FROZEN


def test_the_figures_of_a_scripted_bout():
    summary = summarise(played(BOUT).timeline)
    ann, li = summary.fighters.values()
    assert figures(ann) == ("3", "4", "1/2 (50%)", "parry 1", "3", "5.0", "-2.0")
    assert figures(li) == ("4", "3", "1/1 (100%)", "parry 2", "4", "5.0", "-1.0")
    assert ann.deviations == approx(-2 / sqrt(15 * 1 / 3 * 2 / 3))
    assert summary.teams == {"red": ann, "blue": li}
    assert summary.hp == {"red": [16] * 7 + [12], "blue": [16, 16] + [13] * 6}


def test_a_summary_can_stop_at_a_step():
    summary = summarise(played(BOUT).timeline, 2)
    assert (summary.teams["red"].attacks, figures(summary.teams["blue"])[2]) == (1, "0/0")
    assert summary.hp["blue"] == [16, 16, 13]


def test_fighters_who_come_and_go_are_counted():
    timeline = read_log(FROZEN[0]).timeline
    summary = summarise(timeline)
    assert [name for name, _, _ in summary.rows()] == [
        "party",
        "Åsa",
        "李",
        "boy",
        "thieves",
        "thief",
        "lookout",
        "toll",
    ]
    for step, state in timeline.walk():
        thieves = sum(fighter.hp_left for fighter in state.fighters.values() if fighter.team == "thieves")
        assert summary.hp["thieves"][step.number] == (thieves if "thieves" in state.teams else None)


def test_the_gm_s_damage_is_taken_and_dealt_by_nobody():
    steps = "  - {do: adjust, who: 李, lethal: 8}\n  - {do: adjust, who: ann, lethal: 1}\nafter_script"
    fighters = summarise(played(BOUT.replace("after_script", steps)).timeline).fighters
    assert {name: (each.dealt, each.taken) for name, each in fighters.items()} == {
        "ann": (3, 4),
        "李": (4, 8),
    }
