import gc
import os

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.function_scoped_fixture],
)
settings.register_profile("ci", settings.get_profile("quick"), max_examples=100)
settings.register_profile("thorough", settings.get_profile("quick"), derandomize=False, max_examples=2000)
settings.load_profile("quick")  # `pytest --hypothesis-profile thorough` searches further


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """The app's tests spend much of their time waiting on it, so one more worker than cores pays."""
    return (os.cpu_count() or 1) + 1


def pytest_collection_finish():
    """Thousands of collected tests and their modules would otherwise be swept again and again."""
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def data_home(tmp_path_factory, monkeypatch):
    """An empty user data directory, so that no test sees or leaves a real log."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("XDG_DATA_HOME", str(home))
    monkeypatch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(home))
    return home
