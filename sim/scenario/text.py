"""Text files, in whichever encoding an editor or a spreadsheet saved them."""

import codecs
import re
from pathlib import Path

from fistful.sim.util import limits
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.files import require_unreserved

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
TOO_LARGE = f"this is past the limit of {limits.FILE_BYTES:,} bytes"


def encoding_of(data: bytes) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:200]
    for zeros, encoding in ((head[1::2], "utf-16-le"), (head[::2], "utf-16-be")):
        if zeros.count(0) * 2 > len(zeros) > 0:
            return encoding
    try:
        data.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


def read_text(path: Path) -> str:
    require_unreserved(path)
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(Problem(str(path), 1, TOO_LARGE))
    try:
        text = data.decode(encoding_of(data))
    except UnicodeDecodeError:
        text = "\0"
    if "\0" in text:
        raise InputError(Problem(str(path), 1, "this is a binary file, not text; save it as UTF-8 text"))
    return text


def unreadable(path: str | Path, error: Exception) -> InputError:
    reason = str(getattr(error, "strerror", None) or error).lower()
    return InputError(Problem(str(path), None, f"cannot be read: {reason}"))


def lines_of(text: str, file: str) -> list[str]:
    """The lines of a text, whatever ends them. One that holds a control code is refused."""
    lines = re.split(r"\r{0,2}\n|\r", text.strip("\ufeff\x1a"))
    for number, line in enumerate(lines, 1):
        if found := _CONTROL.search(line):
            code = f"U+{ord(found[0]):04X}"
            raise InputError(Problem(file, number, f"column {found.start() + 1} is a control code, {code}"))
    return lines
