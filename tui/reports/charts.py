"""Bars, histograms, curves and heat maps. Each fits the width it is given, and reads without colour."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from attrs import frozen
from rich.cells import cell_len
from rich.color import Color, blend_rgb
from rich.color_triplet import ColorTriplet
from rich.console import Console, ConsoleOptions, RenderResult
from rich.style import Style
from rich.text import Text

from fistful.sim.lab.stats import Estimate, binned
from fistful.tui.reports.layout import words

TEAM_COLOURS = ("#3f8fe0", "#e0693f", "#6aa329", "#b565cf", "#1fa392", "#d4568a")
DRAW_COLOUR = "#808590"
GAIN_COLOUR, LOSS_COLOUR = "#2fa352", "#e04f4f"
"""Mid tones, which show on a light terminal and on a dark one."""
_ACROSS, _UPWARD, _SHADES = " ▏▎▍▌▋▊▉", " ▁▂▃▄▅▆▇█", " ░▒▓█"
_ASCII = str.maketrans("▏▎▍▌▋▊▉▁▂▃▄▅▆▇█░▒▓·│─┤└●┄", "   ####..._####.:+.|-|+o-")
_COLD, _EVEN, _HOT = ColorTriplet(178, 60, 48), ColorTriplet(78, 82, 94), ColorTriplet(28, 108, 204)


def _ink(marks: str, style: str, options: ConsoleOptions) -> Text:
    return Text(marks.translate(_ASCII) if options.ascii_only else marks, style, no_wrap=True)


@frozen
class Bar:
    share: float
    colour: str = TEAM_COLOURS[0]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        full, part = divmod(round(8 * options.max_width * max(0.0, min(1.0, self.share))), 8)
        filled = "█" * full + _ACROSS[part].strip()
        rest = _ink("·" * (options.max_width - len(filled)), "dim", options)
        yield Text.assemble(_ink(filled, self.colour, options), rest)


@frozen
class Swing:
    """A change and its interval, on a scale from `low` to `high` that takes in 0."""

    change: Estimate
    low: float
    high: float
    sure: bool
    """Whether it is more than noise."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        def place(value: float) -> int:
            return round((value - self.low) / (self.high - self.low or 1) * (options.max_width - 1))

        change, marks = self.change, [" "] * options.max_width
        for index in range(place(change.low), place(change.high) + 1):
            marks[index] = "─"
        marks[place(0)] = "│"
        marks[min(max(0, place(change.value)), len(marks) - 1)] = "●"
        colour = "dim" if not self.sure else GAIN_COLOUR if change.value > 0 else LOSS_COLOUR
        yield Text.assemble(_ink("".join(marks), colour, options), justify="left", no_wrap=True)


def _axis(labels: Sequence[str], step: int) -> str:
    """Each label under its own `step` cells, leaving out those that would touch."""
    line = ""
    for index, label in enumerate(labels):
        start = max(0, index * step + (step - len(label)) // 2)
        if start > len(line) or not line:
            line = line.ljust(start) + label
    return line


@frozen
class Histogram:
    counts: Mapping[int, int]
    height: int = 4

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        spans, bins = zip(*binned(self.counts, max(1, options.max_width - 4)).items(), strict=True)
        step = max(1, min(4, (options.max_width - 4) // len(bins)))
        eighths = [ceil(8 * self.height * count / max(bins)) for count in bins]
        for row in reversed(range(self.height)):
            cells = (_UPWARD[max(0, min(8, size - 8 * row))] * max(1, step - 1) for size in eighths)
            yield _ink("".join(cell.ljust(step) for cell in cells), TEAM_COLOURS[0], options)
        yield Text(_axis([str(span.start) for span in spans], step), "dim", no_wrap=True)


@frozen
class Curve:
    """Places on a scale from 0 to 1, each with its interval, over evenly spaced labels."""

    labels: Sequence[str]
    rates: Sequence[Estimate]
    target: float | None = None
    ticks: Sequence[str] = ("0%", "50%", "100%")
    """What the bottom, the middle and the top stand for."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        margin = max(4, *map(len, self.ticks))
        room = max(1, options.max_width - margin - 5)
        every = ceil(len(self.rates) / room)
        rates, labels = self.rates[::every], self.labels[::every]
        step = min(12, room // len(rates))
        rows = [[" "] * (step * len(rates)) for _ in range(11)]
        if self.target is not None:
            rows[round(10 * self.target)] = ["┄"] * len(rows[0])
        for index, rate in enumerate(rates):
            column, following = index * step + (step - 1) // 2, rates[index + 1 : index + 2]
            for offset in range(1, step) if following else ():
                between = rate.value + (following[0].value - rate.value) * offset / step
                rows[round(10 * between)][column + offset] = "·"
            for row in range(round(10 * rate.low), round(10 * rate.high) + 1):
                rows[row][column] = "│"
            rows[round(10 * rate.value)][column] = "●"
        for tenth in reversed(range(11)):
            scale = " " * margin + " │" if tenth % 5 else f"{self.ticks[tenth // 5]:>{margin}} ┤"
            marks = _ink("".join(rows[tenth]), TEAM_COLOURS[0], options)
            yield Text.assemble(_ink(scale, "dim", options), marks, no_wrap=True)
        yield _ink(" " * margin + " └" + "─" * len(rows[0]), "dim", options)
        yield Text(" " * (margin + 2) + _axis(labels, step), no_wrap=True)


class Heat(NamedTuple):
    text: str
    level: float | None = None
    """From 0 to 1."""


def _fitted(label: str, width: int, pad_left: bool = False) -> Text:
    text = words(label)
    text.truncate(width, overflow="ellipsis")
    text.align("right" if pad_left else "left", width)
    return text


def _heated(cell: Heat, width: int, coloured: bool, options: ConsoleOptions) -> Text:
    if cell.level is None:
        return Text(cell.text.rjust(width - 1) + " ")
    if not coloured:
        return _ink(f"{_SHADES[round(4 * cell.level)]} {cell.text}".rjust(width - 1) + " ", "", options)
    tone = blend_rgb(_EVEN, _HOT if cell.level > 0.5 else _COLD, abs(2 * cell.level - 1))
    return Text(cell.text.rjust(width - 1) + " ", Style(color="#ffffff", bgcolor=Color.from_triplet(tone)))


@frozen
class HeatMap:
    """Columns that do not fit go on in another block below."""

    rows: Sequence[str]
    columns: Sequence[str]
    cells: Sequence[Sequence[Heat]]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        coloured = console.color_system is not None and not console.no_color
        margin = min(max(map(cell_len, self.rows)), options.max_width // 3)
        figures = max(len(cell.text) for row in self.cells for cell in row) + (2 if coloured else 3)
        width = max(figures, min(22, max(map(cell_len, self.columns)) + 2))
        across = max(1, (options.max_width - margin - 1) // width)
        for start in range(0, len(self.columns), across):
            if start:
                yield Text()
            heads = (_fitted(head, width - 1, True) + " " for head in self.columns[start : start + across])
            yield Text.assemble(" " * (margin + 1), *heads, style="dim", no_wrap=True)
            for label, row in zip(self.rows, self.cells, strict=True):
                cells = (_heated(cell, width, coloured, options) for cell in row[start : start + across])
                yield Text.assemble(_fitted(label, margin), " ", *cells, no_wrap=True)
