"""Before and after a change, on the same seeds."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import define

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.measures import Measure, watched
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import RISK, Estimate, Sums, beyond_noise, is_pinned, paired_difference
from fistful.sim.lab.study import SameSeedsStudy
from fistful.sim.util.keys import fields_of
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


def judge(asked: Sequence[Shift], others: Sequence[Shift]) -> None:
    """Mark those that are beyond noise."""
    for shifts, risk in ((asked, RISK - SIDE_RISK), (others, SIDE_RISK)):
        for shift, verdict in zip(shifts, beyond_noise([s.differences for s in shifts], risk), strict=True):
            shift.beyond_noise = verdict


class Comparison:
    """How one batch differs from another on the same seeds. No shift is beyond noise until it is judged."""

    def __init__(self, before: Batch, after: Batch) -> None:
        self.before, self.after, self.unlike = before, after, after.tally.unlike
        self._twins = {team: match(team, after.setup.teams) or team for team in before.setup.teams}
        self._twins |= {team: team for team in after.setup.teams if team not in self._twins.values()}
        self.teams = [self._rate_shift(team, twin) for team, twin in self._twins.items()]
        self.draws = self._rate_shift(None, None)
        self.wins = next(shift for shift in self.teams if shift.label == before.team)
        shifts = [self._shift(nth, measure) for nth, measure in enumerate(before.measures)]
        self.measures = [self.wins, *shifts[1:]] if before.measures[0].is_win else shifts
        """The one that was asked for, and then those that are always watched."""
        self.measure, *self.others = self.measures

    def _shift(self, nth: int, measure: Measure) -> Shift:
        gaps = self.after.tally.differences[nth]
        was, now = self.before.means[measure], self.after.mean(nth)
        return Shift(measure.text, was, now, measure.change(gaps), gaps, measure)

    def _rate_shift(self, team: str | None, twin: str | None) -> Shift:
        """In the wins of a team, which is called `twin` afterwards. None is a draw."""
        swings = Counter[int]()
        for (was, now), fights in self.after.tally.winner_pairs.items():
            swings[(now == twin) - (was == team)] += fights
        change = paired_difference(swings[1], swings[-1], swings.total())
        return Shift(team or "draw", self.before.rate(team), self.after.rate(twin), change, Sums.of(swings))

    @property
    def flipped(self) -> int:
        """The seeds on which the winner differs."""
        winners = self.after.tally.winner_pairs.items()
        return sum(fights for (was, now), fights in winners if self._twins.get(was or "", was) != now)

    @property
    def beyond_noise(self) -> bool:
        return any(shift.beyond_noise for shift in (*self.teams, self.draws, *self.measures))

    @property
    def pinned(self) -> bool:
        return is_pinned(self.wins.before.value, self.wins.after.value)

    def measure_fields(self) -> dict[str, Any]:
        teams: dict[str, dict[str, Any]] = {}
        for measure, shift in zip(self.before.measures[1:], self.others, strict=True):
            teams.setdefault(measure.team, {})[measure.text] = shift.fields()
        return {"measure": self.measure.fields(), "teams": teams, "unlike": self.unlike}

    def fields(self) -> dict[str, Any]:
        return {
            **self.before.origin(),
            **fields_of(self, "flipped", "beyond_noise", "pinned"),
            "fights": self.before.fights,
            "before": self.before.summary(),
            "after": self.after.summary(),
            "win": {shift.label: shift.fields() for shift in self.teams},
            "draw": self.draws.fields(),
            **self.measure_fields(),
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

    def margin(self, batches: Sequence[Batch], index: int) -> float:
        if self.measures[0].is_win:
            return max(shift.change.margin for shift in Comparison(*batches).teams)
        return super().margin(batches, 1)

    def answer(self, batches: Sequence[Batch]) -> Comparison:
        found = Comparison(*batches)
        first, *rest = rates = [*found.teams, found.draws]
        if len(found.teams) == 2 and not found.draws.differences.nonzero:  # the teams' changes are then one
            rates = rest
        if found.measure is found.wins:
            judge(rates, found.others)
        else:
            judge([found.measure], [*rates, *found.others])
        first.beyond_noise = rates[0].beyond_noise
        return found
