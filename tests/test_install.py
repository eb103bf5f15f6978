"""Fistful as a designer installs it, used in a folder that has a `sim.py` and a `tui/` of its own."""

import os
import shutil
import subprocess
import sys
import tarfile
import tomllib
from zipfile import ZipFile

import pytest
from hatchling.builders.sdist import SdistBuilder
from hatchling.builders.wheel import WheelBuilder

from tests.helpers import ROOT

pytestmark = pytest.mark.slow

THEIR_TEST = """
import os, fistful, sim, tui
from fistful.tui.cli import cli

def test_it(fight, snapshot):
    assert fistful.sim.__file__.startswith(os.environ["PYTHONPATH"])
    assert sim.MINE and tui.MINE
    assert fight("duel") == snapshot
    fistful.run("duel", 1).save("duel.jsonl")
    for command in ("export duel.jsonl -o duel.html", "new mine.yaml"):
        cli(command.split(), standalone_mode=False)
        assert os.path.getsize(command.split()[-1])
"""


def wheel_from_sdist(folder):
    with tarfile.open(next(SdistBuilder(str(ROOT)).build(directory=str(folder)))) as sdist:
        sdist.extractall(folder / "source", filter="data")
    (source,) = (folder / "source").iterdir()
    with ZipFile(
        next(WheelBuilder(str(source)).build(directory=str(folder), versions=["standard"]))
    ) as wheel:
        wheel.extractall(folder / "site")
    assert [path.name for path in (folder / "site").iterdir() if path.suffix != ".dist-info"] == ["fistful"]
    for name in ("sim", "tui"):
        assert files_in(folder / "site" / "fistful" / name) >= files_in(ROOT / name)
    return folder / "site"


def files_in(folder):
    return {path.relative_to(folder) for path in folder.rglob("*.*") if path.suffix != ".pyc"}


def checkout_without_links(folder):
    """As git leaves it on Windows, where each link is a file that holds its target."""
    for name in ("fistful", "sim", "tui", "scenarios"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("sim", "tui"))
    for name in ("sim", "tui"):
        (folder / "fistful" / name).write_text(f"../{name}")
    return folder


@pytest.mark.parametrize("install", [wheel_from_sdist, checkout_without_links])
def test_the_api_the_commands_and_the_plugin_work(tmp_path, install):
    site, theirs = install(tmp_path / "ours"), tmp_path / "theirs"
    (theirs / "tui").mkdir(parents=True)
    for name in ("sim.py", "tui/__init__.py"):
        (theirs / name).write_text("MINE = True")
    (theirs / "test_it.py").write_text(THEIR_TEST)
    (theirs / "pair.yaml").write_text("fighters: {ann: {}, bor: {}}\nmax_rounds: 1")
    env = os.environ | {"PYTHONPATH": str(site), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    args = ["-m", "pytest", "-p", "syrupy", "-p", "fistful", "--scenarios=.", "--snapshot-update"]
    done = subprocess.run([sys.executable, *args], cwd=theirs, env=env, capture_output=True, text=True)
    assert "2 passed" in done.stdout, done.stdout + done.stderr


def test_uv_run_takes_the_versions_that_are_locked():
    lock = (ROOT / "requirements.lock").read_text()
    locked = [line.removesuffix(" \\") for line in lock.splitlines() if line[:1].isalpha()]
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    assert project["tool"]["uv"]["constraint-dependencies"] == locked
    assert "://" not in lock
