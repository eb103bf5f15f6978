from contextlib import asynccontextmanager

import pytest

from fistful.tui.screens.editor import checking
from tests.tui.pointing import until

YARD = """\
# A quiet yard
map:
  rows: |  # drawn by hand
    ......
    ......
    ......
fighters:
  ann: {team: red, at: A1, hp: 9, tactic: simple}  # first
  imp: {team: blue, count: 2, at: "F1:F2", hp: 2, tactic: simple}
"""


@pytest.fixture
def yard(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "yard.yaml").write_text(YARD)
    return tmp_path / "yard.yaml"


@pytest.fixture
def edit(open_app, monkeypatch):
    """`async with edit(path) as (pilot, screen)`. No fights are played unless a test lowers `PLAY_AFTER`."""
    monkeypatch.setattr(checking, "CHECK_AFTER", 0)
    monkeypatch.setattr(checking, "PLAY_AFTER", 600)

    @asynccontextmanager
    async def run(path, **options):
        async with open_app(lambda app: app.open_editor(path), **options) as pilot:
            screen = pilot.app.screen_stack[1]
            await until(pilot, lambda: screen.problems.option_count)
            yield pilot, screen

    return run
