"""The search for a fighter's best build: heats on shared seeds, then a final on seeds that no heat used."""

from collections.abc import Generator, Sequence
from contextlib import suppress
from itertools import islice
from math import ceil, isqrt, log2
from pathlib import Path
from typing import Any

from attrs import Factory, define, evolve

from fistful.sim.bots.autoplay import choose
from fistful.sim.lab import batch, sweep
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.duel_steps import NotExact
from fistful.sim.lab.measures import FixedNames, Measure
from fistful.sim.lab.optimise.prices import Build, Prices, read_prices
from fistful.sim.lab.optimise.ratings import Breeder, Ratings
from fistful.sim.lab.setup import PackedScenario, Setup, team_named
from fistful.sim.lab.stats import RISK, Estimate, Exact, Sums, is_pinned, z_for
from fistful.sim.lab.study import Study, Update, Updates, other_seed
from fistful.sim.lab.tasks import WorkerTask, explain, play
from fistful.sim.lab.tweaks import Refit
from fistful.sim.lab.variations import plain
from fistful.sim.lab.workers import WorkerPool
from fistful.sim.model.sheet import Tactic
from fistful.sim.rules.stages import opening_state
from fistful.sim.util.errors import FistfulError, InputError
from fistful.sim.util.keys import fields_of

NEARLY_ALL = 0.8
LEAST_BUDGET = 20
BEST = 5
FINAL_SHARE = 0.3
BREEDING_SHARE = 0.6
"""Of the fights left for heats, where there are too many builds to enter them all."""
HEAT_FIGHTS = 16
MOST_HEATS, MOST_ENTRANTS = 16, 96
SOLVED = range(400, 4001)
"""How many builds may be solved exactly: one for every 40 fights of the budget, within this range."""

_COUNTED, _TASK_FIGHTS, _EXACT_HP, _ROUNDING = 10_000, 40, 40, 1e-9
_Scores = dict[Build | None, Sums]


def _number(amount: Exact) -> float:
    return int(amount) if amount == int(amount) else float(amount)


@define
class Builds:
    """What a search is for, and what it has found so far."""

    setup: Setup
    names: tuple[str, ...]
    prices: Prices
    measure: Measure
    minimise: bool
    seed: int = 0
    possible: int | None = None
    """How many builds are within the budget. None if there are too many to count."""
    best: Sequence[Build] = ()
    means: dict[Build | None, Estimate] = Factory(dict)
    """Solved, or measured afresh so that no choice flatters them. None is the sheet as it is written."""
    tried: int = 0
    fights: int = 0
    fresh_fights: int = 0
    """Of each of the best."""
    exact: bool = False
    finished: bool = False

    @property
    def pinned(self) -> bool:
        means = [self.means[build].value for build in self.best if build in self.means]
        return self.measure.is_chance and not self.exact and len(means) > 1 and is_pinned(*means)

    def purchases(self) -> tuple[list[str], list[str]]:
        """What nearly all of the best builds buy, and what none of them does."""
        always, never = [], []
        for nth, slot in enumerate(self.prices.slots if self.best else ()):
            choices = sorted(build[nth] for build in self.best)
            usual = slot.free or 0
            if slot.is_number:
                exceptions = int(len(choices) * (1 - NEARLY_ALL) + 1e-9)
                least, most = choices[exceptions], choices[-1 - exceptions]
                if least > usual:
                    always.append(f"{slot.path} {slot.values[least]}{' or dearer' * (least < choices[-1])}")
                elif most < usual:
                    always.append(f"{slot.path} {slot.values[most]}{' or cheaper' * (most > choices[0])}")
                never += [slot.path] * (set(choices) == {usual} and len(slot.values) > 1)
                continue
            for choice, value in enumerate(slot.values):
                if choice != usual:
                    times, label = choices.count(choice), f"{slot.path}: {plain(value)}"
                    always += [label] * (times >= NEARLY_ALL * len(choices))
                    never += [label] * (not times)
        return always, never

    def bought(self, build: Build) -> list[str]:
        """Each of its purchases and drawbacks: an item of a list by its name, or else a key and its value."""
        choices = zip(self.prices.slots, build, strict=True)
        paid_for = ((slot, slot.values[choice]) for slot, choice in choices if choice != slot.free)
        return [str(plain(value)) if slot.in_list else f"{slot.key} {value}" for slot, value in paid_for]

    def cost(self, build: Build) -> float:
        return _number(self.prices.cost(build))

    def fields(self) -> dict[str, Any]:
        always, never = self.purchases()
        means = {build: self.means[build].fields() for build in (None, *self.best) if build in self.means}
        values = self.prices.values
        best = [{"values": values(b), "cost": self.cost(b), "measure": means.get(b)} for b in self.best]
        return {
            "fighters": list(self.names),
            "team": self.measure.team,
            "budget": _number(self.prices.budget),
            "interrupted": not self.finished,
            "builds": best,
            "as_written": means.get(None),
            "always": always,
            "never": never,
            **fields_of(self, "seed", "possible", "tried", "fights", "fresh_fights", "exact"),
            "played_by": self.setup.tactics,
        }

    def rows(self) -> list[dict[str, Any]]:
        return [
            {path: sweep.cell(value) for path, value in self.prices.settings(build).items()}
            | {"cost": self.cost(build)}
            | (self.means[build].columns("measure") if build in self.means else {})
            for build in self.best
        ]


