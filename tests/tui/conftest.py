from contextlib import asynccontextmanager

import pytest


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
        app.outlined, app.animation_level = outlined, "none"
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.pause()
            yield pilot

    return run
