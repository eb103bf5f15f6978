import asyncio
from contextlib import asynccontextmanager

import pytest

from tests.tui.screenshots import screen_text


def wait_for_pending_work(monkeypatch):
    """A pilot takes a process that used no CPU time to be idle, though it may only have been kept waiting."""
    from textual._wait import wait_for_idle as seemingly_idle

    async def idle(*args):
        await seemingly_idle(*args)
        for _ in range(1000):
            if asyncio.get_running_loop()._ready:
                await asyncio.sleep(0)

    monkeypatch.setattr("textual.app.wait_for_idle", idle)
    monkeypatch.setattr("textual.pilot.wait_for_idle", idle)


def draw_only_when_read(monkeypatch):
    """Frames that no test looks at would take a quarter of the time."""

    def skip(compositor, **_):
        compositor._dirty_regions.clear()

    for name in ("render_full_update", "render_partial_update"):
        monkeypatch.setattr(f"textual._compositor.Compositor.{name}", skip)


@pytest.fixture
def open_app(monkeypatch):
    """`async with open_app(lambda app: app.open_start()) as pilot`: the app, with bots that do not wait."""
    from fistful.tui.app import FistfulApp

    monkeypatch.delenv("NO_COLOR", raising=False)
    monkeypatch.delenv("TEXTUAL_THEME", raising=False)
    monkeypatch.setattr("fistful.tui.screens.replay.screen.CHANCES_AFTER", 3600)  # it starts a process
    wait_for_pending_work(monkeypatch)

    @asynccontextmanager
    async def run(opening=None, size=(80, 24), outlined=True, every_frame=False):
        if not every_frame:
            draw_only_when_read(monkeypatch)
        app = FistfulApp(opening, pace=0)
        app.outlined, app.animation_level = outlined, "none"
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.pause()
            yield pilot
            if app.is_running:
                screen_text(app)

    return run
