"""Before and after a change, on the same seeds."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import evolve, frozen

from fistful.sim.lab.batch import Batch, rate_columns
from fistful.sim.lab.costs import is_pinned
from fistful.sim.lab.measures import Measure, watched
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import RISK, Estimate, Sums, beyond_noise
from fistful.sim.lab.trials import Question, Results
from fistful.sim.util.words import match

SIDE_RISK = RISK / 5
"""The part of the risk that goes to measures which nobody asked about. The rest goes to what was asked."""


class Shift(NamedTuple):
    """A rate or a mean, before and after."""

    label: str
    before: Estimate
    after: Estimate
    change: Estimate
    differences: Sums
    measure: Measure | None = None
    """None for a rate of wins or draws."""
    beyond_noise: bool = False
    """Judged together with the other shifts of its answer, so an interval that leaves out 0 may not do."""

    def fields(self) -> dict[str, Any]:
        return {
            "before": self.before.value,
            "after": self.after.value,
            "change": self.change.value,
            "interval": self.change.interval,
            "beyond_noise": self.beyond_noise,
        }

    def columns(self) -> dict[str, Any]:
        return {
            "before": self.before.value,
            "after": self.after.value,
            **rate_columns("change", self.change),
            "beyond_noise": self.beyond_noise,
        }


def rate_shift(results: Results, index: int, label: str, before: str | None, after: str | None) -> Shift:
    pairs, rates = results.pairs[index], (results.rate(0, before), results.rate(index, after))
    return Shift(label, *rates, pairs.change(before, after), pairs.swings(before, after))


def measure_shift(results: Results, index: int, label: str, measure: Measure, nth: int) -> Shift:
    before, after = (measure.estimate(results.tallies[each].measures[nth]) for each in (0, index))
    differences = results.pairs[index].differences[nth]
    return Shift(label, before, after, measure.change(differences), differences, measure)


def judged(shifts: Sequence[Shift], risk: float) -> list[Shift]:
    verdicts = beyond_noise([shift.differences for shift in shifts], risk)
    return [shift._replace(beyond_noise=verdict) for shift, verdict in zip(shifts, verdicts, strict=True)]


def by_team(shifts: Sequence[Shift]) -> dict[str, dict[str, Any]]:
    """The fields of some measures' shifts."""
    found: dict[str, dict[str, Any]] = {}
    for shift in shifts:
        assert shift.measure
        found.setdefault(shift.measure.team, {})[shift.label] = shift.fields()
    return found


@frozen
class Comparison:
    before: Batch
    after: Batch
    teams: Sequence[Shift]
    draws: Shift
    measure: Shift
    others: Sequence[Shift]
    """The measures that are always watched."""
    flipped: int
    """The seeds on which the winner differs."""
    unlike: int
    """The seeds on which the ending differs in any way."""

    @property
    def beyond_noise(self) -> bool:
        return any(shift.beyond_noise for shift in (*self.teams, self.draws, self.measure, *self.others))

    @property
    def pinned(self) -> bool:
        team = self.before.measures[0].team
        return any(s.label == team and is_pinned(s.before.value, s.after.value) for s in self.teams)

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
            "team": self.before.measures[0].team,
            "measure": self.measure.fields(),
            "teams": by_team(self.others),
            "unlike": self.unlike,
            "pinned": self.pinned,
        }

    def rows(self) -> list[dict[str, Any]]:
        results = [*(("win", shift.label, shift) for shift in self.teams), ("draw", None, self.draws)]
        if not (asked := self.before.measures[0]).is_win:
            results.append((asked.text, asked.team, self.measure))
        return [
            {"result": result, "team": team, **shift.columns(), "fights": self.before.fights}
            for result, team, shift in results
        ]


class WhatChanges(Question[Comparison]):
    paired = True

    def __init__(
        self, before: Setup, after: Setup, team: str | None = None, measure: str | None = None
    ) -> None:
        self.setups = [before, after]
        self._twins = {team: match(team, after.teams) or team for team in before.teams}
        self._twins |= {team: team for team in after.teams if team not in self._twins.values()}
        self.measures = watched(measure, team_named(team, self.setups), [before.scenario, after.scenario])
        self._measures_after = [evolve(each, team=self._twins[each.team]) for each in self.measures]

    def measures_of(self, index: int) -> Sequence[Measure]:
        return self._measures_after if index else self.measures

    def margin(self, results: Results, index: int) -> float:
        asked = self.measures[0]
        if asked.is_win:
            return max(results.pairs[1].change(*twins).margin for twins in self._twins.items())
        shift = measure_shift(results, 1, asked.text, asked, 0)
        return shift.change.margin / asked.unit(shift.before.value)

    def answer(self, results: Results) -> Comparison:
        rates = [rate_shift(results, 1, team, team, twin) for team, twin in self._twins.items()]
        rates.append(rate_shift(results, 1, "draw", None, None))
        asked, *others = (measure_shift(results, 1, m.text, m, nth) for nth, m in enumerate(self.measures))
        mirrored = len(rates) == 3 and not rates[-1].differences.nonzero  # two teams' changes are then one
        tested = rates[1:] if mirrored else rates
        if self.measures[0].is_win:
            tested, others = judged(tested, RISK - SIDE_RISK), judged(others, SIDE_RISK)
        else:
            (asked,), rest = judged([asked], RISK - SIDE_RISK), judged([*tested, *others], SIDE_RISK)
            tested, others = rest[: len(tested)], rest[len(tested) :]
        *teams, draws = (
            [rates[0]._replace(beyond_noise=tested[0].beyond_noise), *tested] if mirrored else tested
        )
        if self.measures[0].is_win:
            ours = next(shift for shift in teams if shift.label == self.measures[0].team)
            asked = asked._replace(beyond_noise=ours.beyond_noise)
        pairs = results.pairs[1]
        flipped = sum(n for (was, now), n in pairs.winners.items() if self._twins.get(was or "", was) != now)
        before, after = (Batch.of(self, results, index) for index in (0, 1))
        return Comparison(before, after, teams, draws, asked, others, flipped, pairs.unlike)
