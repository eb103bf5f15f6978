"""Playing one or more setups on the same seeds, until a study has its answer.

Nothing that is counted depends on who played which fights or when: results are taken in order, and the
choice of what to go on playing is made only at fixed counts.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Generator, Iterator, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, Protocol, TypeVar

from attrs import asdict, define, evolve, frozen

from fistful.sim.bots.autoplay import Chooser, choose
from fistful.sim.lab.batch import DEFAULT_FIGHTS, Batch
from fistful.sim.lab.measures import WIN, Measure
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import Sums
from fistful.sim.lab.tally import Noter, Tally
from fistful.sim.lab.tasks import Played, WorkerTask, explain, play
from fistful.sim.lab.workers import WorkerPool, Workers
from fistful.sim.model.dice import fresh_seed
from fistful.sim.model.scenario import Scenario
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import match

EXPECT_SEED = 1
"""For a scenario that expects a rate or a mean and names no seed. A check must not pass or fail by luck."""
TASK_SECONDS = 0.2
LAP_SECONDS = 1.0
"""A lap plays every setup on a stretch of seeds. A run that is stopped keeps its whole laps."""


def other_seed(seed: int, nth: int = 1) -> int:
    """The seed of another batch, which has no fight in common with this seed's or with its neighbours'."""
    return seed + nth * 1_000_003


@frozen(kw_only=True)
class Sampling:
    """How much to play. With both `fights` and `precision`, whichever is reached first."""

    fights: int | None = None
    precision: float | None = None
    seed: int | None = None


class Answer(Protocol):
    def fields(self) -> dict[str, Any]:
        """As `--json` prints it."""

    def rows(self) -> list[dict[str, Any]]:
        """As `--csv` writes it."""


A = TypeVar("A", bound=Answer, covariant=True)


class Update(NamedTuple, Generic[A]):
    """An answer so far. It stays sound whatever happens to the work that follows."""

    answer: Callable[[], A]
    progress: float
    begun: bool = True
    """Whether there is anything to show."""
    finished: bool = False


Updates = Iterator[Update[A]]


class Study(ABC, Generic[A]):
    """Anything that is answered by playing many fights."""

    setups: Sequence[Setup]
    usual_fights = DEFAULT_FIGHTS
    usual_seed: int | None = None
    """For a scenario that names none. None is a fresh one."""

    @abstractmethod
    def updates(self, pool: WorkerPool, fights: int, seed: int, precision: float | None) -> Updates[A]:
        """The first update comes before any fight."""

    def warnings(self) -> list[Problem]:
        """About each change that was asked for and looks like a slip."""
        return Setup.warnings(*self.setups)

    def completed(self, sampling: Sampling) -> Sampling:
        """The sampling with its defaults filled in."""
        most = limits.BATCH_FIGHTS if sampling.precision else self.usual_fights
        fights = most if sampling.fights is None else sampling.fights
        if not 1 <= fights <= limits.BATCH_FIGHTS:
            raise FistfulError(f"a batch has 1 to {limits.BATCH_FIGHTS:,} fights, not {fights:,}")
        seeds = sampling.seed, self.setups[0].scenario.seed, self.usual_seed, fresh_seed()
        return evolve(sampling, fights=fights, seed=next(seed for seed in seeds if seed is not None))

    def run(self, sampling: Sampling, workers: Workers) -> Generator[Update[A], None, None]:
        """The answer so far, several times a second. Closing this dismisses the workers."""
        with WorkerPool(workers) as pool:
            yield from self.updates(pool, **asdict(self.completed(sampling)))


@define(slots=False, eq=False)
class SameSeedsStudy(Study[A]):
    """A study that is answered from one batch of each setup, all on the same seeds."""

    setups: Sequence[Setup]
    measures: Sequence[Measure]
    paired: bool = False
    """Whether each setup is measured against the first, so that all must play the same fights."""
    noter: Noter | None = None

    @abstractmethod
    def answer(self, batches: Sequence[Batch]) -> A: ...

    def margin(self, batches: Sequence[Batch], index: int) -> float:
        """Half the width of the widest interval that rests on this setup, for `--precision` to judge."""
        asked, batch = self.measures[0], batches[index]
        if self.paired:
            return asked.change(batch.tally.differences[0]).margin / asked.unit(batches[0].mean().value)
        return batch.mean().margin / asked.unit(batch.mean().value)

    def in_doubt(self, batches: Sequence[Batch]) -> set[int]:
        """The setups of which more fights could change the answer."""
        return set(range(len(self.setups)))

    def updates(self, pool: WorkerPool, fights: int, seed: int, precision: float | None) -> Updates[A]:
        return Trial(self, fights, seed, precision).updates(pool)


class PlainBatch(SameSeedsStudy[Batch]):
    """Its answer is the batch of its last setup."""

    def answer(self, batches: Sequence[Batch]) -> Batch:
        return batches[-1]


def _next_check(fights: int) -> int:
    """The first count past `fights` at which a run may stop. They are at most a tenth apart."""
    step = max(100, 10 ** (len(str(fights)) - 2))
    return int(fights // step + 1) * int(step)


class Trial(Generic[A]):
    """One run of a study."""

    def __init__(self, study: SameSeedsStudy[A], fights: int, seed: int, precision: float | None) -> None:
        self._study, self._fights, self._seed, self._precision = study, fights, seed, precision
        self._active = set(range(len(study.setups)))
        self._spent, self._played, self._progress = 0.0, 0, 0.0
        nothing = tuple(Sums() for _ in study.measures)
        empty = Tally(measures=nothing, differences=nothing)
        self._batches: list[Batch] = []
        """Replaced whole after each lap, so an update is sound whenever the run is interrupted."""
        for setup in study.setups:  # another scenario may spell a team's name in its own way
            measures = [evolve(m, team=match(m.team, setup.teams) or m.team) for m in study.measures]
            self._batches.append(Batch(setup, seed, empty, False, measures))

    def _tasks(self, pool: WorkerPool) -> Iterator[WorkerTask]:
        start, study = 0, self._study
        while start < self._fights and (active := sorted(self._active)):
            size = 1
            if self._spent:
                seconds = min(TASK_SECONDS, LAP_SECONDS * pool.room / len(active))
                fair_share = (self._fights - start) * len(active) // pool.room
                size = min(int(seconds * self._played / self._spent), 4 * self._played, max(4, fair_share))
            stop = min(start + max(1, size), _next_check(start), self._fights)
            for index in active:
                setup, measures = study.setups[index], self._batches[index].measures
                task = WorkerTask(setup.parcel, self._seed, range(start, stop), measures, setup.bots)
                ends_lap = index == active[-1]
                yield task._replace(wants_rows=study.paired, noter=study.noter, label=(index, ends_lap))
            start = stop

    def _update(self) -> Update[A]:
        answer, first = partial(self._study.answer, self._batches), self._batches[0]
        return Update(answer, self._progress, first.fights > 0, first.finished)

    def updates(self, pool: WorkerPool) -> Updates[A]:
        yield self._update()
        lap: dict[int, Played] = {}
        for task, played in pool.map(play, self._tasks(pool)):
            self._spent, self._played = self._spent + played.seconds, self._played + played.tally.fights
            index, ends_lap = task.label
            if index in self._active:
                lap[index] = played
            if ends_lap and lap:
                self._finish_lap(lap, task.numbers.start, task.numbers.stop)
                lap = {}
            yield self._update()
            if not self._active:
                return

    def _finish_lap(self, lap: dict[int, Played], start: int, stop: int) -> None:
        study, batches = self._study, list(self._batches)
        reached, index = min((start + played.tally.fights, index) for index, played in lap.items())
        if reached < stop:
            explain(study.setups[index], self._seed, reached)
        for index, played in lap.items():
            tally = played.beside(lap[0]) if study.paired else played.tally
            batches[index] = evolve(batches[index], tally=batches[index].tally + tally)

        shares = dict.fromkeys(self._active, stop / self._fights)
        if precision := self._precision:
            for index, share in shares.items():
                shares[index] = max(share, (precision / max(1e-12, study.margin(batches, index))) ** 2)
        if stop in (_next_check(start), self._fights):
            wanting = {index for index, share in shares.items() if share < 1}
            if not (study.paired and wanting):
                self._active = wanting & study.in_doubt(batches)
        left = sum(max(0.0, 1 - shares[index]) for index in self._active) / len(batches)
        self._progress = max(self._progress, 1 - left)
        self._batches = batches if self._active else [evolve(batch, finished=True) for batch in batches]


def ask(study: Study[A], sampling: Sampling, workers: Workers) -> A:
    return deque(study.run(sampling, workers), maxlen=1).pop().answer()


class BatchStudy(PlainBatch):
    """A batch as it is asked for, which also checks what the scenario expects."""

    def __init__(self, setup: Setup, team: str | None = None, measures: Sequence[str] = ()) -> None:
        if len(measures) > limits.MEASURES:
            raise FistfulError(f"{len(measures)} measures is past the limit of {limits.MEASURES}")
        expect, team, party = setup.scenario.expect, team_named(team, setup), team_named(None, setup)
        asked = [Measure.parse(text, team, [setup.scenario]) for text in measures or [WIN]]
        expected = [Measure.parse(text, party, [setup.scenario]) for text in expect.get("measures", ())]
        super().__init__([setup], list(dict.fromkeys((*asked, *expected))))
        self.is_a_check = bool(expect.get("win_rate") or expected)
        if self.is_a_check:
            self.usual_fights, self.usual_seed = expect.get("fights", DEFAULT_FIGHTS), EXPECT_SEED

    def margin(self, batches: Sequence[Batch], index: int) -> float:
        batch, means = batches[0], batches[0].means.items()
        margins = [mean.margin / each.unit(mean.value) for each, mean in means if not each.is_win]
        return max(*margins, *(batch.rate(team).margin for team in batch.setup.teams), 0.0)


def run_batch(
    scenario: Scenario,
    fights: int | None = None,
    seed: int | None = None,
    *,
    bots: Chooser = choose,
    jobs: int | None = 1,
    team: str | None = None,
    measures: Sequence[str] = (),
) -> Batch:
    """Play a batch to its end. `fights` and `seed` default to what the scenario's `expect` calls for.

    With more than one job, `bots` must be something that `pickle` can send to another process.
    """
    study = BatchStudy(Setup(scenario, bots=bots), team, measures)
    return ask(study, Sampling(fights=fights, seed=seed), Workers(jobs))
