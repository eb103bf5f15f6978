"""95% intervals on rates, and on the difference between two rates measured on the same seeds."""

from math import sqrt
from typing import NamedTuple

Z = 1.959963984540054


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    @property
    def interval(self) -> list[float]:
        return [self.low, self.high]

    @property
    def beyond_noise(self) -> bool:
        """For a difference: whether its interval leaves out 0."""
        return self.low > 0 or self.high < 0


def wilson(count: int, trials: int) -> Estimate:
    if not trials:
        return Estimate(0.0, 0.0, 1.0)
    middle = (count + Z * Z / 2) / (trials + Z * Z)
    half = Z * sqrt(count * (trials - count) / trials + Z * Z / 4) / (trials + Z * Z)
    return Estimate(count / trials, middle - half if count else 0.0, middle + half if count < trials else 1.0)


def paired_difference(gained: int, lost: int, pairs: int) -> Estimate:
    """The change in a rate, from the pairs that differ. Pairs that agree only make it surer.

    The interval is Agresti and Min's, which adds half a pair of each kind so that it holds for small counts.
    """
    if not pairs:
        return Estimate(0.0, -1.0, 1.0)
    size = pairs + 2
    middle = (gained - lost) / size
    half = Z * sqrt(gained + lost + 1 - (gained - lost) ** 2 / size) / size
    return Estimate((gained - lost) / pairs, max(-1.0, middle - half), min(1.0, middle + half))
