"""Intervals on rates, means and changes, and verdicts that are wrong at most 1 time in 20 between them."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import accumulate
from math import ceil, erfc, inf, sqrt
from typing import Any, NamedTuple

from attrs import frozen

Z = 1.959963984540054
RISK = 0.05
"""The chance of any false verdict in one answer."""
PINNED = 0.05
"""A win rate this near to 0 or 1 has little room left to show a change."""

Exact = int | Fraction

_PLAUSIBLE = 4
_FEWEST_EVENTS = {1: 0.0513, 2: 0.3554, 3: 0.8177}
"""The Poisson mean that gives this many events or more 1 time in 20."""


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

    def fields(self) -> dict[str, Any]:
        return {"mean": self.value, "interval": self.interval}

    def columns(self, name: str, prefix: str = "") -> dict[str, float]:
        return {name: self.value, f"{prefix}low": self.low, f"{prefix}high": self.high}

    def less(self, other: "Estimate") -> "Estimate":
        """The difference from an estimate that rests on other fights, by Newcombe's method."""
        gap = self.value - other.value
        down = sqrt((self.value - self.low) ** 2 + (other.high - other.value) ** 2)
        up = sqrt((self.high - self.value) ** 2 + (other.value - other.low) ** 2)
        return Estimate(gap, gap - down, gap + up)


def is_pinned(*rates: float) -> bool:
    return max(rates) <= PINNED or min(rates) >= 1 - PINNED


def quantile(counts: Mapping[int, int], share: float = 0.5) -> int:
    """The least value that this share of all those counted do not pass. By default, the median."""
    values, wanted = sorted(counts), share * sum(counts.values())
    so_far = accumulate(counts[value] for value in values)
    return next((value for value, reached in zip(values, so_far, strict=True) if reached >= wanted), 0)


def binned(counts: Mapping[int, int], most: int) -> dict[range, int]:
    """The counts added up over equal spans of values, of which there are at most `most`."""
    values = range(min(counts), max(counts) + 1)
    width = ceil(len(values) / most)
    spans = (range(start, start + width) for start in values[::width])
    return {span: sum(counts.get(value, 0) for value in span) for span in spans}


def wilson(count: int, trials: int, z: float = Z) -> Estimate:
    if not trials:
        return Estimate(0.0, 0.0, 1.0)
    middle = (count + z * z / 2) / (trials + z * z)
    half = z * sqrt(count * (trials - count) / trials + z * z / 4) / (trials + z * z)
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


@frozen
class Sums:
    """What is kept of many values. It is exact, so it adds up the same in any grouping."""

    count: int = 0
    nonzero: int = 0
    total: Exact = 0
    squares: Exact = 0
    least: Exact | float = inf
    most: Exact | float = -inf

    @classmethod
    def of(cls, values: Iterable[Exact] | Counter[Any]) -> "Sums":
        counts = +Counter(values)
        total = sum(value * times for value, times in counts.items())
        squares = sum(value * value * times for value, times in counts.items())
        least, most = min(counts, default=inf), max(counts, default=-inf)
        return cls(counts.total(), counts.total() - counts[0], total, squares, least, most)

    def __add__(self, other: "Sums") -> "Sums":
        return Sums(
            self.count + other.count,
            self.nonzero + other.nonzero,
            self.total + other.total,
            self.squares + other.squares,
            min(self.least, other.least),
            max(self.most, other.most),
        )

    @property
    def mean(self) -> float:
        return float(self.total / self.count) if self.count else 0.0

    def estimate(self, floor: float, ceiling: float, z: float = Z) -> Estimate:
        """The mean of values that should lie from `floor` to `ceiling`. For 0s and 1s this is Wilson's.

        Each end is the mean that the values would have with just so many extreme ones mixed in that what was
        seen lies `z` standard errors away. So the interval leans toward a long tail, and never has no width
        merely because something rare has not happened yet. It does not allow for an unseen value that lies
        far beyond those seen: see `_unseen`.
        """
        if not self.count:
            return Estimate(0.0, min(0.0, floor), max(0.0, ceiling))
        least, most, mean = float(self.least), float(self.most), self.mean
        bottom, top = least - self._unseen(least - floor), most + self._unseen(ceiling - most)
        low, high = mean - self._reach(mean - bottom, z), mean + self._reach(top - mean, z)
        return Estimate(mean, min(low, self._if_rare(self.least)), max(high, self._if_rare(self.most)))

    def _unseen(self, room: float) -> float:
        """How far past those seen a value may lie. A far bound, such as 100 rounds, says little."""
        seen = float(self.most - self.least)
        return room if 0 <= room <= (_PLAUSIBLE * seen or inf) else seen / 2

    def _reach(self, room: float, z: float) -> float:
        if room <= 0:
            return 0.0
        variance = float(Fraction(self.squares * self.count - self.total**2, self.count**2))
        size, lean = self.count + z * z, z * z * (room - variance / room)
        return min(room, (lean + sqrt(lean * lean + 4 * size * z * z * variance)) / (2 * size))

    def _if_rare(self, usual: Any) -> float:
        """How near to `usual` the mean may be if few values differ from it, where Wilson is too bold."""
        away = self.total - self.count * usual
        events = round(away**2 / (self.squares - usual * (self.total + away))) if away else 0
        if events not in _FEWEST_EVENTS:
            return self.mean
        return float(usual + away / self.count * _FEWEST_EVENTS[events] / events)

    @property
    def by_luck(self) -> float:
        """For differences between pairs: the chance of a total this far from 0 if neither side is ahead.

        For a rate this is McNemar's test, with its correction for continuity.
        """
        if not self.nonzero:
            return 1.0
        score = abs(float(self.total)) / sqrt(self.squares) - 1 / sqrt(self.nonzero)
        return min(1.0, erfc(score / sqrt(2)))


def rate_of(count: int, trials: int) -> Estimate:
    """Wilson's interval, made wider where the event, or its absence, was seen only a few times."""
    return Sums.of(Counter({1: count, 0: trials - count})).estimate(0, 1)


def beyond_noise(differences: Sequence[Sums], risk: float) -> list[bool]:
    """Which are more than noise, by Holm's method: the chance that any is called so falsely is `risk`."""
    live = sorted((each.by_luck, index) for index, each in enumerate(differences) if each.nonzero)
    verdicts = [False] * len(differences)
    for rank, (luck, index) in enumerate(live):
        if luck > risk / (len(live) - rank):
            break
        verdicts[index] = True
    return verdicts


def z_for(risk: float) -> float:
    """The `z` at which one given end of an interval is wrong with this chance."""
    from statistics import NormalDist

    return NormalDist().inv_cdf(1 - risk)
