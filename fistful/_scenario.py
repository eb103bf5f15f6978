"""A scenario, loaded once to be played many times."""

from os import PathLike
from pathlib import Path

from fistful.sim.model import scenario as model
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
    """
    return Scenario(load_scenario(scenario if isinstance(scenario, str) else Path(scenario), overrides))


def loaded(source: Source) -> model.Scenario:
    return (source if isinstance(source, Scenario) else load(source))._loaded
