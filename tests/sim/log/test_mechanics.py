"""Logs of fights with a designer's mechanics and the GM's changes."""

import csv
import json
import re
from random import Random

import pytest

from fistful.sim.engine.choices import legal_commands
from fistful.sim.lab.chances import chances_from
from fistful.sim.lab.workers import Workers
from fistful.sim.log.diff import diff
from fistful.sim.log.export import FORMATS, RECAPS
from fistful.sim.log.follower import Follower
from fistful.sim.log.impact import impact_of
from fistful.sim.log.reader import read_log
from fistful.sim.log.summary import summarise
from fistful.sim.log.verify import verify
from fistful.sim.log.view.censor import seen_by
from fistful.sim.log.writer import branch, record, resume
from fistful.sim.model import commands
from fistful.sim.story import story_text
from fistful.sim.util.errors import IllegalAction
from tests.helpers import run_cli, simply, start
from tests.sim.log.helpers import logged, story_of
from tests.sim.random_mechanics import CONDITIONS, TERRAIN, designed_document

# A sword has 5 dice, and a hit does 1 + net + 2 strength. The witch is hidden, and the wall hides column F.
COVEN = """
name: Coven
map:
  rows: |
    ....#.
    ....#.
    ....#.
damage_types: [fire]
numbers: {fury: 0}
traits:
  venomous: {on: {hit: {apply: poisoned}}}
  barbed: {on: {was_hit: {damage: 1, to: attacker}}}
  lucky: {modify: {reroll: 1}}
  dreadful: {aura: {within: 9, affects: enemies, gives: dread}}
  dread: {modify: {rolls: -1}}
conditions:
  poisoned: {lasts: 3 turns, stacks: 3, on: {turn_start: {damage: 2}}}
  marked: {}
terrain:
  embers: {mark: "^", on: {enter: {damage: 1, type: fire}}}
  snare: {mark: "&"}
actions:
  hex: {range: 9, effects: [{apply: marked}, {gain: {fury: 2}, to: self}]}
  kindle: {target: cell, range: 9, effects: {terrain: embers}}
  conjure: {target: cell, range: 9, effects: {summon: imp}}
weapons: {sword: {skill: swords, type: edge, damage: 1}}
templates:
  imp: {hp: 3, initiative: 0}
  fencer: {hp: 30, skills: {swords: 3}, weapons: [sword]}
fighters:
  ann: {like: fencer, team: party, at: A1, initiative: 9, traits: [venomous, lucky]}
  ogre: {like: fencer, team: coven, at: B1, initiative: 8, traits: [barbed]}
  witch: {team: coven, at: D3, initiative: 7, ap: 3, hidden: true,
          traits: [dreadful], actions: [hex, kindle, conjure]}
script:
  - {who: ann, do: attack, target: ogre, defence: none, dice: [5, 1, 2, 2,  6]}  # steps 1, 2: 5 damage
  - {who: ann, do: end_turn}                                # 3: the poison works
  - {who: ogre, do: end_turn}                               # 4
  - {who: witch, do: action, with: hex, target: ann}        # 5
  - {who: witch, do: action, with: kindle, target: A2}      # 6
  - {who: witch, do: action, with: conjure, target: C2}     # 7
  - {do: hurt, who: [ann, ogre], amount: 4}                 # 8
  - {do: heal, who: ann, amount: 1}                         # 9
  - {do: paint, at: [A3, F1], terrain: rough}               # 10
  - {do: paint, at: F2, terrain: snare}                     # 11
  - {do: amend, who: ogre, set: {hp: 41}}                   # 12
  - {do: apply, who: witch, with: poisoned}                 # 13
after_script: stop
"""


@pytest.fixture
def coven(tmp_path):
    logged(tmp_path / "coven.jsonl", COVEN)
    return read_log(tmp_path / "coven.jsonl")


def page_data(log):
    return json.loads(re.search(r'application/json">(.*?)</script>', FORMATS["html"](log))[1])


