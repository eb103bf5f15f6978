"""YAML text to nodes, and its syntax errors in plain words.

It works from the parser's events, so no tag can build an object.
"""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from fistful.sim.scenario.nodes import TOO_DEEP, BadSyntax, Node, Origin, Report, quoted
from fistful.sim.scenario.text import TOO_LARGE, lines_of
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, Problem
from fistful.sim.util.words import fold

T = TypeVar("T")

_NULLS = frozenset(("", "~", "null", "Null", "NULL"))
_PLAIN_TYPES = ("str", "int", "float", "bool", "null", "map", "seq")
_TAGS = {None, "!", *(f"tag:yaml.org,2002:{name}" for name in _PLAIN_TYPES)}
_TOO_MANY = f"this is past the limit of {limits.VALUES:,} keys and values, with each alias counted in full"


class NotYaml(FistfulError):
    """Its cause is the parser's own error."""


def read_events(text: str, read: Callable[[Iterator[Any]], T]) -> T:
    """What `read` makes of the parser's events. It may be called a second time, from the start.

    libyaml is some 25 times faster than ruamel.yaml, but knows only YAML 1.1, so what it refuses gets another
    try. The versions differ mostly in what a scalar means, and neither parser is asked that.
    """
    with suppress(ImportError):  # PyYAML can be built without libyaml
        loader = import_module("yaml.cyaml").CBaseLoader(text)
        with suppress(import_module("yaml").YAMLError):
            return read(iter(loader.get_event, None))

    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    try:
        with warnings.catch_warnings(action="ignore"):
            return read(YAML(typ="base", pure=True).parse(text))
    except (YAMLError, ValueError, OverflowError, AssertionError) as error:
        raise NotYaml("this is not valid YAML") from error


def parse(text: str, file: str, report: Report) -> Node:
    report.size += len(text)
    if report.size > limits.FILE_BYTES:
        report.stop(Problem(file, 1, f"{TOO_LARGE} for a scenario and the files that it names"))
    lines = [line.rstrip() for line in lines_of(text, file)]
    return _Composer(Origin(file, lines), lines, report).document()


def parse_value(text: str, place: Node, report: Report) -> Node:
    """The YAML value of an override, with every node at `place`."""
    return _Composer(place.origin, lines_of(text, place.origin.name), report, place).document()


