"""The lab on a designer's own traits, conditions and actions."""

import pytest
from attrs import evolve

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.loop import refusal
from fistful.sim.lab.compare import CompareStudy, WorthStudy
from fistful.sim.lab.optimise.search import OptimiseStudy
from fistful.sim.lab.review.study import ReviewStudy
from fistful.sim.lab.study import run_batch
from fistful.sim.lab.suggestions import suggestions
from fistful.sim.lab.sweep import SweepStudy
from fistful.sim.lab.variations import parse_axis
from fistful.sim.model.commands import Act
from fistful.sim.rules.stages import opening_state
from tests.helpers import scenario
from tests.sim.lab.fights import answer, saved, varied

PIT = """\
map: {size: [4, 2]}
numbers: {fury: 0}
traits:
  venomous: {on: {hit: {apply: poisoned}}}
  keen: {modify: {attack: 4}}
  vain: {description: It does nothing.}
  brutal: {on: {hit: {push: 1}}}
  stormborn: {actions: [zap]}
  seething: {on: {turn_start: {gain: {fury: 2}}}}
conditions:
  poisoned: {stacks: 3, on: {turn_start: {damage: 1}}}
actions:
  zap: {range: 3, uses: 1, effects: {damage: 5}}
  sulk: {target: self, when: round > 999, effects: {heal: 1}}
weapons:
  sword: {skill: swords, type: edge, damage: 2}
fighters:
  ann: {team: town, at: A1, tactic: simple, hp: 12, skills: {swords: 4}, weapons: [sword]}
  bor: {team: raiders, at: B1, tactic: simple, hp: 12, skills: {swords: 4}, weapons: [sword]}
"""
STILL = "fighters.ann.ap=0", "fighters.bor.ap=0", "max_rounds=4"


def pit(*overrides):
    return varied(*overrides, text=PIT)


def zapping(state):
    """The usual bots, except that ann takes her action whenever she may."""
    zap = Act("ann", using="zap", target="bor")
    return choose(state) if refusal(state, zap) else zap


def test_a_conditions_damage_is_counted_and_credited_to_its_source():
    poisoned = "fighters.bor.conditions=[{name: poisoned, source: ann}]", "fighters.ann.conditions=[poisoned]"
    ann, bor = run_batch(pit(*STILL, *poisoned).scenario, 2, 1).fighters.values()
    assert [ann[key] for key in ("dealt", "hp_removed", "taken", "hp_lost")] == [4, 4, 4, 4]
    assert [bor[key] for key in ("dealt", "hp_removed", "taken", "hp_lost")] == [0, 0, 4, 4]


def test_every_hp_lost_to_blows_poison_and_actions_is_someones():
    fight = pit("rules.traits=[venomous, stormborn]").scenario
    batch = run_batch(fight, 20, 1, bots=zapping)
    ann, bor = batch.fighters.values()
    left = [
        play_out(Fight(fight, batch.seed_of(n)), bots=zapping).state.fighters["bor"].hp_left
        for n in range(20)
    ]
    assert ann["hp_removed"] == bor["hp_lost"] == pytest.approx(12 - sum(left) / 20)
    assert (ann["dealt"], ann["hp_lost"]) == (bor["taken"], bor["hp_removed"])
    assert 0 < ann["uses"]["zap"] <= 1 and "zap" not in bor["uses"]


def test_measures_read_traits_stacks_and_own_numbers():
    changes = "fighters.ann.traits=[seething]", "fighters.bor.conditions=[{name: poisoned, stacks: 2}]"
    wanted = {"ann.has(seething)": 1, "bor.has(seething)": 0, "bor.has(poisoned)": 2, "ann.fury": 8}
    batch = run_batch(pit(*STILL, *changes).scenario, 2, 1, measures=[*wanted])
    assert [mean.value for mean in batch.means.values()] == [*wanted.values()]


def test_a_sweep_reaches_into_a_definition_on_any_worker():
    base, axis = (
        pit(*STILL, "fighters.ann.conditions=[poisoned]"),
        "conditions.poisoned.on.turn_start.damage=0..2",
    )
    sweep = answer(SweepStudy(base, [axis], None, "ann.hp_left"), 2, jobs=2)
    assert [sample.batch.mean().value for sample in sweep.samples] == [12, 8, 4]


