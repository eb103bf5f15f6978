import os
import sys

import pytest

from fistful.sim.util.files import write_bytes


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot flush a folder")
@pytest.mark.parametrize("replacing", [False, True])
def test_the_folder_is_flushed_once_the_file_has_its_name(tmp_path, monkeypatch, replacing):
    (folder := tmp_path / "out").mkdir()
    if replacing:
        (folder / "a.txt").write_bytes(b"old")
    flushed = []

    def fsync(descriptor):
        if os.path.samestat(os.fstat(descriptor), folder.stat()):
            flushed.append({file.name: file.read_bytes() for file in folder.iterdir()})

    monkeypatch.setattr(os, "fsync", fsync)
    write_bytes(folder / "a.txt", b"new", force=True)
    assert flushed == [{"a.txt": b"new"}]
