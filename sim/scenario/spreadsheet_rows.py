"""The rows of a spreadsheet as text, from a CSV file or from one sheet of a workbook."""

import csv
import re
import zlib
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from fistful.sim.scenario.nodes import Origin, quoted
from fistful.sim.scenario.text import lines_of, read_bytes, read_text
from fistful.sim.util import limits
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.words import match, printable

Row = tuple[int, list[str]]
"""The line that a row starts on, and its cells."""

_WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_UNPACKED_BYTES = 20 * limits.FILE_BYTES
_NEVER_WORKED_OUT = rb'(<c r="\w+")(?: s="\d+"| t="n")*><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>'
_FAILURES_AS_TEXT = (
    (rb'(<c [^<>]*t=)"e"', rb'\1"str"'),
    (_NEVER_WORKED_OUT, rb'\1 t="str"><v>#CALC!</v></c>'),
    (rb'office:string-value="" calcext:value-type="error"', b""),
)
"""calamine reads a formula that failed, or was never worked out, as an empty cell unless it is made text."""


class CsvRows:
    delimiters = ",;\t|"

    def __init__(self, file: Path, encoding: str | None) -> None:
        text = read_text(file, encoding, "name its code page, as in `--encoding cp1252`")
        self.origin = Origin(str(file), lines_of(text, str(file)))

    def rows(self, delimiter: str, *, strict: bool = False) -> Iterator[Row]:
        lines = (f"{line}\n" for line in (*self.origin.lines, ""))  # only an open quote takes in the last
        reader, line = csv.reader(lines, delimiter=delimiter, skipinitialspace=delimiter != "\t"), 1
        try:
            for cells in reader:
                if reader.line_num > len(self.origin.lines):
                    if strict and cells:
                        raise InputError(self.origin.problem(line, "a quote in this row is never closed"))
                    return
                if any(map(str.strip, cells)):
                    yield line, [cell.strip() for cell in cells]
                line = reader.line_num + 1
        except csv.Error as error:
            raise InputError(self.origin.problem(line, f"this row cannot be read: {error}")) from None


class WorkbookRows:
    """A row's line is its number in the sheet."""

    delimiters = "|"

    def __init__(self, file: Path, sheet_name: str | None) -> None:
        try:
            sheet = _chosen_sheet(_workbook(file), sheet_name, file)
        except (CalamineError, BadZipFile, zlib.error, RuntimeError, ValueError, EOFError) as error:
            raise _refusal(file, f"this workbook is damaged, locked or too large ({error})") from None
        last_row, last_column = sheet.end or (0, 0)
        if (last_row + 1) * (last_column + 1) > limits.FILE_BYTES:
            raise _refusal(file, f"this sheet is past the limit of {limits.FILE_BYTES:,} cells")
        self._cells = [[_text(value) for value in row] for row in sheet.to_python(skip_empty_area=False)]
        for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
            for row in self._cells[top + 1 : bottom + 1]:  # a merged cell speaks for each row beside it
                row[column : column + 1] = self._cells[top][column : column + 1]
        self.origin = Origin(str(file), [" | ".join(row).replace("\n", " ") for row in self._cells])

    def rows(self, delimiter: str, *, strict: bool = False) -> Iterator[Row]:
        columns = enumerate(zip(*self._cells, strict=False))
        margin = next((index for index, column in columns if any(column)), 0)
        return ((line, row[margin:]) for line, row in enumerate(self._cells, 1) if any(row))


def rows_of(file: Path, encoding: str | None, sheet_name: str | None) -> CsvRows | WorkbookRows:
    if file.suffix.lower() in _WORKBOOKS:
        return WorkbookRows(file, sheet_name)
    if file.suffix.lower() in (".xls", ".xlsb", ".numbers"):
        raise _refusal(file, "this kind of workbook cannot be read; save it as .xlsx, .ods or .csv")
    if sheet_name is not None:
        raise _refusal(file, "only an .xlsx or .ods file has sheets; leave out --sheet")
    return CsvRows(file, encoding)


def _refusal(file: Path, message: str) -> InputError:
    return InputError(Problem(str(file), None, printable(message)))


def _workbook(file: Path) -> CalamineWorkbook:
    with ZipFile(BytesIO(read_bytes(file))) as packed, ZipFile(copy := BytesIO(), "w") as plain:
        if sum(part.file_size for part in packed.infolist()) > _UNPACKED_BYTES:
            raise _refusal(file, f"once unpacked, this is past the limit of {_UNPACKED_BYTES:,} bytes")
        for name in packed.namelist():
            data = packed.read(name)
            for pattern, text in _FAILURES_AS_TEXT:
                data = re.sub(pattern, text, data)
            plain.writestr(name, data)
    return CalamineWorkbook.from_filelike(BytesIO(copy.getvalue()))


def _chosen_sheet(book: CalamineWorkbook, name: str | None, file: Path) -> CalamineSheet:
    """The sheet that is named, or else the only visible one that holds anything."""
    if name is None:
        visible = (each.name for each in book.sheets_metadata if each.visible == SheetVisibleEnum.Visible)
        filled = [sheet for sheet in map(book.get_sheet_by_name, visible) if sheet.height]
        if len(filled) == 1:
            return filled[0]
        if not filled:
            raise _refusal(file, "this workbook is empty")
    elif found := (name if name in book.sheet_names else match(name, book.sheet_names)):
        return book.get_sheet_by_name(found)
    fault = "this workbook has several sheets" if name is None else f"there is no sheet {quoted(name)}"
    raise _refusal(file, f"{fault}; choose one with --sheet: {', '.join(map(quoted, book.sheet_names))}")


def _text(value: object) -> str:
    """A number is written as a spreadsheet shows it, to 15 digits."""
    return f"{value:.15g}" if isinstance(value, float) else str(value).strip()
