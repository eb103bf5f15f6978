"""The traits that a game's file gives to everyone count as a scenario's own do, in play and in the odds."""

import pytest

from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.model.commands import Attack
from fistful.sim.model.dice import scripted
from fistful.sim.rules.stages import opening_state
from tests.helpers import events, scenario, start

STEPS = [
    {"roll": "attack", "dice": 1},
    {"let": {"net": "attack.sum - 2"}},
    {"miss": "net <= 0"},
    {"damage": "might"},
]


def document(modify):
    game = {"game": "Own", "attributes": {"might": 1}, "tracks": {"hp": 50}, "unarmed": True, "attack": STEPS}
    fighters = {"ann": {"at": "A1", "initiative": 9}, "bor": {"at": "B1"}}
    return {
        "ruleset": "own.yaml",
        "game": game | {"traits": {"own": {"modify": modify}}},
        "fighters": fighters,
    }


@pytest.mark.parametrize(
    ("modify", "by_face"),
    [
        ({"damage": 2}, [0, 0, 3, 3, 3, 3]),
        ({"damage": 5, "when": "attack.highest == 6"}, [0, 0, 1, 1, 1, 6]),
        ({"damage": 5, "when": "net == 3"}, [0, 0, 1, 1, 6, 1]),
        ({"might": 3}, [0, 0, 4, 4, 4, 4]),
        ({"net": 1}, [0, 1, 1, 1, 1, 1]),
    ],
)
def test_it_changes_the_blow_and_its_odds_alike(modify, by_face):
    for face, damage in enumerate(by_face, 1):
        fight = start(document(modify))
        fight.apply(Attack("ann", "bor"), scripted((face,)))
        assert events(fight, "struck")[0].damage == damage
    odds = staged_attack_odds(opening_state(scenario(document(modify))), "ann", "bor")
    assert odds.damage == pytest.approx({damage: by_face.count(damage) / 6 for damage in by_face})


def test_it_can_change_a_turn():
    ann = start(document({"speed": 2, "ap": 1})).state.fighters["ann"]
    assert (ann.movement, ann.ap) == (5 + 2, 1 + 1)


def test_the_odds_in_the_open_leave_out_cover_alone():
    covered = document([{"damage": -1, "when": "target.in_cover"}, {"damage": 2}]) | {"map": {"rows": [".+"]}}
    odds = staged_attack_odds(opening_state(scenario(covered)), "ann", "bor")
    assert odds.mean_damage == pytest.approx(3 * 4 / 6)
