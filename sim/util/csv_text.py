"""CSV that a spreadsheet opens as it is meant: in UTF-8, with users' words as text."""

import csv
import io
from collections.abc import Iterable
from typing import Any
from unicodedata import normalize

from fistful.sim.util.words import printable


def _cell(value: Any) -> Any:
    """A leading apostrophe stops a spreadsheet from running the cell as a formula."""
    if isinstance(value, bool):
        return str(value).lower()
    if not isinstance(value, str):
        return value
    text = " ".join(printable(value).split())
    return "'" + text if normalize("NFKC", text).startswith(("=", "+", "-", "@")) else text


def csv_text(columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> str:
    out, heads = io.StringIO(), [_cell(column) for column in columns]
    plain = not any(";" in head for head in heads)
    csv.writer(out, quoting=csv.QUOTE_MINIMAL if plain else csv.QUOTE_ALL).writerow(heads)
    table = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)  # so that a `;` in a name splits nothing either
    table.writerows(map(_cell, row) for row in rows)
    text = out.getvalue()
    return text if text.isascii() else "\ufeff" + text  # without the mark, Excel does not take it for UTF-8
