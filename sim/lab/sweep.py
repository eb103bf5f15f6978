"""A measure over a range of values, and the value that comes closest to a target."""

from collections.abc import Sequence
from functools import partial
from itertools import product
from math import prod
from typing import Any, NamedTuple

from attrs import evolve, frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.measures import Measure, watched
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import RISK, Estimate, is_pinned, z_for
from fistful.sim.lab.study import A, PlainBatch, SameSeedsStudy, Update, Updates, other_seed
from fistful.sim.lab.variations import Axis, parse_axis, parse_target, plain
from fistful.sim.lab.workers import WorkerPool
from fistful.sim.scenario.nodes import Node, Origin, Report, from_plain
from fistful.sim.scenario.overrides import awkward_names
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import fold

CAUTION = 1.6
"""Widens intervals to about 99.8% before a value is ruled out, since it is looked at many times."""


class Sample(NamedTuple):
    values: tuple[str, ...]
    """One for each axis."""
    batch: Batch

    @property
    def rate(self) -> Estimate:
        """Of wins."""
        return self.batch.rate(self.batch.team)

    def fields(self) -> dict[str, Any]:
        means = {"measure": self.batch.mean().fields(), "measures": self.batch.measure_fields()}
        values = list(map(plain, self.values))
        return {"values": values, "win_rate": self.rate.value, **self.batch.summary(), **means}

    def columns(self) -> dict[str, Any]:
        batch, draws = self.batch, self.batch.rate(None).value
        usual = {"draw_rate": draws, "fights": batch.fights, "mean_rounds": batch.mean_rounds}
        asked = {} if batch.measures[0].is_win else batch.mean().columns("measure", "measure_")
        return {"team": batch.team} | self.rate.columns("win_rate") | usual | asked


@frozen
class Sweep:
    axes: Sequence[Axis]
    measures: Sequence[Measure]
    """The one that was asked for, and then those that are always watched."""
    samples: Sequence[Sample]
    """With two axes, the second changes fastest."""

    @property
    def pinned(self) -> bool:
        return self.measures[0].is_win and is_pinned(*(sample.rate.value for sample in self.samples))

    @property
    def mover(self) -> int | None:
        """Where the win rate is pinned: the first watched measure that differs beyond noise, by its place."""
        z = z_for(RISK / (len(self.measures) * len(self.samples) * 2))
        for nth in range(1, len(self.measures)) if self.pinned else ():
            means = [sample.batch.mean(nth, z) for sample in self.samples]
            if max(mean.low for mean in means) > min(mean.high for mean in means):
                return nth
        return None

    def fields(self) -> dict[str, Any]:
        paths, points = [axis.path for axis in self.axes], [sample.fields() for sample in self.samples]
        return {"vary": paths, **self.samples[0].batch.origin(), "pinned": self.pinned, "points": points}

    def rows(self) -> list[dict[str, Any]]:
        paths = [axis.path for axis in self.axes]
        return [dict(zip(paths, map(cell, s.values), strict=True)) | s.columns() for s in self.samples]


def cell(value: str) -> int | str:
    return number if type(number := plain(value)) is int else value


class _OverValues(SameSeedsStudy[A]):
    def __init__(
        self, base: Setup, vary: Sequence[str], team: str | None, measure: str | None = None
    ) -> None:
        names = awkward_names(from_plain(base.scenario.document, Node(None, "", Origin("")), Report()))
        axes = [parse_axis(text, names) for text in vary]
        if not 1 <= len(axes) <= 2:
            raise FistfulError("give --vary once for a curve, or twice for a heat map")
        if len({fold(axis.path) for axis in axes}) < len(axes):
            raise FistfulError(f"{axes[0].path} is varied twice; give its values in one --vary")
        if (size := prod(len(axis.values) for axis in axes)) > limits.VARIATIONS:
            raise FistfulError(f"{size:,} pairs of values is past the limit of {limits.VARIATIONS}")
        self._axes, self._grid = axes, list(product(*(axis.values for axis in axes)))
        setups = [base.varied(map(Axis.setting, axes, values)) for values in self._grid]
        super().__init__(setups, watched(measure, team_named(team, base, *setups), *setups))

    def warnings(self) -> list[Problem]:
        texts = {axis: str(axis) for axis in self._axes}
        typed = {axis.setting(value): text for axis, text in texts.items() for value in axis.values}
        return Setup.warnings(*self.setups, typed=typed)

    def _sweep(self, batches: Sequence[Batch]) -> Sweep:
        return Sweep(self._axes, self.measures, list(map(Sample, self._grid, batches)))


class SweepStudy(_OverValues[Sweep]):
    def answer(self, batches: Sequence[Batch]) -> Sweep:
        return self._sweep(batches)


@frozen
class Balance:
    sweep: Sweep
    target: float
    fresh: Batch | None = None
    """The best value again, on other seeds. The fights that chose it flatter it."""

    @property
    def best(self) -> Sample:
        most_played = sorted(self.sweep.samples, key=lambda sample: -sample.batch.fights)
        return min(most_played, key=lambda sample: abs(sample.batch.mean().value - self.target))

    def holds(self, mean: Estimate) -> bool:
        return mean.low <= self.target <= mean.high

    def fields(self) -> dict[str, Any]:
        best, fresh = self.best, self.fresh
        return {
            "value": plain(best.values[0]),
            "win_rate": best.rate.value,
            "interval": best.rate.interval,
            "target": self.target,
            "on_target": self.holds(best.batch.mean()),
            **self.sweep.fields(),
            "interrupted": not (fresh and fresh.finished),
            "measure": fresh and fresh.mean().fields(),
            "fresh": fresh and {"seed": fresh.seed, "on_target": self.holds(fresh.mean()), **fresh.summary()},
        }

    def rows(self) -> list[dict[str, Any]]:
        best, fresh = self.best, self.fresh and self.fresh.mean().value
        return [
            {**row, "closest": sample is best, "fresh": fresh if sample is best else None}
            for row, sample in zip(self.sweep.rows(), self.sweep.samples, strict=True)
        ]


class BalanceStudy(_OverValues[Balance]):
    """Every value is tried, since a measure need not rise or fall steadily. Hopeless ones stop early."""

    def __init__(
        self, base: Setup, vary: str, team: str | None, target: str | None, measure: str | None = None
    ) -> None:
        super().__init__(base, [vary], team, measure)
        self._target = parse_target(target, self.measures[0], asked=measure is not None)

    def in_doubt(self, batches: Sequence[Batch]) -> set[int]:
        means = map(Batch.mean, batches)
        gaps = [(abs((mean.low + mean.high) / 2 - self._target), CAUTION * mean.margin) for mean in means]
        at_worst = min(gap + slack for gap, slack in gaps)
        return {index for index, (gap, slack) in enumerate(gaps) if gap - slack <= at_worst}

    def answer(self, batches: Sequence[Batch]) -> Balance:
        return Balance(self._sweep(batches), self._target)

    def updates(self, pool: WorkerPool, fights: int, seed: int, precision: float | None) -> Updates[Balance]:
        searching = len(self.setups) / (len(self.setups) + 1)
        for update in super().updates(pool, fights, seed, precision):
            yield update._replace(progress=searching * update.progress, finished=False)
        found = update.answer()
        chosen = found.best.batch
        confirmation = PlainBatch([chosen.setup], self.measures[:1])
        for again in confirmation.updates(pool, chosen.fights, other_seed(seed), None):
            if again.begun:
                progress = 1 - (1 - searching) * (1 - again.progress)
                yield Update(partial(evolve, found, fresh=again.answer()), progress, finished=again.finished)
