"""A condition can outlast the fighter who applied it, and the log still opens in every form."""

import pytest

from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.reader import DamagedLog, read_log
from fistful.sim.log.summary import summarise
from fistful.sim.log.verify import verify
from fistful.sim.log.view.censor import seen_by
from tests.helpers import events
from tests.sim.log.helpers import first_event, logged, records, save

HEXED = """
max_rounds: 3
conditions: {hexed: {lasts: 2 rounds, on: {turn_start: [{damage: 3}, {%s}]}}, marked: {lasts: 1 round}}
actions: {hex: {range: 9, effects: {apply: hexed}}}
templates: {wolf: {ap: 0, tactic: simple}}
fighters:
  knight: {at: A1, initiative: 9, hp: 20, ap: 0, tactic: simple}
  witch: {team: coven, at: C1, initiative: 5, actions: hex}
  cat: {team: coven, at: H8, initiative: 1, ap: 0, tactic: simple}
script:
  - {who: witch, do: action, with: hex, target: knight}
  - {who: witch, do: remove_fighter}
"""
VERBS = ["damage: 1", "heal: 1", "apply: marked", "gain: {mp: -1}", "push: 1", "summon: wolf", "flee: true"]
VERBS += ["attack: weapon", "test: {roll: 2, tn: 3, fail: {damage: 1}}", "terrain: rough, lasts: 1 round"]
EFFECTS = [*VERBS, *(f"{verb}, to: source" for verb in VERBS), "attack: weapon, by: source"]

# The witch falls in the first fight, and her hex goes on with the knight to the second.
RUN = """
max_rounds: 2
party: knight
conditions: {hexed: {lasts: run, on: {turn_start: {damage: 1}}}}
actions: {hex: {range: 9, effects: {apply: hexed}}}
fighters:
  knight: {at: A1, initiative: 5, hp: 20, ap: 0, tactic: simple}
  witch: {team: coven, at: C1, initiative: 9, actions: hex}
script:
  - {who: witch, do: action, with: hex, target: knight}
  - {who: witch, do: hurt, amount: 99}
next: {fighters: {cat: {team: coven, at: H8, ap: 0, tactic: simple}}}
"""


def opened(path, fight):
    log = read_log(path)
    assert (log.timeline.state_at(log.timeline.last), verify(log)) == (fight.state, None)
    views = log, seen_by(log, "knight"), seen_by(log, "coven")
    assert all(write(each) for write in (*FORMATS.values(), *RECAPS.values()) for each in views)
    return log


@pytest.mark.parametrize("effect", EFFECTS)
def test_a_condition_of_a_removed_fighter(tmp_path, effect):
    log = opened(path := tmp_path / "a.jsonl", logged(path, HEXED % effect))
    assert summarise(log.timeline).fighters["witch"].dealt >= 3


def test_a_removed_fighter_keeps_the_credit_for_each_bite(tmp_path):
    log = opened(path := tmp_path / "a.jsonl", logged(path, HEXED % "say: Ouch."))
    assert summarise(log.timeline).fighters["witch"].dealt == 2 * 3


def test_a_summoner_must_be_in_the_fight(tmp_path):
    logged(path := tmp_path / "a.jsonl", HEXED % "summon: wolf")
    _, summons = first_event(lines := records(path), "fighter_added")
    summons["by"] = "nobody"
    with pytest.raises(DamagedLog, match='there is no fighter called "nobody"'):
        read_log(save(path, lines))


def test_a_condition_from_an_earlier_fight(tmp_path):
    fight = logged(path := tmp_path / "a.jsonl", RUN)
    opened(path, fight)
    assert (fight.state.stage, "witch" in fight.state.fighters) == (1, False)
    assert events(fight, "hurt")[-1].cause == "hexed"
