"""A review as it is read: how the scenario usually goes, the findings, and the verdict."""

from collections.abc import Iterator
from typing import Any

from fistful.sim.lab.figures import CAUSES, share, with_interval
from fistful.sim.lab.review.checks import CHECKS, DRAWS, ONE_SIDED, OUTMATCHED, first_blood
from fistful.sim.lab.review.evidence import BLED, Evidence, Experiment, Finding
from fistful.sim.lab.stats import Z, quantile
from fistful.sim.lab.tally import UNFINISHED
from fistful.sim.util.words import count, listed

_TEAMS_NAMED, _FEW_FIGHTS = 4, 300


def _course(seen: Evidence) -> str:
    base = seen.base
    teams = sorted(base.wins, key=lambda team: (team != seen.base.team, -base.wins[team]))[:_TEAMS_NAMED]
    results = [f"{teams[0]} wins {with_interval(base.rate(teams[0]))}"]
    results += (f"{team} {share(base.rate(team).value)}" for team in teams[1:] if base.wins[team])
    if causes := base.draw_causes:
        why = CAUSES[max(causes, key=causes.__getitem__)]
        results.append(f"{share(base.rate(None).value)} are drawn ({why})")
    low, high = (quantile(base.rounds, part) for part in (0.1, 0.9))
    return f"{listed(results)}. It usually lasts {f'{low} to ' * (low < high)}{count(high, 'round')}."


def _cost(seen: Evidence) -> str:
    costs = seen.base.costs[seen.base.team]
    dead = seen.base.death_rates(seen.base.team)
    deaths = f"someone dies in {with_interval(costs.anyone_dies)}" if any(dead.values()) else "nobody dies"
    if len(dead) > 1 and any(dead.values()):
        worst = max(dead, key=dead.__getitem__)
        deaths += f", most often {worst} ({share(dead[worst], 0)})"
    mp = f" and {share(costs.mp_spent.mean, 0)} of its MP" * bool(costs.mp_spent.nonzero)
    hp = f"{share(costs.hp_lost.mean, 0)} of its HP"
    return f"Its difficulty for {seen.base.team} is {costs.difficulty}: {deaths}. It costs {hp}{mp}."


def _summary(seen: Evidence) -> Iterator[str]:
    if not seen.is_a_contest:
        yield "There is only one team, so there is no fight to review."
        return
    yield _course(seen)
    yield _cost(seen)
    team, rates = seen.base.team, first_blood(seen, Z)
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


def _worries(seen: Evidence) -> Iterator[str]:
    """What the summary shows that a reader would call wrong, whether or not it is enough for a finding."""
    base, team = seen.base, seen.base.team
    costs, best = base.costs[team], max(base.wins, key=base.wins.__getitem__)
    unfinished = base.draw_causes.get(UNFINISHED, 0)
    if unfinished:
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
        if worries := listed(_worries(self.evidence)):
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
