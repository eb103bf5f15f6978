"""A screen as an SVG picture, or as plain text."""

import asyncio
from pathlib import Path

from tui.app import FistfulApp


def screen_text(app):
    """What the terminal shows, without its colours."""
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


def save_svg(app, path, title="fistful"):
    """Save what a running app shows."""
    Path(path).write_text(app.export_screenshot(title=title, simplify=True), encoding="utf-8")


def screenshot(path, opening=None, *, size=(140, 45), keys=(), act=None, theme=None, outlined=False):
    """Open a screen, press `keys`, await `act(pilot)`, and save what shows."""

    async def run():
        app = FistfulApp(opening, pace=0)
        app.outlined = outlined
        app.theme = theme or app.theme
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.pause()
            await pilot.press(*keys)
            if act:
                await act(pilot)
            await pilot.pause()
            save_svg(app, path)

    asyncio.run(run())
