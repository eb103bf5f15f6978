"""What a review has seen, and what it makes of that."""

import shlex
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from attrs import field, frozen

from fistful.sim.lab.batch import Batch
from fistful.sim.lab.setup import set_flags
from fistful.sim.lab.stats import Estimate


class Remedy(NamedTuple):
    """A change that mends a finding, as measured on fresh seeds."""

    overrides: tuple[str, ...]
    wins: Estimate
    """The party's."""
    message: str

    @property
    def flags(self) -> str:
        return shlex.join(set_flags(self.overrides))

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


class Experiment(Enum):
    """A change that the scenario is also played with. Its value says so in words, given a name."""

    ABSENCE = "without {}"
    """Of a fighter or a group. Its measures are their team's wins, and the HP lost by everyone else."""
    FIRST_TURN = "with {} first"
    TACTIC = "as {}"


@frozen
class Evidence:
    base: Batch
    experiments: Mapping[tuple[Experiment, str], Batch] = field(factory=dict)
    remedies: Mapping[tuple[str, str], tuple[Remedy, ...]] = field(factory=dict)
    """By the kind and subject of their finding."""
    skipped: Sequence[str] = ()
    """A sentence for each check that could not be made, and each finding that could not be mended."""

    @property
    def is_a_contest(self) -> bool:
        return self.base.fights > 0 and len(self.base.wins) > 1

    def tried(self, kind: Experiment) -> dict[str, Batch]:
        return {name: batch for (each, name), batch in self.experiments.items() if each is kind}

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
            "team": base.team,
            "teams": {team: costs.fields() for team, costs in base.costs.items()},
            "tactics": {name: batch.summary() for name, batch in evidence.tried(Experiment.TACTIC).items()},
        }

    def rows(self) -> list[dict[str, Any]]:
        return [
            finding._asdict() | {"remedies": " ".join(remedy.message for remedy in finding.remedies)}
            for finding in self.findings
        ] or [dict.fromkeys(Finding._fields)]
