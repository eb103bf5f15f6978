"""Before and after on the same seeds: for one change, or for one more point in each number on a sheet."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import frozen

from fistful.sim.lab.batch import Batch, rate_columns
from fistful.sim.lab.setup import Boost, Setup
from fistful.sim.lab.stats import Estimate
from fistful.sim.lab.trials import Question, Results
from fistful.sim.rules.registry import game_named
from fistful.sim.util.words import match


class Shift(NamedTuple):
    """A rate before and after."""

    label: str
    before: Estimate
    after: Estimate
    change: Estimate

    def fields(self) -> dict[str, Any]:
        return {
            "before": self.before.value,
            "after": self.after.value,
            "change": self.change.value,
            "interval": self.change.interval,
            "beyond_noise": self.change.beyond_noise,
        }

    def columns(self) -> dict[str, Any]:
        return {
            "before": self.before.value,
            "after": self.after.value,
            **rate_columns("change", self.change),
            "beyond_noise": self.change.beyond_noise,
        }


def _shift(results: Results, index: int, label: str, before: str | None, after: str | None) -> Shift:
    return Shift(
        label, results.rate(0, before), results.rate(index, after), results.change(index, before, after)
    )


@frozen
class Comparison:
    before: Batch
    after: Batch
    teams: Sequence[Shift]
    draws: Shift
    flipped: int
    """The seeds on which the result differs."""

    @property
    def beyond_noise(self) -> bool:
        return any(shift.change.beyond_noise for shift in (*self.teams, self.draws))

    def fields(self) -> dict[str, Any]:
        return {
            "fights": self.before.fights,
            "seed": self.before.seed,
            "interrupted": not self.before.finished,
            "before": self.before.summary(),
            "after": self.after.summary(),
            "win": {shift.label: shift.fields() for shift in self.teams},
            "draw": self.draws.fields(),
            "flipped": self.flipped,
            "beyond_noise": self.beyond_noise,
        }

    def rows(self) -> list[dict[str, Any]]:
        results = [*(("win", shift.label, shift) for shift in self.teams), ("draw", None, self.draws)]
        return [
            {"result": result, "team": team, **shift.columns(), "fights": self.before.fights}
            for result, team, shift in results
        ]


class WhatChanges(Question[Comparison]):
    paired = True

    def __init__(self, before: Setup, after: Setup) -> None:
        self.setups = [before, after]
        self._twins = {team: match(team, after.teams) or team for team in before.teams}
        self._twins |= {team: team for team in after.teams if team not in self._twins.values()}

    def _teams(self, results: Results) -> list[Shift]:
        return [_shift(results, 1, team, team, twin) for team, twin in self._twins.items()]

    def margin(self, results: Results, index: int) -> float:
        return max(shift.change.margin for shift in self._teams(results))

    def answer(self, results: Results) -> Comparison:
        before, after = (Batch.of(setup, results, index) for index, setup in enumerate(self.setups))
        flipped = sum(
            n for (was, now), n in results.pairs[1].items() if self._twins.get(was or "", was) != now
        )
        return Comparison(
            before, after, self._teams(results), _shift(results, 1, "draw", None, None), flipped
        )


@frozen
class Worth:
    names: Sequence[str]
    team: str
    base: Batch
    points: Sequence[Shift]
    """The most valuable first."""

    def fields(self) -> dict[str, Any]:
        return {
            "fighters": list(self.names),
            "team": self.team,
            "fights": self.base.fights,
            "seed": self.base.seed,
            "interrupted": not self.base.finished,
            "win_rate": self.base.rate(self.team).value,
            "points": [{"point": shift.label, **shift.fields()} for shift in self.points],
        }

    def rows(self) -> list[dict[str, Any]]:
        return [
            {"point": shift.label, **shift.columns(), "fights": self.base.fights} for shift in self.points
        ]


class WhatAPointIsWorth(Question[Worth]):
    paired = True

    def __init__(self, base: Setup, fighter: str | None) -> None:
        self._names = base.fighters(fighter)
        sheet = next(sheet for sheet in base.scenario.fighters if sheet.name == self._names[0])
        self._team = sheet.team
        self._points = list(game_named(base.scenario.ruleset).workshop().points(sheet))
        self.setups = [base, *(base.boosted(Boost(self._names, point)) for point in self._points)]

    def margin(self, results: Results, index: int) -> float:
        return results.change(index, self._team, self._team).margin

    def answer(self, results: Results) -> Worth:
        points = [
            _shift(results, index, point.label, self._team, self._team)
            for index, point in enumerate(self._points, 1)
        ]
        points.sort(key=lambda shift: -shift.change.value)
        return Worth(self._names, self._team, Batch.of(self.setups[0], results), points)
