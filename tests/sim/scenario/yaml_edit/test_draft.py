import codecs

import pytest

from fistful.sim.grid import Terrain
from fistful.sim.scenario.bundled import bundled_files, bundled_scenarios
from fistful.sim.scenario.load import load_scenario
from fistful.sim.scenario.yaml_edit.draft import Draft
from fistful.sim.scenario.yaml_edit.ground import paint
from fistful.sim.scenario.yaml_edit.sketch import sketch_of
from fistful.sim.util.errors import InputError
from fistful.sim.util.words import printable

TEXT = "name: Zoë\nmap:\n  rows: |\n    ...\n    ...\nfighters: {ann: {at: C1}}\n"
SAVINGS = {
    "plain": lambda text: text.encode(),
    "no last newline": lambda text: text.rstrip().encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed": lambda text: text.replace("\n", "\r\n", 2).encode(),
    "utf-16-le": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf-16-be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "unmarked utf-16": lambda text: text.encode("utf-16-le"),
    "dos end": lambda text: text.encode() + b"\x1a",
    "line separator": lambda text: text.replace("Zoë", '"Zo\u2028ë"').encode(),
}


def opened(path, data):
    path.write_bytes(data)
    return Draft(path)


@pytest.mark.parametrize("saved", SAVINGS.values(), ids=SAVINGS)
def test_a_file_is_saved_the_way_it_came(tmp_path, saved):
    draft = opened(tmp_path / "a.yaml", saved(TEXT))
    draft.save(draft.unveiled(draft.veiled(draft.saved)))
    assert draft.path.read_bytes() == saved(TEXT)
    draft.save(paint(sketch_of(draft.saved, draft.path), [(0, 0)], Terrain.WALL).text)
    assert draft.path.read_bytes() == saved(TEXT.replace("...", "#..", 1))


@pytest.mark.parametrize("name", bundled_files())
def test_each_bundled_file_keeps_its_bytes_and_a_painted_cell_changes_one_line(tmp_path, name):
    data = bundled_files()[name].read_bytes()
    draft = opened(tmp_path / f"{name}.yaml", data)
    draft.save(draft.saved)
    assert draft.path.read_bytes() == data
    if name in bundled_scenarios():
        sketch = sketch_of(draft.saved, draft.path)
        cell = next(cell for cell in sketch.board if sketch.board.ground(cell).like is Terrain.OPEN)
        draft.save(paint(sketch, [cell], Terrain.ROUGH).text)
        lines = zip(data.splitlines(), draft.path.read_bytes().splitlines(), strict=True)
        assert sum(old != new for old, new in lines) == 1
        assert load_scenario(draft.path).board.ground(cell).like is Terrain.ROUGH


def test_mixed_endings_stay_with_their_lines(tmp_path):
    draft = opened(tmp_path / "a.yaml", b"a\r\nb\nc\r\nd")
    assert draft.bytes_of("new\na\nb\nc\nd\ne") == b"new\r\na\r\nb\nc\r\nd\r\ne"


def test_an_old_code_page_opens_only_when_named_and_is_saved_as_utf_8(tmp_path):
    text = TEXT.replace("Zoë", "Щит").replace("\n", "\r\n")
    with pytest.raises(InputError, match=r"a\.yaml:1: column 7 is not UTF-8"):
        opened(file := tmp_path / "a.yaml", text.encode("cp1251"))
    draft = Draft(file, "cp1251")
    draft.save(draft.saved.replace("ann", "李"))
    assert file.read_bytes() == text.replace("ann", "李").encode()
    with pytest.raises(InputError, match="UTF-8 already"):
        Draft(file, "cp1251")


def test_control_codes_have_stand_ins(tmp_path):
    text = "name: \x1b[31m \x0c \x85 \u202e ␛ ①\n"
    draft = opened(tmp_path / "a.yaml", text.encode())
    shown = draft.veiled(draft.saved)
    assert printable(shown) == shown
    assert len(shown.splitlines()) == 1
    assert draft.unveiled(shown) == text


def test_it_notices_a_change_on_disk(tmp_path):
    draft = Draft(tmp_path / "new.yaml")
    assert draft.is_new
    assert "fighters:" in draft.saved
    assert not draft.changed_on_disk()
    draft.path.write_text("theirs")
    assert draft.changed_on_disk()
    draft.save("ours")
    assert not draft.changed_on_disk()


def test_a_binary_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="binary"):
        opened(tmp_path / "a.yaml", b"\x89PNG\0\0\1\2")
    with pytest.raises(InputError, match="cannot be read"):
        Draft(tmp_path)
