"""What one more point in each of a fighter's numbers is worth, and each of its traits and actions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.compare import (
    Shift,
    by_team,
    judge,
    measure_shifts,
    rate_shift,
)
from fistful.sim.lab.measures import watched
from fistful.sim.lab.points import points_of
from fistful.sim.lab.setup import Setup, actions_of, team_named, traits_of
from fistful.sim.lab.stats import is_pinned
from fistful.sim.lab.study import SameSeedsStudy
from fistful.sim.lab.tweaks import Boost, LacksAction, LacksTrait
from fistful.sim.rules.game_part import Point


class Price(NamedTuple):
    label: str
    taken_away: bool
    wins: Shift
    measures: Sequence[Shift]
    """The one that was asked for, and then those that are always watched."""
    unlike: int
    """The seeds on which the ending differs in any way."""

    def fields(self) -> dict[str, Any]:
        asked, *others = self.measures
        more = {"teams": by_team(others), "unlike": self.unlike, "taken_away": self.taken_away}
        return {"point": self.label, **self.wins.fields(), "measure": asked.fields(), **more}


@frozen
class Worth:
    names: Sequence[str]
    base: Batch
    points: Sequence[Price]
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
            "team": self.base.team,
            "fights": self.base.fights,
            "seed": self.base.seed,
            "interrupted": not self.base.finished,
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
            | (price.measures[0].change.columns("measure_change", "measure_") if asked else {})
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
        base, prices, others = batches[0], [], []
        for batch in batches[1:]:
            shifts, taken_away = measure_shifts(base, batch), not isinstance(batch.setup.tweak, Boost)
            wins = shifts[0] if self.measures[0].is_win else rate_shift(base, batch, base.team, base.team)
            others += shifts[1:] if self.measures[0].is_win else [*shifts[1:], wins]
            label = batch.setup.label.removeprefix("+1 ")
            prices.append(Price(label, taken_away, wins, shifts, batch.tally.unlike))
        judge([price.measures[0] for price in prices], others)
        return Worth(self._names, base, sorted(prices, key=lambda price: -price.measures[0].change.value))
