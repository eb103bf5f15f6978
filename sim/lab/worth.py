"""What one more point in each of a fighter's numbers is worth, and each of its traits and actions."""

from collections.abc import Sequence
from typing import Any

from attrs import frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.compare import Comparison, judge
from fistful.sim.lab.measures import watched
from fistful.sim.lab.points import points_of
from fistful.sim.lab.setup import Setup, actions_of, team_named, traits_of
from fistful.sim.lab.stats import is_pinned
from fistful.sim.lab.study import SameSeedsStudy
from fistful.sim.lab.tweaks import Boost, LacksAction, LacksTrait
from fistful.sim.rules.game_part import Point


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
