"""Playing one or more setups on the same seeds, until a question has its answer.

Nothing that is counted depends on who played which fights or when: results are taken in order, and the
choice of what to go on playing is made only at fixed counts.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from functools import partial
from operator import add
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from attrs import evolve, frozen

from fistful.sim.bots.autoplay import Chooser
from fistful.sim.bots.tactics import choose
from fistful.sim.lab.measures import Measure
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.stats import Estimate, Sums, paired_difference, wilson
from fistful.sim.lab.tally import Tally
from fistful.sim.lab.tasks import Noter, Played, Row, Task, explain, play
from fistful.sim.lab.workers import WorkerPool, Workers
from fistful.sim.model.dice import fresh_seed
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem

DEFAULT_FIGHTS = 1000
TASK_SECONDS = 0.2
LAP_SECONDS = 1.0
"""A lap plays every setup on a stretch of seeds. A run that is stopped keeps its whole laps."""

Winners = tuple[str | None, str | None]


def other_seed(seed: int, nth: int = 1) -> int:
    """The seed of another batch, which has no fight in common with this seed's or with its neighbours'."""
    return seed + nth * 1_000_003


@frozen(kw_only=True)
class Effort:
    """How much to play. With both `fights` and `precision`, whichever is reached first."""

    fights: int | None = None
    precision: float | None = None
    seed: int | None = None


@frozen
class Pairs:
    """A setup's fights, each beside the first setup's fight on the same seed."""

    winners: Counter[Winners]
    differences: tuple[Sums, ...]
    """For each measure."""
    unlike: int = 0
    """The pairs that ended differently in any way."""

    @classmethod
    def of(cls, before: Sequence[Row], after: Sequence[Row], measures: int) -> "Pairs":
        pairs = list(zip(before, after, strict=True))
        unlike = [(was.values, now.values) for was, now in pairs if was != now]
        alike = Sums.of(Counter({0: len(pairs) - len(unlike)}))
        differences = (
            alike + Sums.of([0 if now[nth] == was[nth] else now[nth] - was[nth] for was, now in unlike])
            for nth in range(measures)
        )
        return cls(Counter((was.winner, now.winner) for was, now in pairs), tuple(differences), len(unlike))

    def __add__(self, other: "Pairs") -> "Pairs":
        differences = tuple(map(add, self.differences, other.differences))
        return Pairs(self.winners + other.winners, differences, self.unlike + other.unlike)

    def _swaps(self, before: str | None, after: str | None) -> tuple[int, int]:
        gained = sum(count for (was, now), count in self.winners.items() if was != before and now == after)
        lost = sum(count for (was, now), count in self.winners.items() if was == before and now != after)
        return gained, lost

    def change(self, before: str | None, after: str | None) -> Estimate:
        """The rate of wins for `after`, less the first setup's for `before`. None is a draw."""
        return paired_difference(*self._swaps(before, after), self.winners.total())

    def swings(self, before: str | None, after: str | None) -> Sums:
        gained, lost = self._swaps(before, after)
        return Sums.of(Counter({1: gained, -1: lost, 0: self.winners.total() - gained - lost}))


@frozen(kw_only=True)
class Results:
    seed: int
    tallies: tuple[Tally, ...]
    pairs: tuple[Pairs, ...]
    progress: float = 0.0
    finished: bool = False

    def rate(self, index: int, team: str | None) -> Estimate:
        return wilson(self.tallies[index].wins(team), self.tallies[index].fights)


class Answer(Protocol):
    def fields(self) -> dict[str, Any]:
        """As `--json` prints it."""

    def rows(self) -> list[dict[str, Any]]:
        """As `--csv` writes it."""


A = TypeVar("A", bound=Answer, covariant=True)


class Stage(NamedTuple, Generic[A]):
    """An answer so far. It stays sound whatever happens to the work that follows."""

    answer: Callable[[], A]
    progress: float
    begun: bool
    """Whether there is anything to show."""
    finished: bool


class Study(ABC, Generic[A]):
    """Anything that is answered by playing many fights."""

    setups: Sequence[Setup]
    usual_fights = DEFAULT_FIGHTS

    @abstractmethod
    def stages(self, effort: Effort, pool: WorkerPool, bots: Chooser) -> Iterator[Stage[A]]:
        """`effort` is complete. The first stage comes before any fight."""

    def warnings(self) -> list[Problem]:
        """About each change that was asked for and looks like a slip."""
        return Setup.warnings(*self.setups)

    def completed(self, effort: Effort) -> Effort:
        """The effort with its defaults filled in."""
        seed = self.setups[0].scenario.seed if effort.seed is None else effort.seed
        most = limits.BATCH_FIGHTS if effort.precision else self.usual_fights
        fights = most if effort.fights is None else effort.fights
        if not 1 <= fights <= limits.BATCH_FIGHTS:
            raise FistfulError(f"a batch has 1 to {limits.BATCH_FIGHTS:,} fights, not {fights:,}")
        return evolve(effort, fights=fights, seed=fresh_seed() if seed is None else seed)

    def run(
        self, effort: Effort, workers: Workers, bots: Chooser = choose
    ) -> Generator[Stage[A], None, None]:
        """The answer so far, several times a second. Closing this dismisses the workers."""
        effort = self.completed(effort)
        with WorkerPool(workers) as pool:
            yield from self.stages(effort, pool, bots)