def _played(task: WorkerTask) -> Sums | None:
    """None for a sheet that the game refuses, though it allows each purchase alone."""
    try:
        task.parcel.open()
    except InputError:
        return None
    return play(task).tally.measures[0]


def _solved(task: tuple[PackedScenario, Measure]) -> float | str | None:
    """The exact mean, or why there is none. None is as above."""
    parcel, measure = task
    try:
        if any(sheet.tactic is not Tactic.SIMPLE for sheet in parcel.open().fighters):
            return "not simple"
        duel = solve_duel(parcel.open())
    except InputError:
        return None
    except NotExact as error:
        return str(error)
    if measure.text == "rounds":
        return duel.mean_rounds

    def value(winner: str | None) -> float:
        names = {("", "win", None): winner == measure.team, ("", "draw", None): winner is None}
        return float(measure.formula.exact(FixedNames(names)))

    return sum(chance * value(winner) for winner, chance in (*duel.win.items(), (None, duel.draw)))


class OptimiseStudy(Study[Builds]):
    """Its count of fights is a budget for the whole search."""

    usual_fights = batch.DEFAULT_BUDGET

    def __init__(
        self,
        base: Setup,
        fighter: str | None,
        prices: Path,
        team: str | None = None,
        measure: str | None = None,
        minimise: bool = False,
    ) -> None:
        self.setups, names = [base], base.fighters(fighter)
        on_sale = read_prices(prices, base, names[0])
        team = team_named(team or base.sheet(names[0]).team, base)
        self._wanted = Builds(base, names, on_sale, Measure.parse(measure, team, [base.scenario]), minimise)

    def _may_be_exact(self) -> bool:
        base, measure = self.setups[0], self._wanted.measure
        fighters = opening_state(base.scenario).fighters.values()
        of_the_winner = all(not use.owner and use.name in ("win", "draw") for use in measure.formula.uses)
        small = len(fighters) == 2 and all(fighter.hp <= _EXACT_HP for fighter in fighters)
        return small and base.bots is choose and (of_the_winner or measure.text == "rounds")

    def updates(self, pool: WorkerPool, fights: int, seed: int, precision: float | None) -> Updates[Builds]:
        if precision or fights < LEAST_BUDGET:
            raise FistfulError(f"a search takes a budget of {LEAST_BUDGET} fights or more in all")
        search = _Search(self._wanted, pool, fights, seed)
        yield search.update(0.0)
        if self._may_be_exact():
            with suppress(NotExact):
                yield from _Search(self._wanted, pool, fights, seed).exactly()
                return
        yield from search.by_playing()


