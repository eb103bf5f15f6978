import json
import pickle
from collections import Counter
from statistics import median_low

import pytest

from fistful.sim.bots.autoplay import choose, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.lab import study
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.study import BatchStudy, Sampling, ask, run_batch
from fistful.sim.lab.tasks import fight_seed
from fistful.sim.lab.workers import Workers
from fistful.sim.model.commands import EndTurn
from fistful.sim.util.errors import InputError
from tests.helpers import events, scenario
from tests.sim.lab.fights import DUEL, RUN, saved


def one_by_one(loaded, fights, seed):
    return [play_out(Fight(loaded, fight_seed(seed, number))) for number in range(fights)]


def test_counts_what_the_same_fights_give_one_by_one():
    loaded = scenario(DUEL, "max_rounds=2")
    batch, fights = run_batch(loaded, 150, seed=3), one_by_one(loaded, 150, 3)
    winners = Counter(fight.outcome.winner for fight in fights)
    assert batch.wins == {"town": winners["town"], "raiders": winners["raiders"]}
    assert batch.draw_causes == {"round_limit": winners[None]}
    assert batch.rounds == Counter(fight.outcome.rounds for fight in fights)
    assert batch.mean_rounds == sum(fight.outcome.rounds for fight in fights) / 150
    blows = [blow for fight in fights for blow in events(fight, "struck")]
    ann = batch.fighters["ann"]
    assert ann["survival"] == sum(fight.outcome.fighters["ann"].status == "up" for fight in fights) / 150
    assert ann["dealt"] == sum(blow.damage for blow in blows if blow.who == "ann") / 150
    assert ann["taken"] == batch.fighters["bor"]["dealt"]


@pytest.mark.parametrize(
    ("modify", "lost", "no_dice"),
    [
        ("speed: 1", 9, 1),
        ("penalty: -tier", 9, 0),
        ("attack: 1", 9, 0),
        ("attack: -2", 6, 1),
        ("speed: 1", 6, 0),
    ],
)
def test_no_dice_counts_a_fighters_traits(modify, lost, no_dice):
    """Six dice to hit, and two lost for each quarter of 12 HP."""
    text = DUEL + f"traits: {{odd: {{modify: {{{modify}}}}}}}\nafter_script: stop\n"
    text += f"script: [{{do: hurt, who: ann, amount: {lost}}}]"
    loaded = scenario(text, "fighters.ann.hp=12", "fighters.ann.traits=odd")
    assert run_batch(loaded, 1, seed=1).fighters["ann"]["no_dice"] == no_dice


def test_counts_fights_in_which_wounds_left_someone_standing_with_no_dice():
    loaded = scenario(DUEL, "fighters.bor.natural.edge=3", "fighters.ann.natural.edge=3")
    # Six dice to hit, and two lost a tier: none are left at tier 3.
    spent = sum(
        any(wound.who == "ann" and wound.tier == 3 for wound in events(fight, "track_set"))
        for fight in one_by_one(loaded, 60, 1)
    )
    assert spent and run_batch(loaded, 60, seed=1).fighters["ann"]["no_dice"] == spent / 60


def test_picks_a_typical_fight_the_closest_and_the_biggest_upset():
    loaded = scenario(DUEL, "fighters.bor.skills.swords=2", "fighters.bor.natural.edge=0")
    batch, fights = (
        run_batch(loaded, 200, seed=5),
        {fight.seed: fight for fight in one_by_one(loaded, 200, 5)},
    )

    def hp_left(fight):
        return sum(fighter.hp_left for fighter in fight.state.fighters.values())

    typical, closest, upset = (fights[seed] for seed in batch.seeds.values())
    assert (typical.outcome.winner, typical.outcome.rounds) == (
        "town",
        median_low(f.outcome.rounds for f in fights.values()),
    )
    assert hp_left(closest) == min(map(hp_left, fights.values()))
    assert upset.outcome.winner == "raiders"
    assert hp_left(upset) == max(hp_left(f) for f in fights.values() if f.outcome.winner == "raiders")


def test_there_is_no_upset_if_the_favourite_never_loses():
    batch = run_batch(scenario(DUEL, "fighters.bor.ap=0"), 20, seed=1)
    assert (batch.wins, batch.seeds["upset"]) == ({"town": 20, "raiders": 0}, None)


def test_batches_with_neighbouring_seeds_share_no_fight():
    assert not {fight_seed(1, n) for n in range(5000)} & {fight_seed(2, n) for n in range(5000)}


