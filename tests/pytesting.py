"""pytest inside pytest, in this process. A test module that uses it imports both names."""

import sys

import pytest
import syrupy


@pytest.fixture(autouse=True)
def keep_imports(tmp_path_factory, monkeypatch):
    """pytester unloads every module that a test imports, which would leave two copies of our lazy ones."""
    before = set(sys.modules)
    scratch = str(tmp_path_factory.getbasetemp())

    def unload_only_scratch_files(snapshot):
        for name in set(sys.modules) - before:
            if (getattr(sys.modules[name], "__file__", None) or "").startswith(scratch):
                del sys.modules[name]

    monkeypatch.setattr("_pytest.pytester.SysModulesSnapshot.restore", unload_only_scratch_files)


def run_pytest(pytester, monkeypatch, *args):
    """A run with only the plugins that a user gets by installing Fistful."""
    monkeypatch.setattr(syrupy, "_syrupy", syrupy._syrupy)  # a run leaves its own session there
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    for name in ("CI", "BUILD_NUMBER", "PYTEST_XDIST_WORKER", "PYTEST_XDIST_WORKER_COUNT"):
        monkeypatch.delenv(name, raising=False)
    syrupy_plugin = () if "no:syrupy" in args else ("-p", "syrupy")
    return pytester.runpytest_inprocess(*syrupy_plugin, "-p", "fistful.pytest_plugin", *args)
