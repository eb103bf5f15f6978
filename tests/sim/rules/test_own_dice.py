"""The dice of a designer's own game: where bonuses land, and what is kept and counted."""

import csv
import io
import json

import icepool
import pytest

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.model.commands import Attack, EndTurn
from fistful.sim.model.dice import scripted
from fistful.sim.rules.stages import opening_state
from tests.helpers import events, run_cli, scenario, start


def document(*steps, ann=(), bor=()):
    fighters = {
        "ann": {"at": "A1", "initiative": 9, "weapons": ["axe"], "traits": ["own"]},
        "bor": {"at": "B1", "traits": ["other"]},
    }
    return {
        "ruleset": "own.yaml",
        "game": {"game": "Own", "tracks": {"hp": 900}, "attack": list(steps)},
        "traits": {
            "own": {"modify": dict(ann) or {"speed": 1}},
            "other": {"modify": dict(bor) or {"speed": 1}},
        },
        "weapons": {"axe": {}},
        "fighters": fighters,
    }


def odds(*steps, **modifiers):
    found = staged_attack_odds(opening_state(scenario(document(*steps, **modifiers))), "ann", "bor")
    assert found.exact
    return found


ROLL = {"roll": "attack", "dice": 1, "success_on": 5}
TOTAL = {"let": {"total": "attack.sum"}, "takes": ["attack"]}


def test_a_bonus_goes_once_to_the_value_that_takes_attack():
    fight = start(document(ROLL, TOTAL, {"grant": {"boost": 2}, "when": "round == 1"}, {"damage": "total"}))
    for _ in range(3):
        fight.apply(Attack("ann", "bor"), scripted((3,)))
        while fight.state.decider.name != "ann" or not fight.state.decider.ap:
            fight.apply(EndTurn(fight.state.decider.name))
    assert [each.damage for each in events(fight, "struck")] == [3, 5, 3]


def test_rolls_follows_attack_and_the_dice_can_still_be_changed():
    assert odds(ROLL, TOTAL, {"damage": "total"}, ann={"rolls": 2}).mean_damage == pytest.approx(5.5)
    hits = {"let": {"total": "attack.hits"}, "takes": ["attack"]}
    easier = {"success_on": -1, "when": "roll == attack"}
    assert odds(ROLL, hits, {"damage": "total"}, ann=easier).mean_damage == pytest.approx(1 / 2)


@pytest.mark.parametrize("modifier", ["defence", "rolls"])
def test_a_value_that_takes_a_rolled_defence_takes_it_in_place_of_the_dice(modifier):
    roll = {"roll": "defence", "by": "target", "dice": 1}
    guard = {"let": {"guard": "defence.sum - 6"}, "by": "target", "takes": ["defence"]}
    found = odds(ROLL, roll, guard, {"damage": "10 + guard"}, bor={modifier: -2})
    assert found.damage == pytest.approx(dict.fromkeys(range(3, 9), 1 / 6))


def test_a_defence_with_no_roll_takes_nothing_meant_for_rolls():
    guard = {"let": {"guard": 4}, "by": "target", "takes": ["defence"]}
    assert odds(
        ROLL, guard, {"damage": "guard"}, bor={"rolls": 2, "defence": 1}
    ).mean_damage == pytest.approx(5)


@pytest.mark.parametrize(
    ("dice", "keep", "kept"), [(6, "best", 3), (10, "best", 5), (4, "worst", 2), (2, "best", 3)]
)
def test_keeping_dice_that_roll_on_agrees_with_icepool(dice, keep, kept):
    roll = {"roll": "attack", "dice": dice, "sides": 10, "roll_on": "face == 10", "keep": {keep: kept}}
    pool = icepool.d10.explode(depth=9).pool(dice)
    truth = (pool.highest if keep == "best" else pool.lowest)(min(dice, kept)).sum()
    found = odds(roll, {"damage": "attack.sum"}).damage
    assert [found.get(n, 0) for n in range(90)] == pytest.approx(
        [float(truth.probability(n)) for n in range(90)], abs=1e-9
    )


def test_every_reading_of_kept_dice_agrees_with_icepool():
    roll = {"roll": "attack", "dice": 4, "success_on": 5, "keep": {"best": 2}}
    damage = "attack.dice + attack.ones + 3 * attack.hits + 10 * attack.lowest + 100 * attack.highest"
    truth = (
        icepool.d6.pool(4)
        .highest(2)
        .expand()
        .map(lambda f: 4 + f.count(1) + 3 * sum(x >= 5 for x in f) + 10 * min(f) + 100 * max(f), star=False)
    )
    assert odds(roll, {"damage": damage}).damage == pytest.approx(
        {n: float(truth.probability(n)) for n in truth}
    )


def test_a_die_that_rolled_on_is_counted_by_its_first_face():
    steps = {"roll": "attack", "dice": 2, "roll_on": "face == 6"}, {"damage": "attack.count(6)"}
    assert odds(*steps).damage == pytest.approx({0: 25 / 36, 1: 10 / 36, 2: 1 / 36})
    fight = start(document(*steps))
    fight.apply(Attack("ann", "bor"), scripted((6, 2, 6, 1)))
    assert [each.damage for each in events(fight, "struck")] == [1]


def test_sampled_odds_say_so_wherever_they_are_given(tmp_path, monkeypatch):
    monkeypatch.setattr("fistful.sim.rules.step_odds._THROW", 2000)
    roll = {"roll": "attack", "dice": 30, "sides": 20}
    written = document(roll, {"miss": "attack.set < 4"}, {"damage": 900})
    game = written.pop("game") | {"test": [roll, {"let": {"successes": "attack.set"}}]}
    (rules := tmp_path / "own.yaml").write_text(json.dumps(game))
    (fight := tmp_path / "fight.yaml").write_text(json.dumps(written))
    for command, words in (
        (("odds", "attack", fight, "ann", "bor"), "Hits about "),
        (("odds", "roll", 30, "--ruleset", rules), "Success about "),
        (("matrix", fight), "~ means about"),
    ):
        text = run_cli(*command).stdout
        assert words in text and "Exactly" not in text
        rows = csv.DictReader(io.StringIO(run_cli(*command, "--csv", "-").stdout))
        assert {row["exact"].lower() for row in rows} == {"false"}
