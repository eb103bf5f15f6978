"""pytest inside pytest, in this process. A test module that uses it loads the `pytester` plugin."""

import syrupy

import fistful.testing  # noqa: F401  (pytester unloads whatever a run imports, which is slow to repeat)
import sim.testing.collect  # noqa: F401


def run_pytest(pytester, monkeypatch, *args):
    """A run with only the plugins that a user gets by installing Fistful."""
    monkeypatch.setattr(syrupy, "_syrupy", syrupy._syrupy)  # a run leaves its own session there
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for name in ("CI", "BUILD_NUMBER", "PYTEST_XDIST_WORKER", "PYTEST_XDIST_WORKER_COUNT"):
        monkeypatch.delenv(name, raising=False)
    syrupy_plugin = () if "no:syrupy" in args else ("-p", "syrupy")
    return pytester.runpytest_inprocess(*syrupy_plugin, "-p", "fistful.pytest_plugin", *args)
