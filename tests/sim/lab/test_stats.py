from collections import Counter
from math import comb

import pytest

from fistful.sim.lab.stats import Sums, beyond_noise, paired_difference, wilson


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
