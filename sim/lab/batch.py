"""Many fights of one scenario: who wins, how, and which fights are worth watching."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

from attrs import frozen

from fistful.sim.lab.measures import Measure
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.stats import Estimate, Sums, Z, is_pinned, quantile, rate_of, wilson
from fistful.sim.lab.tally import OutcomeKind, Tally, traits_in_play
from fistful.sim.lab.tasks import fight_seed
from fistful.sim.model.state import Status
from fistful.sim.util.keys import fields_of

WORTH_WATCHING = {"typical": "A typical fight", "closest": "The closest", "upset": "The biggest upset"}
DEFAULT_FIGHTS = 1000
DEFAULT_BUDGET = 20_000
"""The fights of a whole search for builds."""
_MEANS = ("down", "dead", "fled", "no_dice", "attacks", "hits", "dealt", "taken")
_HARM = ("hp_lost", "hp_removed", "friendly_fire")


@frozen
class Costs:
    """What a fight costs one team, and how hard that makes it."""

    wins: float
    deaths: dict[int, int]
    """The fights with each number of dead."""
    hp_lost: Sums
    mp_spent: Sums

    @property
    def anyone_dies(self) -> Estimate:
        fights = sum(self.deaths.values())
        return rate_of(fights - self.deaths.get(0, 0), fights)

    @property
    def difficulty(self) -> str:
        """The first that holds. docs/lab.md states these thresholds."""
        dies = self.anyone_dies.value
        ladder = {
            "hopeless": self.wins < 0.10,
            "deadly": dies >= 0.25,
            "hard": dies >= 0.05 or self.wins < 0.75,
            "moderate": self.hp_lost.mean >= 0.25,
            "easy": max(self.hp_lost.mean, self.mp_spent.mean) >= 0.05,  # bots spend MP even in a rout
        }
        return next((word for word, holds in ladder.items() if holds), "trivial")

    def fields(self) -> dict[str, Any]:
        return {
            "anyone_dies": self.anyone_dies.value,
            "deaths": {str(dead): fights for dead, fights in self.deaths.items()},
            "hp_lost": self.hp_lost.mean,
            "mp_spent": self.mp_spent.mean,
            "difficulty": self.difficulty,
        }


@frozen(slots=False)
class Batch:
    setup: Setup
    seed: int
    tally: Tally
    finished: bool = True
    measures: Sequence[Measure] = ()
    """The one that was asked for comes first."""

    def _by(self, part: str, where: Callable[[OutcomeKind], bool] = lambda kind: True) -> Counter[Any]:
        """The fights, counted by one part of how they turned out."""
        counts: Counter[Any] = Counter()
        for kind in filter(where, self.tally.kinds):
            counts[getattr(kind, part)] += self.tally.kinds[kind]
        return counts

    @property
    def team(self) -> str:
        """The one that was asked about."""
        return self.measures[0].team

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

    def rate(self, team: str | None, z: float = Z) -> Estimate:
        """With None, the rate of draws."""
        return wilson(self.tally.wins(team), self.fights, z)

    def mean(self, nth: int = 0, z: float = Z) -> Estimate:
        return self.measures[nth].estimate(self.tally.measures[nth], z)

    @cached_property
    def means(self) -> dict[Measure, Estimate]:
        return {measure: self.mean(nth) for nth, measure in enumerate(self.measures)}

    def measure_fields(self) -> dict[str, Any]:
        """Those of the team that was asked about. The party's expected ones may be another's."""
        return {each.text: mean.fields() for each, mean in self.means.items() if each.team == self.team}

    @cached_property
    def costs(self) -> dict[str, Costs]:
        spreads, found = self.tally.spreads(), {}
        for team, wins in self.wins.items():
            deaths = dict(sorted((+spreads[team, "deaths"]).items()))
            hp_lost, mp_spent = Sums.of(spreads[team, "hp_lost"]), Sums.of(spreads[team, "mp_spent"])
            found[team] = Costs(wins / max(1, self.fights), deaths, hp_lost, mp_spent)
        return found

    @property
    def pinned(self) -> bool:
        return len(self.wins) > 1 and is_pinned(self.rate(self.team).value)

    @property
    def draw_causes(self) -> dict[str, int]:
        return dict(sorted(self._by("cause", lambda kind: kind.winner is None).items()))

    @property
    def rounds(self) -> dict[int, int]:
        """How many fights lasted each number of rounds. A run's fights are added together."""
        return dict(sorted(self._by("rounds").items()))

    @property
    def mean_rounds(self) -> float:
        return sum(rounds * count for rounds, count in self.rounds.items()) / max(1, self.fights)

    @cached_property
    def fighters(self) -> dict[str, dict[str, Any]]:
        """Chances and means over the fights that each was in. Whoever is not down or dead has survived."""
        totals, teams, uses = self.tally.totals, self.tally.teams, self.tally.uses()
        found = {}
        for name in dict.fromkeys((*(sheet.name for sheet in self.setup.scenario.cast), *sorted(teams))):
            if fights := sum(totals[name, status.value] for status in Status):
                fallen = totals[name, "down"] + totals[name, "dead"]
                found[name] = {
                    "team": teams[name][1],
                    "summoned": totals[name, "summoned"] > 0,
                    "fights": fights,
                    "survival": (fights - fallen) / fights,
                    **{key: totals[name, key] / fights for key in (*_MEANS, *_HARM)},
                    "uses": {option: times / fights for option, times in uses.get(name, {}).items()},
                }
        return found

    @property
    def traits(self) -> dict[str, dict[str, float]]:
        """For each trait, condition and terrain: its mean firings, and the share of fights with any.

        One that never fired is listed if it has effects. The commonest come first.
        """
        fired, fired_in, fights = self.tally.fired, self.tally.fired_in, max(1, self.fights)
        in_play = traits_in_play(self.setup.scenario)
        names = [name for name, trait in in_play.items() if trait.on or fired[name]]
        names.sort(key=lambda name: -fired[name])
        return {name: {"fired": fired[name] / fights, "share": fired_in[name] / fights} for name in names}

    def death_rates(self, team: str) -> dict[str, float]:
        """For each member of a team, which a summons is not."""
        members = ((name, f) for name, f in self.fighters.items() if f["team"] == team)
        return {name: f["dead"] for name, f in members if not f["summoned"]}

    @property
    def stages(self) -> list[dict[str, Any]]:
        """For each fight of a run, how often the party got to it and how often it got through."""
        chain, ended = self.setup.scenario.chain, self._by("stage")
        reached = [sum(n for stage, n in ended.items() if stage >= index) for index in range(len(chain))]
        won = self._by("stage", lambda kind: kind.winner == chain[-1].party)[len(chain) - 1]
        stages = zip(chain, reached, [*reached[1:], won], strict=True)
        return [{"name": fight.name, "reached": there, "won": through} for fight, there, through in stages]

    def seed_of(self, number: int) -> int:
        return fight_seed(self.seed, number)

    def _typical(self) -> int | None:
        """Of the commonest result, the fight nearest its median length and margin."""
        usual = max([*self.wins, None], key=self.tally.wins)
        rounds, lead = (quantile(self._by(part, lambda k: k.winner == usual)) for part in ("rounds", "lead"))
        kinds = (kind for kind in self.tally.kinds if kind.winner == usual)
        ranked = ((abs(k.rounds - rounds) + abs(k.lead - lead), self.tally.first[k]) for k in kinds)
        return min(ranked, default=(0, None))[1]

    @property
    def seeds(self) -> dict[str, int | None]:
        """Of a typical fight, the closest win, and the widest win of the team that wins least, if any."""
        most, won = max(self.wins.values()), self.tally.margins.items()
        closest = min(((abs(margin), number) for (_, margin), number in won), default=(0, None))
        upsets = ((self.wins[team], -margin, n) for (team, margin), n in won if self.wins[team] < most)
        upset = min(upsets, default=(0, 0, None))
        numbers = {"typical": self._typical(), "closest": closest[-1], "upset": upset[-1]}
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
                fights = f"{'of' if keys[0] == 'win_rate' else 'over'} {self.fights:,} fights"
                basis = f"95% interval {mean.low:{form}} to {mean.high:{form}}, seed {self.seed}"
                found[keys] = f"{saying} {mean.value:{form}} {fights} ({basis}); expected {wanted}"

        for team, span in scenario.expect.get("win_rate", {}).items():
            check(("win_rate", team), f"{team} won", self.rate(team), span, True)
        expected = scenario.expect.get("measures", {})
        for measure, mean in self.means.items():
            if measure.text in expected and measure.team == team_named(None, self.setup):
                saying = f"for {measure.team}, '{measure.text}' was"
                check(("measures", measure.text), saying, mean, expected[measure.text], measure.is_share)
        return found

    @property
    def unmet(self) -> list[str]:
        return list(self.misses.values())

    def origin(self) -> dict[str, Any]:
        """The fields that say what an answer rests on."""
        return {"team": self.team, "seed": self.seed, "interrupted": not self.finished}

    def summary(self) -> dict[str, Any]:
        """The fields that every study gives for each of its setups."""
        intervals = {team: self.rate(team).interval for team in self.wins}
        results = fields_of(self, "fights", "wins", "draws", "mean_rounds")
        return {**results, "interval": intervals, "played_by": self.setup.tactics}

    def cost_fields(self) -> dict[str, Any]:
        return {team: costs.fields() for team, costs in self.costs.items()}

    def fields(self) -> dict[str, Any]:
        details = "draw_causes", "rounds", "fighters", "traits", "stages", "seeds", "unmet", "pinned"
        means = {"measures": self.measure_fields(), "teams": self.cost_fields()}
        return self.summary() | self.origin() | fields_of(self, *details) | means

    def rows(self) -> list[dict[str, Any]]:
        """A row for each fighter, with its team's result."""
        means: dict[str, float] = {}
        for measure, mean in self.means.items():
            means |= {} if measure.is_win else mean.columns(f"mean {measure.text}", f"{measure.text} ")
        return [
            {"fighter": name, **{key: fields[key] for key in ("team", "fights", "survival", *_MEANS)}}
            | self.rate(fields["team"]).columns("team_win_rate")
            | {"draw_rate": self.rate(None).value, "mean_rounds": self.mean_rounds}
            | {key: fields[key] for key in _HARM}
            | {**means, "summoned": fields["summoned"]}
            for name, fields in self.fighters.items()
        ]
