"""An impatient person: seeded random keys and clicks on every screen must never crash the app.

FISTFUL_MASH=N runs N seeds of each, for a longer search.
"""

import os
from random import Random

import pytest

from fistful.sim.log.reader import read_log
from fistful.sim.log.store import recent_logs
from fistful.sim.log.verify import verify
from fistful.tui.session import Session

pytestmark = pytest.mark.slow

KEYS = [
    *["enter"] * 8,
    *["up", "down", "left", "right", "escape", "tab", "e", "a"] * 2,
    *"cdghlmnorstuvwxyz123?ABGHRTUVW./[]+-",
    *("space", "end", "f3"),
]
PRESSES = 150 if "FISTFUL_MASH" in os.environ else 30


@pytest.mark.parametrize("seed", range(int(os.environ.get("FISTFUL_MASH", "1"))))
@pytest.mark.parametrize("name", ["duel", "long-day", "parley"])
async def test_no_run_of_keys_crashes_the_app_or_spoils_a_log(open_app, tmp_path, monkeypatch, name, seed):
    monkeypatch.chdir(tmp_path)
    chance = Random(f"{name} {seed}")
    size = chance.choice([(80, 24), (140, 45)])

    def opening(app):
        app.open_start()
        app.open_play(Session.start(name, seed))

    async with open_app(opening, size) as pilot:
        for _ in range(PRESSES):
            if chance.random() < 0.1:
                await pilot.click(offset=(chance.randrange(size[0]), chance.randrange(size[1])))
            else:
                await pilot.press(chance.choice(KEYS))
            if not pilot.app.is_running or len(pilot.app.screen_stack) < 3:
                break
    assert recent_logs()
    assert [verify(read_log(log.path)) for log in recent_logs()] == [None] * len(recent_logs())
