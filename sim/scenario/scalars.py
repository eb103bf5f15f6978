"""The shapes of single values. A shape checks a value, and builds what the engine uses from it."""

import re
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Any
from unicodedata import normalize

from attrs import field

from fistful.sim.grid import Cell, label, parse_label
from fistful.sim.mechanics.game_file import parse_range
from fistful.sim.mechanics.vocabulary import Undefined, Vocabulary
from fistful.sim.model.formula import Formula, Table
from fistful.sim.scenario.nodes import Misfit, Node, Report, quoted
from fistful.sim.util import limits
from fistful.sim.util.classes import frozen
from fistful.sim.util.errors import FistfulError, InputError
from fistful.sim.util.words import fold, guess, hint, is_blank, printable

ANYONE = "\0"
"""Among the known fighters, this means that there may be more, whom the engine will name."""

_WHOLE = re.compile(r"([+-]?[0-9]{1,30})(?:\.([0-9]{0,30}))?(?:[eE]\+?([0-9]{1,2}))?")
_YES, _NO = ("true", "yes", "on", "y", "1"), ("false", "no", "off", "n", "0")


@frozen
class Context:
    """What a value may refer to while it is built."""

    report: Report
    library: Mapping[str, Mapping[str, Any]] = field(factory=dict)
    """Records by section and folded name."""
    known: Vocabulary | None = None
    """None: a name is taken as it is typed, for the engine to look up."""


class Shape:
    def clean(self, node: Node, report: Report) -> Node | None:
        """The node in its standard form and spelling, or None once its fault is reported."""
        try:
            return node.holding(self.read(node, report))
        except InputError:
            raise
        except FistfulError as error:
            report.error(node, str(error))
            return None

    def read(self, node: Node, report: Report) -> Any:
        """The value for the clean node. A plain shape takes any."""
        return node.value

    def build(self, node: Node, context: Context) -> Any:
        """What the engine uses, from a clean node."""
        return node.value


def misfit(node: Node, wanted: str, fix: str = "") -> Misfit:
    if node.value is None and ":" in node.name:
        fix = f"; put a space after the colon in {quoted(node.name)}"
    return Misfit(f"{quoted(node.name) if node.name else 'this'} must be {wanted}, not {node.shown()}{fix}")


def whole(value: Any) -> int | None:
    """The number in `3`, `+3`, `"3"`, `3.0` or `3E+00`."""
    if type(value) is int:
        return value
    if not isinstance(value, str | float):
        return None
    found = _WHOLE.fullmatch(normalize("NFKC", str(value)).strip().replace("−", "-").replace("–", "-"))
    if not found:
        return None
    decimals = found[2] or ""
    number, left = divmod(int(found[1] + decimals) * 10 ** int(found[3] or 0), 10 ** len(decimals))
    return None if left else int(number)


def words(node: Node, wanted: str) -> str:
    """Any scalar as its text."""
    if node.value is None or isinstance(node.value, dict | list):
        raise misfit(node, wanted, "" if node.value is None else "; if it is text, put it in quotes")
    return str(node.value).lower() if isinstance(node.value, bool) else str(node.value).strip()


def check_name(name: str, report: Report) -> str:
    if name and is_blank(name) and not report.logged:
        raise Misfit(f"the name {quoted(ascii(name)[1:-1])} has only characters that cannot be seen")
    if len(name) > limits.NAME_LENGTH:
        raise Misfit(f"{quoted(name)} is past the limit of {limits.NAME_LENGTH} characters for a name")
    if printable(name) != name or re.search("[\t\n\u2028\u2029]", name):
        raise Misfit(f"{quoted(name)} holds a line break or a control code, which a name cannot")
    return name


@frozen
class Whole(Shape):
    low: int = 0
    high: int = limits.NUMBER

    def read(self, node: Node, report: Report) -> int:
        number = whole(node.value)
        if number is None and not str(node.value).isdecimal():
            raise misfit(node, "a whole number")
        if number is None or not self.low <= number <= self.high:
            past = ", which is past the limit" if number is None or number > self.high >= 100 else ""
            raise misfit(node, f"from {self.low:,} to {self.high:,}", past)
        return number


class Flag(Shape):
    def read(self, node: Node, report: Report) -> bool:
        word = words(node, "true or false").lower()
        if word not in (*_YES, *_NO):
            raise misfit(node, "true or false")
        return word in _YES


