"""A scenario as the lab plays it: where it came from, what was changed, and how it gets to a worker."""

import json
import shlex
import threading
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, Self

from attrs import evolve, field, frozen

from fistful.sim.bots.autoplay import Chooser, choose
from fistful.sim.lab.tweaks import Tweak
from fistful.sim.model.scenario import Scenario
from fistful.sim.model.sheet import Sheet, Weapon
from fistful.sim.scenario import bundled, text
from fistful.sim.scenario.doubts import Variant, override_warnings
from fistful.sim.scenario.load import load_document, load_text
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import fold, hint, known_name, match


class _Loader(threading.local):
    """Loads a scenario once and keeps it, since its caches make later fights fast. Threads share none."""

    def __init__(self) -> None:
        self.load = lru_cache(limits.VARIATIONS + 1)(self._load)

    def _load(self, document: str, tweak: Tweak | None) -> Scenario:
        return tweak.on(self.load(document, None)) if tweak else load_document(json.loads(document))


_loader = _Loader()


class PackedScenario(NamedTuple):
    """A scenario that crosses to another process as its JSON document, and is loaded again there."""

    document: str
    tweak: Tweak | None = None
    loaded: Scenario | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return PackedScenario, (self.document, self.tweak)

    def open(self) -> Scenario:
        return self.loaded or _loader.load(self.document, self.tweak)


@frozen(slots=False, eq=False)
class Setup:
    scenario: Scenario
    source: str = ""
    """The path or bundled name as it was typed."""
    overrides: tuple[str, ...] = ()
    label: str = ""
    """What sets it apart from the others in a question."""
    tweak: Tweak | None = None
    bots: Chooser = choose
    _read: tuple[str, Path] | None = field(default=None, repr=False)

    @classmethod
    def load(cls, source: str | Path, overrides: Iterable[str] = ()) -> "Setup":
        """The file is read once, so that every variation starts from the same text."""
        file, overrides = bundled.locate(source), tuple(overrides)
        read = text.read_text(file), file
        return cls(load_text(*read, overrides), str(source), overrides, read=read)

    def varied(self, changes: Iterable[str]) -> "Setup":
        """With more overrides."""
        changes = tuple(changes)
        overrides, read = (*self.overrides, *changes), self._read
        scenario = load_text(*read, overrides) if read else load_document(self.scenario.document, changes)
        return evolve(self, scenario=scenario, overrides=overrides, label=", ".join(changes))

    def warnings(self, *others: Self, typed: Mapping[str, str] = {}, all_gear: bool = False) -> list[Problem]:
        """About the overrides of this setup, and of any others that are played beside it."""
        loaded = ((each, each._read) for each in (self, *others) if each._read and not each.tweak)
        variants = (Variant(s.scenario, s.overrides, partial(load_text, *read)) for s, read in loaded)
        return override_warnings(variants, typed, all_gear=all_gear)

    def tweaked(self, tweak: Tweak, label: str) -> "Setup":
        return evolve(self, scenario=tweak.on(self.scenario), tweak=tweak, label=label)

    @cached_property
    def parcel(self) -> PackedScenario:
        return PackedScenario(json.dumps(self.scenario.document), self.tweak, self.scenario)

    @cached_property
    def teams(self) -> list[str]:
        return list(dict.fromkeys(sheet.team for sheet in self.scenario.cast))

    @cached_property
    def tactics(self) -> list[str]:
        """Those of its fighters, the commonest first."""
        counts = Counter(sheet.tactic.value for sheet in self.scenario.cast)
        return [tactic for tactic, _ in counts.most_common()]

    def sheet(self, name: str) -> Sheet:
        return next(sheet for sheet in self.scenario.cast if sheet.name == name)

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
        changes = set_flags(self.overrides, "--base" if verb == "compare" else "--set")
        return shlex.join(("fistful", *verb.split(), self.source or "SCENARIO", *map(str, flags), *changes))

    def command(self, seed: int) -> str:
        """The command that plays a batch's fight again. `run` must be told to go on after a script."""
        fights = enumerate(self.scenario.chain)
        stopping = (stage for stage, fight in fights if fight.script and fight.after_script is None)
        carry_on = [f"{'next.' * stage}after_script=continue" for stage in stopping]
        return evolve(self, overrides=(*self.overrides, *carry_on)).asking("run", "--seed", seed)


def set_flags(overrides: Iterable[str], option: str = "--set") -> list[str]:
    return [word for override in overrides for word in (option, override)]


def carried(sheet: Sheet) -> list[Weapon]:
    """Its weapons, but not its bare hands."""
    return [weapon for weapon in sheet.arms if weapon is not sheet.bare_hands]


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


def team_named(name: str | None, *setups: Setup) -> str:
    """The team that a typed name stands for. With none, the party."""
    teams = list(dict.fromkeys(team for setup in setups for team in setup.teams))
    if name is None:
        return match(setups[0].scenario.party, teams) or teams[0]
    return known_name(name, teams, "there is no team")
