"""Playing one or more setups on the same seeds, until a question has its answer.

Nothing that is counted depends on who played which fights or when: results are taken in order, and the
choice of what to go on playing is made only at fixed counts.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from time import perf_counter
from typing import Any, Generic, NamedTuple, NoReturn, Protocol, TypeVar

from attrs import evolve, frozen

from fistful.sim.bots.autoplay import Chooser, play_out
from fistful.sim.bots.tactics import choose
from fistful.sim.engine.fight import Fight
from fistful.sim.lab.setup import Parcel, Setup
from fistful.sim.lab.stats import Estimate, paired_difference, wilson
from fistful.sim.lab.tally import Tally
from fistful.sim.lab.workers import Workers
from fistful.sim.model.dice import checked_seed, fresh_seed
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, InputError, Problem

DEFAULT_FIGHTS = 1000
TASK_SECONDS = 0.2
LAP_SECONDS = 1.0
"""A lap plays every setup on a stretch of seeds. A run that is stopped keeps its whole laps."""

Winners = tuple[str | None, str | None]


def fight_seed(seed: int, number: int) -> int:
    """The seed of a batch's fight, counted from 0. Batches with different seeds have no fight in common."""
    return checked_seed(seed * limits.BATCH_FIGHTS + number)


@frozen(kw_only=True)
class Effort:
    """How much to play. With both `fights` and `precision`, whichever is reached first."""

    fights: int | None = None
    precision: float | None = None
    seed: int | None = None


@frozen(kw_only=True)
class Results:
    seed: int
    tallies: tuple[Tally, ...]
    pairs: tuple[Counter[Winners], ...]
    """For each setup, how often each winner of the first setup's fight went with each winner of its own."""
    progress: float = 0.0
    finished: bool = False

    def rate(self, index: int, team: str | None) -> Estimate:
        return wilson(self.tallies[index].wins(team), self.tallies[index].fights)

    def change(self, index: int, before: str | None, after: str | None) -> Estimate:
        """A setup's rate of wins for `after`, less the first setup's for `before`. None is a draw."""
        pairs = self.pairs[index]
        gained = sum(count for (was, now), count in pairs.items() if was != before and now == after)
        lost = sum(count for (was, now), count in pairs.items() if was == before and now != after)
        return paired_difference(gained, lost, pairs.total())


class Answer(Protocol):
    def fields(self) -> dict[str, Any]:
        """As `--json` prints it."""

    def rows(self) -> list[dict[str, Any]]:
        """As `--csv` writes it."""


A = TypeVar("A", bound=Answer, covariant=True)


class Question(ABC, Generic[A]):
    setups: Sequence[Setup]
    paired = False
    """Whether each setup is measured against the first, so that all must play the same fights."""

    @abstractmethod
    def answer(self, results: Results) -> A: ...

    def margin(self, results: Results, index: int) -> float:
        """Half the width of the widest interval that rests on this setup."""
        return max(results.rate(index, team).margin for team in self.setups[index].teams)

    def in_doubt(self, results: Results) -> set[int]:
        """The setups of which more fights could change the answer."""
        return set(range(len(self.setups)))

    def completed(self, effort: Effort) -> Effort:
        """The effort with its defaults filled in."""
        seeds = (effort.seed, self.setups[0].scenario.seed, fresh_seed())
        most = limits.BATCH_FIGHTS if effort.precision else DEFAULT_FIGHTS
        fights = most if effort.fights is None else effort.fights
        return evolve(effort, fights=fights, seed=next(seed for seed in seeds if seed is not None))


class _Task(NamedTuple):
    setup: int
    parcel: Parcel
    seed: int
    start: int
    stop: int
    bots: Chooser
    ends_lap: bool


class _Played(NamedTuple):
    tally: Tally
    winners: list[str | None]
    """These end early at a fight that could not be played."""
    seconds: float


def _play(task: _Task) -> _Played:
    scenario, tally, winners = task.parcel.open(), Tally(), []
    began = perf_counter()
    for number in range(task.start, task.stop):
        try:
            fight = play_out(Fight(scenario, fight_seed(task.seed, number)), bots=task.bots)
        except FistfulError:
            break
        tally.add(number, fight)
        winners.append(fight.state.winner)
    return _Played(tally, winners, perf_counter() - began)