def test_compare_says_what_a_rule_does():
    compared = answer(CompareStudy(pit(), pit("rules.traits=[keen]"), measure="rounds"), 60)
    assert compared.measure.beyond_noise and compared.measure.change.value < 0


@pytest.mark.parametrize(
    ("having", "lacking", "point"),
    [
        (["fighters.ann.traits=[keen]"], [], "without keen"),
        (["weapons.sword.traits=[keen]"], ["fighters.bor.traits=[keen]"], "without keen"),
        (["rules.traits=[keen]"], ["fighters.bor.traits=[keen]"], "without keen"),
        (["fighters.ann.actions=[zap]"], [], "without zap"),
        (["fighters.ann.traits=[stormborn]"], [], "without zap"),
    ],
)
def test_worth_takes_a_trait_or_an_action_from_one_fighter_alone(having, lacking, point):
    question = WorthStudy(pit(*having), "ann", measure="hp_lost")
    (taken,) = (setup for setup in question.setups if setup.label == point)
    ours, written = (
        run_batch(setup.scenario, 10, 1, bots=zapping).fighters for setup in (taken, pit(*lacking))
    )
    assert ours == written != run_batch(question.setups[0].scenario, 10, 1, bots=zapping).fighters


def test_worth_prices_a_trait_that_matters_and_one_that_does_not():
    worth = answer(
        WorthStudy(pit("fighters.ann.traits=[keen, vain]", "traits.keen.modify.attack=20"), "ann"),
        30,
        jobs=2,
    )
    points = {point["point"]: point for point in worth.fields()["points"] if point["taken_away"]}
    assert points["without keen"]["change"] < -0.2 and points["without vain"]["unlike"] == 0


def test_a_point_goes_through_the_designers_own_formulas():
    question = WorthStudy(pit("rules.formulas.hp=5 * strength", "fighters.ann.hp=null"), "ann")
    hp = {setup.label: opening_state(setup.scenario).fighters["ann"].hp for setup in question.setups}
    assert (hp["+1 strength"], hp["+1 HP"], hp["+1 body"]) == (15, 11, 10)


@pytest.mark.parametrize(("other", "exact"), [("vain", True), ("brutal", False)])
def test_optimise_buys_traits_and_is_exact_only_if_every_build_can_be(other, exact, tmp_path):
    prices = saved(tmp_path, f"budget: 2\ntraits: {{keen: 2, {other}: 1}}", "prices.yaml")
    found = answer(OptimiseStudy(pit(), "ann", prices), 300).fields()
    assert (found["builds"][0]["values"], found["exact"]) == ({"traits": ["keen"]}, exact)


def test_review_finds_an_action_that_nobody_takes():
    review = answer(ReviewStudy(evolve(pit("fighters.ann.actions=[zap, sulk]"), bots=zapping)), 100)
    assert [each.subject for each in review.findings if each.kind == "unused"] == ["sulk"]


def test_the_ideas_include_definitions_in_play_and_every_one_loads():
    axes = [axis for axis, _ in suggestions(pit("fighters.ann.traits=[venomous, keen]").scenario)]
    own = [axis for axis in axes if not axis.path.startswith("fighters.")]
    assert {"traits.keen.modify.attack", "conditions.poisoned.stacks", "rules.traits"} <= {
        a.path for a in own
    }
    for axis in own:
        scenario(PIT, axis.setting(parse_axis(str(axis)).values[-1]))


def test_a_batch_says_how_often_each_trait_fired():
    changes = "fighters.ann.traits=[seething, venomous, keen]", "fighters.bor.conditions=[poisoned]"
    assert run_batch(pit(*STILL, *changes).scenario, 3, 1).traits == {
        "seething": {"fired": 4, "share": 1},
        "poisoned": {"fired": 4, "share": 1},
        "venomous": {"fired": 0, "share": 0},
    }
    batch = run_batch(pit("fighters.ann.traits=[keen, venomous]").scenario, 20, 1)
    ann = batch.fighters["ann"]
    assert (
        batch.traits["keen"]["fired"] == ann["attacks"] and batch.traits["venomous"]["fired"] <= ann["hits"]
    )
