"""What people type to pose a question: `PATH=1..6`, `PATH=mail,plate`, `70%`."""

import re
from collections.abc import Iterable
from itertools import chain
from typing import Any, NamedTuple

from fistful.sim.lab.measures import Measure
from fistful.sim.scenario import measures, overrides, parse
from fistful.sim.scenario.nodes import Node, Origin, Report
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError

_WHOLE = "([+-]?[0-9]{1,1000})"
RANGE = re.compile(rf"{_WHOLE}\s*\.\.\s*{_WHOLE}(?:\s*(?:\.\.|:|by|step)\s*([0-9]{{1,1000}}))?")
_TOKEN = re.compile(r"""(?<!\w)'[^']*'|"(?:\\.|[^"\\])*"|.""", re.DOTALL)
_SHARE = re.compile(r"\s*([0-9]{1,3}(?:\.[0-9]*)?|\.[0-9]+)\s*(%?)\s*")
_HOW = "write it as PATH=1..6, PATH=0..20:5 or PATH=mail,plate"


class Axis(NamedTuple):
    path: str
    values: tuple[str, ...]
    """Each is YAML, as `--set` takes it."""

    def setting(self, value: str) -> str:
        return f"{self.path}={value}"

    def __str__(self) -> str:
        """As `--vary` takes it."""
        span = f"{self.values[0]}..{self.values[-1]}"
        is_run = len(self.values) > 2 and RANGE.fullmatch(span) and self.values == (*_expanded(span, span),)
        return self.setting(span if is_run else ",".join(self.values))


def plain(value: str) -> Any:
    """A value as JSON holds it."""
    return _typed(parse.parse_value(value, Node(None, "", Origin("--vary")), Report()).plain())


def _typed(data: Any) -> Any:
    """The parser leaves scalars as text, for the key that takes them to judge."""
    if isinstance(data, list):
        return list(map(_typed, data))
    if isinstance(data, dict):
        return {key: _typed(value) for key, value in data.items()}
    if isinstance(data, str) and re.fullmatch(r"[+-]?[0-9]{1,30}", data):
        return int(data)
    return {"true": True, "false": False}.get(str(data).lower(), data)


def split_items(text: str) -> list[str]:
    """Split at the commas that are outside every bracket and quote."""
    items, depth = [""], 0
    for token in _TOKEN.findall(text):
        depth += (token in ("[", "{")) - (token in ("]", "}"))
        if token == "," and not depth:
            items.append("")
        else:
            items[-1] += token
    return [item.strip() for item in items if item.strip()]


def _expanded(item: str, whole: str) -> Iterable[str]:
    span = RANGE.fullmatch(item)
    if span is None:
        if re.fullmatch(r"[-+0-9. :]*\.\.[-+0-9. :]*", item):
            raise FistfulError(f"--vary {whole}: a range runs between whole numbers; {_HOW}")
        return [item]
    first, last, step = int(span[1]), int(span[2]), int(span[3] or 1)
    if not step:
        raise FistfulError(f"--vary {whole}: a range cannot go in steps of 0")
    return map(str, range(first, last + 1, step) if first <= last else range(first, last - 1, -step))


def parse_axis(text: str, names: Iterable[str] = ()) -> Axis:
    """`names` are the scenario's `awkward_names`. The path keeps the sign of a `+=` or a `-=`."""
    path, equals, rest = overrides.split_setting(text, names)
    items = split_items(rest)
    if len(items) == 1 and items[0].startswith("[") and items[0].endswith("]"):
        items = split_items(items[0][1:-1])
    if not path.strip() or not items:
        raise FistfulError(f"--vary {text}: {_HOW}")
    values: dict[str, None] = {}
    for value in chain.from_iterable(_expanded(item, text) for item in items):
        values[value] = None
        if len(values) > limits.VARIATIONS:
            raise FistfulError(f"--vary {text[:200]}: this is past the limit of {limits.VARIATIONS} values")
    return Axis(path.strip() + equals[:-1], tuple(values))


def parse_share(text: str) -> float:
    """`70%`, `0.7`, or `70`, since no share is above 1."""
    found = _SHARE.fullmatch(text)
    if found is None or float(found[1]) > 100:
        raise FistfulError(f"'{text}' is not a share; write it like 70% or 0.7")
    number = float(found[1])
    return round(number / 100, 12) if found[2] or number > 1 else number


def parse_target(text: str | None, measure: Measure, asked: bool) -> float:
    """What `balance` aims for. With a measure that was `asked` for, a bare number is that number."""
    if text is None:
        if not measure.is_share:
            raise FistfulError(f"say what '{measure.text}' should be on average, as in --target 3")
        return 0.5
    if not asked:
        return parse_share(text)
    target = measures.literal(text)
    if target is None:
        raise FistfulError(f"'{text}' is not a target; write a number or a percentage, like 4 or 10%")
    if measure.is_share and not min(0, measure.floor) <= target <= 1:
        fix = "write it like 10% or 0.1"
        raise FistfulError(f"'{measure.text}' is at most 100%, so it cannot be {text}; {fix}")
    return target


def parse_precision(text: str) -> float:
    share = parse_share(text)
    if not 0.0001 <= share <= 0.5:
        raise FistfulError(f"a precision is from 0.01% to 50%, such as 1%; '{text}' is {share * 100:g}%")
    return share
