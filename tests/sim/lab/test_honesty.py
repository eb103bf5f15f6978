"""How often the lab's answers are wrong, by seeded simulation.

Real fights would take minutes, so each setup's fights are drawn from one pool of real ones. No setup
is then better than another, and the truth is the pool's own mean.
"""

from functools import cache
from random import Random

import pytest

from fistful.sim.bots.autoplay import choose
from fistful.sim.lab import study
from fistful.sim.lab.compare import CompareStudy, WorthStudy
from fistful.sim.lab.stats import Sums
from fistful.sim.lab.sweep import BalanceStudy
from fistful.sim.lab.tally import OutcomeKind, Tally
from fistful.sim.lab.tasks import Played, WorkerTask, play
from tests.sim.lab.fights import answer, varied


@pytest.fixture
def drawn(monkeypatch):
    """Stands in for play. Gives the pool for a question."""
    random = Random(1)

    @cache
    def pool(measures):
        task = WorkerTask(varied("max_rounds=2").parcel, 1, range(200), measures, choose, True)
        return play(task).rows

    def draw(task):
        rows = random.choices(pool(tuple(task.measures)), k=len(task.numbers))
        tally = Tally(
            fights=len(rows), measures=tuple(map(Sums.of, zip(*(row.values for row in rows), strict=True)))
        )
        tally.kinds.update(OutcomeKind(row.winner, "", 0, 1, 0) for row in rows)
        return Played(tally, rows, 1e-9)

    monkeypatch.setattr(study, "play", draw)
    monkeypatch.setattr(study, "_next_check", lambda fights: 10**9)
    return lambda question: pool(tuple(question.measures))


@pytest.mark.parametrize("measure", [None, "hp_lost"])
def test_compare_calls_noise_a_difference_at_most_1_time_in_20(drawn, measure):
    question = CompareStudy(varied(), varied(), measure=measure)
    assert sum(answer(question, 30).beyond_noise for _ in range(120)) <= 6


def test_worth_stars_any_point_by_luck_at_most_1_time_in_20(drawn):
    question = WorthStudy(varied(), "ann")
    answers = (answer(question, 20) for _ in range(20))
    assert sum(any(s.beyond_noise for p in worth.points for s in p.measures) for worth in answers) <= 1


def test_balance_measures_its_winner_afresh_so_the_interval_holds(drawn):
    question = BalanceStudy(varied(), "fighters.ann.speed=1..12", None, "90%")
    question.measures = question.measures[:1]
    truth = sum(row.values[0] for row in drawn(question)) / 200
    answers = [answer(question, 40).fields() for _ in range(100)]
    flattered = sum(each["interval"][0] <= truth <= each["interval"][1] for each in answers)
    fresh = sum(low <= truth <= high for each in answers for low, high in [each["measure"]["interval"]])
    assert flattered < 85 < 91 <= fresh
