"""Snapshot tests of fights. Importing this package imports neither pytest nor syrupy."""

import sys
from typing import Any, TypeGuard

from fistful.sim.model.scenario import Scenario


def seeds_of(scenario: Scenario) -> tuple[int, ...]:
    """The seeds that a scenario is tested over. A test never takes a fresh one."""
    return scenario.seeds or (seed_of(scenario),)


def seed_of(scenario: Scenario) -> int:
    return 1 if scenario.seed is None else scenario.seed


def is_snapshot(other: object) -> TypeGuard[Any]:
    """Whether `other` is syrupy's `snapshot` fixture."""
    module = sys.modules.get("syrupy.assertion")
    return module is not None and isinstance(other, module.SnapshotAssertion)


def snapshot_matches(snapshot: Any, text: str) -> bool:
    from fistful.sim.testing.snapshots import matches  # it imports pytest

    return matches(snapshot, text)
