"""A scenario file while it is edited. It keeps its form of Unicode, its BOM and its line endings."""

import os
import re
from collections import Counter
from contextlib import suppress
from datetime import datetime
from difflib import SequenceMatcher
from hashlib import sha256
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from fistful.sim.scenario.starter import starter_text
from fistful.sim.scenario.text import decoded, encoding_of, read_bytes
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.files import WriteError, write_bytes, write_text
from fistful.sim.util.words import printable

_ENDING = re.compile(r"(\r{0,2}\n|\r)")
_BOM = "\ufeff"


class Draft:
    """Every text that it takes or gives has LF line endings and no BOM."""

    def __init__(self, path: Path, code_page: str | None = None) -> None:
        """Open a text file, or the starter scenario if there is no such file."""
        self.path = path
        self._on_disk = _contents(path)
        data = starter_text(path).encode() if self._on_disk is None else self._on_disk
        text = decoded(data, path, code_page)
        if code_page:
            with suppress(UnicodeDecodeError):
                if data.decode(encoding_of(data)) != text:  # saving would garble it for good
                    raise InputError(Problem(str(path), None, "this is UTF-8 already; leave out --encoding"))
        self.code_page = code_page
        """The encoding that the user named, until the file has been saved as Unicode."""
        self._take(text, encoding_of(data))
        self._veil = _stand_ins(self.saved)
        self._unveil = {stand_in: code for code, stand_in in self._veil.items()}

    def _take(self, text: str, encoding: str) -> None:
        body = text.lstrip(_BOM)
        self._encoding, self._bom = encoding, text.removesuffix(body)
        pieces = _ENDING.split(body)
        self._lines, self._endings = pieces[::2], pieces[1::2]
        self.saved = "\n".join(self._lines)
        """The text as it was last opened or saved."""

    @property
    def is_new(self) -> bool:
        return self._on_disk is None

    def changed_on_disk(self) -> bool:
        """Whether saving would overwrite something that this draft has not seen."""
        return _contents(self.path) not in (self._on_disk, None)

    def veiled(self, text: str) -> str:
        """`text` with a visible stand-in for each of the file's control codes, for a screen to edit."""
        return text.translate(self._veil)

    def unveiled(self, text: str) -> str:
        return text.translate(self._unveil)

    def bytes_of(self, text: str) -> bytes:
        """What saving writes. It is UTF-8 if the file's own form would not be read back."""
        lines = text.split("\n")
        whole = self._bom + "".join(map(str.__add__, lines, [*self._endings_of(lines)[:-1], ""]))
        data = whole.encode(self._encoding, "replace")
        return data if encoding_of(data) == self._encoding else whole.encode(errors="replace")

    def _endings_of(self, lines: list[str]) -> list[str]:
        """A line keeps its ending even in a file that mixes them, and a new line takes the commonest."""
        kinds = Counter(self._endings)
        endings = [max(kinds, key=kinds.__getitem__, default="\n")] * len(lines)
        if len(lines) == len(self._lines):
            return [*self._endings, ""]
        if len(kinds) > 1:
            for old, new, size in SequenceMatcher(None, self._lines[:-1], lines).get_matching_blocks():
                endings[new : new + size] = self._endings[old : old + size]
        return endings

    def save(self, text: str, path: Path | None = None) -> None:
        """Write all of the text or none of it. With `path`, that is the draft's file from now on."""
        data, path = self.bytes_of(text), path or self.path
        write_bytes(path, data, force=True)
        self.path, self._on_disk, self.code_page = path, data, None
        self._take(data.decode(encoding := encoding_of(data)), encoding)


def _contents(path: Path) -> bytes | None:
    return read_bytes(path) if os.path.exists(path) else None  # noqa: PTH110  (it never raises)


def _stand_ins(text: str) -> dict[int, int]:
    """For each character that would drive a terminal or break a line, a symbol that the text lacks."""
    used = set(text)
    odd = sorted(ord(letter) for letter in used if printable(letter) != letter or letter in "\u2028\u2029")
    pictures = {code: 0x2400 + code for code in odd if code < 0x20 and chr(0x2400 + code) not in used}
    spare = (code for code in count(0x2460) if chr(code) not in used and chr(code).isprintable())
    return {code: pictures.get(code) or next(spare) for code in odd}


class Spare:
    """A copy of the text that is being edited, kept in the user's data folder until the file is saved."""

    def __init__(self, file: Path) -> None:
        digest = sha256(os.fsencode(os.path.realpath(file))).hexdigest()[:16]
        self.path = user_data_path("fistful", appauthor=False) / "drafts" / f"{file.stem[:40]}-{digest}.txt"

    def read(self) -> tuple[str, datetime] | None:
        """The text, and when it was kept."""
        with suppress(OSError, ValueError):
            return self.path.read_bytes().decode(), datetime.fromtimestamp(self.path.stat().st_mtime)
        return None

    def keep(self, text: str) -> None:
        with WriteError.on_failure(self.path):
            self.path.parent.mkdir(parents=True, exist_ok=True)
        write_text(self.path, text, force=True)

    def drop(self) -> None:
        with suppress(OSError, ValueError):
            self.path.unlink()
