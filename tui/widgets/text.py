"""Users' words on screen: never read as markup, and measured in terminal cells."""

import re

from rich.cells import cell_len, chop_cells, set_cell_size
from rich.console import Console
from rich.style import Style
from rich.text import Text
from textual.strip import Strip

from fistful.sim.util.words import printable
from fistful.tui.theme import colours


def one_line(words: object) -> str:
    return printable(str(words)).replace("\n", " ").replace("\t", " ")


def plain(words: object, style: str | Style = "") -> Text:
    """Use this wherever Textual would take a string as markup: labels, options, titles and table cells."""
    return Text(printable(str(words)), style)


def faint(words: object) -> Text:
    return Text(one_line(words), colours().faint)


def bold(words: object) -> Text:
    return Text(one_line(words), "bold")


def heading(words: object) -> Text:
    """A title or a key."""
    return Text(one_line(words), colours().heading)


def stack(*lines: Text) -> Text:
    """One under another, without those that are empty."""
    return Text("\n").join(filter(None, lines))


def strip_of(text: Text, console: Console) -> Strip:
    return Strip(Text.assemble(text, "").render(console))  # `render` drops the style of a text with no spans


def centred(text: str, width: int) -> str:
    return set_cell_size(" " * ((width - cell_len(text)) // 2) + text, width)


def spread(left: Text, right: Text, width: int) -> Text:
    """One line with `right` against its far edge. If both do not fit, `left` is cut."""
    left = left.copy()
    left.truncate(max(1, width - right.cell_len - 1), overflow="ellipsis", pad=True)
    return Text.assemble(left, " ", right)


def refused_text(reason: str | None) -> Text:
    """A reason as the engine words it. It may begin with a name, so its first letter is left alone."""
    return Text(f"✗ {one_line(reason)}" if reason else "", colours().warning)


def lines_of(text: Text, width: int) -> int:
    """How many lines the text wraps to."""
    return sum(1 + len(breaks(line, max(2, width))) for line in text.plain.split("\n"))


def breaks(text: str, width: int) -> list[int]:
    """Where the second and later rows of a wrapped line begin. `Text.wrap` is too slow for a long log."""
    if cell_len(text) <= width:
        return []
    starts, used = [], 0
    for word in re.finditer(r"\s*\S+\s*", text):
        start, letters = word.span()[0], word[0].rstrip()
        if used and used + cell_len(letters) > width:
            starts.append(start)
            used = 0
        if cell_len(letters) > width:
            for piece in chop_cells(letters, width)[:-1]:
                starts.append(start := start + len(piece))
        used += cell_len(text[start : word.end()])
    return starts
