"""A library made from a spreadsheet, with a row for each weapon, suit of armour or template."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fistful.sim.rules.game import Game
from fistful.sim.scenario import document, layout, overrides, parse
from fistful.sim.scenario.nodes import Misfit, Node, Report, merged, quoted
from fistful.sim.scenario.scalars import Choice, Flag, Known, Reference, Shape, Whole, whole
from fistful.sim.scenario.shapes import Either, Fields, ListOf, Maybe, Named
from fistful.sim.scenario.spreadsheet_rows import CsvRows, Row, WorkbookRows, rows_of
from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import fold, guess, hint, match

_BLANKS = frozenset(("", "-", "–", "—", "n/a", "na", "null"))
_FAILED_FORMULA = re.compile(r"#(DIV/0!|NAME\?|NULL!|NUM!|REF!|VALUE!|SPILL!|CALC!|ERROR!|#+)|Err:\d+")
_NAME_AND_NUMBER = re.compile(r"(.*[^\s:=+-])[\s:=]+([+-]?[0-9.]+)")
_ZERO_MEANS = {"range": "a melee weapon", "heal": "a harmful spell"}
_HEADER_WITHIN = 50
"""The rows in which to look for the header."""
_SHORT = {"dmg": "damage", "acc": "accuracy", "def": "defence", "enc": "encumbrance", "init": "initiative"}
_COMMAS = r"[,;\n]"
_SEPARATORS = {Choice: r"[,;/+&|\n]|\band\b", Reference: _COMMAS, Known: _COMMAS, Either: _COMMAS}
"""What may divide the items of a list. Free text may hold commas, and names more besides."""
_NOT_COLUMNS = ("cost", "when")
"""In a spreadsheet a cost is a price, and not what an attack takes."""
_DEFINED_ELSEWHERE = ("traits", "actions", "conditions", "numbers")
_PLAIN_TITLES = {"action_points": "ap", "ap_cost": "ap", "shooting_range": "range"}
"""Titles with one meaning, for keys whose own names have two."""
_LONGEST_REACH = 3
"""A weapon's range of up to this many cells may be meant as its reach in melee."""
_OTHER_UNIT = re.compile(r"\((ft|feet|foot|yds?|yards?|in|inches|m|met(re|er)s?)\.?\)", re.IGNORECASE)


class Imported(NamedTuple):
    text: str
    """The library, as YAML."""
    data: dict[str, Any]
    """The same, as plain data."""
    records: dict[str, Any]
    warnings: tuple[Problem, ...]


class _Column(NamedTuple):
    path: tuple[str, ...]
    shape: Shape


def import_sheet(
    file: Path,
    section: str,
    game: Game,
    encoding: str | None = None,
    skip_bad: bool = False,
    sheet: str | None = None,
) -> Imported:
    sections = [*game.libraries, "templates"]
    spellings = (section, f"{section}s", section.rstrip("sS"))
    known = next(filter(None, (match(each, sections) for each in spellings)), None)
    if known is None:
        raise FistfulError(f"{game.title} has no '{section}' to import{hint(section, sections)}")
    report = Report()
    records = _Table(rows_of(file, encoding, sheet), known, game, report).records(skip_bad).plain()
    data = {"fistful": layout.FORMAT, "ruleset": game.name, known: records}
    text = document.yaml_text(data, "A library. To use it, name this file under `include:` in a scenario.")
    return Imported(text, data, records, tuple(report.warnings))


def _title(cell: str) -> str:
    """A column's title without its units, as in `Range (cells)`."""
    title = fold(re.sub(r"\([^()]*\)|[.:*]", " ", cell[:200]))
    return _SHORT.get(title, title)


