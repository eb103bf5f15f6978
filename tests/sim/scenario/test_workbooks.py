"""Importing .xlsx and .ods files, which are written here with the markup that Excel and LibreOffice use."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from tests.helpers import run_cli

BLADES = [["Blades"], [], ["", "Name", "Damage", "Skill"], ["", "Épée", 3, "swords"], ["", "007", 4]]
EXPECTED = {"Épée": {"damage": 3, "skill": "swords"}, "007": {"damage": 4}}


def xlsx(sheets, merged=""):
    def cell(place, value):
        if isinstance(value, int):
            return f'<c r="{place}"><v>{value}</v></c>'
        if value.startswith("#"):
            return f'<c r="{place}" t="e"><f>1/0</f><v>{value}</v></c>'
        if value.startswith("="):
            return f'<c r="{place}"><f>{value[1:]}</f><v /></c>'
        return f'<c r="{place}" t="inlineStr"><is><t>{value}</t></is></c>'

    parts, listed, links = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="s{n}"/>'
        links += f'<Relationship Id="s{n}" Type="x/worksheet" Target="worksheets/{n}.xml"/>'
        body = ""
        for line, row in enumerate(rows, 1):
            cells = (cell(f"{'ABCD'[column]}{line}", value) for column, value in enumerate(row) if value)
            body += f'<row r="{line}">{"".join(cells)}</row>'
        parts[f"xl/worksheets/{n}.xml"] = f"<worksheet><sheetData>{body}</sheetData>{merged}</worksheet>"
    book = '<Relationship Id="b" Type="x/relationships/officeDocument" Target="xl/workbook.xml"/>'
    return parts | {
        "_rels/.rels": f"<Relationships>{book}</Relationships>",
        "xl/workbook.xml": f'<workbook xmlns:r="x/relationships"><sheets>{listed}</sheets></workbook>',
        "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
    }


def ods(sheets):
    def cell(value):
        kind = '"string"'
        if isinstance(value, int):
            kind = f'"float" office:value="{value}"'
        elif value.startswith("#"):
            kind += ' office:string-value="" calcext:value-type="error"'
        return f"<table:table-cell office:value-type={kind}><text:p>{value}</text:p></table:table-cell>"

    tables = ""
    for name, rows in sheets.items():
        body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        tables += f'<table:table table:name="{name}">{body}</table:table>'
    return {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest:manifest/>",
        "content.xml": f"<office:document-content>{tables}</office:document-content>",
    }


@pytest.fixture
def imported(tmp_path):
    def run(form, sheets, *args, status=0, **markup):
        with ZipFile(file := tmp_path / f"gear.{form.__name__}", "w", ZIP_DEFLATED) as book:
            for name, text in form(sheets, **markup).items():
                book.writestr(name, text)
        result = run_cli("import", file, "--as", "weapons", "--json", *args, status=status)
        return result.stderr if status else json.loads(result.stdout)["imported"]

    return run


@pytest.mark.parametrize("form", [xlsx, ods])
def test_the_only_sheet_with_anything_in_it_is_read(imported, form):
    assert imported(form, {"Sheet1": [], "Blades": BLADES}) == EXPECTED


@pytest.mark.parametrize("form", [xlsx, ods])
def test_one_of_several_sheets_must_be_named(imported, form):
    sheets = {"Old": [["Name", "Damage"], ["axe", 1]], "New blades": BLADES}
    assert imported(form, sheets, "--sheet", "new blades") == EXPECTED
    for args in ((), ("--sheet", "Bows")):
        assert "--sheet: 'Old', 'New blades'" in imported(form, sheets, *args, status=2)


@pytest.mark.parametrize(("form", "cell"), [(xlsx, "#DIV/0!"), (xlsx, "=1+2"), (ods, "#REF!")])
def test_a_formula_with_no_result_is_not_taken_for_an_empty_cell(imported, form, cell):
    said = imported(form, {"Blades": [*BLADES, ["", "axe", cell, "axes"]]}, status=2)
    assert f"gear.{form.__name__}:6: 'damage' is #" in said


def test_a_merged_cell_counts_for_each_of_its_rows(imported):
    merged = '<mergeCells><mergeCell ref="D4:D5"/></mergeCells>'
    assert imported(xlsx, {"Blades": BLADES}, merged=merged)["007"] == {"damage": 4, "skill": "swords"}


def test_a_workbook_that_unpacks_too_large_is_refused(imported):
    assert "once unpacked" in imported(xlsx, {"Blades": BLADES}, status=2, merged=" " * 20_000_001)


@pytest.mark.parametrize(
    ("name", "words"), [("a.xlsx", "damaged"), ("a.xls", "save it as .xlsx"), ("a.csv", "leave out --sheet")]
)
def test_a_file_that_is_no_workbook_is_refused(tmp_path, name, words):
    (tmp_path / name).write_text("name,damage\naxe,1")
    assert words in run_cli("import", tmp_path / name, "--as", "weapons", "--sheet", "a", status=2).stderr