def _explain(setup: Setup, seed: int, bots: Chooser) -> NoReturn:
    """Play a fight that failed again here, where the scenario knows its file and lines."""
    where = f"(with {setup.label}, on seed {seed})" if setup.label else f"(on seed {seed})"
    try:
        play_out(Fight(setup.scenario, seed), bots=bots)
    except InputError as error:
        raise InputError(*(evolve(p, message=f"{p.message} {where}") for p in error.problems)) from None
    except FistfulError as error:
        raise InputError(Problem(setup.source, None, f"{error} {where}")) from error
    raise FistfulError(f"a fight failed once and not when played again {where}")


def _next_check(fights: int) -> int:
    """The first count past `fights` at which a run may stop. They are at most a tenth apart."""
    step = max(100, 10 ** (len(str(fights)) - 2))
    return int(fights // step + 1) * int(step)


class Trial:
    """Iterate over `run()` for the results so far, several times a second. The last are `finished`."""

    def __init__(self, question: Question[Any], effort: Effort, bots: Chooser = choose) -> None:
        effort = question.completed(effort)
        assert effort.fights is not None and effort.seed is not None
        if not 1 <= effort.fights <= limits.BATCH_FIGHTS:
            raise FistfulError(f"a batch has 1 to {limits.BATCH_FIGHTS:,} fights, not {effort.fights:,}")
        self._question, self._bots = question, bots
        self._fights, self._precision = effort.fights, effort.precision
        self._active = set(range(len(question.setups)))
        self._spent, self._played = 0.0, 0
        self.results = Results(
            seed=effort.seed,
            tallies=tuple(Tally() for _ in question.setups),
            pairs=tuple(Counter() for _ in question.setups),
        )
        """Replaced whole after each lap, so it is sound whenever the run is interrupted."""

    def _tasks(self, room: int) -> Iterator[_Task]:
        start, setups = 0, self._question.setups
        while start < self._fights and (active := sorted(self._active)):
            size = 1
            if self._spent:
                seconds = min(TASK_SECONDS, LAP_SECONDS * room / len(active))
                fair_share = (self._fights - start) * len(active) // room
                size = min(int(seconds * self._played / self._spent), 4 * self._played, max(4, fair_share))
            stop = min(start + max(1, size), _next_check(start), self._fights)
            for index in active:
                parcel = setups[index].parcel
                yield _Task(index, parcel, self.results.seed, start, stop, self._bots, index == active[-1])
            start = stop

    def run(self, workers: Workers) -> Generator[Results, None, None]:
        lap: dict[int, _Played] = {}
        with closing(workers.map(_play, self._tasks)) as done:
            for task, played in done:
                self._spent, self._played = self._spent + played.seconds, self._played + played.tally.fights
                if task.setup in self._active:
                    lap[task.setup] = played
                if task.ends_lap:
                    self._finish_lap(lap, task.start, task.stop)
                    lap = {}
                if self.results.finished:
                    break
                yield self.results
        yield self.results

    def _finish_lap(self, lap: dict[int, _Played], start: int, stop: int) -> None:
        question, results = self._question, self.results
        reached, index = min((start + len(played.winners), index) for index, played in lap.items())
        if reached < stop:
            _explain(question.setups[index], fight_seed(results.seed, reached), self._bots)
        tallies, pairs = list(results.tallies), list(results.pairs)
        for index, played in lap.items():
            tallies[index] = tallies[index] + played.tally
            if question.paired:
                pairs[index] = pairs[index] + Counter(zip(lap[0].winners, played.winners, strict=True))
        results = evolve(results, tallies=tuple(tallies), pairs=tuple(pairs))

        shares = dict.fromkeys(self._active, stop / self._fights)
        if self._precision:
            shares = {
                index: max(share, (self._precision / question.margin(results, index)) ** 2)
                for index, share in shares.items()
            }
        if stop in (_next_check(start), self._fights):
            wanting = {index for index, share in shares.items() if share < 1}
            if not (question.paired and wanting):
                self._active = wanting & question.in_doubt(results)
        left = sum(max(0.0, 1 - shares[index]) for index in self._active) / len(question.setups)
        self.results = evolve(results, progress=max(results.progress, 1 - left), finished=not self._active)


def ask(question: Question[A], effort: Effort, workers: Workers, bots: Chooser = choose) -> A:
    trial = Trial(question, effort, bots)
    for _ in trial.run(workers):
        pass
    return question.answer(trial.results)
