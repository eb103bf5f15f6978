"""Where each value of a YAML or JSON text is, and small edits to them in the style of what is around."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from attrs import define, field

from fistful.sim.scenario.document import in_quotes
from fistful.sim.scenario.parse import NotYaml, read_events
from fistful.sim.util.errors import FistfulError
from fistful.sim.util.words import fold

_PLAIN = re.compile(r"[\w.+](?:[\w.+~ -]*[\w.+~])?|~[ .~+_]*[.~+_]")
_PROPERTIES = re.compile(r"(?:[&!][^\s,\]}]*\s+)*")
_COLON = re.compile(r"\s*:")
# Each stands in for one character, so that the parser's lines and columns are those of the text.
_PLAINER = str.maketrans("\t\xa0\x1a\u2028\u2029", "   ??")
_HIDDEN = "tabs or unusual spaces in this text hide its layout; change it in the text"


class Refused(FistfulError):
    """A change that cannot be made in the text. The message says why."""


@define
class Span:
    """A value in the text, without its anchor, its tag or the space after it."""

    kind: Literal["scalar", "list", "mapping", "alias"]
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
        return self.kind == "scalar" and not self.style and self.value.lower() in ("", "~", "null")

    def get(self, key: str) -> "Span | None":
        """The value written under `key` in this mapping. One that a merge key brings is not here."""
        return next((item for item in self.items if item.key and fold(item.key.value) == fold(key)), None)

    def own(self, key: str) -> "Span | None":
        """The same, for a value that is to be changed inside, which an alias cannot be."""
        if (span := self.get(key)) and span.kind == "alias":
            raise Refused(f"'{key}' is an alias; change it at its anchor, in the text")
        return span


class _Spanner:
    """Finds the values in a text that the loader can parse, and whose lines end in LF."""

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
            return Span("alias", start, end, in_flow=in_flow)
        if (event.anchor or event.tag) and (properties := _PROPERTIES.match(self._text, start)):
            start = min(properties.end(), end)
        if name == "ScalarEvent":
            end = start + len(self._text[start:end].rstrip())
            return Span("scalar", start, end, event.value, event.style or "", in_flow=in_flow)
        span = Span("mapping" if name == "MappingStartEvent" else "list", start, end, in_flow=in_flow)
        span.flow = bool(event.flow_style)
        while not type(event := next(self._events)).__name__.endswith("EndEvent"):
            item = self._span(event, span.flow)
            span.items.append(self._value(item, span.flow) if span.kind == "mapping" else item)
        span.end = self._offset(event.end_mark) if span.flow else span.items[-1].end
        return span

    def _value(self, key: Span, in_flow: bool) -> Span:
        value = self._span(next(self._events), in_flow)
        value.key = key
        if value.start == value.end:  # the parsers disagree on where nothing is
            colon = _COLON.match(self._text, key.end)
            value.start = value.end = colon.end() if colon else key.end
        return value


class Lines(tuple[str, ...]):
    """A value of several lines: a literal block where one can go, and elsewhere a list."""


class Edits:
    """Edits to one text. They are all made at the end, so every span stays true until then."""

    def __init__(self, text: str, fight: int = 0) -> None:
        try:
            top = read_events(text.translate(_PLAINER), lambda events: _Spanner(text, events).document())
        except NotYaml:
            raise Refused(_HIDDEN) from None
        self.text, self.fights = text, [top]
        """The keys of each fight of the run that is written in this text."""
        while (following := self.fights[-1].get("next")) and following.kind == "mapping":
            self.fights.append(following)
        if fight >= len(self.fights):
            raise Refused("this fight is written somewhere else; change it there")
        self.root = self.fights[fight]
        first = top.items[0].key if top.items else None
        self._json = top.flow and (first is None or first.style == '"')
        self._changes: list[tuple[int, int, str]] = []

    def result(self) -> str:
        parts, done = [], 0
        for start, end, new in sorted(self._changes, key=lambda change: change[:2]):
            parts += [self.text[done:start], new]
            done = end
        return "".join(parts) + self.text[done:]

    def splice(self, start: int, end: int, new: str) -> None:
        self._changes.append((start, end, new))

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        end = self.text.find("\n", offset)
        return len(self.text) if end < 0 else end

    def last_of(self, keys: Iterable[str]) -> Span | None:
        """Whichever of these keys the fight has last."""
        return max(filter(None, map(self.root.get, keys)), key=lambda span: span.end, default=None)

    def replace(self, span: Span, value: Any) -> None:
        """Give a span a new value. A list is changed item by item, which keeps the comments in it."""
        if span.kind == "list" and span.items and value and isinstance(value, list | tuple):
            self._replace_items(span, value)
        elif span.items and not span.flow and span.key is not None:
            self.splice(span.key.end, span.end, f": {self._written(value)}")
        elif span.kind != "scalar" or span.value != str(value):
            bare = span.key is not None and span.end == span.key.end
            gap = ": " if bare else " " if span.start == span.end else ""
            self.splice(span.start, span.end, gap + self._written(value, span.style))

    def put(self, mapping: Span, key: str, value: Any, after: Span | None = None) -> None:
        """Set a key. A new one goes below the entry `after`, or else last."""
        if old := mapping.get(key):
            self.replace(old, value)
        elif mapping.is_null:
            self._fill(mapping, key, value)
        elif mapping.kind == "alias":
            alias = self.text[mapping.start : mapping.end]
            self.splice(mapping.start, mapping.end, f"{{<<: {alias}, {self._written({key: value})[1:]}")
        elif not mapping.items:
            self.splice(mapping.start + 1, mapping.start + 1, self._written({key: value})[1:-1])
        else:
            self._insert(mapping, key, value, after or mapping.items[-1])

    def prepend(self, span: Span, value: Any, key: str = "") -> None:
        """Add a first item to a list that has some, or with `key` a first entry to a mapping."""
        first = span.items[0].key or span.items[0]
        new = f"{self._written(key)}: {self._written(value)}" if key else self._written(value)
        if span.flow:
            indent = self._indent(first)
            self.splice(first.start, first.start, f"{new}, " if indent is None else f"{new},\n{indent}")
        else:
            start = self.line_start(first.start)
            self.splice(start, start, f"{self.text[start : first.start]}{new}\n")

    def remove(self, mapping: Span, old: Span) -> None:
        """Take an entry out of a mapping. One that has its own lines takes their comments with it."""
        assert old.key is not None
        index = next(index for index, item in enumerate(mapping.items) if item is old)
        later = mapping.items[index + 1].key if index + 1 < len(mapping.items) else None
        if not mapping.flow:
            self.splice(self.line_start(old.key.start), self.line_end(old.end) + 1, "")
        elif later is not None:
            self.splice(old.key.start, later.start, "")
        elif index:
            self.splice(mapping.items[index - 1].end, old.end, "")
        else:
            self.splice(mapping.start, mapping.end, "{}")

    def exchange(self, old: Span, key: str, value: Lines) -> None:
        """Put a new entry where `old` is, keeping the comment on its line."""
        assert old.key is not None
        entry = self._entry(key, value, self._indent(old.key), old.in_flow)
        head, newline, body = (entry, "", "") if old.in_flow else entry.partition("\n")
        self.splice(old.key.start, old.end, head)
        self.splice(self.line_end(old.end), self.line_end(old.end), newline + body)

    def _indent(self, span: Span) -> str | None:
        """The space before a span that starts its line."""
        before = self.text[self.line_start(span.start) : span.start]
        return None if before.strip() else before

    def _written(self, value: Any, style: str = "") -> str:
        if isinstance(value, Lines):
            return self._written([line.replace(" ", "") for line in value], '"')
        if isinstance(value, Mapping):
            entries = (f"{self._written(key)}: {self._written(item)}" for key, item in value.items())
            return "{" + ", ".join(entries) + "}"
        if isinstance(value, list | tuple):
            return "[" + ", ".join(self._written(item, style) for item in value) + "]"
        if not isinstance(value, str):
            return json.dumps(value)
        if style == "'" and value.isprintable():
            return "'" + value.replace("'", "''") + "'"
        plain = not (self._json or style) and _PLAIN.fullmatch(value) and value.lower() != "null"
        return value if plain else in_quotes(value)

    def _entry(self, key: str, value: Any, indent: str | None, flow: bool) -> str:
        """`key: value`, for a line that starts with `indent`, or for the middle of one if that is None."""
        head = f"{self._written(key)}:"
        if indent is not None:
            inner = indent + ("\t" if "\t" in indent else "  ")
            if isinstance(value, Lines):
                rows = [f"\n{inner}{json.dumps(line) if flow else line}" for line in value]
                return f"{head} [{','.join(rows)}\n{indent}]" if flow else f"{head} |{''.join(rows)}"
            if isinstance(value, Mapping) and any(isinstance(item, Lines) for item in value.values()):
                entries = [f"\n{inner}{self._entry(*entry, inner, flow)}" for entry in value.items()]
                return f"{head} {{{','.join(entries)}\n{indent}}}" if flow else head + "".join(entries)
        return f"{head} {self._written(value)}"

    def _fill(self, null: Span, key: str, value: Any) -> None:
        indent = None if null.in_flow or null.key is None else self._indent(null.key)
        if indent is None or null.value:
            self.replace(null, {key: value})
        else:
            end = self.line_end(null.end)
            self.splice(end, end, f"\n{indent}  {self._entry(key, value, indent + '  ', False)}")

    def _insert(self, mapping: Span, key: str, value: Any, after: Span) -> None:
        indent = self._indent(after.key or after)
        entry = self._entry(key, value, indent, mapping.flow)
        if mapping.flow:
            self._follow(after, [entry], indent)
        else:
            end = self.line_end(after.end)
            gap = "\n" if mapping is self.fights[0] and "\n" in entry and "\n\n" in self.text else ""
            self.splice(end, end, f"{gap}\n{indent or ''}{entry}")

    def _follow(self, last: Span, new: list[str], indent: str | None) -> None:
        """Add to a list or mapping in brackets."""
        lead = ", " if indent is None else f",\n{indent}"
        self.splice(last.end, last.end, "".join(lead + item for item in new))

    def _replace_items(self, span: Span, values: Sequence[Any]) -> None:
        for item, value in zip(span.items, values, strict=False):
            self.replace(item, value)
        last = span.items[-1]
        new = [self._written(value, last.style) for value in values[len(span.items) :]]
        if len(values) < len(span.items):
            kept = span.items[len(values) - 1]
            start, end = (each.end if span.flow else self.line_end(each.end) for each in (kept, last))
            self.splice(start, end, "")
        elif span.flow:
            self._follow(last, new, self._indent(last))
        else:
            dash = self.text[self.line_start(last.start) : last.start].partition("-")[0] + "- "
            end = self.line_end(last.end)
            self.splice(end, end, "".join(f"\n{dash}{item}" for item in new))