def test_a_summary_counts_damage_from_any_source_and_credits_its_cause(coven):
    summary = summarise(coven.timeline)
    # The ogre takes the sword's 5, the poison's 2 and the GM's 4. ann takes the barbs' 1 and the GM's 4.
    figures = {name: (each.dealt, each.taken) for name, each in summary.fighters.items()}
    assert figures == {"ann": (7, 5), "ogre": (1, 11), "witch": (0, 0), "imp-1": (0, 0)}
    assert summary.hp["coven"][12] - summary.hp["coven"][11] == 41 - 30


def test_the_exports_hold_rerolls_conditions_numbers_and_own_terrain(coven):
    rolls = [(row["label"], row["faces"]) for row in csv.DictReader(FORMATS["csv"](coven).splitlines())]
    assert rolls[:2] == [("sword", "5 1 2 2"), ("reroll (lucky)", "6")]
    text = FORMATS["md"](coven)
    assert "| ann | party | up, marked |" in text
    assert "  2 ^ . 4 . # &\n" in text
    assert "^ embers: hazard" in text
    data = page_data(coven)
    cards = {role["name"]: role["cards"][-1][1] for role in data["cast"]}
    assert (cards["ann"]["notes"], cards["witch"]["facts"][-1]) == (["marked"], ["fury", "2"])
    assert [ground["name"] for ground in data["boards"][-1][1]["legend"]][-2:] == ["embers", "snare"]
    assert data["frames"][2]["strikes"] == [["ann", "ogre", 5], [None, "ann", 1]]
    assert "ogre is hurt by poisoned. witch uses hex on ann. ann gains marked." in RECAPS["md"](coven)


def test_a_team_feels_secret_mechanics_without_learning_their_names(coven):
    view = seen_by(coven, "party")
    assert [line.strip() for line in story_of(view).splitlines() if "something" in line] == [
        "ann, sword: 4 dice = swords 3 + dexterity 2 - something 1",
        "ann takes 1 from something.",
        "ann gains marked from something.",
        "A2 becomes embers from something.",
    ]
    text = "".join(write(view) for write in (*FORMATS.values(), *RECAPS.values()))
    assert re.findall(r"\b(?:witch|barbed|dread\w*|kindle|conjure|snare|fury|F1|F2|/41)\b", text) == []
    for known in (
        "ogre gains poisoned from venomous",
        "reroll (lucky)",
        "imp-1 comes into view",
        "A3 becomes rough",
    ):
        assert known in story_of(view)


@pytest.mark.parametrize(
    ("change", "kind", "step", "message"),
    [
        ("traits.dread.modify.rolls=-2", "pool", 2, "ann's sword has 3 dice"),
        ("conditions.poisoned.on.turn_start.damage=3", "result", 3, "ogre takes 3 from poisoned; in the log"),
        ("traits.venomous.on.hit.stacks=2", "result", 2, "ogre gains poisoned (now ×2"),
        ("traits.venomous.on.hit.apply=marked", "result", 2, "ogre gains marked"),
        ("conditions.poisoned.lasts=2 turns", "number", 2, "ogre.conditions.0.left is 2; in the log, 3"),
        ("fighters.witch.actions=[kindle]", "result", 5, "no longer allowed"),
    ],
)
def test_verify_finds_where_a_changed_definition_would_first_have_mattered(
    coven, change, kind, step, message
):
    finding = getattr(impact_of(coven, [change]), kind)
    assert finding.step == step
    assert message in finding.message


def test_a_rule_is_tried_on_a_log_that_had_no_mechanics(tmp_path):
    logged(path := tmp_path / "a.jsonl")
    idle = "traits.keen={modify: {attack: 1, when: round > 99}}", "rules.traits=[keen]"
    assert impact_of(read_log(path), idle).first is None
    keen = impact_of(read_log(path), ["traits.keen={modify: {attack: 1}}", idle[1]])
    assert "+ keen 1" in keen.pool.message


def test_diff_names_the_definition_and_the_step(coven, tmp_path):
    logged(other := tmp_path / "b.jsonl", COVEN, "conditions.poisoned.on.turn_start.damage=3")
    printed = run_cli("diff", coven.path, other, status=1).stdout
    assert "The fights part at step 3." in printed
    assert re.search(r"conditions\.poisoned\.on\.turn_start\S*damage +2 +-> +3", printed)


