"""A review: it plays the scenario as it is, then with one thing changed at a time, and sums that up."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import ceil
from typing import Any

from attrs import evolve

from fistful.sim.lab import stats, tally
from fistful.sim.lab.batch import DEFAULT_FIGHTS, Batch
from fistful.sim.lab.figures import CAUSES, share, with_interval
from fistful.sim.lab.measures import WIN, Measure
from fistful.sim.lab.review.checks import CHECKS, DRAWS, ONE_SIDED, OUTMATCHED, first_blood
from fistful.sim.lab.review.evidence import BLED, Evidence, Experiment, Finding, Remedy, notes
from fistful.sim.lab.review.remedies import RemedySearch, can_be_mended
from fistful.sim.lab.setup import Setup, team_named
from fistful.sim.lab.study import PlainBatch, Study, Update, Updates
from fistful.sim.lab.tweaks import Absent, First
from fistful.sim.lab.workers import WorkerPool
from fistful.sim.mechanics.in_play import reach
from fistful.sim.model.sheet import Tactic
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import count, listed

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

_TEAMS_NAMED, _FEW_FIGHTS = 4, 300
_NEEDS_MORE = "it would need a larger -n"
_STANCES = (Tactic.HOLD,)
"""These say where a fighter stays, not how well it plays. Two sides that both hold would never meet."""
_BASE_SHARE, _SEARCH_SHARE = 0.2, 0.5
"""Of the progress bar: for the scenario as it is, and for remedies if any are needed."""


def _course(base: Batch) -> str:
    teams = sorted(base.wins, key=lambda team: (team != base.team, -base.wins[team]))[:_TEAMS_NAMED]
    results = [f"{teams[0]} wins {with_interval(base.rate(teams[0]))}"]
    results += (f"{team} {share(base.rate(team).value)}" for team in teams[1:] if base.wins[team])
    if causes := base.draw_causes:
        why = CAUSES[max(causes, key=causes.__getitem__)]
        results.append(f"{share(base.rate(None).value)} are drawn ({why})")
    low, high = (stats.quantile(base.rounds, part) for part in (0.1, 0.9))
    return f"{listed(results)}. It usually lasts {f'{low} to ' * (low < high)}{count(high, 'round')}."


def _cost(base: Batch) -> str:
    costs, dead = base.costs[base.team], base.death_rates(base.team)
    deaths = f"someone dies in {with_interval(costs.anyone_dies)}" if any(dead.values()) else "nobody dies"
    if len(dead) > 1 and any(dead.values()):
        worst = max(dead, key=dead.__getitem__)
        deaths += f", most often {worst} ({share(dead[worst], 0)})"
    mp = f" and {share(costs.mp_spent.mean, 0)} of its MP" * bool(costs.mp_spent.nonzero)
    hp = f"{share(costs.hp_lost.mean, 0)} of its HP"
    return f"Its difficulty for {base.team} is {costs.difficulty}: {deaths}. It costs {hp}{mp}."


def _summary(seen: Evidence) -> Iterator[str]:
    if not seen.is_a_contest:
        yield "There is only one team, so there is no fight to review."
        return
    yield _course(seen.base)
    yield _cost(seen.base)
    team, rates = seen.base.team, first_blood(seen, stats.Z)
    bled = {side for side, winner in seen.noted(BLED) if winner}
    if rates and len(bled) == 2 and max(rate.margin for rate in rates) < 0.2:
        ahead, behind = (share(rate.value, 0) for rate in rates)
        if ahead != behind:
            yield f"{team} wins {ahead} when it draws first blood, and {behind} when it bleeds first."
    if tactics := seen.tried(Experiment.TACTIC):
        others = (f"{share(batch.rate(team).value, 0)} as {name}" for name, batch in tactics.items())
        yield f"With everyone on another tactic, {team} wins {listed(others)}."
    if seen.base.fights < _FEW_FIGHTS:
        yield "In so few fights only a gross fault counts as a finding. A larger -n would find more."


def _worries(base: Batch) -> Iterator[str]:
    """What the summary shows that a reader would call wrong, whether or not it is enough for a finding."""
    team, costs, best = base.team, base.costs[base.team], max(base.wins, key=base.wins.__getitem__)
    if unfinished := base.draw_causes.get(tally.UNFINISHED, 0):
        yield f"{share(unfinished / base.fights, 0)} of fights stop with no result"
    if base.rate(best).value > ONE_SIDED:
        yield f"{best} wins {share(base.rate(best).value, 0)}"
    elif costs.wins < OUTMATCHED:
        yield f"{team} wins only {share(costs.wins, 0)}"
    if (drawn := (base.draws - unfinished) / base.fights) > DRAWS:
        yield f"{share(drawn, 0)} of fights are drawn"
    if costs.difficulty == "deadly":
        yield f"it is deadly: someone in {team} dies in {share(costs.anyone_dies.value, 0)} of fights"


def findings_in(seen: Evidence) -> list[Finding]:
    found = (finding for check in CHECKS if seen.is_a_contest for finding in check(seen))
    return [each._replace(remedies=seen.remedies.get((each.kind, each.subject), ())) for each in found]


class Review:
    def __init__(self, evidence: Evidence, finished: bool) -> None:
        self.evidence, self.finished, self.findings = evidence, finished, findings_in(evidence)
        self.summary = list(_summary(evidence)) if evidence.base.fights else []

    @property
    def verdict(self) -> str:
        if not self.evidence.is_a_contest:
            return ""
        so_far = "" if self.finished else " so far"
        if self.findings:
            return f"{count(len(self.findings), 'finding')}{so_far}."
        if worries := listed(_worries(self.evidence.base)):
            return f"No findings{so_far}, but {worries}. Check that you mean it to be so."
        return f"Nothing looks wrong{so_far}."

    def fields(self) -> dict[str, Any]:
        evidence, base = self.evidence, self.evidence.base
        return {
            "findings": [
                finding._asdict() | {"remedies": [remedy.fields() for remedy in finding.remedies]}
                for finding in self.findings
            ],
            "verdict": self.verdict,
            "summary": self.summary,
            "skipped": list(evidence.skipped),
            **base.summary(),
            **base.origin(),
            "interrupted": not self.finished,
            "teams": base.cost_fields(),
            "tactics": {name: batch.summary() for name, batch in evidence.tried(Experiment.TACTIC).items()},
        }

    def rows(self) -> list[dict[str, Any]]:
        return [
            finding._asdict() | {"remedies": " ".join(remedy.message for remedy in finding.remedies)}
            for finding in self.findings
        ] or [dict.fromkeys(Finding._fields)]


def _so_far(seen: Evidence, progress: float) -> Update[Review]:
    return Update(partial(Review, seen, False), progress, seen.base.fights > 0)


def _skipping(seen: Evidence, sentence: str) -> Evidence:
    return evolve(seen, skipped=[*seen.skipped, sentence])


class ReviewStudy(Study[Review]):
    usual_seed = SEED

    def __init__(self, setup: Setup, team: str | None = None) -> None:
        self.setups, self._setup = [setup], setup
        self._win = [Measure.parse(WIN, team_named(team, setup), [setup.scenario])]
        found, cast = [reach(fight) for fight in setup.scenario.chain], len(setup.scenario.cast)
        cost = COST_WITH_TRAITS if any(each.traits for each in found) else COST
        cost = COST_WITH_ACTIONS if any(each.actions for each in found) else cost
        self._costs = {tactic: 1 if tactic is Tactic.SIMPLE else cost for tactic in Tactic}
        self._cost = sum(self._costs[sheet.tactic] for sheet in setup.scenario.cast) / cast
        size = max(1.0, self._cost * cast / FULL_SIZE) * max(1.0, cast / FULL_SIZE) ** 0.5
        self.usual_fights = max(FEWEST, int(DEFAULT_FIGHTS / size) // 50 * 50)

    def updates(self, pool: WorkerPool, fights: int, seed: int, precision: float | None) -> Updates[Review]:
        if precision:
            raise FistfulError("a review takes a number of fights, not a precision")
        for update in PlainBatch([self._setup], self._win, noter=notes).updates(pool, fights, seed, None):
            seen = Evidence(update.answer())
            yield _so_far(seen, _BASE_SHARE * update.progress)
        plans = list(self._experiments(seen.base)) if seen.is_a_contest else []
        faults = [finding for finding in findings_in(seen) if can_be_mended(finding, seen.base.team)]
        tried = 1 - _SEARCH_SHARE * bool(faults)
        for done, (kind, name, study, size) in enumerate(plans):
            try:
                if size < TOO_FEW_FOR.get(kind, TOO_FEW):
                    raise InputError(Problem("", None, _NEEDS_MORE))
                for update in study.updates(pool, size, seed, None):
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
            if tactic not in _STANCES and any(s.tactic not in (tactic, *_STANCES) for s in scenario.cast):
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
