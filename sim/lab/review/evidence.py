"""What a review has seen, and what it makes of that."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.stats import Sums


class Finding(NamedTuple):
    kind: str
    subject: str
    message: str
    """With its evidence."""
    command: str
    """The one that looks closer."""

    @property
    def title(self) -> str:
        kind = self.kind.replace("_", " ").capitalize()
        return kind if self.kind in ("draws", "first_strike", "decided_early") else f"{kind}: {self.subject}"


class Absence(NamedTuple):
    """The same seeds without some fighters."""

    subject: str
    names: tuple[str, ...]
    differences: Sequence[Sums]
    """In their team's wins, in their allies' share of HP lost, and in each rival team's."""


class Variant(NamedTuple):
    batch: Batch
    overrides: tuple[str, ...]


@frozen
class Evidence:
    base: Batch
    absences: Sequence[Absence] = ()
    tactics: Mapping[str, Variant] = field(factory=dict)
    going_first: Mapping[str, Batch] = field(factory=dict)
    """By the team that was made to."""
    skipped: Sequence[str] = ()
    """A sentence for each check that could not be made."""

    @property
    def team(self) -> str:
        return self.base.measures[0].team

    def noted(self, kind: str) -> dict[Any, int]:
        """The counts of one kind of note, by the rest of the note."""
        return {note[1:]: count for note, count in self.base.tally.notes.items() if note[0] == kind}


@frozen
class Review:
    evidence: Evidence
    summary: Sequence[str]
    findings: Sequence[Finding]
    finished: bool

    def fields(self) -> dict[str, Any]:
        evidence, base = self.evidence, self.evidence.base
        return {
            "findings": [finding._asdict() for finding in self.findings],
            "summary": list(self.summary),
            "skipped": list(evidence.skipped),
            **base.summary(),
            "seed": base.seed,
            "interrupted": not self.finished,
            "team": evidence.team,
            "teams": {team: costs.fields() for team, costs in base.costs.items()},
            "tactics": {name: variant.batch.summary() for name, variant in evidence.tactics.items()},
        }

    def rows(self) -> list[dict[str, Any]]:
        return [finding._asdict() for finding in self.findings] or [dict.fromkeys(Finding._fields)]
