"""Many fights of one scenario: who wins, how, and which fights are worth watching."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

from attrs import evolve, frozen

from fistful.sim.bots.autoplay import Chooser
from fistful.sim.bots.tactics import choose
from fistful.sim.lab.costs import Costs, is_pinned
from fistful.sim.lab.measures import WIN, Measure
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import Estimate, Sums, wilson
from fistful.sim.lab.tally import Tally
from fistful.sim.lab.tasks import fight_seed
from fistful.sim.lab.trials import DEFAULT_FIGHTS, Effort, Question, Results, ask
from fistful.sim.lab.usage import traits_in_play
from fistful.sim.lab.workers import Workers
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.state import Status
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError

WORTH_WATCHING = {"typical": "A typical fight", "closest": "The closest", "upset": "The biggest upset"}
EXPECT_SEED = 1
"""For a scenario that expects a rate or a mean and names no seed. A check must not pass or fail by luck."""
_MEANS = ("down", "dead", "fled", "no_dice", "attacks", "hits", "dealt", "taken")
_HARM = ("hp_lost", "hp_removed", "friendly_fire")


def expects_of_a_batch(scenario: Scenario) -> bool:
    return bool(scenario.expect.get("win_rate") or scenario.expect.get("measures"))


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
    measures: Sequence[Measure] = ()

    @classmethod
    def of(cls, question: Question[Any], results: Results, index: int = 0) -> "Batch":
        setup, tally = question.setups[index], results.tallies[index]
        return cls(setup, results.seed, tally, results.finished, question.measures_of(index))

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

    @cached_property
    def means(self) -> list[Estimate]:
        """One for each measure."""
        return [
            measure.estimate(sums) for measure, sums in zip(self.measures, self.tally.measures, strict=True)
        ]

    def measure_fields(self) -> dict[str, Any]:
        """Those of the team that was asked about. The party's expected ones may be another's."""
        pairs = zip(self.measures, self.means, strict=True)
        return {
            measure.text: mean.fields() for measure, mean in pairs if measure.team == self.measures[0].team
        }

    @cached_property
    def costs(self) -> dict[str, Costs]:
        spreads = self.tally.spreads()
        return {
            team: Costs(
                wins / max(1, self.fights),
                dict(sorted((+spreads[team, "deaths"]).items())),
                Sums.of(spreads[team, "hp_lost"]),
                Sums.of(spreads[team, "mp_spent"]),
            )
            for team, wins in self.wins.items()
        }

    @property
    def pinned(self) -> bool:
        return len(self.wins) > 1 and is_pinned(self.rate(self.measures[0].team).value)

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

    @cached_property
    def fighters(self) -> dict[str, dict[str, Any]]:
        """Chances and means over the fights that each was in. Whoever is not down or dead has survived."""
        deeds, teams, uses = self.tally.deeds, self.tally.teams, self.tally.uses()
        listed = (sheet.name for fight in self.setup.scenario.chain for sheet in fight.fighters)
        found = {}
        for name in dict.fromkeys((*listed, *sorted(teams))):
            if fights := sum(deeds[name, status.value] for status in Status):
                fallen = deeds[name, "down"] + deeds[name, "dead"]
                found[name] = {
                    "team": teams[name][1],
                    "summoned": deeds[name, "summoned"] > 0,
                    "fights": fights,
                    "survival": (fights - fallen) / fights,
                    **{key: deeds[name, key] / fights for key in (*_MEANS, *_HARM)},
                    "uses": {option: times / fights for option, times in uses.get(name, {}).items()},
                }
        return found

    @property
    def traits(self) -> dict[str, dict[str, float]]:
        """For each trait, condition and terrain: its mean firings, and the share of fights with any.

        One that never fired is listed if it has effects. The commonest come first.
        """
        fired, fights = self.tally.fired, max(1, self.fights)
        names = (
            name for name, trait in traits_in_play(self.setup.scenario).items() if trait.on or fired[name]
        )
        return {
            name: {"fired": fired[name] / fights, "share": self.tally.fired_in[name] / fights}
            for name in sorted(names, key=lambda name: -fired[name])
        }

    def death_rates(self, team: str) -> dict[str, float]:
        """For each member of a team, which a summons is not."""
        return {
            name: f["dead"] for name, f in self.fighters.items() if f["team"] == team and not f["summoned"]
        }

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

    def seed_of(self, number: int) -> int:
        return fight_seed(self.seed, number)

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
        return {name: None if n is None else self.seed_of(n) for name, n in numbers.items()}

    @property
    def misses(self) -> dict[tuple[str, ...], str]:
        """A sentence for each range under `expect` that the batch misses, by the keys that lead to it.

        A batch smaller than the scenario asks for misses a range only if its whole interval does.
        """
        scenario, found = self.setup.scenario, {}
        enough = self.fights >= scenario.expect.get("fights", DEFAULT_FIGHTS)

        def check(keys: tuple[str, ...], saying: str, mean: Estimate, span: Any, is_share: bool) -> None:
            (low, high), (least, most) = span, (mean.value, mean.value) if enough else mean.interval
            if most < low or least > high:
                form = ".1%" if is_share else ".2f"
                wanted = " to ".join(f"{end * 100:g}%" if is_share else f"{end:g}" for end in span)
                found[keys] = (
                    f"{saying} {mean.value:{form}} {'of' if keys[0] == 'win_rate' else 'over'} "
                    f"{self.fights:,} fights (95% interval {mean.low:{form}} to {mean.high:{form}}, "
                    f"seed {self.seed}); expected {wanted}"
                )

        for team, span in scenario.expect.get("win_rate", {}).items():
            check(("win_rate", team), f"{team} won", self.rate(team), span, True)
        expected = scenario.expect.get("measures", {})
        for measure, mean in zip(self.measures, self.means, strict=True):
            if measure.text in expected and measure.team == team_named(None, [self.setup]):
                saying = f"for {measure.team}, '{measure.text}' was"
                check(("measures", measure.text), saying, mean, expected[measure.text], measure.is_share)
        return found

    @property
    def unmet(self) -> list[str]:
        return list(self.misses.values())

    def summary(self) -> dict[str, Any]:
        """The fields that every question gives for each of its setups."""
        return {
            "fights": self.fights,
            "wins": self.wins,
            "draws": self.draws,
            "interval": {team: self.rate(team).interval for team in self.wins},
            "mean_rounds": self.mean_rounds,
            "played_by": self.setup.tactics,
        }

    def fields(self) -> dict[str, Any]:
        return {
            **self.summary(),
            "seed": self.seed,
            "interrupted": not self.finished,
            "draw_causes": self.draw_causes,
            "rounds": self.rounds,
            "fighters": self.fighters,
            "traits": self.traits,
            "stages": self.stages,
            "seeds": self.seeds,
            "unmet": self.unmet,
            "team": self.measures[0].team,
            "pinned": self.pinned,
            "measures": self.measure_fields(),
            "teams": {team: costs.fields() for team, costs in self.costs.items()},
        }

    def rows(self) -> list[dict[str, Any]]:
        """A row for each fighter, with its team's result."""
        means = {
            key: value
            for measure, mean in zip(self.measures, self.means, strict=True)
            if not measure.is_win
            for key, value in rate_columns(f"mean {measure.text}", mean, f"{measure.text} ").items()
        }
        return [
            {"fighter": name, **{key: fields[key] for key in ("team", "fights", "survival", *_MEANS)}}
            | rate_columns("team_win_rate", self.rate(fields["team"]))
            | {"draw_rate": self.rate(None).value, "mean_rounds": self.mean_rounds}
            | {key: fields[key] for key in _HARM}
            | means
            | {"summoned": fields["summoned"]}
            for name, fields in self.fighters.items()
        ]


