"""The search for a fighter's best build: heats on shared seeds, then a final on seeds that no heat used."""

from collections.abc import Generator, Iterator, Sequence
from itertools import islice
from math import ceil, isqrt, log2
from pathlib import Path

from fistful.sim.bots.autoplay import Chooser
from fistful.sim.bots.tactics import choose
from fistful.sim.lab.duel import solve_duel
from fistful.sim.lab.duel_steps import NotExact
from fistful.sim.lab.measures import Given, Measure
from fistful.sim.lab.optimise.builds import Builds, Found
from fistful.sim.lab.optimise.prices import Build, read_prices
from fistful.sim.lab.optimise.ratings import Breeder, Ratings
from fistful.sim.lab.setup import Parcel, Setup, team_named
from fistful.sim.lab.stats import RISK, Estimate, Sums, z_for
from fistful.sim.lab.tasks import Task, explain, play
from fistful.sim.lab.trials import Effort, Stage, Study, other_seed
from fistful.sim.lab.tweaks import Refit
from fistful.sim.lab.workers import WorkerPool
from fistful.sim.model.sheet import Tactic
from fistful.sim.rules.stages import opening_state
from fistful.sim.util.errors import FistfulError, InputError

DEFAULT_BUDGET = 20_000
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
_Stages = Generator[Stage[Builds], None, None]


def _played(task: Task) -> Sums | None:
    """None for a sheet that the game refuses, though it allows each purchase alone."""
    try:
        task.parcel.open()
    except InputError:
        return None
    return play(task).tally.measures[0]


def _solved(task: tuple[Parcel, Measure]) -> float | str | None:
    """The exact mean, or why there is none. None is as above."""
    parcel, measure = task
    try:
        scenario = parcel.open()
    except InputError:
        return None
    if any(sheet.tactic is not Tactic.SIMPLE for sheet in scenario.fighters):
        return "not simple"
    try:
        duel = solve_duel(scenario)
    except NotExact as error:
        return str(error)
    if measure.text == "rounds":
        return duel.mean_rounds

    def value(winner: str | None) -> float:
        names = {("", "win", None): winner == measure.team, ("", "draw", None): winner is None}
        return float(measure.formula.exact(Given(names)))

    return sum(chance * value(winner) for winner, chance in (*duel.win.items(), (None, duel.draw)))


class WhatIsTheBestBuild(Study[Builds]):
    """Its count of fights is a budget for the whole search."""

    usual_fights = DEFAULT_BUDGET

    def __init__(
        self,
        base: Setup,
        fighter: str | None,
        prices: Path,
        team: str | None = None,
        measure: str | None = None,
        minimise: bool = False,
    ) -> None:
        self.setups, self.names, self.minimise = [base], base.fighters(fighter), minimise
        self.prices = read_prices(prices, base, self.names[0])
        own = next(sheet.team for sheet in base.scenario.fighters if sheet.name == self.names[0])
        self.measure = Measure.parse(measure, team_named(team or own, [base]), [base.scenario])

    def completed(self, effort: Effort) -> Effort:
        if effort.precision or (effort.fights is not None and effort.fights < LEAST_BUDGET):
            raise FistfulError(
                f"a search takes a budget of {LEAST_BUDGET} fights or more, for all its builds together"
            )
        return super().completed(effort)

    def stages(self, effort: Effort, pool: WorkerPool, bots: Chooser) -> Iterator[Stage[Builds]]:
        search = _Search(self, effort, pool, bots)
        yield search.stage()
        if search.may_be_exact:
            try:
                yield from search.exactly()
                return
            except NotExact:
                search = _Search(self, effort, pool, bots)
        yield from search.by_playing()


