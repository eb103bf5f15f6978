"""Tables and paragraphs, laid out the same way in every report. Users' words are never read as markup."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from attrs import frozen
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, Group, RenderableType, RenderResult
from rich.table import Table
from rich.text import Text

from fistful.sim.util.words import printable


def words(text: object, style: str = "") -> Text:
    return Text(printable(str(text)).replace("\n", " ").replace("\t", " "), style)


@frozen
class ShellCommand:
    """Something to type. A long one is broken as a shell allows, so that it can be pasted."""

    text: str
    indent: int = 0

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        line = ""
        for word in re.findall(r"""(?:-[-\w]+ )?(?:'[^']*'|"[^"]*"|\S)+""", printable(self.text)):
            if line and self.indent + cell_len(f"{line} {word} \\") > options.max_width:
                yield Text(f"{' ' * self.indent}{line} \\", "dim")
                line = " "
            line = f"{line} {word}" if line else word
        yield Text(" " * self.indent + line, "dim")


def table(heads: Sequence[str], rows: Iterable[Sequence[Any]], left: int = 1) -> Table:
    """The first `left` columns hold words and the others figures. One with no head, after those, is a bar."""
    has_bar = "" in heads[left:]
    grid = Table(box=None, pad_edge=False, expand=has_bar, header_style="dim", show_header=any(heads))
    for index, head in enumerate(heads):
        if index < left:
            grid.add_column(words(head), overflow="fold", max_width=30 if has_bar else None)
        else:
            grid.add_column(words(head), justify="right", no_wrap=True, ratio=None if head else 1)
    for row in rows:
        grid.add_row(*(words(cell) if isinstance(cell, str) else cell for cell in row))
    return grid


def page(*parts: RenderableType | None) -> Group:
    """Parts one under another, with a blank line between."""
    kept = (words(part) if isinstance(part, str) else part for part in parts if part is not None)
    return Group(*[piece for part in kept for piece in (Text(), part)][1:])


def titled(title: str, *body: RenderableType) -> Group:
    return Group(words(title, "bold"), *(words(part) if isinstance(part, str) else part for part in body))
