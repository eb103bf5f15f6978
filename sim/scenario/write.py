"""Scenario data as text for a person to edit, which the loader reads back the same."""

import json
import re
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import DoubleQuotedScalarString, LiteralScalarString

from fistful.sim.grid import Grid

_PLAIN = re.compile(r"\w(?:[\w .,'/+()-]*[\w.'+)])?")
"""Text that may go without quotes. The writer would leave them off more, which not every parser takes."""
_BLOCK = re.compile(r"(?: *\S(?:[\S ]*\S)?\n)+")
_FRAGILE = re.compile("[\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]")
"""The loader would take these for spaces or line ends, or refuse them."""


def _escaped(text: str) -> str:
    return _FRAGILE.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def json_text(data: Any) -> str:
    return _escaped(json.dumps(data, indent=2, ensure_ascii=False)) + "\n"


def in_quotes(text: str) -> str:
    """A string in the form that both YAML and JSON take."""
    return _escaped(json.dumps(text, ensure_ascii=False))


def yaml_text(data: dict[str, Any], *comments: str) -> str:
    yaml, stream = YAML(pure=True), StringIO()
    yaml.default_flow_style = None
    yaml.width = 1_000_000
    yaml.dump(_styled(data), stream)
    return _escaped("".join(f"# {comment}\n" for comment in comments) + stream.getvalue())


def _styled(data: Any, depth: int = 0) -> Any:
    """A copy, so that no value is written as an alias of another. A short record goes on one line."""
    if isinstance(data, dict):
        mapping = CommentedMap({_styled(str(key)): _styled(value, depth + 1) for key, value in data.items()})
        short = depth > 1 and len(repr(data)) < 120 and "\\n" not in repr(data)
        (mapping.fa.set_flow_style if short else mapping.fa.set_block_style)()
        return mapping
    if isinstance(data, list | tuple):
        return [_styled(item, depth + 1) for item in data]
    if isinstance(data, str):
        if _BLOCK.fullmatch(data) and not _FRAGILE.search(data):
            return LiteralScalarString(data)
        return str(data) if _PLAIN.fullmatch(data) else DoubleQuotedScalarString(data)
    return data


def drawn_rows(rows: tuple[str, ...], grid: Grid) -> list[str]:
    """Map rows as they are best typed: hexes are spaced out, and odd rows set half a cell to the right."""
    if grid is not Grid.HEX:
        return list(rows)
    return [" " * (number % 2) + " ".join(row) for number, row in enumerate(rows)]
