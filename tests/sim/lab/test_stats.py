from collections import Counter
from math import comb
from random import Random

import pytest

from fistful.sim.lab.stats import Sums, beyond_noise, paired_difference, rate_of, wilson


@pytest.mark.parametrize(("count", "trials"), [(1, 10), (81, 263), (500, 1000)])
def test_each_end_of_a_wilson_interval_is_1_96_of_its_own_errors_from_the_rate(count, trials):
    for end in wilson(count, trials).interval:
        assert abs(count / trials - end) / (end * (1 - end) / trials) ** 0.5 == pytest.approx(1.959964)


def test_a_wilson_interval_stays_between_0_and_1():
    assert wilson(0, 20).interval == [0, pytest.approx(3.8415 / 23.8415, abs=1e-4)]
    assert wilson(20, 20).high == 1
    assert wilson(0, 0).interval == [0, 1]


@pytest.mark.parametrize(("gain", "loss"), [(0.1, 0.1), (0.15, 0.02), (0.01, 0.01), (0.3, 0.1)])
def test_the_interval_on_a_difference_holds_the_truth_about_95_times_in_100(gain, loss):
    pairs, covered = 100, 0.0
    for gained in range(pairs + 1):
        for lost in range(pairs - gained + 1):
            ways = comb(pairs, gained) * comb(pairs - gained, lost)
            chance = ways * gain**gained * loss**lost * (1 - gain - loss) ** (pairs - gained - lost)
            _, low, high = paired_difference(gained, lost, pairs)
            covered += chance * (low <= gain - loss <= high)
    assert covered > 0.94


def swings(gained, lost, pairs=1000):
    return Sums.of(Counter({1: gained, -1: lost, 0: pairs - gained - lost}))


def test_one_changed_result_is_noise_and_many_are_not():
    assert beyond_noise([swings(1, 0), swings(0, 0), swings(5, 30)], 0.05) == [False, False, True]


@pytest.mark.parametrize("trials", [30, 200])
def test_the_interval_on_a_rare_event_keeps_its_coverage(trials):
    intervals = [rate_of(count, trials) for count in range(trials + 1)]
    for rate in (events / 10 / trials for events in range(1, 60)):
        chances = (comb(trials, n) * rate**n * (1 - rate) ** (trials - n) for n in range(trials + 1))
        held = sum(
            chance for chance, (_, low, high) in zip(chances, intervals, strict=True) if low <= rate <= high
        )
        assert held > 0.92, rate


@pytest.mark.parametrize(
    "chances",
    [
        {0: 0.99, 4: 0.01},
        {0: 0.9, 1: 0.07, 2: 0.02, 4: 0.01},
        {0: 0.2, 1: 0.2, 2: 0.2, 3: 0.2, 4: 0.2},
        {4: 0.97, 3: 0.02, 0: 0.01},
        {2: 0.96, 1: 0.02, 3: 0.02},
    ],
    ids=["a rare wipe", "a long tail", "flat", "a rare escape", "nearly fixed"],
)
@pytest.mark.parametrize("fights", [20, 200])
def test_the_interval_on_a_mean_keeps_its_coverage(chances, fights):
    truth, random = sum(value * chance for value, chance in chances.items()), Random(1)
    samples = (random.choices([*chances], [*chances.values()], k=fights) for _ in range(600))
    means = [Sums.of(sample).estimate(0, 4) for sample in samples]
    assert sum(mean.low <= truth <= mean.high for mean in means) >= 0.93 * len(means)


def test_the_interval_on_a_common_mean_is_no_wider_than_the_textbooks():
    values = [0, 1, 2, 3, 4] * 200
    assert Sums.of(values).estimate(0, 4).margin == pytest.approx(1.96 * (2 / 1000) ** 0.5, rel=0.03)


@pytest.mark.parametrize("flips", [0.02, 0.5])
def test_twenty_changes_that_are_all_noise_give_a_verdict_at_most_1_time_in_20(flips):
    random, weights = Random(2), (flips / 2, 1 - flips, flips / 2)

    def any_verdict():
        changes = [Sums.of(random.choices((-1, 0, 1), weights, k=100)) for _ in range(20)]
        return any(beyond_noise(changes, 0.05))

    assert sum(any_verdict() for _ in range(300)) <= 15
