"""A win rate over a range of values, and the value that comes closest to a target."""

from collections.abc import Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from attrs import frozen

from fistful.sim.lab.batch import Batch, rate_columns
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import Estimate
from fistful.sim.lab.trials import A, Question, Results
from fistful.sim.lab.variations import Axis, plain
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import fold

CAUTION = 1.6
"""Widens intervals to about 99.8% before a value is ruled out, since it is looked at many times."""


class Sample(NamedTuple):
    values: tuple[str, ...]
    """One for each axis."""
    batch: Batch
    rate: Estimate


@frozen
class Sweep:
    axes: Sequence[Axis]
    team: str
    samples: Sequence[Sample]
    """With two axes, the second changes fastest."""

    def fields(self) -> dict[str, Any]:
        first = self.samples[0].batch
        return {
            "vary": [axis.path for axis in self.axes],
            "team": self.team,
            "seed": first.seed,
            "interrupted": not first.finished,
            "points": [
                {"values": list(map(plain, values)), "win_rate": rate.value, **batch.summary()}
                for values, batch, rate in self.samples
            ],
        }

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                **{axis.path: _cell(value) for axis, value in zip(self.axes, values, strict=True)},
                "team": self.team,
                **rate_columns("win_rate", rate),
                "draw_rate": batch.rate(None).value,
                "fights": batch.fights,
                "mean_rounds": batch.mean_rounds,
            }
            for values, batch, rate in self.samples
        ]


def _cell(value: str) -> int | str:
    return number if type(number := plain(value)) is int else value


class _OverValues(Question[A]):
    def __init__(self, base: Setup, axes: Sequence[Axis], team: str | None) -> None:
        if not 1 <= len(axes) <= 2:
            raise FistfulError("give --vary once for a curve, or twice for a heat map")
        if len({fold(axis.path) for axis in axes}) < len(axes):
            raise FistfulError(f"{axes[0].path} is varied twice; give its values in one --vary")
        if (size := prod(len(axis.values) for axis in axes)) > limits.VARIATIONS:
            raise FistfulError(f"{size:,} pairs of values is past the limit of {limits.VARIATIONS}")
        self._axes, self._grid = axes, list(product(*(axis.values for axis in axes)))
        self.setups = [base.varied(map(Axis.setting, axes, values)) for values in self._grid]
        self._team = team_named(team, [base, *self.setups])

    def margin(self, results: Results, index: int) -> float:
        return results.rate(index, self._team).margin

    def _sweep(self, results: Results) -> Sweep:
        samples = [
            Sample(values, Batch.of(setup, results, index), results.rate(index, self._team))
            for index, (values, setup) in enumerate(zip(self._grid, self.setups, strict=True))
        ]
        return Sweep(self._axes, self._team, samples)


class HowItVaries(_OverValues[Sweep]):
    def answer(self, results: Results) -> Sweep:
        return self._sweep(results)


@frozen
class Balance:
    sweep: Sweep
    target: float

    @property
    def best(self) -> Sample:
        return min(self.sweep.samples, key=lambda s: (abs(s.rate.value - self.target), -s.batch.fights))

    @property
    def on_target(self) -> list[Sample]:
        """The values whose interval holds the target."""
        return [s for s in self.sweep.samples if s.rate.low <= self.target <= s.rate.high]

    def fields(self) -> dict[str, Any]:
        best = self.best
        return {
            "value": plain(best.values[0]),
            "win_rate": best.rate.value,
            "interval": best.rate.interval,
            "target": self.target,
            "on_target": best in self.on_target,
            **self.sweep.fields(),
        }

    def rows(self) -> list[dict[str, Any]]:
        best = self.best
        return [
            {**row, "closest": sample is best}
            for row, sample in zip(self.sweep.rows(), self.sweep.samples, strict=True)
        ]


class WhatBalancesIt(_OverValues[Balance]):
    """Every value is tried, since a win rate need not rise or fall steadily. Hopeless ones stop early."""

    def __init__(self, base: Setup, axis: Axis, team: str | None, target: float) -> None:
        super().__init__(base, [axis], team)
        self._target = target

    def in_doubt(self, results: Results) -> set[int]:
        rates = [results.rate(index, self._team) for index in range(len(self.setups))]
        gaps = [(abs((rate.low + rate.high) / 2 - self._target), CAUTION * rate.margin) for rate in rates]
        at_worst = min(gap + slack for gap, slack in gaps)
        return {index for index, (gap, slack) in enumerate(gaps) if gap - slack <= at_worst}

    def answer(self, results: Results) -> Balance:
        return Balance(self._sweep(results), self._target)
