"""The values of a scenario, each with the place it was written, and the problems found in them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

from attrs import field

from fistful.sim.util import limits
from fistful.sim.util.classes import define, frozen
from fistful.sim.util.errors import FistfulError, IllegalAction, InputError, Problem
from fistful.sim.util.words import fold, printable, shortened

TOO_DEEP = f"this is nested past the limit of {limits.NESTING} levels"


class Misfit(FistfulError):
    """A value is not what its key takes. Whoever catches this knows where the value is written."""


class BadSyntax(InputError):
    """The text is not YAML. Other files can still be read."""


@frozen(eq=False)
class Origin:
    """A file, an override, or the scenario inside a log."""

    name: str
    lines: Sequence[str] = ()

    def problem(self, line: int | None, message: str) -> Problem:
        source = printable(self.lines[line - 1][:500]) if line and line <= len(self.lines) else None
        return Problem(self.name, line, printable(message), source)


@define(eq=False)
class Node:
    """A mapping (a dict by folded key), a list, a scalar or None. Trees share nodes, so none is changed.

    A scalar from a file stays text until its key says what it must be, so `007` and `no` can be names.
    """

    value: Any
    name: str
    """The key that it is listed under, as typed. An item of a list has the list's."""
    origin: Origin
    line: int | None = None
    folded: bool = False
    """Whether YAML joined several lines of the file to make it."""

    @classmethod
    def empty(cls, origin: str = "") -> "Node":
        """A place for what comes from no file, such as an option."""
        return cls(None, "", Origin(origin))

    def holding(self, value: Any, name: str | None = None) -> "Node":
        """Another value in the same place."""
        return Node(value, self.name if name is None else name, self.origin, self.line)

    @property
    def entries(self) -> dict[str, "Node"]:
        return self.value if isinstance(self.value, dict) else {}

    @property
    def items(self) -> list["Node"]:
        """Its items, taking a lone value as a list of one."""
        if isinstance(self.value, list):
            return self.value
        return [] if self.value is None else [self]

    def __iter__(self) -> Iterator["Node"]:
        return iter(self.entries.values())

    def at(self, *keys: str | int) -> "Node":
        """The node that the keys and places in lists lead to, or the last one on the way that exists."""
        node = self
        for key in keys:
            found = node.items[key : key + 1] if isinstance(key, int) else [node.entries.get(fold(key))]
            if not found or found[0] is None:
                break
            node = found[0]
        return node

    def child(self, key: str) -> "Node":
        """The entry under a folded key. One that is left out holds None."""
        return self.entries.get(key) or self.holding(None, key)

    def get(self, key: str, default: Any = None) -> Any:
        entry = self.entries.get(key)
        return default if entry is None or entry.value is None else entry.value

    def having(self, *entries: "Node") -> "Node":
        return self.holding(self.entries | {fold(entry.name): entry for entry in entries})

    def without(self, *keys: str) -> "Node":
        return self.holding({key: entry for key, entry in self.entries.items() if key not in keys})

    def only(self, *keys: str) -> "Node":
        return self.holding({key: entry for key, entry in self.entries.items() if key in keys})

    def plain(self) -> Any:
        """The same as JSON data."""
        if isinstance(self.value, dict):
            return {entry.name: entry.plain() for entry in self.value.values()}
        if isinstance(self.value, list):
            return [item.plain() for item in self.value]
        return list(self.value) if isinstance(self.value, tuple) else self.value

    def problem(self, message: str) -> Problem:
        return self.origin.problem(self.line, message)

    def shown(self) -> str:
        """Its value, for a message."""
        if isinstance(self.value, dict | list):
            return "a list" if isinstance(self.value, list) else "a mapping"
        return "nothing" if self.value is None else quoted(str(self.value))


def quoted(text: str) -> str:
    return "'" + shortened(text, 60).replace("\n", " ") + "'"


def fights_in(tree: Node) -> list[Node]:
    """A joined scenario, and each fight that follows it."""
    return [tree, *fights_in(tree.child("next"))] if isinstance(tree.get("next"), dict) else [tree]


