import asyncio
from contextlib import asynccontextmanager

import pytest
from textual.pilot import Pilot

from tests.tui.screenshots import screen_text


async def pending_work():
    for _ in range(1000):
        if asyncio.get_running_loop()._ready:
            await asyncio.sleep(0)


class PatientPilot(Pilot):
    """A pilot takes a process that used no CPU time to be idle, though it may only have been kept waiting."""

    async def press(self, *keys):
        for key in keys:
            await super().press(key)
            await pending_work()

    async def pause(self, delay=None):
        if delay is None:
            await pending_work()
        await super().pause(delay)
        await pending_work()


@pytest.fixture
def open_app(monkeypatch):
    """`async with open_app(lambda app: app.open_start()) as pilot`: the app, with bots that do not wait."""
    from fistful.tui.app import FistfulApp

    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("TEXTUAL_THEME", raising=False)
    monkeypatch.setattr("fistful.tui.screens.replay.screen.CHANCES_AFTER", 3600)  # it starts a process

    @asynccontextmanager
    async def run(opening=None, size=(80, 24), outlined=True):
        app = FistfulApp(opening, pace=0)
        app.outlined, app.marked, app.animation_level = outlined, outlined, "none"
        async with app.run_test(size=size, notifications=True):
            pilot = PatientPilot(app)
            await pilot.pause()
            yield pilot
            if app.is_running:
                screen_text(app)

    return run
