"""What one more point in each of a fighter's numbers is worth, and each of its traits and actions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from attrs import frozen

from fistful.sim.lab.batch import Batch, rate_columns
from fistful.sim.lab.compare import SIDE_RISK, Shift, by_team, judged, measure_shift, rate_shift
from fistful.sim.lab.costs import is_pinned
from fistful.sim.lab.measures import watched
from fistful.sim.lab.points import points_of
from fistful.sim.lab.setup import Setup, actions_of, team_named, traits_of
from fistful.sim.lab.stats import RISK
from fistful.sim.lab.trials import Question, Results
from fistful.sim.lab.tweaks import Boost, LacksAction, LacksTrait, Tweak
from fistful.sim.rules.lab_hooks import Point


class Price(NamedTuple):
    label: str
    taken_away: bool
    wins: Shift
    measures: Sequence[Shift]
    """The one that was asked for, and then those that are always watched."""
    unlike: int
    """The seeds on which the ending differs in any way."""


@frozen
class Worth:
    names: Sequence[str]
    base: Batch
    points: Sequence[Price]
    """The greatest rise in the measure first."""

    @property
    def team(self) -> str:
        return self.base.measures[0].team

    @property
    def pinned(self) -> bool:
        return self.base.measures[0].is_win and is_pinned(self.base.rate(self.team).value)

    @property
    def mover(self) -> int | None:
        """Where the win rate is pinned: the first watched measure that any point moves, by its place."""
        places = range(1, len(self.base.measures)) if self.pinned else ()
        return next((nth for nth in places if any(p.measures[nth].beyond_noise for p in self.points)), None)

    def fields(self) -> dict[str, Any]:
        return {
            "fighters": list(self.names),
            "team": self.team,
            "fights": self.base.fights,
            "seed": self.base.seed,
            "interrupted": not self.base.finished,
            "win_rate": self.base.rate(self.team).value,
            "measure": self.base.means[0].fields(),
            "pinned": self.pinned,
            "played_by": self.base.setup.tactics,
            "points": [
                {"point": price.label, **price.wins.fields(), "measure": price.measures[0].fields()}
                | {
                    "teams": by_team(price.measures[1:]),
                    "unlike": price.unlike,
                    "taken_away": price.taken_away,
                }
                for price in self.points
            ],
        }

    def rows(self) -> list[dict[str, Any]]:
        asked = not self.base.measures[0].is_win
        return [
            {"point": price.label, **price.wins.columns(), "fights": self.base.fights}
            | (rate_columns("measure_change", price.measures[0].change, "measure_") if asked else {})
            for price in self.points
        ]


class WhatAPointIsWorth(Question[Worth]):
    paired = True

    def __init__(
        self, base: Setup, fighter: str | None, team: str | None = None, measure: str | None = None
    ) -> None:
        self._names = names = base.fighters(fighter)
        sheet = next(sheet for sheet in base.scenario.fighters if sheet.name == names[0])
        self.measures = watched(measure, team_named(team or sheet.team, [base]), [base.scenario])
        points = [*points_of(base.scenario.game, sheet)]
        points += (Point(name, ("numbers", name)) for name in sheet.numbers)
        self._tweaks: list[tuple[str, Tweak]] = [(point.label, Boost(names, point)) for point in points]
        self.setups = [base, *(base.tweaked(tweak, f"+1 {label}") for label, tweak in self._tweaks)]
        for kind, owned in ((LacksTrait, traits_of), (LacksAction, actions_of)):
            for name in owned(sheet, base.scenario):
                self._tweaks.append((label := f"without {name}", tweak := kind(names, name)))
                self.setups.append(base.tweaked(tweak, label))

    def margin(self, results: Results, index: int) -> float:
        shift = measure_shift(results, index, "", self.measures[0], 0)
        return shift.change.margin / self.measures[0].unit(shift.before.value)

    def answer(self, results: Results) -> Worth:
        team, places = self.measures[0].team, range(1, len(self.setups))
        asked, *others = (
            [measure_shift(results, index, measure.text, measure, nth) for index in places]
            for nth, measure in enumerate(self.measures)
        )
        asked = judged(asked, RISK - SIDE_RISK)
        if not self.measures[0].is_win:
            others.append([rate_shift(results, index, team, team, team) for index in places])
        flat = iter(judged([shift for column in others for shift in column], SIDE_RISK))
        others = [[next(flat) for _ in places] for _ in others]
        wins = asked if self.measures[0].is_win else others.pop()
        prices = [
            Price(label, not isinstance(tweak, Boost), win, shifts, pairs.unlike)
            for (label, tweak), win, pairs, *shifts in zip(
                self._tweaks, wins, results.pairs[1:], asked, *others, strict=True
            )
        ]
        prices.sort(key=lambda price: -price.measures[0].change.value)
        return Worth(self._names, Batch.of(self, results), prices)
