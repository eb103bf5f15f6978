"""The reports of `sweep` and `balance`."""

from functools import partial
from itertools import pairwise
from math import ceil, floor

from rich.console import RenderableType

from fistful.sim.lab.figures import amount, interval, share, size, subject, with_interval
from fistful.sim.lab.stats import Estimate
from fistful.sim.lab.sweep import Balance, Sample, Sweep
from fistful.sim.lab.variations import plain
from fistful.sim.util.words import listed
from fistful.tui.reports.batch import heading
from fistful.tui.reports.charts import Bar, Curve, Heat, HeatMap
from fistful.tui.reports.layout import page, table, titled, words


class _Series:
    """One measure of a sweep, on a scale that holds all its intervals."""

    def __init__(self, sweep: Sweep, nth: int = 0, target: float | None = None) -> None:
        self._sweep, self._target, self._measure = sweep, target, sweep.measures[nth]
        self._means = [sample.batch.mean(nth) for sample in sweep.samples]
        ends = [0.0, target or 0.0, *(end for mean in self._means for end in mean.interval)]
        self._low, self._high = floor(min(ends)), max(1, ceil(max(ends) - 1e-9))

    def _place(self, value: float) -> float:
        return min(1.0, (value - self._low) / (self._high - self._low))

    def table(self, best: Sample | None = None) -> RenderableType:
        measure, rows = self._measure, []
        for sample, mean in zip(self._sweep.samples, self._means, strict=True):
            name = sample.values[0] + (" <" if sample is best else "")
            asked = amount(mean.value, measure), interval(mean, measure)
            wins = () if measure.is_win else (share(sample.rate.value),)
            usual = share(sample.batch.rate(None).value), f"{sample.batch.mean_rounds:.1f}"
            rows.append((name, *asked, *wins, *usual, Bar(self._place(mean.value))))
        heads = ("Wins", "95% interval") if measure.is_win else ("Mean", "95% interval", "Wins")
        return table((self._sweep.axes[0].path.rpartition(".")[2], *heads, "Draws", "Rounds", ""), rows)

    def curve(self) -> RenderableType | None:
        """Only for numbers that are evenly spaced: a line through anything else would mislead."""
        values = self._sweep.axes[0].values
        numbers = [number for number in map(plain, values) if type(number) is int]
        steps = {after - before for before, after in pairwise(numbers)}
        if len(numbers) < max(3, len(values)) or len(steps) > 1:
            return None
        levels = self._low, (self._low + self._high) / 2, self._high
        ticks = [f"{level:.0%}" if self._measure.is_share else f"{level:g}" for level in levels]
        target = None if self._target is None else self._place(self._target)
        return Curve(values, [Estimate(*map(self._place, mean)) for mean in self._means], target, ticks)

    def chart(self) -> RenderableType:
        if len(self._sweep.axes) == 1:
            return page(self.curve(), self.table())
        (down, across), measure = self._sweep.axes, self._measure
        written = partial(share, places=0) if measure.is_share else partial(amount, measure=measure)
        heat = (Heat(written(mean.value).rjust(4), self._place(mean.value)) for mean in self._means)
        margin = size(max(mean.margin for mean in self._means), measure)
        cells = [[next(heat) for _ in across.values] for _ in down.values]
        note = words(f"Each is good to about {margin} either way (95%).", "dim")
        return page(HeatMap(down.values, across.values, cells), note)


def _heading(sweep: Sweep) -> RenderableType:
    return heading([sample.batch for sample in sweep.samples], subject(sweep.measures[0]))


def _if_pinned(sweep: Sweep) -> RenderableType | None:
    if not sweep.pinned:
        return None
    said, nth = f"The win rate is pinned near {round(sweep.samples[0].rate.value):.0%}.", sweep.mover
    if nth is None:
        return f"{said} Deaths, HP, MP and rounds show no clear change either; try more fights."
    said += f" What moves is {subject(sweep.measures[nth])}:"
    return page(words(said, "bold"), _Series(sweep, nth).chart())


def sweep_report(sweep: Sweep) -> RenderableType:
    paths = [axis.path for axis in sweep.axes]
    varied = f"Down: {paths[0]}. Across: {paths[1]}." if paths[1:] else f"As {paths[0]} varies:"
    return page(_heading(sweep), varied, _Series(sweep).chart(), _if_pinned(sweep))


def _advice(balance: Balance, mean: Estimate, target: str) -> str:
    sweep, best = balance.sweep, balance.best
    means = [sample.batch.mean().value for sample in sweep.samples]
    others = [s.values[0] for s in sweep.samples if balance.holds(s.batch.mean()) and s is not best]
    if balance.holds(mean):
        also = f", and so {'are' if others[1:] else 'is'} {listed(others)}" if others else ""
        return f"That is within noise of {target}{also}."
    if balance.holds(best.batch.mean()):
        return f"It came nearer to {target} in the fights that chose it, which may have been luck; play more."
    if min(means) < balance.target < max(means):
        return f"These steps are too coarse to give {target}. Keep this one, and balance something finer."
    side = "less" if max(means) < balance.target else "more"
    verb = "wins" if sweep.measures[0].is_win else "gives"
    return f"Every value {verb} {side} than {target}. Widen the range, or vary something else."


def balance_report(balance: Balance) -> RenderableType:
    sweep, best, fresh = balance.sweep, balance.best, balance.fresh
    measure, mean = sweep.measures[0], (fresh or best.batch).mean()
    target = f"{100 * balance.target:g}%" if measure.is_share else f"{balance.target:g}"
    seeds = f"On {fresh.fights:,} fresh fights," if fresh else "So far,"
    saying = f"{measure.team} wins" if measure.is_win else f"{subject(measure)} is"
    result = f"{seeds} {saying} {with_interval(mean, measure)}. {_advice(balance, mean, target)}"
    verdict = titled(f"Closest to {target}: {sweep.axes[0].setting(best.values[0])}", result)
    series = _Series(sweep, target=balance.target)
    return page(_heading(sweep), verdict, series.curve(), series.table(best), _if_pinned(sweep))