@frozen
class Text(Shape):
    check: Callable[[str], object] | None = None

    def read(self, node: Node, report: Report) -> str:
        text = "" if node.value is None and not self.check else words(node, "text")
        if len(text) > limits.TEXT_LENGTH:
            raise Misfit(f"'{node.name}' is past the limit of {limits.TEXT_LENGTH:,} characters")
        if printable(text) != text:
            raise Misfit(f"'{node.name}' holds a control code, which text cannot")
        if self.check:
            text = text if whole(text) is None else str(whole(text))
            self.check(text)
        return text

    def build(self, node: Node, context: Context) -> Any:
        context.report.spend(node, len(node.value) // limits.TEXT_PER_VALUE)
        return node.value


class Name(Text):
    def read(self, node: Node, report: Report) -> str:
        return "" if node.value is None else check_name(words(node, "a name"), report)


class Choice(Shape):
    def __init__(self, options: Iterable[str]) -> None:
        self.options = {fold(option): option for option in options}

    def read(self, node: Node, report: Report) -> str:
        choices = f"one of {', '.join(self.options.values())}"
        if not isinstance(node.value, str | int | float):
            raise misfit(node, choices)
        word = normalize("NFKC", words(node, choices))
        option = self.options.get(fold(word)) or self.options.get(str(whole(word)))
        if option is None:
            raise misfit(node, choices, guess(word, self.options.values()))
        return str(option)

    def build(self, node: Node, context: Context) -> Any:
        return self.options[fold(node.value)]


@frozen
class Reference(Name):
    """The name of a record in a top-level section."""

    section: str = ""

    def read(self, node: Node, report: Report) -> str:
        if isinstance(node.value, dict | list):
            raise misfit(node, f"one name from the top-level '{self.section}'")
        return super().read(node, report)

    def build(self, node: Node, context: Context) -> Any:
        records = context.library.get(self.section, {})
        record = records.get(fold(node.value))
        if record is None and fold(node.value) not in ("", "none"):
            context.report.spend(node, len(records))
            fix = hint(node.value, (known.name for known in records.values()))
            fix = fix or f"; define it under '{self.section}', or include a file that does"
            message = f"there is no {quoted(node.value)} in '{self.section}'{fix}"
            context.report.not_found(node, message, maybe_elsewhere=not fix.endswith("?"))
        return record


@frozen
class Known(Name):
    """One of a fight's names of some kind. It is built as its definition spells it."""

    kind: str = ""
    may_be_blank: bool = False

    def read(self, node: Node, report: Report) -> str:
        name = None if isinstance(node.value, dict | list) else super().read(node, report)
        if name is None or not (name or self.may_be_blank):
            raise misfit(node, "a name")
        plain = normalize("NFKC", name)
        return plain.lower() if self.kind == "damage types" and plain.isascii() else name

    def build(self, node: Node, context: Context) -> Any:
        if context.known is None or not node.value:
            return node.value
        names = context.known.of(self.kind)
        if fold(node.value) not in names and ANYONE not in names:
            context.report.spend(node, len(names))
            message = context.known.unknown(self.kind, node.value)
            elsewhere = isinstance(message, Undefined)
            if why := context.report.unfit.get(fold(node.value)):
                message = f"{quoted(node.value)} cannot be used in this game: {why}"
            context.report.not_found(node, message, maybe_elsewhere=elsewhere)
        return names.get(fold(node.value), node.value)


FIGHTER, TEAM = Known(kind="fighters"), Known(kind="teams")
_formula = lru_cache(maxsize=4096)(Formula)


class FormulaField(Shape):
    """A formula, or a table of them."""

    def read(self, node: Node, report: Report) -> Any:
        if node.entries.keys() & {"by", "rows"}:
            by, rows = node.child("by"), node.child("rows")
            if node.entries.keys() != {"by", "rows"} or not rows.entries:
                raise Misfit("a table has 'by' and 'rows', as in {by: net, rows: {0..1: 0, 2+: 1}}")
            check_rows(rows, report)
            clean = {key: row.holding(self.read(row, report)) for key, row in rows.entries.items()}
            return {"by": by.holding(self.read(by, report), "by"), "rows": rows.holding(clean, "rows")}
        if node.entries and fold(node.name) == "dice":
            raise misfit(node, "a number or a formula", "; several kinds of dice go under 'kinds'")
        if node.value is None and ")" in node.name:
            raise Misfit("inside { }, put a formula that holds a comma in quotes")
        if node.value is None or isinstance(node.value, dict | list):
            raise misfit(node, "a number or a formula")
        text = words(node, "a formula")
        if printable(text) != text:
            raise Misfit(f"'{node.name}' holds a control code, which a formula cannot")
        report.spend(node, len(text))
        return plain_formula(_formula(text if whole(text) is None else str(whole(text))))

    def build(self, node: Node, context: Context) -> Formula:
        if not node.entries:
            return _formula(str(node.value))
        rows = tuple((*parse_range(row.name), self.build(row, context)) for row in node.child("rows"))
        return Table(self.build(node.child("by"), context), rows)


def plain_formula(formula: Formula) -> Any:
    """As a file writes it. One that is a whole number is a number."""
    if isinstance(formula, Table):
        rows = {re.sub("-?inf", "", f"{low}..{high}"): plain_formula(row) for low, high, row in formula.rows}
        return {"by": plain_formula(formula.by), "rows": rows}
    is_number = formula.constant is not None and str(formula.constant) == formula.text
    return formula.constant if is_number else formula.text


def check_rows(rows: Node, report: Report) -> None:
    """Those of a table must each be a range, and no two may hold the same number."""
    if len(rows.entries) > limits.ROWS:
        raise Misfit(f"this table is past the limit of {limits.ROWS} rows")
    ranges = []
    for row in rows:
        with report.blaming(row):
            ranges.append((*parse_range(row.name), row))
    for (_, high, first), (low, _, row) in pairwise(sorted(ranges, key=lambda each: each[:2])):
        if low <= high:
            report.error(row, f"the rows {quoted(first.name)} and {quoted(row.name)} overlap")


class Default(Shape):
    """A setting's default, which also says whether it holds a number, a word, or true or false."""

    def read(self, node: Node, report: Report) -> Any:
        word = words(node, "a number, a word, true or false")
        if re.fullmatch(r"[-+0-9.]+", word):
            return Whole(-limits.NUMBER).read(node, report)
        return {"true": True, "false": False}.get(word.lower(), check_name(word, report))


class OneCell(Shape):
    WANTED = "a cell: a label such as A2, or [column, row]"

    def read(self, node: Node, report: Report) -> Cell:
        cell = parse_label(node.value) if isinstance(node.value, str) else _pair(node)
        if cell is None:
            raise misfit(node, self.WANTED)
        if not (0 <= cell[0] < limits.MAP_SIDE and 0 <= cell[1] < limits.MAP_SIDE):
            shown = label(cell) if isinstance(node.value, str) else list(cell)
            if min(cell) < 0:
                raise Misfit(f"{shown} is off the map, whose first cell is A1, or [0, 0]")
            raise Misfit(f"{shown} is off the map, and past the limit of {limits.MAP_SIDE} cells a side")
        return cell


class FighterOrCell(Name):
    """A cell becomes its label."""

    def read(self, node: Node, report: Report) -> str:
        return label(OneCell().read(node, report)) if _pair(node) else super().read(node, report)


def _pair(node: Node) -> Cell | None:
    if not isinstance(node.value, list) or len(node.value) != 2:
        return None
    column, row = (whole(item.value) for item in node.value)
    return None if column is None or row is None else (column, row)


class Cells(Shape):
    """A cell, an area such as `E2:H2`, or a list of them. A clean area is text, and a cell a pair."""

    def read(self, node: Node, report: Report) -> Any:
        if node.value is not None and (not isinstance(node.value, list) or _pair(node)):
            return self._one(node, report)
        report.spend(node, len(node.items))
        return [item.holding(self._one(item, report)) for item in node.items]

    def _one(self, node: Node, report: Report) -> Cell | str:
        if isinstance(node.value, str) and ":" in node.value:
            corners = [parse_label(corner) for corner in node.value.split(":", 2)]
            if len(corners) != 2 or None in corners:
                raise misfit(node, "an area between two corners, such as E2:H3")
            first, last = (OneCell().read(node.holding(part), report) for part in node.value.split(":"))
            return f"{label(first)}:{label(last)}"
        if whole(node.value) is not None:
            raise Misfit(f"'{node.name}' must be {OneCell.WANTED}; an area such as E2:H3; or a list of them")
        return OneCell().read(node, report)

    def build(self, node: Node, context: Context) -> tuple[Cell, ...]:
        return tuple(dict.fromkeys(cell for item in node.items for cell in cells_in(item, context.report)))


def corners(item: Node) -> tuple[Cell, Cell]:
    """The top left and bottom right of a clean cell or area."""
    if isinstance(item.value, tuple):
        return item.value, item.value
    columns, rows = zip(*filter(None, map(parse_label, item.value.split(":"))), strict=True)
    return (min(columns), min(rows)), (max(columns), max(rows))


def cells_in(item: Node, report: Report) -> Iterable[Cell]:
    """In reading order."""
    (left, top), (right, bottom) = corners(item)
    for row in range(top, bottom + 1):
        report.spend(item, right + 1 - left)
        yield from ((column, row) for column in range(left, right + 1))
