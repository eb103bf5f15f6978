"""The pytest hook. Every test run imports it, so it imports the simulator only when a run uses it."""

from collections.abc import Callable, Generator
from functools import partial
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from fistful import Fight


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("fistful", "snapshot tests of Fistful scenarios")
    group.addoption(
        "--scenarios",
        action="append",
        default=[],
        metavar="DIR",
        help="Make a test of each scenario in this folder, for each of its seeds. Repeatable.",
    )
    group.addoption(
        "--scenario-form",
        action="append",
        dest="scenario_forms",
        choices=("story", "outcome", "odds", "none"),
        help="What a scenario's snapshots hold (default: story). Repeatable. 'none' only checks expect:.",
    )
    parser.addini("fistful_scenarios", "Folders of scenarios to test when no path is given.", type="paths")
    parser.addini("fistful_snapshots", "Where those snapshots go. Default: __fights__ in each folder.")


def _require_syrupy(config: pytest.Config) -> None:
    if not hasattr(config.option, "update_snapshots"):
        need = "Fistful's snapshot tests need the syrupy plugin, which this run has not loaded"
        fix = "run `pip install syrupy`, and do not turn it off with `-p no:syrupy`"
        raise pytest.UsageError(f"{need}: {fix}")


def _is_ours(kind: type) -> bool:
    """A proxy's class may have a property, not a text, as its `__module__`."""
    module = getattr(kind, "__module__", None)
    return type(module) is str and module.startswith("fistful.")


class _SnapshotKeeper:
    """A test whose scenario does not play never reaches its snapshot, which syrupy would delete as unused."""

    def __init__(self, config: pytest.Config) -> None:
        self._config = config

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, call: pytest.CallInfo[None]) -> Generator[None, Any, Any]:
        report = yield  # marked, since under xdist it is another process that deletes
        report.did_not_play = bool(call.excinfo and _is_ours(call.excinfo.type))
        return report

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if getattr(report, "did_not_play", False):
            self._config.option.no_cleanup = True


def pytest_configure(config: pytest.Config) -> None:
    if getattr(config.option, "update_snapshots", False):
        config.pluginmanager.register(_SnapshotKeeper(config))
    asked = [(config.invocation_params.dir / folder).resolve() for folder in config.getoption("scenarios")]
    usual = [folder.resolve() for folder in config.getini("fistful_scenarios")]
    if asked or usual:
        _require_syrupy(config)
        from fistful.sim.testing.collect import register

        register(config, asked, usual)


@pytest.hookimpl(wrapper=True)
def pytest_assertrepr_compare(op: str, left: object, right: Any) -> Generator[None, Any, Any]:
    explanations = yield
    if op == "==" and type(right).__name__ == "SnapshotAssertion" and _is_ours(type(left)):
        from fistful.sim.testing.snapshots import explain

        return [explain(right)]
    return explanations


@pytest.fixture
def fight(request: pytest.FixtureRequest) -> "Callable[..., Fight]":
    """`fight(scenario, seed=None, overrides=None, bots=None)`: a played fight, for `== snapshot`."""
    from fistful import testing

    if "snapshot" in request.fixturenames:
        _require_syrupy(request.config)
    return partial(testing.fight, folder=request.path.parent)


@pytest.fixture
def attack_odds(request: pytest.FixtureRequest) -> Callable[..., str]:
    """`attack_odds(scenario, overrides=None)`: each pairing's exact odds, to compare with `snapshot`."""
    from fistful import testing

    if "snapshot" in request.fixturenames:
        _require_syrupy(request.config)
    return partial(testing.attack_odds, folder=request.path.parent)
