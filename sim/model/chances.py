"""The exact chances of a pool's successes and ones, under a rule for its dice."""

from collections.abc import Sequence
from functools import lru_cache

from attrs import frozen

NEGLIGIBLE = 1e-15
"""Exploding dice have no highest result, so chances below this are dropped."""


@frozen(cache_hash=True)
class DiceRule:
    success_on: int
    reroll: int = 0
    """Each die that failed with this face or lower is rolled again, once."""
    explode: bool = False
    """Whether each 6 adds a die."""
    causes: tuple[str, str] = ("", "")
    """What gives the rerolls, and what gives the added dice."""

    @property
    def rerolled(self) -> int:
        """The highest face that is rolled again."""
        return min(self.reroll, self.success_on - 1)

    def ways(self, face: int) -> int:
        """In how many of 36 ways a die of the pool ends on this face."""
        return self.rerolled + 6 * (face > self.rerolled)


@lru_cache(maxsize=1024)
def binomial(dice: int, faces: int, sides: int = 6) -> tuple[float, ...]:
    """The chance of each count of dice that show one of `faces` faces."""
    if faces == sides:
        return (0.0,) * dice + (1.0,)
    rolls, ways, chances = sides**dice, (sides - faces) ** dice, []
    for shown in range(dice + 1):  # each count from the last, as a large pool's numbers have 1,000 digits
        chances.append(ways / rolls)
        ways = ways * (dice - shown) * faces // ((shown + 1) * (sides - faces))
    return tuple(chances)


def _own_successes(dice: int, rule: DiceRule) -> tuple[float, ...]:
    faces = 7 - rule.success_on
    return binomial(dice, faces * rule.ways(6), 36) if rule.rerolled else binomial(dice, faces)


def _summed(one: Sequence[float], other: Sequence[float]) -> list[float]:
    found = [0.0] * (len(one) + len(other) - 1)
    for first, chance in enumerate(one):
        for second, share in enumerate(other if chance > 1e-20 else ()):
            found[first + second] += chance * share
    while found[-1] < 1e-20:
        found.pop()
    return found


@lru_cache(maxsize=64)
def _with_added(dice: int, rule: DiceRule) -> list[list[float]]:
    """For each count of the pool's own successes, the chance of each count that added dice bring."""
    faces = 7 - rule.success_on
    chain = [(6 - faces) / 6]
    while chain[-1] > 1e-20:  # an added die scores on a 6 and goes on, or on another face and stops
        chain.append((chain[-1] + (faces - 1) * (len(chain) == 1)) / 6)
    each = [chance / faces + (count == 0) * (faces - 1) / faces for count, chance in enumerate(chain)]
    found = [[1.0]]
    for _ in range(dice):
        found.append(_summed(found[-1], each))
    return found


@lru_cache(maxsize=1024)
def success_chances(dice: int, rule: DiceRule) -> tuple[float, ...]:
    """The chance of each count of successes, from 0."""
    own = _own_successes(dice, rule)
    if not rule.explode:
        return own
    added = _with_added(dice, rule)
    found = [0.0] * (dice + max(map(len, added)))
    for count, chance in enumerate(own):
        for more, share in enumerate(added[count]):
            found[count + more] += chance * share
    while found[-1] < NEGLIGIBLE:
        found.pop()
    return tuple(found)


@lru_cache(maxsize=1024)
def ones_chances(dice: int, rule: DiceRule, successes: int) -> tuple[float, ...]:
    """The chance of each count of 1s on the pool's own dice, given all that the roll came to."""
    misses = sum(map(rule.ways, range(1, rule.success_on)))
    if not rule.explode:
        return binomial(dice - successes, rule.ways(1), misses)
    found, whole = [0.0] * (dice + 1), success_chances(dice, rule)[successes]
    for own, chance in enumerate(_own_successes(dice, rule)[: successes + 1]):
        added = _with_added(dice, rule)[own]
        weight = chance * added[successes - own] / whole if successes - own < len(added) else 0.0
        for ones, share in enumerate(binomial(dice - own, rule.ways(1), misses)):
            found[ones] += weight * share
    return tuple(found)
