"""Many fights of one scenario: who wins, how, and which fights are worth watching."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Any

from attrs import evolve, frozen

from fistful.sim.bots.autoplay import Chooser
from fistful.sim.bots.tactics import choose
from fistful.sim.lab.setup import Setup
from fistful.sim.lab.stats import Estimate, wilson
from fistful.sim.lab.tally import Tally
from fistful.sim.lab.trials import DEFAULT_FIGHTS, Effort, Question, Results, ask, fight_seed
from fistful.sim.lab.workers import Workers
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Status

WORTH_WATCHING = {"typical": "A typical fight", "closest": "The closest", "upset": "The biggest upset"}
EXPECT_SEED = 1
"""For a scenario that expects a win rate and names no seed. A check must not pass or fail by luck."""


def _median(counts: Iterable[tuple[int, int]]) -> int:
    ordered = sorted(counts)
    left = sum(count for _, count in ordered) / 2
    for value, count in ordered:
        left -= count
        if left <= 0:
            return value
    return 0


@frozen(slots=False)
class Batch:
    setup: Setup
    seed: int
    tally: Tally
    finished: bool = True

    @classmethod
    def of(cls, setup: Setup, results: Results, index: int = 0) -> "Batch":
        return cls(setup, results.seed, results.tallies[index], results.finished)

    def _by(self, part: str) -> Counter[Any]:
        counts: Counter[Any] = Counter()
        for kind, count in self.tally.kinds.items():
            counts[getattr(kind, part)] += count
        return counts

    @property
    def fights(self) -> int:
        return self.tally.fights

    @cached_property
    def wins(self) -> dict[str, int]:
        winners = self._by("winner")
        joined = sorted(team for team in winners if team is not None)  # a script can add a team
        return {team: winners[team] for team in (*self.setup.teams, *joined)}

    @property
    def draws(self) -> int:
        return self.tally.wins(None)

    def rate(self, team: str | None) -> Estimate:
        """With None, the rate of draws."""
        return wilson(self.tally.wins(team), self.fights)

    @property
    def draw_causes(self) -> dict[str, int]:
        causes: Counter[str] = Counter()
        for kind, count in self.tally.kinds.items():
            if kind.winner is None:
                causes[kind.cause] += count
        return dict(sorted(causes.items()))

    @property
    def rounds(self) -> dict[int, int]:
        """How many fights lasted each number of rounds. A run's fights are added together."""
        return dict(sorted(self._by("rounds").items()))

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * count for rounds, count in self.rounds.items()) / max(1, self.fights)

    @property
    def median_rounds(self) -> int:
        return _median(self.rounds.items())

    @property
    def fighters(self) -> dict[str, dict[str, Any]]:
        """Chances and means over the fights that each was in. Whoever is not down or dead has survived."""
        deeds, teams = self.tally.deeds, self.tally.teams
        listed = (sheet.name for fight in self.setup.scenario.chain for sheet in fight.fighters)
        found = {}
        for name in dict.fromkeys((*listed, *sorted(teams))):
            if fights := sum(deeds[name, status.value] for status in Status):
                fallen = deeds[name, "down"] + deeds[name, "dead"]
                found[name] = {
                    "team": teams[name][1],
                    "fights": fights,
                    "survival": (fights - fallen) / fights,
                    **{
                        key: deeds[name, key] / fights
                        for key in ("down", "dead", "fled", "no_dice", "attacks", "hits", "dealt", "taken")
                    },
                }
        return found

    @property
    def stages(self) -> list[dict[str, Any]]:
        """For each fight of a run, how often the party got to it and how often it got through."""
        chain, ended = self.setup.scenario.chain, self._by("stage")
        reached = [sum(n for stage, n in ended.items() if stage >= index) for index in range(len(chain))]
        won = sum(
            count
            for kind, count in self.tally.kinds.items()
            if kind.stage == len(chain) - 1 and kind.winner == chain[-1].party
        )
        return [
            {"name": fight.name, "reached": there, "won": through}
            for fight, there, through in zip(chain, reached, [*reached[1:], won], strict=True)
        ]

    def _typical(self) -> int | None:
        """Of the commonest result, the fight nearest its median length and margin."""
        usual = max([*self.wins, None], key=self.tally.wins)
        kinds = {kind: count for kind, count in self.tally.kinds.items() if kind.winner == usual}
        rounds = _median((kind.rounds, count) for kind, count in kinds.items())
        lead = _median((kind.lead, count) for kind, count in kinds.items())
        ranked = ((abs(k.rounds - rounds) + abs(k.lead - lead), self.tally.first[k]) for k in kinds)
        return min(ranked, default=(0, None))[1]

    def _upset(self) -> int | None:
        """The widest win of the team that wins least often, if another wins more."""
        most = max(self.wins.values())
        underdogs = [(wins, self.tally.widest[team]) for team, wins in self.wins.items() if 0 < wins < most]
        return min(underdogs)[1][1] if underdogs else None

    @property
    def seeds(self) -> dict[str, int | None]:
        """The seeds of a typical fight, the closest win and the biggest upset, where there is one."""
        closest = min(self.tally.narrowest.values(), default=(0, None))[1]
        numbers = {"typical": self._typical(), "closest": closest, "upset": self._upset()}
        return {name: None if n is None else fight_seed(self.seed, n) for name, n in numbers.items()}

    @property
    def unmet(self) -> list[str]:
        """A sentence for each range under `expect: win_rate` that the batch misses.

        A batch smaller than the scenario asks for misses a range only if its whole interval does.
        """
        expect = self.setup.scenario.expect
        enough = self.fights >= expect.get("fights", DEFAULT_FIGHTS)
        misses = []
        for team, (low, high) in expect.get("win_rate", {}).items():
            rate = self.rate(team)
            least, most = (rate.value, rate.value) if enough else (rate.low, rate.high)
            if most < low or least > high:
                misses.append(
                    f"{team} won {rate.value:.1%} of {self.fights:,} fights "
                    f"(95% interval {rate.low:.1%} to {rate.high:.1%}, seed {self.seed}); "
                    f"expected {low * 100:g}% to {high * 100:g}%"
                )
        return misses

    def summary(self) -> dict[str, Any]:
        """The fields that every question gives for each of its setups."""
        return {
            "fights": self.fights,
            "wins": self.wins,
            "draws": self.draws,
            "interval": {team: self.rate(team).interval for team in self.wins},
            "mean_rounds": self.mean_rounds,
        }

    def fields(self) -> dict[str, Any]:
        return {
            **self.summary(),
            "seed": self.seed,
            "interrupted": not self.finished,
            "draw_causes": self.draw_causes,
            "rounds": self.rounds,
            "fighters": self.fighters,
            "stages": self.stages,
            "seeds": self.seeds,
            "unmet": self.unmet,
        }

    def rows(self) -> list[dict[str, Any]]:
        """A row for each fighter, with its team's result."""
        return [
            {"fighter": name, **fields, **rate_columns("team_win_rate", self.rate(fields["team"]))}
            | {"draw_rate": self.rate(None).value, "mean_rounds": self.mean_rounds}
            for name, fields in self.fighters.items()
        ]


def rate_columns(name: str, rate: Estimate) -> dict[str, float]:
    return {name: rate.value, "low": rate.low, "high": rate.high}


class WhoWins(Question[Batch]):
    def __init__(self, setup: Setup) -> None:
        self.setups = [setup]

    def completed(self, effort: Effort) -> Effort:
        scenario = self.setups[0].scenario
        if "win_rate" in scenario.expect:
            if effort.fights is None and effort.precision is None:
                effort = evolve(effort, fights=scenario.expect.get("fights"))
            if effort.seed is None and scenario.seed is None:
                effort = evolve(effort, seed=EXPECT_SEED)
        return super().completed(effort)

    def answer(self, results: Results) -> Batch:
        return Batch.of(self.setups[0], results)


def run_batch(
    scenario: Scenario,
    fights: int | None = None,
    seed: int | None = None,
    *,
    bots: Chooser = choose,
    jobs: int | None = 1,
) -> Batch:
    """Play a batch to its end. `fights` and `seed` default to what the scenario's `expect` calls for.

    With more than one job, `bots` must be something that `pickle` can send to another process.
    """
    return ask(WhoWins(Setup(scenario)), Effort(fights=fights, seed=seed), Workers(jobs), bots)
