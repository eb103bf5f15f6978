"""What holds in any game that a file can describe."""

import pickle
from math import sqrt
from random import Random

import pytest

from fistful.sim.bots.autoplay import play_out, play_script
from fistful.sim.engine.fight import Fight
from fistful.sim.engine.forecasts import staged_attack_odds
from fistful.sim.log.reader import read_log
from fistful.sim.log.verify import verify
from fistful.sim.log.writer import record
from fistful.sim.rules.stages import opening_state
from fistful.sim.scenario.position import position_text
from tests.helpers import all_events, scenario, story
from tests.sim.random_games import random_fight

pytestmark = pytest.mark.slow

ATTACKS = 300


@pytest.mark.parametrize("seed", range(30))
def test_every_fight_ends_replays_and_verifies(seed, tmp_path):
    loaded = scenario(random_fight(Random(seed)))
    fight = Fight(loaded, seed)
    with record(fight, tmp_path / "fight.jsonl"):
        play_out(fight)
    assert fight.outcome.as_dict()["ended"] and "ann" in story(fight)

    log = read_log(tmp_path / "fight.jsonl")
    assert verify(log) is None
    assert (log.scenario.game, log.timeline.steps, log.fight().state) == (
        loaded.game,
        fight.steps,
        fight.state,
    )
    assert pickle.loads(pickle.dumps(loaded)) == loaded
    assert scenario(position_text(Fight(loaded, seed).state)).game is loaded.game


@pytest.mark.parametrize("seed", range(100, 130))
def test_sampled_attacks_agree_with_the_exact_odds(seed):
    keys = random_fight(Random(seed), ["simple"])
    odds = staged_attack_odds(opening_state(scenario(keys)), "ann", "bor")
    scripted = scenario(keys | {"script": [{"who": "ann", "do": "attack", "target": "bor"}]})
    hits, damage = 0, 0
    for dice in range(ATTACKS):
        play_script(fight := Fight(scripted, dice))
        for event in all_events(fight):
            hits += event.kind == "struck" and event.hit
            damage += (
                event.damage if event.kind == "struck" or (event.kind == "hurt" and event.who == "bor") else 0
            )

    variance = sum(chance * (amount - odds.mean_damage) ** 2 for amount, chance in odds.damage.items())
    assert sum(odds.damage.values()) == pytest.approx(1)
    assert hits / ATTACKS == pytest.approx(
        odds.hit, abs=4 * sqrt(odds.hit * (1 - odds.hit) / ATTACKS) + 0.005
    )
    assert damage / ATTACKS == pytest.approx(odds.mean_damage, abs=4 * sqrt(variance / ATTACKS) + 0.005)
