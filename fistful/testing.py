"""Snapshot tests. Both functions are also pytest fixtures; docs/snapshots.md shows them in use."""

import sys
from collections.abc import Mapping
from os import PathLike
from pathlib import Path

from fistful._fight import Fight, is_snapshot, run, snapshot_matches
from fistful._position import Bot
from fistful._scenario import Scenario, Source, load, loaded
from fistful.sim.scenario.overrides import Overrides
from fistful.sim.testing.outcomes import odds_text, seed_of
from fistful.sim.util.errors import FistfulError

__all__ = ["attack_odds", "fight"]


class _Text(str):
    """Text that a snapshot keeps in a file of its own."""

    def __eq__(self, other: object) -> bool:
        return snapshot_matches(other, str(self)) if is_snapshot(other) else super().__eq__(other)

    __hash__ = str.__hash__


def _find(source: Source, overrides: Overrides, folder: str | PathLike[str] | None) -> Scenario:
    __tracebackhide__ = True
    if isinstance(source, Scenario):
        if overrides:
            raise FistfulError("this scenario is already loaded: give the overrides to `load`")
        return source
    caller = Path(sys._getframe(2).f_code.co_filename).parent
    beside = Path(folder or caller, source)
    try:
        return load(beside if beside.is_file() else source, overrides)
    except FistfulError as error:
        raise error.with_traceback(None) from None  # the fault is in the file, not in the loader's frames


def fight(
    scenario: Source,
    seed: int | None = None,
    overrides: Overrides = None,
    *,
    bots: Mapping[str, Bot] | None = None,
    folder: str | PathLike[str] | None = None,
) -> Fight:
    """Play a scenario with `seed`, or else its own, or else 1.

    A path is looked for in `folder`, by default that of the calling test, and then in the working directory.
    """
    __tracebackhide__ = True
    found = _find(scenario, overrides, folder)
    return run(found, seed_of(loaded(found)) if seed is None else seed, bots=bots)


def attack_odds(
    scenario: Source, overrides: Overrides = None, *, folder: str | PathLike[str] | None = None
) -> str:
    """The exact odds of each fighter's attacks on each enemy, as text. It takes no seed and no bot."""
    __tracebackhide__ = True
    return _Text(odds_text(loaded(_find(scenario, overrides, folder))))
