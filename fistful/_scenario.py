"""A scenario, loaded once to be played many times."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from warnings import warn

from fistful.sim.model import scenario as model
from fistful.sim.scenario.doubts import Variant, override_warnings
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.overrides import Overrides


class Scenario:
    """What `load` gives. It never changes."""

    def __init__(self, loaded: model.Scenario) -> None:
        self._loaded = loaded

    @property
    def name(self) -> str:
        return self._loaded.name

    @property
    def ruleset(self) -> str:
        return self._loaded.ruleset

    @property
    def teams(self) -> dict[str, list[str]]:
        """The names of each team's fighters, in the file's order."""
        teams: dict[str, list[str]] = {}
        for sheet in self._loaded.fighters:
            teams.setdefault(sheet.team, []).append(sheet.name)
        return teams

    def __repr__(self) -> str:
        return f"<Scenario {self.name!r}>"


Source = Scenario | str | PathLike[str]


def load(scenario: str | PathLike[str], overrides: Overrides = None) -> Scenario:
    """Read a file, or a bundled scenario by name.

    `overrides` are those of `--set`: `{"rules.tie": "graze"}`, or `["rules.tie=graze"]`.
    One that changes nothing, or names a skill amiss, gives a Python warning.
    """
    source = scenario if isinstance(scenario, str) else Path(scenario)
    changes = [overrides] if isinstance(overrides, str) else list(overrides or ())

    def load_with(kept: Sequence[str]) -> model.Scenario:
        if isinstance(overrides, Mapping):
            return load_scenario(source, {path: overrides[path] for path in kept})
        return load_scenario(source, kept)

    found = load_with(changes)
    for problem in override_warnings([Variant(found, changes, load_with)]):
        warn(str(problem), stacklevel=2)
    return Scenario(found)


def loaded(source: Source) -> model.Scenario:
    return (source if isinstance(source, Scenario) else load(source))._loaded
