"""What a review has seen, and what it makes of that."""

import shlex
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from attrs import field, frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.stats import Estimate, Sums


class Remedy(NamedTuple):
    """A change that mends a finding, as measured on fresh seeds."""

    overrides: tuple[str, ...]
    wins: Estimate
    """The party's."""
    message: str

    @property
    def flags(self) -> str:
        return shlex.join(word for override in self.overrides for word in ("--set", override))

    def fields(self) -> dict[str, Any]:
        return {"set": list(self.overrides), "measure": self.wins.fields(), "message": self.message}


class Finding(NamedTuple):
    kind: str
    subject: str
    message: str
    """With its evidence."""
    command: str
    """The one that looks closer."""
    remedies: tuple[Remedy, ...] = ()
    """Best first."""

    @property
    def title(self) -> str:
        kind = self.kind.replace("_sided", "-sided").replace("_", " ").capitalize()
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
    remedies: Mapping[tuple[str, str], tuple[Remedy, ...]] = field(factory=dict)
    """By the kind and subject of their finding."""
    skipped: Sequence[str] = ()
    """A sentence for each check that could not be made, and each finding that could not be mended."""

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
    verdict: str
    finished: bool

    def fields(self) -> dict[str, Any]:
        evidence, base = self.evidence, self.evidence.base
        return {
            "findings": [
                finding._asdict() | {"remedies": [remedy.fields() for remedy in finding.remedies]}
                for finding in self.findings
            ],
            "verdict": self.verdict,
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
        return [
            finding._asdict() | {"remedies": " ".join(remedy.message for remedy in finding.remedies)}
            for finding in self.findings
        ] or [dict.fromkeys(Finding._fields)]
