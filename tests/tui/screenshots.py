"""A screen as an SVG picture, or as plain text."""

import asyncio
from html import escape
from itertools import groupby
from pathlib import Path

from rich.cells import cell_len
from rich.terminal_theme import MONOKAI

from fistful.tui.app import FistfulApp

WIDE, HIGH, EDGE = 9, 18, 10
FONT = "DejaVu Sans Mono,Menlo,Consolas,monospace"
BLOCKS = "▁▂▃▄▅▆▇█"


def screen_text(app):
    """What the terminal shows, without its colours."""
    return "\n".join(strip.text.rstrip() for strip in app.screen._compositor.render_strips())


def _box(column, row, columns, colour, part=1.0):
    top = HIGH * (row + 1 - part)
    size = f'width="{columns * WIDE}" height="{HIGH * part:g}"'
    return f'<rect x="{column * WIDE}" y="{top:g}" {size} fill="{colour}"/>'


def _colours(style):
    ink, paper = (c.get_truecolor(MONOKAI).hex if c else "#888" for c in (style.color, style.bgcolor))
    return (paper, ink) if style.reverse else (ink, paper)


def _shapes(strips):
    """Terminals draw block characters to fill their cells exactly. A font would leave seams in the hexes."""
    boxes, letters = [], []
    for row, strip in enumerate(strips):
        column = 0
        for text, style, _ in strip.simplify():
            ink, paper = _colours(style)
            boxes.append(_box(column, row, cell_len(text), paper))
            look = ' font-weight="bold"' * bool(style.bold) + ' font-style="italic"' * bool(style.italic)
            look += ' text-decoration="underline"' * bool(style.underline)
            for is_word, chars in groupby(text, lambda char: " " < char <= "~"):
                for piece in ["".join(chars)] if is_word else chars:
                    if piece in BLOCKS:
                        boxes.append(_box(column, row, 1, ink, (BLOCKS.index(piece) + 1) / 8))
                    elif piece != " ":
                        place = f'x="{column * WIDE}" y="{row * HIGH + 14}"'
                        letters.append(f'<text {place} fill="{ink}"{look}>{escape(piece)}</text>')
                    column += cell_len(piece)
    return "".join(boxes), "\n".join(letters)


def save_svg(app, path):
    """Save what a running app shows. The file needs no font or other file from anywhere else."""
    with app._context():
        boxes, letters = _shapes(app.screen._compositor.render_strips())
    width, height = app.size.width * WIDE + 2 * EDGE, app.size.height * HIGH + 2 * EDGE
    Path(path).write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}">\n'
        f'<rect width="100%" height="100%" rx="8" fill="{app.current_theme.background}"/>\n'
        f'<g transform="translate({EDGE} {EDGE})" font-family="{FONT}" font-size="15">\n'
        f'<g shape-rendering="crispEdges">{boxes}</g>\n{letters}\n</g></svg>\n',
        encoding="utf-8",
    )


def screenshot(path, opening=None, *, size=(140, 45), keys=(), act=None, theme=None, outlined=False):
    """Open a screen, press `keys`, await `act(pilot)`, and save what shows."""

    async def run():
        app = FistfulApp(opening, pace=0)
        app.outlined = app.marked = outlined
        app.theme = theme or app.theme
        async with app.run_test(size=size, notifications=True) as pilot:
            await pilot.pause()
            await pilot.press(*keys)
            if act:
                await act(pilot)
            await pilot.pause()
            save_svg(app, path)

    asyncio.run(run())
