"""Before and after on the same seeds: one change, or in turn each point, trait and action of a fighter."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import define, frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.measures import Measure, watched
from fistful.sim.lab.setup import Setup, actions_of, team_named, traits_of
from fistful.sim.lab.stats import RISK, Estimate, Sums, beyond_noise, is_pinned, paired_difference
from fistful.sim.lab.study import SameSeedsStudy
from fistful.sim.lab.tweaks import Boost, LacksAction, LacksTrait, points_of
from fistful.sim.rules.game_part import Point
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
        means = {"before": self.before.value, "after": self.after.value, "change": self.change.value}
        return means | {"interval": self.change.interval, "beyond_noise": self.beyond_noise}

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
        self.rates = [*self.teams, self.draws]
        self.wins = next(shift for shift in self.teams if shift.label == before.team)
        shifts = []
        for nth, (each, gaps) in enumerate(zip(before.measures, after.tally.differences, strict=True)):
            was, now = before.means[each], after.mean(nth)
            shifts.append(Shift(each.text, was, now, each.change(gaps), gaps, each))
        self.measures = [self.wins, *shifts[1:]] if before.measures[0].is_win else shifts
        """The one that was asked for, and then those that are always watched."""
        self.measure, *self.others = self.measures
        self.pinned = is_pinned(self.wins.before.value, self.wins.after.value)
        winners = after.tally.winner_pairs.items()
        self.flipped = sum(fights for (was, now), fights in winners if self._twins.get(was or "", was) != now)
        """The seeds on which the winner differs."""

    def _rate_shift(self, team: str | None, twin: str | None) -> Shift:
        """In the wins of a team, which is called `twin` afterwards. None is a draw."""
        swings = Counter[int]()
        for (was, now), fights in self.after.tally.winner_pairs.items():
            swings[(now == twin) - (was == team)] += fights
        change = paired_difference(swings[1], swings[-1], swings.total())
        return Shift(team or "draw", self.before.rate(team), self.after.rate(twin), change, Sums.of(swings))

    def measure_fields(self) -> dict[str, Any]:
        teams: dict[str, dict[str, Any]] = {}
        for measure, shift in zip(self.before.measures[1:], self.others, strict=True):
            teams.setdefault(measure.team, {})[measure.text] = shift.fields()
        return {"measure": self.measure.fields(), "teams": teams, "unlike": self.unlike}

    @property
    def beyond_noise(self) -> bool:
        return any(shift.beyond_noise for shift in (*self.rates, *self.measures))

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
        fights = {"fights": self.before.fights}
        return [{"result": kind, "team": team} | shift.columns() | fights for kind, team, shift in results]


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
        first, *rest = rates = found.rates
        if len(found.teams) == 2 and not found.draws.differences.nonzero:  # the teams' changes are then one
            rates = rest
        if found.measure is found.wins:
            judge(rates, found.others)
        else:
            judge([found.measure], [*rates, *found.others])
        first.beyond_noise = rates[0].beyond_noise
        return found


class PointValue(Comparison):
    """What one point changes, or the loss of one trait or action."""

    @property
    def label(self) -> str:
        return self.after.setup.label.removeprefix("+1 ")

    @property
    def taken_away(self) -> bool:
        return not isinstance(self.after.setup.tweak, Boost)

    def fields(self) -> dict[str, Any]:
        shifts = self.wins.fields() | self.measure_fields()
        return {"point": self.label, **shifts, "taken_away": self.taken_away}


@frozen
class Worth:
    names: Sequence[str]
    base: Batch
    points: Sequence[PointValue]
    """The greatest rise in the measure first."""

    @property
    def pinned(self) -> bool:
        return self.base.measures[0].is_win and is_pinned(self.base.mean().value)

    @property
    def mover(self) -> int | None:
        """Where the win rate is pinned: the first watched measure that any point moves, by its place."""
        places = range(1, len(self.base.measures)) if self.pinned else ()
        return next((nth for nth in places if any(p.measures[nth].beyond_noise for p in self.points)), None)

    def fields(self) -> dict[str, Any]:
        return {
            "fighters": list(self.names),
            **self.base.origin(),
            "fights": self.base.fights,
            "win_rate": self.base.rate(self.base.team).value,
            "measure": self.base.mean().fields(),
            "pinned": self.pinned,
            "played_by": self.base.setup.tactics,
            "points": [price.fields() for price in self.points],
        }

    def rows(self) -> list[dict[str, Any]]:
        asked = not self.base.measures[0].is_win
        return [
            {"point": price.label, **price.wins.columns(), "fights": self.base.fights}
            | (price.measure.change.columns("measure_change", "measure_") if asked else {})
            for price in self.points
        ]


class WorthStudy(SameSeedsStudy[Worth]):
    def __init__(
        self, base: Setup, fighter: str | None, team: str | None = None, measure: str | None = None
    ) -> None:
        self._names = names = base.fighters(fighter)
        sheet, fight = base.sheet(names[0]), base.scenario
        measures = watched(measure, team_named(team or sheet.team, base), base)
        points = *points_of(fight.game, sheet), *(Point(name, ("numbers", name)) for name in sheet.numbers)
        setups = [base.tweaked(Boost(names, point), f"+1 {point.label}") for point in points]
        for kind, owned in ((LacksTrait, traits_of), (LacksAction, actions_of)):
            setups += (base.tweaked(kind(names, name), f"without {name}") for name in owned(sheet, fight))
        super().__init__([base, *setups], measures, paired=True)

    def answer(self, batches: Sequence[Batch]) -> Worth:
        prices = [PointValue(batches[0], batch) for batch in batches[1:]]
        others = [shift for price in prices for shift in price.others]
        others += (price.wins for price in prices if price.wins is not price.measure)
        judge([price.measure for price in prices], others)
        return Worth(self._names, batches[0], sorted(prices, key=lambda price: -price.measure.change.value))