def test_a_run_of_fights_says_how_far_the_party_gets():
    loaded = scenario(RUN)
    batch, fights = run_batch(loaded, 60, seed=2), one_by_one(loaded, 60, 2)
    got_on = sum(fight.outcome.fight == 2 for fight in fights)
    assert batch.stages == [
        {"name": "Yard", "reached": 60, "won": got_on},
        {"name": "Gate", "reached": got_on, "won": batch.wins["town"]},
    ]
    assert (batch.fighters["cyd"]["fights"], batch.fighters["bor"]["fights"]) == (got_on, 60)
    assert batch.fighters["bor"]["survival"] == batch.wins["raiders"] / 60
    assert batch.mean_rounds == sum(len(events(fight, "round_started")) for fight in fights) / 60


def test_a_fight_with_one_team_is_unfinished():
    assert run_batch(scenario(DUEL, "fighters.bor.team=town"), 3, seed=1).draw_causes == {"unfinished": 3}


def pacifist(state):
    return EndTurn("bor") if state.active == "bor" and state.pending is None else choose(state)


def test_takes_a_callers_own_bots():
    assert run_batch(scenario(DUEL), 10, seed=1, bots=pacifist).wins == {"town": 10, "raiders": 0}


@pytest.mark.parametrize("effort", [Sampling(fights=130, seed=4), Sampling(precision=0.06, seed=4)])
def test_the_size_of_tasks_changes_nothing(effort, monkeypatch):
    printed = set()
    for seconds in (0, 0.002, 10):
        monkeypatch.setattr(study, "TASK_SECONDS", seconds)
        printed.add(json.dumps(ask(BatchStudy(Setup(scenario(DUEL))), effort, Workers()).fields()))
    assert len(printed) == 1


def test_precision_stops_at_the_first_hundred_that_is_enough():
    question = BatchStudy(Setup(scenario(DUEL)))
    batch = ask(question, Sampling(precision=0.06, seed=1), Workers())
    assert batch.fights == 300  # an even match needs (1.96 * 0.5 / 0.06) ** 2 = 267
    assert batch.rate("town").margin <= 0.06
    assert ask(question, Sampling(precision=0.001, fights=50, seed=1), Workers()).fights == 50


def test_a_run_that_is_stopped_holds_the_first_fights_exactly():
    stages = BatchStudy(Setup(scenario(DUEL))).run(Sampling(fights=10**6, seed=1), Workers())
    partial = next(stage.answer() for stage in stages if stage.answer().fights > 20)
    assert not partial.finished
    assert partial.tally == run_batch(scenario(DUEL), partial.fights, seed=1).tally


def test_a_tally_stops_growing():
    small, large = (len(pickle.dumps(run_batch(scenario(DUEL), n, seed=1).tally)) for n in (150, 1500))
    assert large < 2 * small


@pytest.mark.parametrize(
    ("expect", "fights", "holds"),
    [
        ("{win_rate: {town: 30%..70%}, fights: 100}", None, True),
        ("{win_rate: {town: 80%..100%}, fights: 100}", None, False),
        ("{win_rate: {town: 49.9%..49.95%}, fights: 100}", None, False),
        ("{win_rate: {town: 49.9%..49.95%}}", 50, True),
        ("{win_rate: {town: 90%..100%}}", 50, False),
    ],
)
def test_checks_an_expected_win_rate_the_same_way_every_time(expect, fights, holds):
    batch = run_batch(scenario(DUEL, f"expect={expect}"), fights)
    assert (batch.fights, batch.seed, not batch.unmet) == (fights or 100, 1, holds)


SCRIPTED = (
    DUEL + "script:\n  - {who: ann, do: attack, target: bor, defence: none, dice: [1, 2, 2, 2, 2, 2]}\n"
)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_script_that_a_change_makes_illegal_is_an_error_at_its_line(tmp_path, jobs):
    setup = Setup.load(saved(tmp_path, SCRIPTED)).varied(["fighters.ann.skills.swords=5"])
    with pytest.raises(InputError) as caught:
        ask(BatchStudy(setup), Sampling(fights=10, seed=0), Workers(jobs))
    (problem,) = caught.value.problems
    assert problem.line == SCRIPTED.count("\n")
    assert problem.message.endswith("(with fighters.ann.skills.swords=5, on seed 0)")
