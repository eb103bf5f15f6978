"""`pytest --scenarios DIR`: tests made from scenario files."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from difflib import get_close_matches
from functools import cache, partial
from pathlib import Path
from typing import Any

import pytest
from attrs import frozen

from fistful.sim.bots.autoplay import play_out
from fistful.sim.engine.fight import Fight
from fistful.sim.lab.batch import Batch
from fistful.sim.lab.study import run_batch
from fistful.sim.model.scenario import AfterScript, Scenario
from fistful.sim.scenario.bundled import SUFFIXES, bundled_games
from fistful.sim.scenario.games import game_named
from fistful.sim.scenario.includes import is_ours
from fistful.sim.scenario.text import read_outline
from fistful.sim.scenario.validate import Findings, validate_file
from fistful.sim.story.report import fight_text
from fistful.sim.testing.outcomes import Miss, odds_text, outcome_misses, outcome_text, seeds_of
from fistful.sim.testing.snapshots import SUFFIX, differences
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import printable

SNAPSHOTS = "__fights__"
"""Not `__snapshots__`: in a run without --scenarios, syrupy would take every file there for unused."""


@frozen
class Suite:
    """A folder of scenarios, and the folder that mirrors it with their snapshots."""

    scenarios: Path
    snapshots: Path

    def folder_for(self, file: Path) -> Path:
        return self.snapshots / file.relative_to(self.scenarios).with_suffix("")

    def owners_of(self, folder: Path) -> list[Path]:
        """The scenario files whose snapshots would be in `folder`."""
        stem = self.scenarios / folder.relative_to(self.snapshots)
        beside = sorted(stem.parent.iterdir()) if stem.parent.is_dir() else []
        named = [file for file in beside if file.stem == stem.name and _is_data(file)]
        # A file with snapshots was a scenario once, however little it looks like one now.
        return [*filter(_is_scenario, named)] or (named if _has_snapshots(folder) else [])

    def holds(self, file: Path) -> bool:
        if not (file.is_relative_to(self.scenarios) and _is_data(file)):
            return False
        return _is_scenario(file) or file in self.owners_of(self.folder_for(file))


def _is_data(file: Path) -> bool:
    return file.suffix.lower() in SUFFIXES and file.is_file()


def _is_snapshot(file: Path) -> bool:
    return file.suffix == f".{SUFFIX}" and (file.stem == "odds" or file.stem.startswith("seed-"))


def _has_snapshots(folder: Path) -> bool:
    return any(map(_is_snapshot, folder.glob("*")))


def _is_scenario(file: Path) -> bool:
    """Other tools' YAML and JSON may share the folder. A file that cannot be read is ours to report."""
    try:
        text = read_outline(file)
    except InputError:
        return True
    misspelt = get_close_matches("fighters", re.findall(r"(?m)^(\w{1,12}) *:", text.lower()), cutoff=0.85)
    return bool(misspelt) or any(is_ours(text, game_named(ruleset)) for ruleset in bundled_games())


def _format_problems(problems: Iterable[Problem]) -> Iterator[str]:
    for problem in problems:
        yield str(problem)
        if problem.source:
            yield f"  {problem.line} | {problem.source}"


