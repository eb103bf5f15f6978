"""A scenario as the lab plays it: where it came from, what was changed, and how it gets to a worker."""

import json
import shlex
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from copy import copy
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any

from attrs import evolve, field, frozen

from fistful.sim.lab.tweaks import Tweak
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet
from fistful.sim.scenario.bundled import locate
from fistful.sim.scenario.doubts import Variant, override_warnings
from fistful.sim.scenario.load import load_document, load_text
from fistful.sim.scenario.nodes import Node, Origin, Report, from_plain
from fistful.sim.scenario.overrides import awkward_names
from fistful.sim.scenario.text import read_text
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import fold, hint, match

_local = threading.local()


def _unpacked(document: str, tweak: Tweak | None) -> Scenario:
    """Load once and keep, since a scenario's caches make later fights fast. Threads do not share them."""
    if not hasattr(_local, "load"):

        @lru_cache(maxsize=limits.VARIATIONS + 1)
        def load(document: str, tweak: Tweak | None) -> Scenario:
            return tweak.on(load(document, None)) if tweak else load_document(json.loads(document))

        _local.load = load
    scenario: Scenario = _local.load(document, tweak)
    return scenario


class Parcel:
    """A scenario that crosses to another process as its document."""

    def __init__(self, scenario: Scenario, tweak: Tweak | None) -> None:
        self._scenario: Scenario | None = scenario
        self._packed = json.dumps(scenario.document), tweak

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_scenario": None}

    def tweaked(self, tweak: Tweak) -> "Parcel":
        """Another one, which costs nothing until it is opened."""
        twin = copy(self)
        twin._scenario, twin._packed = None, (self._packed[0], tweak)
        return twin

    def open(self) -> Scenario:
        return self._scenario or _unpacked(*self._packed)


@frozen(slots=False, eq=False)
class Setup:
    scenario: Scenario
    source: str = ""
    """The path or bundled name as it was typed."""
    overrides: tuple[str, ...] = ()
    label: str = ""
    """What sets it apart from the others in a question."""
    tweak: Tweak | None = None
    _read: tuple[str, Path] | None = field(default=None, repr=False)

    @classmethod
    def load(cls, source: str | Path, overrides: Iterable[str] = ()) -> "Setup":
        """The file is read once, so that every variation starts from the same text."""
        file, overrides = locate(source), tuple(overrides)
        read = read_text(file), file
        return cls(load_text(*read, overrides), str(source), overrides, read=read)

    def varied(self, changes: Iterable[str]) -> "Setup":
        """With more overrides."""
        changes = tuple(changes)
        overrides = (*self.overrides, *changes)
        read = self._read
        scenario = load_text(*read, overrides) if read else load_document(self.scenario.document, changes)
        return evolve(self, scenario=scenario, overrides=overrides, label=", ".join(changes))

    def warnings(
        self, *others: "Setup", typed: Mapping[str, str] = {}, all_gear: bool = False
    ) -> list[Problem]:
        """About the overrides of this setup, and of any others that are played beside it."""
        variants = (
            Variant(each.scenario, each.overrides, partial(load_text, *each._read))
            for each in (self, *others)
            if each._read and not each.tweak
        )
        return override_warnings(variants, typed, all_gear=all_gear)

    @cached_property
    def awkward_names(self) -> set[str]:
        return awkward_names(from_plain(self.scenario.document, Node(None, "", Origin("")), Report()))

    def tweaked(self, tweak: Tweak, label: str) -> "Setup":
        return evolve(self, scenario=tweak.on(self.scenario), tweak=tweak, label=label)

    @cached_property
    def parcel(self) -> Parcel:
        return Parcel(self.scenario, self.tweak)

    @cached_property
    def teams(self) -> list[str]:
        """Over the whole run, in the file's order."""
        return list(dict.fromkeys(sheet.team for fight in self.scenario.chain for sheet in fight.fighters))

    @cached_property
    def tactics(self) -> list[str]:
        """Those of its fighters, the commonest first."""
        used = Counter(sheet.tactic.value for fight in self.scenario.chain for sheet in fight.fighters)
        return [tactic for tactic, _ in used.most_common()]

    def fighters(self, name: str | None) -> tuple[str, ...]:
        """The fighter or the numbered group of that name. With none, the first of the party."""
        sheets = self.scenario.fighters
        names = [sheet.name for sheet in sheets]
        if name is None:
            return (next((sheet.name for sheet in sheets if sheet.team == self.scenario.party), names[0]),)
        if known := match(name, names):
            return (known,)
        numbered = (each.rpartition("-") for each in names)
        group = ["".join(parts) for parts in numbered if fold(parts[0]) == fold(name) and parts[2].isdigit()]
        if not group:
            raise FistfulError(f"there is no fighter called '{name}'{hint(name, names)}")
        return tuple(group)

    def entry(self, fighter: str) -> str:
        """The key under `fighters` that makes a fighter, which may be one of a numbered group."""
        entries = [entry for fight in self.scenario.chain for entry in fight.document["fighters"]]
        return match(fighter, entries) or match(fighter.rpartition("-")[0], entries) or fighter

    def asking(self, verb: str, *flags: object) -> str:
        """The command that asks something else about this scenario."""
        option = "--base" if verb == "compare" else "--set"
        changes = (word for change in self.overrides for word in (option, change))
        return shlex.join(("fistful", *verb.split(), self.source or "SCENARIO", *map(str, flags), *changes))

    def command(self, seed: int) -> str:
        """The command that plays a batch's fight again. `run` must be told to go on after a script."""
        carry_on = [
            f"{'next.' * stage}after_script=continue"
            for stage, fight in enumerate(self.scenario.chain)
            if fight.script and fight.after_script is None
        ]
        changes = (word for change in (*self.overrides, *carry_on) for word in ("--set", change))
        return shlex.join(("fistful", "run", self.source or "SCENARIO", "--seed", str(seed), *changes))


def traits_of(sheet: Sheet, fight: Scenario) -> list[str]:
    """Those that it starts with: its own, its gear's and everyone's."""
    gear = (name for item in sheet.gear for name in item.traits)
    return list(dict.fromkeys((*sheet.carried_traits, *gear, *fight.rules.traits)))


def actions_of(sheet: Sheet, fight: Scenario) -> list[str]:
    """The designer's own that it starts with, those that its traits grant included."""
    traits = (*sheet.carried_traits, *fight.rules.traits)
    defined = fight.mechanics.traits
    granted = (action for name in traits if name in defined for action in defined[name].actions)
    return list(dict.fromkeys((*sheet.carried_actions, *granted)))


def team_named(name: str | None, setups: Iterable[Setup]) -> str:
    """The team that a typed name stands for. With none, the party."""
    setups = list(setups)
    teams = list(dict.fromkeys(team for setup in setups for team in setup.teams))
    known = match(setups[0].scenario.party if name is None else name, teams)
    if known is None and name is not None:
        raise FistfulError(f"there is no team called '{name}'{hint(name, teams)}")
    return known or teams[0]