class _Composer:
    def __init__(self, origin: Origin, lines: list[str], report: Report, place: Node | None = None) -> None:
        self._origin, self._lines, self._report, self._place = origin, lines, report, place
        self._anchors: dict[str, tuple[Node, int, int]] = {}
        """Each with the number of values in it, and their depth."""
        self._deepest, self._parsed_before = 0, report.parsed
        self._events: Iterator[Any] = iter(())

    def document(self) -> Node:
        try:
            return read_events("\n".join(map(_respaced, self._lines)) + "\n", self._root)
        except NotYaml as error:
            line, message = _explained(error.__cause__, self._lines)
            raise self._bad(self._place.line if self._place else line, message) from None

    def _root(self, events: Iterator[Any]) -> Node:
        self._events, self._anchors, self._report.parsed = events, {}, self._parsed_before
        root = self._place.holding(None) if self._place else Node(None, "", self._origin, 1)
        for event in events:
            if type(event).__name__ == "DocumentStartEvent":
                node = self._node(next(events), root.name, None, 0)
                if node.value is not None and root.value is not None:
                    raise self._bad(self._line(event), "a second document starts here; remove the '---'")
                root = root if node.value is None else node
        return root

    def _bad(self, line: int | None, message: str) -> BadSyntax:
        return BadSyntax(self._origin.problem(line, message))

    def _line(self, event: Any) -> int | None:
        return self._place.line if self._place else event.start_mark.line + 1

    def _count(self, line: int | None, values: int, depth: int) -> None:
        self._report.parsed += values
        self._deepest = max(self._deepest, depth)
        if depth > limits.NESTING:
            self._report.stop(Problem(self._origin.name, line, TOO_DEEP))
        if self._report.parsed > limits.VALUES:
            self._report.stop(Problem(self._origin.name, line, _TOO_MANY))

    def _node(self, event: Any, name: str, line: int | None, depth: int) -> Node:
        kind, line = type(event).__name__, line or self._line(event)
        if kind == "AliasEvent":
            if event.anchor not in self._anchors:
                raise self._bad(line, f"there is no finished anchor {quoted('&' + event.anchor)} above this")
            anchored, values, height = self._anchors[event.anchor]
            self._count(line, values, depth + height)
            return Node(anchored.value, name, self._origin, line, anchored.folded)
        if event.tag not in _TAGS:
            raise self._bad(line, "YAML tags are not allowed; put text that starts with '!' in quotes")
        before, deepest, self._deepest = self._report.parsed, self._deepest, 0
        self._count(line, 1 + len(getattr(event, "value", "")) // limits.TEXT_PER_VALUE, depth)
        node = Node(None, name, self._origin, line)
        if kind == "MappingStartEvent":
            node.value = self._mapping(depth + 1)
        elif kind == "SequenceStartEvent":
            node.value = [self._node(item, name, None, depth + 1) for item in self._until("SequenceEndEvent")]
        elif event.style or event.value not in _NULLS or str(event.tag).endswith("str"):
            halves = event.value.encode("utf-16", "surrogatepass")  # JSON escapes an emoji in two
            node.value = halves.decode("utf-16", "surrogatepass")
            node.folded = event.style != "|" and event.end_mark.line > event.start_mark.line
        if event.anchor:
            self._anchors[event.anchor] = (node, self._report.parsed - before, self._deepest - depth)
        self._deepest = max(self._deepest, deepest)
        return node

    def _until(self, end: str) -> Iterator[Any]:
        while type(event := next(self._events)).__name__ != end:
            yield event

    def _mapping(self, depth: int) -> dict[str, Node]:
        entries: dict[str, Node] = {}
        inherited: dict[str, Node] = {}
        for event in self._until("MappingEndEvent"):
            key = self._node(event, "", None, depth)
            name = getattr(event, "value", "") if key.value is None else key.value
            if not isinstance(name, str):
                raise self._bad(key.line, "a key must be a name; put one that holds brackets in quotes")
            entry = self._node(next(self._events), name.strip(), key.line, depth)
            if name == "<<" and not getattr(event, "style", None):
                for source in entry.items:
                    if not isinstance(source.value, dict):
                        raise self._bad(key.line, "'<<' must be given the alias of a mapping, such as *base")
                    inherited |= {k: value for k, value in source.value.items() if k not in inherited}
            elif (first := entries.setdefault(fold(name), entry)) is not entry:
                same = "is repeated" if first.name == entry.name else f"is the same as {quoted(first.name)}"
                place = "" if self._place else f" (first on line {first.line})"
                self._report.error(entry, f"{quoted(name)} {same}{place}; remove or rename one of them")
        return inherited | entries


def _respaced(line: str) -> str:
    """The parser refuses a tab inside a line, and reads the no-break spaces of pasted text as letters."""
    if "\t" not in line and "\xa0" not in line:
        return line
    words = line.lstrip()
    indent = line[: len(line) - len(words)]
    if words.startswith("#") and indent.startswith("\t"):
        return words
    return indent.replace("\xa0", " ") + words.replace("\t", " ").replace(":\xa0", ": ")


def _explained(error: BaseException | None, lines: list[str]) -> tuple[int, str]:
    """The line of a parser's error, and its cause with a likely fix."""
    problem, context = (str(getattr(error, part, None) or "") for part in ("problem", "context"))
    mark, opened = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    last = max((number for number, line in enumerate(lines, 1) if line), default=1)
    number = min(mark.line + 1, last) if mark else 1
    line = lines[number - 1]
    indent = line[: len(line) - len(line.lstrip())]
    start = min(opened.line + 1, last) if opened else number
    if "\t" in indent and "flow" not in context:
        return number, "this line is indented with a tab; YAML needs spaces"
    if line.startswith("```"):
        return number, "this is a Markdown fence, copied with the scenario; delete it and the one at the end"
    for above, text in enumerate(lines[:number], 1):
        if text.lstrip().startswith(("//", "/*")):
            return above, "a comment starts with '#' here; change this one or delete it"
    if "flow" in context and "expected ','" in problem:
        bracket = "}" if "mapping" in context else "]"
        return start, f"a comma or the closing '{bracket}' is missing; put text that holds a colon in quotes"
    if "quoted scalar" in context:
        escape = "escape" in problem
        return start, "a backslash needs single quotes round it" if escape else "this quote is never closed"
    if "simple key" in context:
        return start, "this needs a colon and a space after its key"
    if re.fullmatch(r"[ .#~+_]+", line):
        return number, "indent every map row at least as far as the first, under 'rows: |'"
    if "mapping values are not allowed" in problem:
        check = "check the indentation here and the colon on the line above"
        return number, f"a colon is out of place: {check}, and put text that holds ': ' in quotes"
    if "block end" in problem or "expected '<document start>'" in problem:
        if mark and mark.column > len(indent):
            return number, "there is more after the end of this value; put quotes round the whole of it"
        return number, "this line's indentation matches none of the keys above it"
    return number, f"this is not valid YAML: {problem or 'it cannot be read'}"
