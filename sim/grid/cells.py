"""Cells, and the spreadsheet-style labels that people use for them."""

import re

Cell = tuple[int, int]
"""Column and row, from 0."""

_LABEL = re.compile(r"([A-Za-z]{1,3})\s*([0-9]{1,6})")


def column_label(column: int) -> str:
    more, letter = divmod(column, 26)
    return (column_label(more - 1) if more > 0 else "") + chr(ord("A") + letter)


def label(cell: Cell) -> str:
    return f"{column_label(cell[0])}{cell[1] + 1}"


def parse_label(text: str) -> Cell | None:
    """The cell that a label such as `A2` names."""
    found = _LABEL.fullmatch(text.strip())
    if not found:
        return None
    column = 0
    for letter in found[1].upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column - 1, int(found[2]) - 1