def merged(base: Node, over: Node) -> Node:
    """`over` laid on `base`: mappings merge at every depth, and any other value replaces."""
    if not (isinstance(base.value, dict) and isinstance(over.value, dict)):
        return over
    entries = dict(base.value)
    for key, entry in over.value.items():
        entries[key] = merged(entries[key], entry) if key in entries else entry
    return over.holding(entries)


@define
class Report:
    """What one load has found wrong, and how much of each limit it has used."""

    problems: dict[Problem, None] = field(factory=dict)
    warnings: dict[Problem, None] = field(factory=dict)
    partial: bool = False
    """Whether an include could not be read, so that a name which is not found may be no mistake."""
    library: bool = False
    """Whether the file is a library, whose templates may use what the including file defines."""
    logged: bool = False
    """Whether the scenario comes from a log, which must open even if a file like it would now be refused."""
    unfit: dict[str, str] = field(factory=dict)
    """Why each definition of another game's library was left out, by its folded name."""
    files: list[Path] = field(factory=list)
    """Those that the scenario names, and that have been opened."""
    size: int = 0
    parsed: int = 0
    _work: int = 0

    def add(self, *problems: Problem) -> None:
        self.problems.update(dict.fromkeys(problems))
        if len(self.problems) >= limits.PROBLEMS:
            self.stop(Problem(problems[-1].file, None, f"stopped after {limits.PROBLEMS} problems"))

    def error(self, node: Node, message: str) -> None:
        self.add(node.problem(message))

    def warn(self, node: Node, message: str) -> None:
        self.warnings[node.problem(message)] = None

    @contextmanager
    def blaming(self, node: Node) -> Iterator[None]:
        """A fault that is raised in the block is an error at `node`, and loading goes on after the block."""
        try:
            yield
        except BadSyntax as error:
            self.add(*error.problems)
        except InputError:
            raise
        except FistfulError as error:
            self.error(node, str(error))

    def not_found(self, node: Node, message: str, *, maybe_elsewhere: bool) -> None:
        if not self.partial:
            (self.warn if self.library and maybe_elsewhere else self.error)(node, message)

    def stop(self, *last: Problem) -> NoReturn:
        files = list(dict.fromkeys(problem.file for problem in self.problems))
        found = sorted(self.problems, key=lambda problem: (files.index(problem.file), problem.line or 0))
        raise InputError(*dict.fromkeys((*found, *last)))

    def finish(self) -> None:
        if self.problems:
            self.stop()

    def spend(self, node: Node, values: int) -> None:
        self._work += values
        if self._work > limits.EXPANDED_VALUES:
            limit = f"{limits.EXPANDED_VALUES:,}"
            self.stop(node.problem(f"written out in full, this scenario is past the limit of {limit} values"))


@contextmanager
def as_refusal() -> Iterator[None]:
    """What is read during a fight has no file, so its faults are those of an illegal action."""
    try:
        yield
    except InputError as error:
        raise IllegalAction("; ".join(problem.message for problem in error.problems)) from None
    except Misfit as error:
        raise IllegalAction(str(error)) from None


def from_plain(data: Any, place: Node, report: Report) -> Node:
    """Nodes for Python or JSON data, all of them at `place`."""
    budget = Report()  # its own, so that whatever loaded from files also loads from a log

    def node(data: Any, name: str, depth: int) -> Node:
        if depth > limits.NESTING + limits.CHAIN:
            report.stop(place.problem(TOO_DEEP))
        budget.spend(place, 1)
        if data is None or isinstance(data, str | float) or (isinstance(data, int) and abs(data) < 2**128):
            return Node(data, name, place.origin, place.line)
        if isinstance(data, list | tuple | range):
            return place.holding([node(item, name, depth + 1) for item in data], name)
        if not isinstance(data, Mapping):
            raise InputError(place.problem(f"a scenario cannot hold this {type(data).__name__}"))
        entries: dict[str, Node] = {}
        for key, value in data.items():
            if fold(str(key)) in entries:
                report.error(place, f"{quoted(str(key))} is given twice")
            entries[fold(str(key))] = node(value, str(key), depth + 1)
        return place.holding(entries, name)

    return node(data, place.name, 0)
