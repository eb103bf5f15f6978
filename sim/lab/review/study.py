"""The fights that a review plays: the scenario as it is, and then with one thing changed at a time."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil

from attrs import evolve

from fistful.sim.lab.batch import DEFAULT_FIGHTS, Batch
from fistful.sim.lab.measures import WIN, Measure
from fistful.sim.lab.review.evidence import Evidence, Experiment, Remedy, notes
from fistful.sim.lab.review.remedies import RemedySearch, can_be_mended
from fistful.sim.lab.review.summary import Review, findings_in
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.study import PlainBatch, Study, Update
from fistful.sim.lab.tweaks import Absent, First
from fistful.sim.lab.workers import WorkerPool
from fistful.sim.mechanics.reach import reach
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Tactic
from fistful.sim.util.errors import FistfulError, InputError, Problem

SEED = 1
"""Unless another is asked for, so that a review says the same each time."""
COST, COST_WITH_TRAITS, COST_WITH_ACTIONS = 6, 12, 30
"""Roughly how many `simple` fighters take as long as one who plans. Budgets go by these, not the clock."""
FULL_SIZE, FEWEST = 12, 100
"""A scenario that costs more than this gets fewer fights, but no fewer than that."""
TOO_FEW, TOO_FEW_FOR = 20, {Experiment.FIRST_TURN: 100, Experiment.ABSENCE: 150}
"""An experiment with fewer fights than this could hardly show its fault, and is left out."""
SUSPECT, MOST_SUSPECTS = 0.25, 4
"""Only those who remove less than this share of what their teammates do are tried for being idle."""

_NEEDS_MORE = "it would need a larger -n"
_STANCES = (Tactic.HOLD,)
"""These say where a fighter stays, not how well it plays. Two sides that both hold would never meet."""
_BASE_SHARE, _SEARCH_SHARE = 0.2, 0.5
"""Of the progress bar: for the scenario as it is, and for remedies if any are needed."""


def _so_far(seen: Evidence, progress: float) -> Update[Review]:
    return Update(partial(Review, seen, False), progress, seen.base.fights > 0)


def _skipping(seen: Evidence, sentence: str) -> Evidence:
    return evolve(seen, skipped=[*seen.skipped, sentence])


def _costs(scenario: Scenario) -> dict[Tactic, int]:
    found = [reach(fight) for fight in scenario.chain]
    cost = COST_WITH_TRAITS if any(each.traits for each in found) else COST
    cost = COST_WITH_ACTIONS if any(each.actions for each in found) else cost
    return {tactic: 1 if tactic is Tactic.SIMPLE else cost for tactic in Tactic}


class ReviewStudy(Study[Review]):
    usual_seed = SEED

    def __init__(self, setup: Setup, team: str | None = None) -> None:
        self.setups, self._setup = [setup], setup
        self._win = [Measure.parse(WIN, team_named(team, setup), [setup.scenario])]
        self._costs, cast = _costs(setup.scenario), len(setup.scenario.cast)
        self._cost = sum(self._costs[sheet.tactic] for sheet in setup.scenario.cast) / cast
        size = max(1.0, self._cost * cast / FULL_SIZE) * max(1.0, cast / FULL_SIZE) ** 0.5
        self.usual_fights = max(FEWEST, int(DEFAULT_FIGHTS / size) // 50 * 50)

    def updates(
        self, pool: WorkerPool, fights: int, seed: int, precision: float | None
    ) -> Iterator[Update[Review]]:
        if precision:
            raise FistfulError("a review takes a number of fights, not a precision")
        for update in PlainBatch([self._setup], self._win, noter=notes).updates(pool, fights, seed):
            seen = Evidence(update.answer())
            yield _so_far(seen, _BASE_SHARE * update.progress)
        plans = list(self._experiments(seen.base)) if seen.is_a_contest else []
        faults = [finding for finding in findings_in(seen) if can_be_mended(finding, seen.base.team)]
        tried = 1 - _SEARCH_SHARE * bool(faults)
        for done, (kind, name, study, size) in enumerate(plans):
            try:
                if size < TOO_FEW_FOR.get(kind, TOO_FEW):
                    raise InputError(Problem("", None, _NEEDS_MORE))
                for update in study.updates(pool, size, seed):
                    part = (done + update.progress) / len(plans)
                    yield _so_far(seen, _BASE_SHARE + (tried - _BASE_SHARE) * part)
                seen = evolve(seen, experiments={**seen.experiments, (kind, name): update.answer()})
            except InputError as error:  # a script may not allow the change
                seen = _skipping(seen, f"Not tried {kind.value.format(name)}: {error.problems[0].message}.")
        search = RemedySearch(seen.base, pool)
        for fault in faults:
            remedies: list[Remedy] = []
            for _ in search.add_remedies(fault, remedies) if fights >= TOO_FEW else ():
                part = min(0.99, search.played / search.usual_fights / len(faults))
                yield _so_far(seen, tried + _SEARCH_SHARE * part)
            seen = evolve(seen, remedies={**seen.remedies, (fault.kind, fault.subject): tuple(remedies)})
            if not remedies:
                why = _NEEDS_MORE if fights < TOO_FEW else "no small change was enough"
                seen = _skipping(seen, f'No remedy for "{fault.title}": {why}.')
        yield Update(partial(Review, seen, True), 1.0, finished=True)

    def _experiments(self, base: Batch) -> Iterator[tuple[Experiment, str, PlainBatch, int]]:
        """Each with its name, and the fights to play of it."""
        setup, scenario = self._setup, self._setup.scenario
        for subject, names in self._suspects(base):
            yield Experiment.ABSENCE, subject, self._without(names), base.fights
        if len(base.wins) == 2 and not scenario.next and not scenario.script and First.works_in(scenario):
            for team in base.wins:
                names = tuple(sheet.name for sheet in scenario.fighters if sheet.team == team)
                study = PlainBatch([setup.tweaked(First(names), f"{team} first")], self._win)
                yield Experiment.FIRST_TURN, team, study, ceil(base.fights / 2)
        for tactic in Tactic:
            if tactic not in _STANCES and any(
                s.tactic not in (tactic, *_STANCES) for s in setup.scenario.cast
            ):
                fights = int(base.fights * min(0.5, 2 * self._cost / self._costs[tactic]))
                yield Experiment.TACTIC, tactic.value, PlainBatch([self._all_as(tactic)], self._win), fights

    def _without(self, names: tuple[str, ...]) -> PlainBatch:
        setup, team = self._setup, self._setup.sheet(names[0]).team
        sides = list(dict.fromkeys((team, *setup.teams)))[:4]
        losses = (evolve(Measure.parse("hp_lost", side, [setup.scenario]), besides=names) for side in sides)
        measures = [Measure.parse(WIN, team, [setup.scenario]), *losses]
        return PlainBatch([setup, setup.tweaked(Absent(names), f"no {names[0]}")], measures, paired=True)

    def _suspects(self, base: Batch) -> Sequence[tuple[str, tuple[str, ...]]]:
        """The least busy first. A numbered group goes as one if all of it is suspect."""
        setup, scenario = self._setup, self._setup.scenario
        needed = {objective.down for fight in scenario.chain for objective in fight.victory.values()}
        removed = {name: fighter["hp_removed"] for name, fighter in base.fighters.items()}
        quiet = []
        for sheet in scenario.fighters:
            others = (each for each in scenario.fighters if each.team == sheet.team and each is not sheet)
            mates = [removed.get(each.name, 0) for each in others]
            if sheet.name not in needed and removed.get(sheet.name, 1e9) * len(mates) < SUSPECT * sum(mates):
                quiet.append(sheet.name)
        found: dict[str, tuple[str, ...]] = {}
        for name in sorted(quiet, key=removed.__getitem__):
            group = setup.fighters(entry := setup.entry(name))
            found |= {entry: group} if len(group) > 1 and set(group) <= set(quiet) else {name: (name,)}
        return list(found.items())[:MOST_SUSPECTS]

    def _all_as(self, tactic: Tactic) -> Setup:
        """With everyone on one tactic, but for those who hold."""
        setup = self._setup
        wanted = {setup.entry(s.name): tactic for s in setup.scenario.cast if s.tactic not in _STANCES}
        wanted |= {setup.entry(s.name): s.tactic for s in setup.scenario.cast if s.tactic in _STANCES}
        return setup.varied(f"fighters.{entry}.tactic={each}" for entry, each in wanted.items())