class Question(Study[A]):
    """A study that one trial answers."""

    measures: Sequence[Measure] = ()
    paired = False
    """Whether each setup is measured against the first, so that all must play the same fights."""
    noter: Noter | None = None

    @abstractmethod
    def answer(self, results: Results) -> A: ...

    @abstractmethod
    def margin(self, results: Results, index: int) -> float:
        """Half the width of the widest interval that rests on this setup."""

    def measures_of(self, index: int) -> Sequence[Measure]:
        return self.measures

    def in_doubt(self, results: Results) -> set[int]:
        """The setups of which more fights could change the answer."""
        return set(range(len(self.setups)))

    def stages(self, effort: Effort, pool: WorkerPool, bots: Chooser) -> Iterator[Stage[A]]:
        for results in Trial(self, effort, bots).laps(pool):
            begun = results.tallies[0].fights > 0
            yield Stage(partial(self.answer, results), results.progress, begun, results.finished)


def _next_check(fights: int) -> int:
    """The first count past `fights` at which a run may stop. They are at most a tenth apart."""
    step = max(100, 10 ** (len(str(fights)) - 2))
    return int(fights // step + 1) * int(step)


class Trial:
    def __init__(self, question: Question[Any], effort: Effort, bots: Chooser = choose) -> None:
        effort = question.completed(effort)
        assert effort.fights is not None and effort.seed is not None
        self._question, self._bots = question, bots
        self._fights, self._precision = effort.fights, effort.precision
        self._active = set(range(len(question.setups)))
        self._spent, self._played = 0.0, 0
        nothing = tuple(Sums() for _ in question.measures)
        self.results = Results(
            seed=effort.seed,
            tallies=tuple(Tally(measures=nothing) for _ in question.setups),
            pairs=tuple(Pairs(Counter(), nothing) for _ in question.setups),
        )
        """Replaced whole after each lap, so it is sound whenever the run is interrupted."""

    def _tasks(self, room: int) -> Iterator[Task]:
        start, question = 0, self._question
        while start < self._fights and (active := sorted(self._active)):
            size = 1
            if self._spent:
                seconds = min(TASK_SECONDS, LAP_SECONDS * room / len(active))
                fair_share = (self._fights - start) * len(active) // room
                size = min(int(seconds * self._played / self._spent), 4 * self._played, max(4, fair_share))
            stop = min(start + max(1, size), _next_check(start), self._fights)
            for index in active:
                yield Task(
                    question.setups[index].parcel,
                    self.results.seed,
                    range(start, stop),
                    question.measures_of(index),
                    self._bots,
                    question.paired,
                    question.noter,
                    label=(index, index == active[-1]),
                )
            start = stop

    def run(self, workers: Workers) -> Generator[Results, None, None]:
        """The results so far, once there are any."""
        with WorkerPool(workers) as pool:
            yield from (results for results in self.laps(pool) if results.tallies[0].fights)

    def laps(self, pool: WorkerPool) -> Generator[Results, None, None]:
        """The results at the start, and then several times a second. The last are `finished`."""
        yield self.results
        lap: dict[int, Played] = {}
        with closing(pool.map(play, self._tasks)) as done:
            for task, played in done:
                self._spent, self._played = self._spent + played.seconds, self._played + played.tally.fights
                index, ends_lap = task.label
                if index in self._active:
                    lap[index] = played
                if ends_lap:
                    self._finish_lap(lap, task.numbers.start, task.numbers.stop)
                    lap = {}
                if self.results.finished:
                    break
                yield self.results
        yield self.results

    def _finish_lap(self, lap: dict[int, Played], start: int, stop: int) -> None:
        if not lap:
            return
        question, results = self._question, self.results
        reached, index = min((start + played.tally.fights, index) for index, played in lap.items())
        if reached < stop:
            explain(question.setups[index], results.seed, reached, self._bots)
        tallies, pairs = list(results.tallies), list(results.pairs)
        for index, played in lap.items():
            tallies[index] = tallies[index] + played.tally
            if question.paired:
                pairs[index] = pairs[index] + Pairs.of(lap[0].rows, played.rows, len(question.measures))
        results = evolve(results, tallies=tuple(tallies), pairs=tuple(pairs))

        shares = dict.fromkeys(self._active, stop / self._fights)
        if self._precision:
            shares = {
                index: max(share, (self._precision / max(1e-12, question.margin(results, index))) ** 2)
                for index, share in shares.items()
            }
        if stop in (_next_check(start), self._fights):
            wanting = {index for index, share in shares.items() if share < 1}
            if not (question.paired and wanting):
                self._active = wanting & question.in_doubt(results)
        left = sum(max(0.0, 1 - shares[index]) for index in self._active) / len(question.setups)
        self.results = evolve(results, progress=max(results.progress, 1 - left), finished=not self._active)


def ask(study: Study[A], effort: Effort, workers: Workers, bots: Chooser = choose) -> A:
    for stage in study.run(effort, workers, bots):
        answer = stage.answer
    return answer()