class _Search:
    def __init__(self, wanted: Builds, pool: WorkerPool, budget: int, seed: int) -> None:
        self._pool, self._budget, self._sign = pool, budget, -1 if wanted.minimise else 1
        self._all = list(islice(wanted.prices.builds(), _COUNTED + 1))
        possible = len(self._all) if len(self._all) <= _COUNTED else None
        self._found = evolve(wanted, seed=seed, possible=possible, means={})
        self._ratings, self._breeder = Ratings(wanted.prices), Breeder(wanted.prices, seed)
        self._leaders: list[Build] = []
        self._heats = 0

    def update(self, progress: float, finished: bool = False) -> Update[Builds]:
        if finished and not self._leaders:
            raise FistfulError("the game refuses every build that was tried")
        best, tried = self._leaders[:BEST], len(self._ratings.tried)
        found = evolve(self._found, best=best, tried=tried, finished=finished)
        return Update(lambda: found, progress, bool(self._leaders), finished)

    def _parcel(self, build: Build | None) -> PackedScenario:
        """It costs nothing until a worker opens it."""
        found, parcel = self._found, self._found.setup.parcel
        tweak = build and Refit(found.names, found.prices.overrides(build))
        return PackedScenario(parcel.document, tweak) if tweak else parcel

    def _rank(self, builds: Sequence[Build]) -> None:
        """By what is known for sure, or else by rating. Of equals, the cheapest leads."""

        def merit(build: Build) -> tuple[float, object]:
            mean = self._found.means.get(build)
            score = self._sign * mean.value if mean else self._ratings(build)
            return -round(score, 10), self._found.prices.cost(build)

        self._leaders = sorted(builds, key=merit)

    def _newcomers(self, size: int) -> list[Build]:
        return self._breeder.brood(self._leaders[: 2 * BEST], size, self._ratings)

    def exactly(self) -> Updates[Builds]:
        """Raises `NotExact` at the first build that is not such a duel."""
        self._found.exact, most = True, min(max(self._budget // 40, SOLVED[0]), SOLVED[-1])
        heats = 1 if len(self._all) <= most else MOST_HEATS
        for heat in range(heats):
            field: list[Build | None] = [*(self._all if heats == 1 else self._newcomers(most // heats))]
            field += [None] * (not heat)
            tasks = ((self._parcel(build), self._found.measure) for build in field)
            solved, scores = self._pool.map(_solved, tasks), dict[Build, float]()
            for nth, (build, (_, mean)) in enumerate(zip(field, solved, strict=True)):
                if isinstance(mean, int | float):
                    self._found.means[build] = Estimate(mean, mean - _ROUNDING, mean + _ROUNDING)
                if build is not None and mean is not None:
                    if isinstance(mean, str):
                        raise NotExact(mean)
                    scores[build] = self._sign * mean
                    self._rank([*self._leaders[: 2 * BEST], build])
                yield self.update((heat + nth / len(field)) / heats)
            self._ratings.learn(scores, 300)
        yield self.update(1.0, finished=True)

    def _play(self, field: Sequence[Build | None], seed: int, fights: int, sums: _Scores) -> Updates[Builds]:
        """Add the same fights of each build to `sums`. There is an update after each task."""
        found, base = self._found, self._found.setup
        stretches = (range(fights)[start : start + _TASK_FIGHTS] for start in range(0, fights, _TASK_FIGHTS))
        tasks = (
            WorkerTask(self._parcel(build), seed, numbers, [found.measure], base.bots, label=build)
            for numbers in stretches
            for build in field
        )
        for task, played in self._pool.map(_played, tasks):
            if played is not None:
                if played.count < len(task.numbers):
                    tweak = task.parcel.tweak
                    setup = base.tweaked(tweak, ", ".join(tweak.overrides)) if type(tweak) is Refit else base
                    explain(setup, seed, task.numbers[played.count])
                sums[task.label] = sums.get(task.label, Sums()) + played
                found.fights += played.count
            yield self.update(found.fights / self._budget)

    def _heat(self, field: Sequence[Build], fights: int) -> Generator[Update[Builds], None, list[Build]]:
        """Gives those of the field that could be played."""
        self._heats += 1
        sums: _Scores = {}
        yield from self._play(field, other_seed(self._found.seed, self._heats), fights, sums)
        played = [build for build in field if build in sums]
        self._ratings.learn({build: self._sign * sums[build].mean for build in played}, fights)
        return played

    def by_playing(self) -> Updates[Builds]:
        allowed = int(self._budget * (1 - FINAL_SHARE))
        if len(self._all) <= BEST:
            self._leaders = self._all
            self._ratings.tried = dict.fromkeys(self._all)
        elif len(self._all) <= min(_COUNTED, allowed // HEAT_FIGHTS):
            yield from self._race(self._all, allowed)
        else:
            yield from self._breed(int(allowed * BREEDING_SHARE))
            yield from self._race(self._leaders[: max(BEST + 1, isqrt(allowed) // 4)], allowed)
        yield from self._final()

    def _breed(self, allowed: int) -> Updates[Builds]:
        size = max(BEST + 1, min(MOST_ENTRANTS, isqrt(allowed) * 2 // 5))
        heats = max(1, min(MOST_HEATS, allowed // (size * HEAT_FIGHTS)))
        for _ in range(heats):
            veterans = self._leaders[: size // 6]
            field = [*veterans, *self._newcomers(size - len(veterans))]
            yield from self._heat(field, allowed // (heats * size))
            self._rank(list(self._ratings.tried))

    def _race(self, field: Sequence[Build], allowed: int) -> Updates[Builds]:
        """Drop the worse half after each heat, until the fights played in all reach `allowed`."""
        for heats_left in range(ceil(log2(max(1.0, len(field) / BEST))), 0, -1):
            if fights := (allowed - self._found.fights) // (heats_left * len(field)):
                self._rank((yield from self._heat(field, fights)))
                field = self._leaders = self._leaders[: max(BEST, ceil(len(field) / 2))]
            if len(field) <= BEST:
                break

    def _final(self) -> Updates[Builds]:
        """The intervals hold together, so that the one which comes first keeps its 95% too."""
        field, sums = [None, *self._leaders[:BEST]], _Scores()
        fights = min(self._budget - self._found.fights, int(self._budget * FINAL_SHARE * 2)) // len(field)
        z = z_for(RISK / 2 / max(1, len(field) - 1))
        for update in self._play(field, self._found.seed, fights, sums):
            if len(counts := {each.count for each in sums.values()}) == 1 and len(sums) == len(field):
                self._settle(sums, z, counts.pop())
            yield update
        self._settle(sums, z, fights)
        yield self.update(1.0, finished=True)

    def _settle(self, sums: _Scores, z: float, fights: int) -> None:
        self._found.means = {build: self._found.measure.estimate(each, z) for build, each in sums.items()}
        self._found.fresh_fights = fights
        self._rank([build for build in sums if build is not None])
