"""The fights that a review plays: the scenario as it is, and then with one thing changed at a time."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from attrs import evolve

from fistful.sim.bots.autoplay import Chooser
from fistful.sim.lab.batch import Batch, HowMuch
from fistful.sim.lab.measures import WIN, Measure
from fistful.sim.lab.review.checks import CHECKS
from fistful.sim.lab.review.evidence import Absence, Evidence, Finding, Remedy, Review, Variant
from fistful.sim.lab.review.notes import notes
from fistful.sim.lab.review.remedies import Search, can_be_mended
from fistful.sim.lab.review.summary import summary, verdict
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.trials import DEFAULT_FIGHTS, Effort, Results, Stage, Study, Trial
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
TOO_FEW, TOO_FEW_FOR_FIRST, TOO_FEW_FOR_IDLE = 20, 100, 150
"""An experiment with fewer fights than this could hardly show its fault, and is left out."""
SUSPECT, MOST_SUSPECTS = 0.25, 4
"""Only those who remove less than this share of what their teammates do are tried for being idle."""

_STANCES = (Tactic.HOLD,)
"""These say where a fighter stays, not how well it plays. Two sides that both hold would never meet."""
_BASE_SHARE, _SEARCH_SHARE = 0.2, 0.5
"""Of the progress bar: for the scenario as it is, and for remedies if any are needed."""


def _findings(seen: Evidence) -> list[Finding]:
    if not seen.base.fights or len(seen.base.wins) < 2:
        return []
    found = (finding for check in CHECKS for finding in check(seen))
    return [each._replace(remedies=seen.remedies.get((each.kind, each.subject), ())) for each in found]


def _review(seen: Evidence, finished: bool) -> Review:
    findings, sentences = _findings(seen), list(summary(seen)) if seen.base.fights else []
    return Review(seen, sentences, findings, verdict(seen, findings, finished), finished)


def _costs(scenario: Scenario) -> dict[Tactic, int]:
    found = [reach(f.mechanics, f.fighters, f.board, f.rules, f.templates) for f in scenario.chain]
    cost = COST_WITH_TRAITS if any(each.traits for each in found) else COST
    cost = COST_WITH_ACTIONS if any(each.actions for each in found) else cost
    return {tactic: 1 if tactic is Tactic.SIMPLE else cost for tactic in Tactic}


class _Without(HowMuch):
    paired = True

    def __init__(self, base: Setup, names: tuple[str, ...], team: str) -> None:
        sides = [team, *(other for other in base.teams if other != team)][:4]
        losses = (evolve(Measure.parse("hp_lost", side, [base.scenario]), besides=names) for side in sides)
        self.measures = [Measure.parse(WIN, team, [base.scenario]), *losses]
        self.setups = [base, base.tweaked(Absent(names), f"no {names[0]}")]


class _Experiment(NamedTuple):
    about: str
    question: HowMuch
    fights: int
    add: Callable[[Evidence, Results], Evidence]
    """Gives the evidence with its results added."""
    fewest: int = TOO_FEW


class WhatIsWrong(Study[Review]):
    def __init__(self, setup: Setup, team: str | None = None) -> None:
        self.setups, self._setup, self._team = [setup], setup, team_named(team, [setup])
        self._win = [Measure.parse(WIN, self._team, [setup.scenario])]
        self._sheets = [sheet for fight in setup.scenario.chain for sheet in fight.fighters]
        self._costs, cast = _costs(setup.scenario), len(self._sheets)
        self._cost = sum(self._costs[sheet.tactic] for sheet in self._sheets) / cast
        size = max(1.0, self._cost * cast / FULL_SIZE) * max(1.0, cast / FULL_SIZE) ** 0.5
        self.usual_fights = max(FEWEST, int(DEFAULT_FIGHTS / size) // 50 * 50)

    def completed(self, effort: Effort) -> Effort:
        if effort.precision:
            raise FistfulError("a review takes a number of fights, not a precision")
        unseeded = effort.seed is None and self._setup.scenario.seed is None
        return super().completed(evolve(effort, seed=SEED) if unseeded else effort)

    def stages(self, effort: Effort, pool: WorkerPool, bots: Chooser) -> Iterator[Stage[Review]]:
        assert effort.fights is not None
        usual = HowMuch(self._setup, self._win)
        usual.noter = notes
        for results in Trial(usual, effort, bots).laps(pool):
            seen = Evidence(usual.answer(results))
            yield Stage(
                partial(_review, seen, False), _BASE_SHARE * results.progress, seen.base.fights > 0, False
            )
        plans = list(self._experiments(seen.base)) if len(seen.base.wins) > 1 else []
        faults = [finding for finding in _findings(seen) if can_be_mended(finding, self._team)]
        tried = 1 - _SEARCH_SHARE * bool(faults)
        for done, plan in enumerate(plans):
            try:
                if plan.fights < plan.fewest:
                    raise InputError(Problem("", None, "it would need a larger -n"))
                for results in Trial(plan.question, evolve(effort, fights=plan.fights), bots).laps(pool):
                    progress = _BASE_SHARE + (tried - _BASE_SHARE) * (done + results.progress) / len(plans)
                    yield Stage(partial(_review, seen, False), progress, True, False)
                seen = plan.add(seen, results)
            except InputError as error:  # a script may not allow the change
                seen = evolve(
                    seen, skipped=[*seen.skipped, f"Not tried {plan.about}: {error.problems[0].message}."]
                )
        search = Search(seen.base, pool, bots)
        for fault in faults:
            remedies: list[Remedy] = []
            for _ in search.add_remedies(fault, remedies) if seen.base.fights >= TOO_FEW else ():
                part = min(0.99, search.played / search.usual_fights / len(faults))
                yield Stage(partial(_review, seen, False), tried + _SEARCH_SHARE * part, True, False)
            seen = _add_remedies(seen, fault, remedies)
        yield Stage(partial(_review, seen, True), 1.0, True, True)

    def _experiments(self, base: Batch) -> Iterator[_Experiment]:
        for subject, names in self._suspects(base):
            question: HowMuch = _Without(self._setup, names, base.fighters[names[0]]["team"])
            yield _Experiment(
                f"without {subject}",
                question,
                base.fights,
                partial(_add_absence, subject, names),
                TOO_FEW_FOR_IDLE,
            )
        scenario = self._setup.scenario
        if len(base.wins) == 2 and not scenario.next and not scenario.script and First.works_in(scenario):
            for team in base.wins:
                names = tuple(sheet.name for sheet in scenario.fighters if sheet.team == team)
                question = HowMuch(self._setup.tweaked(First(names), f"{team} first"), self._win)
                half, add = -(-base.fights // 2), partial(_add_first, team, question)
                yield _Experiment(f"with {team} first", question, half, add, TOO_FEW_FOR_FIRST)
        for tactic in Tactic:
            if tactic not in _STANCES and (overrides := self._all_as(tactic)):
                question = HowMuch(self._setup.varied(overrides), self._win)
                fights = int(base.fights * min(0.5, 2 * self._cost / self._costs[tactic]))
                yield _Experiment(
                    f"as {tactic}", question, fights, partial(_add_tactic, tactic.value, overrides, question)
                )

    def _suspects(self, base: Batch) -> Sequence[tuple[str, tuple[str, ...]]]:
        """The least busy first. A numbered group goes as one if all of it is suspect."""
        setup, scenario = self._setup, self._setup.scenario
        needed = {objective.down for fight in scenario.chain for objective in fight.victory.values()}
        removed = {name: fighter["hp_removed"] for name, fighter in base.fighters.items()}
        quiet = []
        for sheet in scenario.fighters:
            mates = [
                removed.get(s.name, 0) for s in scenario.fighters if s.team == sheet.team and s is not sheet
            ]
            if sheet.name not in needed and removed.get(sheet.name, 1e9) * len(mates) < SUSPECT * sum(mates):
                quiet.append(sheet.name)
        found: dict[str, tuple[str, ...]] = {}
        for name in sorted(quiet, key=removed.__getitem__):
            group = setup.fighters(entry := setup.entry(name))
            found |= {entry: group} if len(group) > 1 and set(group) <= set(quiet) else {name: (name,)}
        return list(found.items())[:MOST_SUSPECTS]

    def _all_as(self, tactic: Tactic) -> tuple[str, ...]:
        """The overrides that put everyone on a tactic, but for those who hold. None if all are on it."""
        if all(sheet.tactic in (tactic, *_STANCES) for sheet in self._sheets):
            return ()
        entries = {self._setup.entry(s.name): None for s in self._sheets if s.tactic not in _STANCES}
        holders = {self._setup.entry(s.name): s.tactic for s in self._sheets if s.tactic in _STANCES}
        wanted = {**dict.fromkeys(entries, tactic), **holders}
        return tuple(f"fighters.{entry}.tactic={each}" for entry, each in wanted.items())


def _add_absence(subject: str, names: tuple[str, ...], seen: Evidence, results: Results) -> Evidence:
    return evolve(seen, absences=[*seen.absences, Absence(subject, names, results.pairs[1].differences)])


def _add_remedies(seen: Evidence, fault: Finding, remedies: Sequence[Remedy]) -> Evidence:
    if remedies:
        return evolve(seen, remedies={**seen.remedies, (fault.kind, fault.subject): tuple(remedies)})
    why = "it would need a larger -n" if seen.base.fights < TOO_FEW else "no small change was enough"
    return evolve(seen, skipped=[*seen.skipped, f'No remedy for "{fault.title}": {why}.'])


def _add_first(team: str, question: HowMuch, seen: Evidence, results: Results) -> Evidence:
    return evolve(seen, going_first={**seen.going_first, team: question.answer(results)})


def _add_tactic(
    name: str, overrides: tuple[str, ...], question: HowMuch, seen: Evidence, results: Results
) -> Evidence:
    return evolve(seen, tactics={**seen.tactics, name: Variant(question.answer(results), overrides)})