def test_the_chances_are_played_with_the_mechanics_in_another_process():
    doomed = """
    conditions: {doomed: {on: {turn_end: {damage: 99}}}}
    fighters: {ann: {hp: 50, ap: 0, conditions: doomed}, bor: {ap: 0}}
    """
    fight = start(doomed)
    *_, chances = chances_from(fight.scenario, {0: fight.state}, Workers(1, apart=True))
    assert chances.points[0].win == {"ann": 0, "bor": 1}


def _hand(rng, state):
    who, condition = rng.choice(list(state.fighters)), rng.choice(CONDITIONS)
    return rng.choice(
        [
            commands.Hurt((who,), rng.randint(1, 3)),
            commands.Heal((who,), 2),
            commands.Apply((who,), condition),
            commands.Remove((who,), condition),
            commands.Amend(
                who, rng.choice(["{hp: 9}", "{traits: [wild]}", "{team: green}", "{hidden: true}"])
            ),
            commands.Paint(
                at=(rng.choice(list(state.board)),), terrain=rng.choice([*TERRAIN, "wall", "open"])
            ),
            commands.RemoveFighter(who),
        ]
    )


def play_on(rng, fight, steps, after_each=lambda: None):
    for _ in range(steps):
        state, luck = fight.state, rng.random()
        try:
            if luck < 0.05:
                fight.undo(max(0, fight.timeline.last - 2))
            elif luck < 0.25:
                fight.apply(_hand(rng, state))
            elif luck < 0.55 and (own := [c for c in legal_commands(state) if c.kind == "action"]):
                fight.apply(rng.choice(own))
            elif command := simply(state):
                fight.apply(command)
        except IllegalAction:
            continue
        after_each()


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("seed", range(2))
def test_any_such_log_replays_verifies_resumes_branches_and_exports(tmp_path, ruleset, seed):
    rng, path = Random(seed), tmp_path / "a.jsonl"
    with record(fight := start(designed_document(rng, ruleset)), path):
        follower = Follower(path, "red")
        play_on(rng, fight, 20, follower.poll)
    resumed, writer, warnings = resume(path)
    assert (resumed.state, warnings) == (fight.state, ())
    with writer:
        play_on(rng, resumed, 15, follower.poll)
    log = read_log(path)
    assert (log.timeline.state_at(log.timeline.last), verify(log)) == (resumed.state, None)
    assert impact_of(log, ["name=Another"]).first is None
    view = seen_by(log, "red")
    assert story_text(follower.timeline.steps, follower.state.game) == story_of(view)
    assert all(write(each) for write in (*FORMATS.values(), *RECAPS.values()) for each in (log, view))

    middle = log.timeline.last // 2
    other, writer = branch(log, middle, tmp_path / "b.jsonl", seed=7)
    with writer:
        other.apply(commands.Note("What if?"))
        for _ in range(8):
            if command := simply(other.state):
                other.apply(command)
    what_if = read_log(tmp_path / "b.jsonl")
    assert (verify(what_if), diff(log, what_if).step) == (None, middle + 1)


@pytest.mark.parametrize("ruleset", ["fistfulla6", "66"])
@pytest.mark.parametrize("seed", range(3))
def test_no_view_names_a_trait_that_only_other_teams_have(tmp_path, ruleset, seed):
    rng = Random(seed)
    document = designed_document(rng, ruleset)
    secrets = {f"zq {name}": json.loads(json.dumps(trait)) for name, trait in document["traits"].items()}
    secrets["zq aura"] = {"aura": {"within": 9, "affects": "enemies", "gives": "zq keen"}}
    document["traits"] |= secrets
    document.pop("next", None)
    for sheet in document["fighters"].values():
        if sheet["team"] != "red":
            sheet |= {"traits": list(secrets), "hidden": rng.random() < 0.5}
    with record(fight := start(document), path := tmp_path / "a.jsonl"):
        play_on(rng, fight, 30)
    view = seen_by(read_log(path), "red")
    told = [repr(event) for step in view.timeline.steps for event in step.events]
    assert "zq " not in "".join([*told, *(write(view) for write in (*FORMATS.values(), *RECAPS.values()))])