class _Search:
    def __init__(self, study: WhatIsTheBestBuild, effort: Effort, pool: WorkerPool, bots: Chooser) -> None:
        assert effort.fights is not None and effort.seed is not None
        self._study, self._base, self._pool, self._bots = study, study.setups[0], pool, bots
        self._prices, self._measure, self._sign = study.prices, study.measure, -1 if study.minimise else 1
        self._budget, self._seed = effort.fights, effort.seed
        self._all = list(islice(self._prices.builds(), _COUNTED + 1))
        self._ratings, self._breeder = Ratings(self._prices), Breeder(self._prices, effort.seed)
        self._known: set[Build] = set()
        self._leaders: list[Build] = []
        self._means: dict[Build | None, Estimate] = {}
        """Those that no choice has flattered. None is the sheet as it is written."""
        self._heats = self._fights = self._fresh_fights = 0
        self._progress, self._exact = 0.0, False

    def stage(self, finished: bool = False) -> Stage[Builds]:
        answer = Builds(
            setup=self._base,
            names=self._study.names,
            prices=self._prices,
            measure=self._measure,
            minimise=self._study.minimise,
            seed=self._seed,
            best=[Found(build, self._means.get(build)) for build in self._leaders[:BEST]],
            as_written=self._means.get(None),
            possible=len(self._all) if len(self._all) <= _COUNTED else None,
            tried=len(self._ratings.tried),
            fights=self._fights,
            fresh_fights=self._fresh_fights,
            exact=self._exact,
            finished=finished,
        )
        if finished and not self._leaders:
            raise FistfulError("the game refuses every build that was tried")
        return Stage(lambda: answer, 1.0 if finished else self._progress, bool(self._leaders), finished)

    def _tweak(self, build: Build) -> Refit:
        return Refit(self._study.names, self._prices.overrides(build))

    def _parcel(self, build: Build | None) -> Parcel:
        return self._base.parcel if build is None else self._base.parcel.tweaked(self._tweak(build))

    def _rank(self, builds: Sequence[Build]) -> None:
        """By what is known for sure, or else by rating. Of equals, the cheapest leads."""

        def merit(build: Build) -> tuple[float, object]:
            score = self._sign * self._means[build].value if build in self._means else self._ratings(build)
            return -round(score, 10), self._prices.cost(build)

        self._leaders = sorted(builds, key=merit)

    def _newcomers(self, size: int) -> list[Build]:
        found = self._breeder.brood(self._leaders[: 2 * BEST], size, self._ratings, self._known)
        self._known.update(found)
        return found

    @property
    def may_be_exact(self) -> bool:
        measure, fighters = self._measure, opening_state(self._base.scenario).fighters.values()
        of_the_winner = all(not use.owner and use.name in ("win", "draw") for use in measure.formula.uses)
        small = len(fighters) == 2 and all(fighter.hp <= _EXACT_HP for fighter in fighters)
        return small and self._bots is choose and (of_the_winner or measure.text == "rounds")

    def exactly(self) -> _Stages:
        """Raises `NotExact` at the first build that is not such a duel."""
        self._exact, most = True, min(max(self._budget // 40, SOLVED[0]), SOLVED[-1])
        heats = 1 if len(self._all) <= most else MOST_HEATS
        for heat in range(heats):
            field: list[Build | None] = [*(self._all if heats == 1 else self._newcomers(most // heats))]
            field += [None] * (not heat)
            tasks = ((self._parcel(build), self._measure) for build in field)
            solved, scores = self._pool.each(_solved, tasks), dict[Build, float]()
            for nth, (build, (_, mean)) in enumerate(zip(field, solved, strict=True)):
                if isinstance(mean, int | float):
                    self._means[build] = Estimate(mean, mean - _ROUNDING, mean + _ROUNDING)
                if build is not None and mean is not None:
                    if isinstance(mean, str):
                        raise NotExact(mean)
                    scores[build] = self._sign * mean
                    self._rank([*self._leaders[: 2 * BEST], build])
                self._progress = (heat + nth / len(field)) / heats
                yield self.stage()
            self._ratings.learn(scores, 300)
        yield self.stage(finished=True)

    def _play(
        self, field: Sequence[Build | None], seed: int, fights: int, sums: dict[Build | None, Sums]
    ) -> _Stages:
        """Add the same fights of each build to `sums`. There is a stage after each task."""
        tasks = (
            Task(
                self._parcel(build),
                seed,
                range(fights)[start : start + _TASK_FIGHTS],
                [self._measure],
                self._bots,
                label=build,
            )
            for start in range(0, fights, _TASK_FIGHTS)
            for build in field
        )
        for task, played in self._pool.each(_played, tasks):
            if played is not None:
                build = task.label
                if played.count < len(task.numbers):
                    label = ", ".join(self._prices.overrides(build)) if build else ""
                    setup = self._base.tweaked(self._tweak(build), label) if build else self._base
                    explain(setup, seed, task.numbers[played.count], self._bots)
                sums[build] = sums.get(build, Sums()) + played
                self._fights += played.count
            self._progress = self._fights / self._budget
            yield self.stage()

    def _heat(self, field: Sequence[Build], fights: int) -> Generator[Stage[Builds], None, list[Build]]:
        """Gives those of the field that could be played."""
        self._heats += 1
        sums: dict[Build | None, Sums] = {}
        yield from self._play(field, other_seed(self._seed, self._heats), fights, sums)
        played = [build for build in field if build in sums]
        self._ratings.learn({build: self._sign * sums[build].mean for build in played}, fights)
        return played

    def by_playing(self) -> _Stages:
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

    def _breed(self, allowed: int) -> _Stages:
        size = max(BEST + 1, min(MOST_ENTRANTS, isqrt(allowed) * 2 // 5))
        heats = max(1, min(MOST_HEATS, allowed // (size * HEAT_FIGHTS)))
        for _ in range(heats):
            veterans = self._leaders[: size // 6]
            yield from self._heat(
                [*veterans, *self._newcomers(size - len(veterans))], allowed // (heats * size)
            )
            self._rank(list(self._ratings.tried))

    def _race(self, field: Sequence[Build], allowed: int) -> _Stages:
        """Drop the worse half after each heat, until the fights played in all reach `allowed`."""
        for heats_left in range(ceil(log2(max(1.0, len(field) / BEST))), 0, -1):
            if fights := (allowed - self._fights) // (heats_left * len(field)):
                self._rank((yield from self._heat(field, fights)))
                field = self._leaders = self._leaders[: max(BEST, ceil(len(field) / 2))]
            if len(field) <= BEST:
                break

    def _final(self) -> _Stages:
        """The intervals hold together, so that the one which comes first keeps its 95% too."""
        field, sums = [None, *self._leaders[:BEST]], dict[Build | None, Sums]()
        fights = min(self._budget - self._fights, int(self._budget * FINAL_SHARE * 2)) // len(field)
        z = z_for(RISK / 2 / max(1, len(field) - 1))
        for stage in self._play(field, self._seed, fights, sums):
            if len(counts := {each.count for each in sums.values()}) == 1 and len(sums) == len(field):
                self._settle(sums, z, counts.pop())
            yield stage
        self._settle(sums, z, fights)
        yield self.stage(finished=True)

    def _settle(self, sums: dict[Build | None, Sums], z: float, fights: int) -> None:
        self._means = {build: self._measure.estimate(each, z) for build, each in sums.items()}
        self._fresh_fights = fights
        self._rank([build for build in sums if build is not None])
