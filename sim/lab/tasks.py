"""Playing a stretch of one setup's fights, as a worker does."""

from collections import Counter
from collections.abc import Sequence
from time import perf_counter
from typing import Any, NamedTuple, NoReturn

from attrs import evolve

from fistful.sim.bots.autoplay import Chooser, play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.lab.measures import Measure
from fistful.sim.lab.setup import PackedScenario, Setup
from fistful.sim.lab.stats import Exact, Sums
from fistful.sim.lab.tally import Noter, Scorer, Tally
from fistful.sim.model.dice import checked_seed
from fistful.sim.util import limits, memo
from fistful.sim.util.errors import FistfulError, InputError, Problem


def fight_seed(seed: int, number: int) -> int:
    """The seed of a batch's fight, counted from 0. Batches with different seeds have no fight in common."""
    return checked_seed(seed * limits.BATCH_FIGHTS + number)


class WorkerTask(NamedTuple):
    parcel: PackedScenario
    seed: int
    numbers: range
    measures: Sequence[Measure]
    bots: Chooser
    wants_rows: bool = False
    noter: Noter | None = None
    label: Any = None
    """For whoever set the task."""


class FightRow(NamedTuple):
    """One fight, to set beside another on the same seed."""

    winner: str | None
    fingerprint: int
    values: list[Exact]


class Played(NamedTuple):
    tally: Tally
    """It ends early at a fight that could not be played."""
    rows: list[FightRow]
    seconds: float

    def beside(self, first: "Played") -> Tally:
        """The tally, with how each fight differs from the first setup's on the same seed."""
        pairs = list(zip(first.rows, self.rows, strict=True))
        unlike = [(was.values, now.values) for was, now in pairs if was != now]
        alike = Sums.of(Counter({0: len(pairs) - len(unlike)}))
        differences = (
            alike + Sums.of([0 if now[nth] == was[nth] else now[nth] - was[nth] for was, now in unlike])
            for nth in range(len(self.tally.measures))
        )
        winners = Counter((was.winner, now.winner) for was, now in pairs)
        return evolve(self.tally, winner_pairs=winners, differences=tuple(differences), unlike=len(unlike))


def play(task: WorkerTask) -> Played:
    scenario, began = task.parcel.open(), perf_counter()
    scorer, values, rows = Scorer(scenario), [], []
    with memo.seldom_sweeping():
        for number in task.numbers:
            try:
                fight = Fight(scenario, fight_seed(task.seed, number))
                play_out(fight, bots=task.bots, hurry=task.noter is None)
            except FistfulError:
                break
            end = scorer.add(number, fight)
            values.append([measure(end) for measure in task.measures])
            if task.wants_rows:
                rows.append(FightRow(end.winner, end.fingerprint, values[-1]))
            if task.noter:
                scorer.tally.notes.update(task.noter(fight, end))
    tally = scorer.total()
    tally.measures = tuple(Sums.of([row[nth] for row in values]) for nth in range(len(task.measures)))
    return Played(tally, rows, perf_counter() - began)


def explain(setup: Setup, batch_seed: int, number: int) -> NoReturn:
    """Play a fight that failed again here, where the scenario knows its file and lines."""
    seed = fight_seed(batch_seed, number)
    where = f"(with {setup.label}, on seed {seed})" if setup.label else f"(on seed {seed})"
    try:
        play_out(Fight(setup.scenario, seed), bots=setup.bots)
    except InputError as error:
        raise InputError(*(evolve(p, message=f"{p.message} {where}") for p in error.problems)) from None
    except FistfulError as error:
        raise InputError(Problem(setup.source, None, f"{error} {where}")) from error
    raise FistfulError(f"a fight failed once and not when played again {where}")