class _Table:
    def __init__(self, sheet: CsvRows | WorkbookRows, section: str, game: Game, report: Report) -> None:
        shape = layout.layout_of(game).fields[section].shape
        assert isinstance(shape, Named) and isinstance(shape.entry, Fields)
        self._damage_types = Choice(game.names.damage_types)
        self._sheet, self._origin, self._section, self._report = sheet, sheet.origin, section, report
        self._shape, self._fields = shape, shape.entry
        one = section.removesuffix("s")
        self._name_titles = ("name", f"{one}_name", one, section, "item")
        self._titles = dict(self._known_titles())

    def _known_titles(self) -> Iterator[tuple[str, _Column]]:
        """Later titles win, so a key beats a short form of another."""
        for key, field in reversed(self._fields.fields.items()):
            inner = _bare(field.shape)
            for part, nested in inner.fields.items() if isinstance(inner, Fields) else ():
                column = _Column((key, part), nested.shape)
                yield f"{key}_{part}", column
                if key == "attributes":
                    yield from ((part, column), (part[:3], column))
        for key, field in self._fields.fields.items():
            column = _Column((key,), field.shape)
            others = () if key in _DEFINED_ELSEWHERE else (key.removesuffix("s"), f"{key}_av", f"av_{key}")
            yield from ((title, column) for title in (*others, key) if key not in _NOT_COLUMNS)

    def _column(self, cell: str) -> _Column | None:
        if column := self._titles.get(_PLAIN_TITLES.get(title := _title(cell), title)):
            return column
        parts = re.split(r"[\s.:_-]+", cell.strip(), maxsplit=1)  # `skills.swords`, `Skill: first aid`
        outer = self._titles.get(fold(parts[0]))
        if outer and parts[1:] and isinstance(outer.shape, Named) and isinstance(outer.shape.entry, Whole):
            return _Column((*outer.path, parts[1]), outer.shape.entry)
        return None

    def _header(self) -> tuple[str, Row]:
        """The delimiter and the row that give the most titles we know."""
        most, best = 1, None
        for delimiter in self._sheet.delimiters:
            for row in islice(self._sheet.rows(delimiter), _HEADER_WITHIN):
                cells = set(row[1][: limits.COLUMNS])
                score = sum(2 if self._column(cell) else _title(cell) in self._name_titles for cell in cells)
                is_data = any(whole(cell) is not None for cell in cells)
                if len(row[1]) > 1 and not is_data and score > most:
                    most, best = score, (delimiter, row)
        if best is None:
            titles = ", ".join(["name", *self._fields.fields][:6])
            fault = f"no row has the column titles of {self._section}: {titles}"
            raise InputError(self._origin.problem(1, fault))
        return best

    def _columns(self, header: Row) -> tuple[int, dict[int, _Column]]:
        """Which column has the names, and what each of the others is."""
        line, cells = header
        place = Node(None, "", self._origin, line)
        if len(cells) > limits.COLUMNS:
            self._report.stop(place.problem(f"this is past the limit of {limits.COLUMNS} columns"))
        titles = [_title(cell) for cell in cells]
        found = {index: column for index, cell in enumerate(cells) if (column := self._column(cell))}
        named = [titles.index(title) for title in self._name_titles if title in titles]
        if not named and 0 in found:
            self._report.stop(place.problem("no column has the names; add one with the title 'name'"))
        names = named[0] if named else 0
        found.pop(names, None)
        first: dict[tuple[str, ...], int] = {}
        for index, cell in enumerate(cells):
            if index in found:
                if (other := first.setdefault(tuple(map(fold, found[index].path)), index)) != index:
                    twins = f"{quoted(cells[other])} and {quoted(cell)}"
                    self._report.error(place, f"the columns {twins} give the same key; remove one")
                if (key := found[index].path[0]) in _DEFINED_ELSEWHERE:
                    self._report.warn(place, f"a scenario must define the {key} that this file names")
                self._check_title(place, cell, key)
            elif cell and index != names:
                fix = guess(cell, (key for key in self._fields.fields if key not in _NOT_COLUMNS))
                if not fix and "skills" in self._fields.fields:
                    fix = f"; if it is a skill, title it {quoted('skills.' + cell)}"
                left_out = f"the column {quoted(cell)} was not understood, and is left out"
                self._report.warn(place, left_out + fix)
        return names, found

    def _check_title(self, place: Node, cell: str, key: str) -> None:
        """Refuse a title that has two likely meanings, and say how one with a less likely one is read."""
        column = f"the column {quoted(cell)}"
        if _title(cell) == "ap" and self._section == "weapons":
            fix = "title it 'AP cost' for the first, or 'Armour piercing' to leave it out"
            self._report.error(place, f"{column} could be an attack's cost or armour piercing; {fix}")
        elif _title(cell) == "ap":
            fix = "title it 'Action points' if that is right"
            self._report.warn(place, f"{column} is read as action points, not armour points; {fix}")
        elif key in ("range", "min_range", "reach", "speed") and (unit := _OTHER_UNIT.search(cell)):
            self._report.warn(place, f"{column} is read as a number of cells, and not in {unit[1]}")

    def _check_range(self, record: Node, titles: set[str]) -> None:
        """Any `range` makes a weapon shoot, but many sheets give a sword's reach in the same column."""
        cells = whole(record.get("range")) or 0
        left_blank = "reach" in titles and not whole(record.get("reach"))
        if 0 < cells <= _LONGEST_REACH and not left_blank:
            doubt = f"a range of {cells} could be a reach in melee or a shot; put a reach in a 'Reach' column"
            fix = "with no range, or title this column 'Shooting range' if every number in it is a shot"
            self._report.error(record, f"{doubt} {fix}")

    def records(self, skip_bad: bool) -> Node:
        """Clean records by folded name."""
        delimiter, header = self._header()
        names, columns = self._columns(header)
        report, records, skipped = self._report, Node({}, self._section, self._origin, header[0]), False
        titles = set(map(_title, header[1]))
        range_in_doubt = self._section == "weapons" and "range" in titles
        for line, cells in self._sheet.rows(delimiter, strict=True):
            row = Node({}, " ".join("".join(cells[names : names + 1]).split()), self._origin, line)
            report.spend(row, 5 * len(cells))
            if line < header[0] and any(whole(cell) is not None for cell in cells[1:]):
                report.warn(row, "this row is above the header, and is left out")
            if line <= header[0] or cells == header[1]:
                continue
            for index, (title, cell) in enumerate(zip(header[1], cells, strict=False)):
                if cell and not title and index != names:
                    report.warn(records, f"column {index + 1} has no title, and is left out")
            earlier, report.problems = report.problems, {}  # a row's own faults may be forgiven
            with report.blaming(row):
                if any(cells[len(header[1]) :]):
                    raise Misfit(f"this row has too many cells; put quotes round any with '{delimiter}'")
                record = self._record(row, columns, cells)
                if range_in_doubt:
                    self._check_range(record, titles)
                clean = self._clean(record, records)
            faults, report.problems = report.problems, earlier
            if not faults:
                records.value.update(clean)
            elif skip_bad:
                skipped = True
                for fault in faults:
                    report.warn(row, f"this row is left out: {fault.message}")
            else:
                report.add(*faults)
        report.finish()
        ranged = [record for record in records if "range" in record.entries]
        if range_in_doubt and "reach" not in titles and len(ranged) == len(records.value) > 1:
            doubt = "every weapon has a range, so all of them shoot; a melee weapon has a 'Reach'"
            report.warn(records, doubt)
        if skipped and not records.value:
            raise InputError(records.problem("every row below this header has a fault"), *report.warnings)
        if not records.value:
            raise InputError(records.problem("there are no rows below this header"))
        return records

    def _record(self, row: Node, columns: dict[int, _Column], cells: list[str]) -> Node:
        record = row
        for index, cell in enumerate(cells):
            if index in columns and cell.lower() not in _BLANKS:
                path, shape = columns[index]
                with self._report.blaming(row):
                    if value := self._value(row.holding(cell, path[-1]), _bare(shape)):
                        record = merged(record, overrides.with_path(row, path, value, self._report))
        # People fill a column with 0 where it does not apply, but to give these keys at all has a meaning.
        for key, meaning in _ZERO_MEANS.items():
            optional = key in record.entries and isinstance(self._fields.fields[key].shape, Maybe)
            if optional and whole(record.get(key)) == 0 and (key != "heal" or whole(record.get("damage"))):
                self._report.warn(record, f"a '{key}' of 0 is left out, so this is {meaning}")
                record = record.without(key)
        return record

    def _clean(self, record: Node, earlier: Node) -> dict[str, Node]:
        """The record under its folded name, or nothing if it is to be left out."""
        name = fold(record.name)
        if not record.value or name.rstrip("s:") in ("total", "sum", "average", "grand_total"):
            if not self._report.problems:
                self._report.warn(record, f"this row is left out, as it is not one of the {self._section}")
            return {}
        if first := earlier.entries.get(name):
            self._report.error(record, f"{quoted(record.name)} is repeated (first on line {first.line})")
        return self._shape.read(earlier.holding({name: record}), self._report)

    def _value(self, node: Node, shape: Shape) -> Node | None:
        """A cell as a scenario would write it, or None if it is to be left out."""
        text: str = node.value
        if text.upper() == "#N/A":
            self._report.warn(node, f"'{node.name}' is {text}, and is left out")
            return None
        if _FAILED_FORMULA.fullmatch(text):
            raise Misfit(f"'{node.name}' is {text}, which a formula gives when it fails")
        if text[0] in "[{" and not isinstance(shape, Whole | Flag):
            return parse.parse_value(text, node, self._report)
        if isinstance(shape, Whole):
            if re.fullmatch(r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}", text):
                raise Misfit(f"{quoted(text)} could be in thousands or a decimal; write it in plain digits")
            return node.holding(re.sub(r"^'|,0+$|(?<=[0-9])\s(?=[0-9]{3}$)", "", text))
        if isinstance(shape, ListOf):
            item = self._damage_types if shape.item == Known(kind="damage types") else shape.item
            separator = _SEPARATORS.get(type(item), r"[;\n]")
            parts = [node.holding(part) for part in re.split(separator, text) if part.strip()]
            if item is not shape.item:  # a library by itself has no damage types of its own
                parts = [part.holding(item.read(part, self._report)) for part in parts]
            return node.holding(parts)
        if isinstance(shape, Named) and isinstance(shape.entry, Whole):  # swords 3, dodge 1
            pairs = [_NAME_AND_NUMBER.fullmatch(part.strip()[:200]) for part in re.split(_COMMAS, text)]
            entries = [node.holding(pair[2], pair[1]) for pair in pairs if pair]
            if len({fold(entry.name) for entry in entries}) < len(pairs):
                example = "as in 'swords 3, dodge 1'"
                raise Misfit(f"'{node.name}' must list each name once with a number, {example}")
            return node.holding({}).having(*entries)
        return node


def _bare(shape: Shape) -> Shape:
    return shape.inner if isinstance(shape, Maybe) else shape