class ScenarioTest(pytest.Function):
    """A function, so that it can ask for syrupy's `snapshot`. It gives the lines of its failure, if any."""

    def runtest(self) -> None:
        try:
            lines = list(self.obj(self.funcargs["snapshot"]))
        except FistfulError as error:
            lines = list(_format_problems(error.problems)) if isinstance(error, InputError) else [str(error)]
        if lines:
            pytest.fail(printable("\n".join(lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"{self.path.name}: {self.name}"


def _test(file: pytest.File, name: str, check: Callable[[Any], Iterable[str]]) -> pytest.Item:
    return ScenarioTest.from_parent(file, name=name, callobj=lambda snapshot: check(snapshot))


class ScenarioFile(pytest.File):
    def __init__(self, *, plugin: "Scenarios", suite: Suite, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._findings, self._forms = plugin.findings(self.path), plugin.forms
        self._suite, self._folder = suite, suite.folder_for(self.path)

    def collect(self) -> Iterator[pytest.Item]:
        problems, scenario = self._findings.problems, self._findings.scenario
        if scenario and (first := self._suite.owners_of(self._folder)[0]) != self.path:
            problems += (Problem(str(self.path), None, f"{first.name} has the same name; rename one"),)
        if not (scenario or problems) and _has_snapshots(self._folder):
            lost = f"this has snapshots but no 'fighters'; if it is now a library, delete {self._folder}"
            problems = (Problem(str(self.path), 1, lost),)
        if problems:
            yield _test(self, "loads", lambda _: _format_problems(problems))
        elif scenario:
            for seed in seeds_of(scenario):
                yield _test(self, f"seed-{seed}", partial(self._check_fight, scenario, seed))
            if "odds" in self._forms:
                yield _test(self, "odds", lambda saved: differences(saved, odds_text(scenario), self._folder))
            batch = cache(partial(run_batch, scenario))
            for key in filter(scenario.expect.get, ("win_rate", "measures")):
                yield _test(self, key, partial(self._check_batch, batch, key))

    def _located(self, misses: Iterable[Miss]) -> Iterator[str]:
        return _format_problems(self._findings.tree.at("expect", *keys).problem(why) for keys, why in misses)

    def _check_fight(self, scenario: Scenario, seed: int, snapshot: Any) -> Iterator[str]:
        fight = play_out(Fight(scenario, seed), AfterScript.STOP)
        outcome = fight.outcome.as_dict()
        yield from self._located(outcome_misses(scenario.expect, outcome))
        if "story" in self._forms:
            story = fight_text(scenario, seed, fight.steps, fight.state)
            yield from differences(snapshot, story, self._folder)
        if "outcome" in self._forms:
            yield from differences(snapshot, outcome_text(outcome), self._folder, "outcome")

    def _check_batch(self, batch: Callable[[], Batch], key: str, snapshot: Any) -> Iterator[str]:
        return self._located((keys, why) for keys, why in batch().misses.items() if keys[0] == key)


class UnusedSnapshot(pytest.File):
    def __init__(self, *, suite: Suite, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._has_owner = bool(suite.owners_of(self.path.parent))

    def collect(self) -> Iterator[pytest.Item]:
        yield _test(self, "unused", self._settle)

    def _settle(self, snapshot: Any) -> Iterator[str]:
        option = self.config.option
        message = f"No scenario and seed makes {self.path.parent.name}/{self.path.name} any more."
        if option.update_snapshots and not getattr(option, "no_cleanup", False):
            self.path.unlink()
            if not self._has_owner:  # else another worker may be about to write in the folder
                with suppress(OSError):
                    self.path.parent.rmdir()
        elif option.warn_unused_snapshots or option.update_snapshots:
            self.warn(pytest.PytestWarning(message))
        else:
            yield f"{message} Run pytest with --snapshot-update to delete it."


class Scenarios:
    """The plugin that is registered once a run names a folder of scenarios."""

    def __init__(self, suites: list[Suite], forms: list[str]) -> None:
        self._suites, self.forms = suites, forms
        self.findings: Callable[[Path], Findings] = cache(validate_file)

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
        for suite in self._suites:
            if file_path.is_relative_to(suite.snapshots):
                unused = self._is_unused(suite, file_path)
                return UnusedSnapshot.from_parent(parent, path=file_path, suite=suite) if unused else None
        for suite in self._suites:
            if suite.holds(file_path):
                return ScenarioFile.from_parent(parent, path=file_path, plugin=self, suite=suite)
        return None

    def _is_unused(self, suite: Suite, file: Path) -> bool:
        if not _is_snapshot(file):
            return False
        name = file.stem.removesuffix("[outcome]")  # a run in one form leaves the files of the others alone
        for owner in suite.owners_of(file.parent):
            findings = self.findings(owner)
            seeds = seeds_of(findings.scenario) if findings.scenario and not findings.problems else ()
            if not seeds or name in ("odds", *(f"seed-{seed}" for seed in seeds)):
                return False  # a scenario that is broken for now keeps its snapshots
        return True


def register(config: pytest.Config, asked: list[Path], usual: list[Path]) -> None:
    """`asked` are the folders on the command line, and `usual` those in the configuration file."""
    elsewhere, here = config.getini("fistful_snapshots"), config.invocation_params.dir
    named = config.args_source is pytest.Config.ArgsSource.ARGS
    suites = []
    for folder in dict.fromkeys([*asked, *usual]):
        if not folder.is_dir():
            raise pytest.UsageError(f"--scenarios needs a folder, and {folder} is not one")
        suite = Suite(folder, config.rootpath / elsewhere / folder.name if elsewhere else folder / SNAPSHOTS)
        suites.append(suite)
        paths = [(here / arg.partition("::")[0]).resolve() for arg in config.args]
        narrowed = named and any(path.is_relative_to(folder) for path in paths)
        if narrowed or (folder not in asked and (named or not folder.is_relative_to(here))):
            continue
        for extra in (folder, suite.snapshots):
            if extra.is_dir() and not any(extra.is_relative_to(path) for path in paths):
                config.args.append(str(extra))
                paths.append(extra)
    suites.sort(key=lambda suite: -len(suite.scenarios.parts))
    forms = config.getoption("scenario_forms") or ["story"]
    config.pluginmanager.register(Scenarios(suites, forms), "fistful-scenarios")
