"""Scenario data as YAML for a person to edit."""

from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.scalarstring import LiteralScalarString

from fistful.sim.grid import Grid


def yaml_text(data: dict[str, Any], *comments: str) -> str:
    yaml, stream = YAML(pure=True), StringIO()
    yaml.default_flow_style = None
    yaml.width = 1_000_000
    yaml.dump(_styled(data), stream)
    return "".join(f"# {comment}\n" for comment in comments) + stream.getvalue()


def _styled(data: Any, depth: int = 0) -> Any:
    """A copy, so that no value is written as an alias of another. A short record goes on one line."""
    if isinstance(data, dict):
        mapping = CommentedMap({str(key): _styled(value, depth + 1) for key, value in data.items()})
        short = depth > 1 and len(repr(data)) < 120 and "\\n" not in repr(data)
        (mapping.fa.set_flow_style if short else mapping.fa.set_block_style)()
        return mapping
    if isinstance(data, list | tuple):
        return [_styled(item, depth + 1) for item in data]
    if isinstance(data, str):
        return LiteralScalarString(data) if data.endswith("\n") else str(data)
    return data


def drawn_rows(rows: tuple[str, ...], grid: Grid) -> list[str]:
    """Map rows as they are best typed: hexes are spaced out, and odd rows set half a cell to the right."""
    if grid is not Grid.HEX:
        return list(rows)
    return [" " * (number % 2) + " ".join(row) for number, row in enumerate(rows)]
