"""Every way that a piece of play can go, with its exact chance, found by running the real rules on each."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from heapq import heappop, heappush
from math import inf
from typing import NamedTuple, TypeVar

from fistful.sim.model.chances import NEGLIGIBLE, DiceRule, success_chances
from fistful.sim.model.dice import Dice, Finer, Pool
from fistful.sim.model.events import Event, Rolled, Source
from fistful.sim.model.state import State
from fistful.sim.rules.play import Play
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError

T = TypeVar("T")


class Branch(NamedTuple):
    chance: float
    state: State
    events: list[Event]
    """Its rolls have counts of successes, and no faces."""


class TooManyWays(FistfulError):
    """`branches` are the likeliest ways, as far as they were followed."""

    def __init__(self, branches: list[Branch], most: int) -> None:
        super().__init__(f"this can go too many ways to count exactly, past the limit of {most:,}")
        self.branches = branches


@lru_cache(maxsize=1024)
def _counts(dice: int, rule: DiceRule) -> list[tuple[int, float]]:
    return sorted(enumerate(success_chances(dice, rule)), key=lambda way: -way[1])


@lru_cache(maxsize=1024)
def _margins(
    dice: int, rule: DiceRule, against: int, its_rule: DiceRule
) -> list[tuple[tuple[int, int], float]]:
    """A pair of counts for each margin by which the first roll wins, and for a tie, 0 all, and a loss."""
    ways: dict[tuple[int, int], float] = defaultdict(float)
    for scored, chance in enumerate(success_chances(dice, rule)):
        for stopped, share in enumerate(success_chances(against, its_rule)):
            pair = (scored - stopped, 0) if scored > stopped else (min(1, scored),) * 2
            ways[pair if scored >= stopped else (0, 1)] += chance * share
    return sorted(ways.items(), key=lambda way: -way[1])


class _Branching(Dice):
    """Follows a list of choices, and past its end takes the first of each and notes the others."""

    exact = True

    def __init__(self, choices: tuple[int, ...], fine: set[str]) -> None:
        super().__init__(0)
        self._fine, self.chance = fine, 1.0
        self.others: list[tuple[float, tuple[int, ...]]] = []
        self._choices, self._made_so_far = choices, 0
        self._foreseen: list[int] = []

    def pick(self, ways: Sequence[tuple[T, float]]) -> T:
        if self._made_so_far == len(self._choices):
            before, chance = self._choices, self.chance
            first, *rest = (index for index, way in enumerate(ways) if way[1])
            self.others += [(-chance * ways[index][1], (*before, index)) for index in rest]
            self._choices += (first,)
        value, share = ways[self._choices[self._made_so_far]]
        self._made_so_far += 1
        self.chance *= share
        return value

    def lumps(self, label: str) -> bool:
        return label not in self._fine

    def foresee(self, label: str, pool: Pool, against: Pool | int, success_on: int) -> None:
        if label in self._fine:
            return
        plain = DiceRule(success_on)
        if isinstance(against, int):
            chances = success_chances(pool.dice, pool.rule or plain)
            tn = max(0, against)
            self._foreseen = [self.pick([(tn, sum(chances[tn:])), (0, sum(chances[:tn]))])]
        else:
            scored, stopped = self.pick(
                _margins(pool.dice, pool.rule or plain, against.dice, against.rule or plain)
            )
            self._foreseen = [stopped, scored] if against.dice else [scored]

    def roll(
        self, who: str, purpose: str, label: str, pool: Pool, success_on: int, opposing: bool = False
    ) -> Rolled:
        if self._foreseen:
            successes = self._foreseen.pop()
        else:
            successes = self.pick(_counts(pool.dice, pool.rule or DiceRule(success_on)))
        return Rolled(who, purpose, label, pool.terms, pool.dice, None, success_on, successes, 0, Source.SEED)


def _follow(
    state: State, run: Callable[[Play], None], most: int, fine: set[str], tail: float, events: float
) -> list[Branch]:
    branches: list[Branch] = []
    waiting: list[tuple[float, tuple[int, ...]]] = [(-1.0, ())]
    left = 1.0
    while waiting and -waiting[0][0] >= NEGLIGIBLE**1.2 and (not tail or left > tail):
        if len(branches) >= most or events <= 0:
            raise TooManyWays(branches, most)
        dice = _Branching(heappop(waiting)[1], fine)
        play = Play(state.copy(), dice)
        run(play)
        branches.append(Branch(dice.chance, play.state, play.events))
        left, events = left - dice.chance, events - len(play.events)
        for other in dice.others:
            heappush(waiting, other)
    return branches


def outcomes(
    state: State,
    run: Callable[[Play], None],
    most: int = limits.OUTCOMES,
    tail: float = 0.0,
    events: float = inf,
) -> list[Branch]:
    """Every way that `run` can go from a state, likeliest first. The state is not changed.

    It stops once the ways that are left have no more than a chance of `tail` between them. It gives up
    after `most` ways, or once they have held so many `events`.
    Rolls that no rule tells apart are taken as one, and a mishap is rolled for only if something comes of it.
    """
    fine: set[str] = set()
    while True:
        try:
            return _follow(state, run, most, fine, tail, events)
        except Finer as finer:
            fine.add(finer.args[0])
