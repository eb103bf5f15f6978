"""Where each value of a YAML or JSON text starts and ends."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

from attrs import define, field

from fistful.sim.scenario.parse import NotYaml, read_events
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import fold

_PROPERTIES = re.compile(r"(?:[&!][^\s,\]}]*\s+)*")
_COLON = re.compile(r"\s*:")
# Each stands in for one character, so that the parser's lines and columns are those of the text.
_PLAINER = str.maketrans("\t\xa0\x1a\u2028\u2029", "   ??")


class Refused(FistfulError):
    """A change that cannot be made in the text. The message says why."""


class Kind(Enum):
    SCALAR = auto()
    LIST = auto()
    MAPPING = auto()
    ALIAS = auto()


@define
class Span:
    """A value in the text, without its anchor, its tag or the space after it."""

    kind: Kind
    start: int
    end: int
    value: str = ""
    style: str = ""
    """A scalar's quote or block sign."""
    flow: bool = False
    """Whether it is a list or mapping in brackets."""
    in_flow: bool = False
    items: list["Span"] = field(factory=list)
    """A list's items, or a mapping's values."""
    key: "Span | None" = None

    @property
    def is_null(self) -> bool:
        return self.kind is Kind.SCALAR and not self.style and self.value.lower() in ("", "~", "null")

    def get(self, key: str) -> "Span | None":
        """The value written under `key` in this mapping. One that a merge key brings is not here."""
        return next((item for item in self.items if item.key and fold(item.key.value) == fold(key)), None)


def spans_of(text: str) -> Span:
    """The document in a text that the loader can parse, and whose lines end in LF."""
    try:
        return read_events(text.translate(_PLAINER), lambda events: _Spanner(text, events).document())
    except NotYaml:
        raise Refused("tabs or unusual spaces in this text hide its layout; change it in the text") from None


class _Spanner:
    def __init__(self, text: str, events: Iterator[Any]) -> None:
        self._text, self._events = text, events
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]

    def document(self) -> Span:
        for event in self._events:
            if type(event).__name__ == "MappingStartEvent":
                return self._span(event, False)
        raise Refused("this text has no keys")

    def _offset(self, mark: Any) -> int:
        line = min(mark.line, len(self._line_starts) - 1)
        return int(min(self._line_starts[line] + mark.column, len(self._text)))

    def _span(self, event: Any, in_flow: bool) -> Span:
        name, start, end = type(event).__name__, self._offset(event.start_mark), self._offset(event.end_mark)
        if name == "AliasEvent":
            return Span(Kind.ALIAS, start, end, in_flow=in_flow)
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(self._text, start)):
            start = min(properties.end(), end)
        if name == "ScalarEvent":
            end = start + len(self._text[start:end].rstrip())
            return Span(Kind.SCALAR, start, end, event.value, event.style or "", in_flow=in_flow)
        kind = Kind.MAPPING if name == "MappingStartEvent" else Kind.LIST
        span = Span(kind, start, end, flow=bool(event.flow_style), in_flow=in_flow)
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            item = self._span(event, span.flow)
            span.items.append(self._value(item, span.flow) if kind is Kind.MAPPING else item)
        span.end = self._offset(event.end_mark) if span.flow else span.items[-1].end
        return span

    def _value(self, key: Span, in_flow: bool) -> Span:
        value = self._span(next(self._events), in_flow)
        value.key = key
        if value.start == value.end:  # the parsers disagree on where nothing is
            colon = _COLON.match(self._text, key.end)
            value.start = value.end = colon.end() if colon else key.end
        return value
