"""The records that the API gives back. Their fields are those of the commands' `--json`."""

from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any

from fistful.sim.testing import is_snapshot
from fistful.sim.testing.texts import outcome_text


def snapshot_matches(snapshot: Any, text: str) -> bool:
    from fistful.sim.testing.snapshots import matches

    return matches(snapshot, text)


@dataclass(frozen=True, kw_only=True, eq=False)
class Outcome:
    """How a fight stands. `ended` and a fighter's `status` may gain values in later releases."""

    winner: str | None
    ended: str | None
    rounds: int
    steps: int
    seed: int
    fight: int
    """Which fight of a run the other fields describe, from 1. `steps` counts the whole run."""
    fighters: dict[str, Any]
    """By name. Each is a dict whose keys are also attributes: `team`, `status`, `at`, `hp_left` and more."""

    def as_dict(self) -> dict[str, Any]:
        """What `fistful run --json` prints."""
        return vars(self) | {"fighters": {name: deepcopy(dict(each)) for name, each in self.fighters.items()}}

    def __eq__(self, other: object) -> bool:
        if is_snapshot(other):
            return snapshot_matches(other, outcome_text(self.as_dict()))
        return vars(self) == vars(other) if isinstance(other, Outcome) else NotImplemented


@dataclass(frozen=True, kw_only=True)
class AttackOdds:
    """The exact odds of one attack."""

    hit: float
    mean_damage: float
    damage: dict[int, float]
    """The chance of each amount. Misses count as 0, and nothing is cut to the target's remaining HP."""
    down: float
    conditions: dict[str, float] = field(default_factory=dict)
    """The chance that the target has each condition afterwards."""
    exact: bool = True
    """False if the dice can fall too many ways, so that the figures come from a sample."""
