"""What the search has learnt: how good each purchase seems, and which builds to try next."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from random import Random

from fistful.sim.lab.optimise.prices import Build, Prices

DOUBT_OF_A_BUILD = 80
DOUBT_OF_A_CHOICE = 120
DOUBT_OF_A_TREND = 10
"""Each effect is pulled toward 0 as if that many more fights had shown none."""
_SWEEPS = 25


class Ratings:
    """A ridge regression: a build's score is its heat's luck, plus its purchases, plus something of its own.

    So a few fights of each of many builds tell much about every purchase, and about builds not yet played.
    """

    def __init__(self, prices: Prices) -> None:
        self._slots = [(len(slot.values) - 1, slot.is_number) for slot in prices.slots]
        self._effects: dict[Hashable, float] = {}
        self._doubts: dict[Hashable, float] = {}
        self._terms: dict[Hashable, list[tuple[int, float]]] = defaultdict(list)
        self._errors: list[float] = []
        self._fights: list[int] = []
        self.tried: dict[Build, None] = {}

    def _features(self, build: Build) -> Iterator[tuple[Hashable, float, float]]:
        for slot, (choice, (last, is_number)) in enumerate(zip(build, self._slots, strict=True)):
            if last == 1 or (is_number and last):
                yield slot, choice / last - 0.5, DOUBT_OF_A_TREND
            if last > 1:
                yield (slot, choice), 1.0, DOUBT_OF_A_CHOICE if is_number else 2 * DOUBT_OF_A_TREND
        yield ("build", build), 1.0, DOUBT_OF_A_BUILD

    def __call__(self, build: Build) -> float:
        return sum(self._effects.get(key, 0.0) * size for key, size, _ in self._features(build))

    def learn(self, scores: Mapping[Build, float], fights: int) -> None:
        """Take in one heat: the mean score of each of its builds, over the same seeds."""
        heat, errors, weights = ("heat", len(self._errors)), self._errors, self._fights
        for build, score in scores.items():
            for key, size, doubt in ((heat, 1.0, 0.0), *self._features(build)):
                self._terms[key].append((len(errors), size))
                self._doubts[key] = doubt
            errors.append(score - self(build))
            weights.append(fights)
            self.tried[build] = None
        order = sorted(self._terms, key=self._doubts.__getitem__)
        for _ in range(_SWEEPS):
            for key in order:
                terms, doubt, effect = self._terms[key], self._doubts[key], self._effects.get(key, 0.0)
                pull = sum([weights[row] * size * errors[row] for row, size in terms]) - doubt * effect
                step = pull / (sum([weights[row] * size * size for row, size in terms]) + doubt)
                self._effects[key] = effect + step
                for row, size in terms:
                    errors[row] -= step * size


class Breeder:
    """Makes builds within the budget. It draws only on `random()`, which is the same in every Python."""

    def __init__(self, prices: Prices, seed: int) -> None:
        self._prices, self._slots, self._chance = prices, prices.slots, Random(seed).random
        self._known: set[Build] = set()

    def _below(self, limit: int) -> int:
        return int(self._chance() * limit)

    def _settled(self, build: list[int], fixed: int = -1) -> Build:
        """Sell at random until it is affordable, and then mostly spend what is left."""
        slots, spare = self._slots, self._prices.budget - self._prices.cost(build)
        while spare < 0:
            owned = [nth for nth, choice in enumerate(build) if choice and nth != fixed] or [fixed]
            nth = owned[self._below(len(owned))]
            was, build[nth] = build[nth], build[nth] - 1 if slots[nth].is_number else self._below(build[nth])
            spare += slots[nth].prices[was] - slots[nth].prices[build[nth]]
        open_slots = [nth for nth in range(len(slots)) if nth != fixed] if self._chance() < 0.85 else []
        while open_slots:
            nth = open_slots[place := self._below(len(open_slots))]
            prices, was = slots[nth].prices, build[nth]
            dearer = sum(price - prices[was] <= spare for price in prices[was + 1 :])
            if dearer:
                build[nth] += 1 + self._below(dearer if self._chance() < 0.5 else 1)
                spare -= prices[build[nth]] - prices[was]
            else:
                del open_slots[place]
        return tuple(build)

    def _child(self, parents: Sequence[Build]) -> Build:
        if not parents:
            return self._settled([0] * len(self._slots))
        one, other = (parents[self._below(1 + self._below(len(parents)))] for _ in range(2))
        mixing = 0.5 if self._chance() < 0.3 else 0.0
        build = [theirs if self._chance() < mixing else ours for ours, theirs in zip(one, other, strict=True)]
        nth = self._below(len(build))
        choices = len(self._slots[nth].values)
        if self._slots[nth].is_number and self._chance() < 0.6:
            build[nth] = max(0, min(choices - 1, build[nth] + (1 if self._chance() < 0.6 else -1)))
        else:
            build[nth] = (build[nth] + 1 + self._below(choices - 1)) % choices
        return self._settled(build, nth)

    def brood(self, parents: Sequence[Build], size: int, rating: Ratings) -> list[Build]:
        """Up to `size` new builds: most for looking promising, and the rest by chance, to learn from."""

        def litter(of: Sequence[Build], tries: int) -> list[Build]:
            return [b for b in dict.fromkeys(self._child(of) for _ in range(tries)) if b not in self._known]

        front = list(parents)
        for _ in range(3 if parents else 0):
            front = sorted(dict.fromkeys((*front, *litter(front[:8], 4 * size))), key=rating, reverse=True)
        promising = [build for build in front if build not in self._known][: size * 3 // 5]
        cousins = litter(parents, size // 4) if parents else []
        found = list(dict.fromkeys((*promising, *cousins, *litter((), 4 * size))))[:size]
        self._known.update(found)
        return found
