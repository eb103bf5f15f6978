"""Before and after a change, on the same seeds."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import define, evolve, frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.measures import Measure, watched
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import RISK, Estimate, Sums, beyond_noise, is_pinned, paired_difference
from fistful.sim.lab.study import SameSeedsStudy
from fistful.sim.util.words import match

SIDE_RISK = RISK / 5
"""The part of the risk that goes to measures which nobody asked about. The rest goes to what was asked."""


@define
class Shift:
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
        means = {"before": self.before.value, "after": self.after.value}
        return means | self.change.columns("change") | {"beyond_noise": self.beyond_noise}


def rate_shift(before: Batch, after: Batch, team: str | None, twin: str | None) -> Shift:
    """In the wins of a team, which is called `twin` afterwards. None is a draw."""
    swings = Counter[int]()
    for (was, now), fights in after.tally.winner_pairs.items():
        swings[(now == twin) - (was == team)] += fights
    change = paired_difference(swings[1], swings[-1], swings.total())
    return Shift(team or "draw", before.rate(team), after.rate(twin), change, Sums.of(swings))


def measure_shifts(before: Batch, after: Batch) -> list[Shift]:
    means = zip(before.means.items(), after.means.values(), after.tally.differences, strict=True)
    return [Shift(each.text, was, now, each.change(gaps), gaps, each) for (each, was), now, gaps in means]


def judge(asked: Sequence[Shift], others: Sequence[Shift]) -> None:
    """Mark those that are beyond noise."""
    for shifts, risk in ((asked, RISK - SIDE_RISK), (others, SIDE_RISK)):
        for shift, verdict in zip(shifts, beyond_noise([s.differences for s in shifts], risk), strict=True):
            shift.beyond_noise = verdict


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

    @property
    def beyond_noise(self) -> bool:
        return any(shift.beyond_noise for shift in (*self.teams, self.draws, self.measure, *self.others))

    @property
    def pinned(self) -> bool:
        ours = next(shift for shift in self.teams if shift.label == self.before.team)
        return is_pinned(ours.before.value, ours.after.value)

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
            "team": self.before.team,
            "measure": self.measure.fields(),
            "teams": by_team(self.others),
            "unlike": self.after.tally.unlike,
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


class CompareStudy(SameSeedsStudy[Comparison]):
    def __init__(
        self, before: Setup, after: Setup, team: str | None = None, measure: str | None = None
    ) -> None:
        measures = watched(measure, team_named(team, before, after), before, after)
        super().__init__([before, after], measures, paired=True)
        self._twins = {team: match(team, after.teams) or team for team in before.teams}
        self._twins |= {team: team for team in after.teams if team not in self._twins.values()}
        self._measures_after = [evolve(each, team=self._twins[each.team]) for each in self.measures]

    def measures_of(self, index: int) -> Sequence[Measure]:
        return self._measures_after if index else self.measures

    def margin(self, batches: Sequence[Batch], index: int) -> float:
        if self.measures[0].is_win:
            before, after = batches
            return max(rate_shift(before, after, *twins).change.margin for twins in self._twins.items())
        return super().margin(batches, 1)

    def answer(self, batches: Sequence[Batch]) -> Comparison:
        before, after = batches
        teams = {team: rate_shift(before, after, team, twin) for team, twin in self._twins.items()}
        draws, (asked, *others) = rate_shift(before, after, None, None), measure_shifts(before, after)
        first, *rest = teams.values()
        mirrored = len(rest) == 1 and not draws.differences.nonzero  # two teams' changes are then one
        rates = [*rest, draws] if mirrored else [first, *rest, draws]
        judge(*((rates, others) if self.measures[0].is_win else ([asked], [*rates, *others])))
        first.beyond_noise = rates[0].beyond_noise
        if self.measures[0].is_win:
            asked.beyond_noise = teams[before.team].beyond_noise
        winners = after.tally.winner_pairs
        flipped = sum(n for (was, now), n in winners.items() if self._twins.get(was or "", was) != now)
        return Comparison(before, after, [first, *rest], draws, asked, others, flipped)
