"""Using a screen as a person would: by what it shows."""

import asyncio

from rich.cells import cell_len

from tests.tui.screenshots import screen_text


async def until(pilot, condition):
    """Wait for work in the background. The limit only ends a hang, so it allows for a very busy machine."""
    async with asyncio.timeout(120):
        while not condition():
            await pilot.pause(0.05)


async def until_shown(pilot, words):
    await until(pilot, lambda: words in screen_text(pilot.app))


async def click_on(pilot, words):
    """Click the first letter of the lowest place that shows these words."""
    await until_shown(pilot, words)
    lines = screen_text(pilot.app).split("\n")
    y = max(y for y, line in enumerate(lines) if words in line)
    x = cell_len(lines[y].partition(words)[0])
    widget, region = pilot.app.get_widget_at(x, y)
    await pilot.click(widget, (x - region.x, y - region.y))
    await pilot.pause()


async def answer(pilot, words):
    """Fill in the dialog's box, and press Enter."""
    await until(pilot, lambda: pilot.app.screen.query("Input"))
    pilot.app.screen.query_one("Input").value = str(words)
    await pilot.press("enter")
    await pilot.pause()


def offset_of(view, cell):
    """The middle of a cell, measured from the map's corner."""
    x, y = view.tiling.region(cell).offset - view.scroll_offset + view._margin + view.gutter.top_left
    return x + view._gutter_width + view.tiling.width // 2, y + 1 + view.tiling.rim - view._cut