def rate_columns(name: str, rate: Estimate, prefix: str = "") -> dict[str, float]:
    return {name: rate.value, f"{prefix}low": rate.low, f"{prefix}high": rate.high}


class HowMuch(Question[Batch]):
    """A batch of one setup."""

    def __init__(self, setup: Setup, measures: Sequence[Measure]) -> None:
        self.setups, self.measures = [setup], measures

    def margin(self, results: Results, index: int) -> float:
        batch = self.answer(results)
        means = zip(batch.measures, batch.means, strict=True)
        margins = [mean.margin / measure.unit(mean.value) for measure, mean in means if not measure.is_win]
        return max(*margins, *(batch.rate(team).margin for team in batch.setup.teams), 0.0)

    def answer(self, results: Results) -> Batch:
        return Batch.of(self, results)


class WhoWins(HowMuch):
    """A batch as it is asked for, which also checks what the scenario expects."""

    def __init__(self, setup: Setup, team: str | None = None, measures: Sequence[str] = ()) -> None:
        if len(measures) > limits.MEASURES:
            raise FistfulError(f"{len(measures)} measures is past the limit of {limits.MEASURES}")
        scenario, team, party = setup.scenario, team_named(team, [setup]), team_named(None, [setup])
        asked = [Measure.parse(text, team, [scenario]) for text in measures or [WIN]]
        expected = [Measure.parse(text, party, [scenario]) for text in scenario.expect.get("measures", ())]
        super().__init__(setup, list(dict.fromkeys((*asked, *expected))))

    def completed(self, effort: Effort) -> Effort:
        scenario = self.setups[0].scenario
        if expects_of_a_batch(scenario):
            if effort.fights is None and effort.precision is None:
                effort = evolve(effort, fights=scenario.expect.get("fights"))
            if effort.seed is None and scenario.seed is None:
                effort = evolve(effort, seed=EXPECT_SEED)
        return super().completed(effort)


def run_batch(
    scenario: Scenario,
    fights: int | None = None,
    seed: int | None = None,
    *,
    bots: Chooser = choose,
    jobs: int | None = 1,
    team: str | None = None,
    measures: Sequence[str] = (),
) -> Batch:
    """Play a batch to its end. `fights` and `seed` default to what the scenario's `expect` calls for.

    With more than one job, `bots` must be something that `pickle` can send to another process.
    """
    question = WhoWins(Setup(scenario), team, measures)
    return ask(question, Effort(fights=fights, seed=seed), Workers(jobs), bots)
