"""Text files, in whichever encoding an editor or a spreadsheet saved them."""

import codecs
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from fistful.sim.util import limits
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.files import require_unreserved
from fistful.sim.util.words import printable

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_LINE_END = re.compile(r"\r{0,2}\n|\r")
_GUESS = "cp1252"
_listener: ContextVar[Callable[[Problem], object] | None] = ContextVar("listener", default=None)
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
        return _GUESS
    return "utf-8"


@contextmanager
def guesses_to(listener: Callable[[Problem], object]) -> Iterator[None]:
    """Hear of each file that is read in an encoding which is only a guess."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def read_text(path: Path, encoding: str | None = None, fix: str = "save it as UTF-8") -> str:
    """`encoding` is for a file with no BOM. `fix` tells the user what to do about a wrong guess."""
    require_unreserved(path)
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(Problem(str(path), 1, TOO_LARGE))
    marked = any(data.startswith(mark) for mark, _ in _MARKS)
    used = encoding if encoding and not marked else encoding_of(data)
    guessed = used == _GUESS and not encoding
    try:
        text = data.decode(used)
    except UnicodeError:
        text = data.decode(used, "replace")
        if "\0" not in text:
            tried = "UTF-8 or Windows-1252" if guessed else used
            raise InputError(_at_first("\ufffd", text, path, f"this is not {tried} text; {fix}")) from None
    if "\0" in text:
        raise InputError(Problem(str(path), 1, "this is a binary file, not text; save it as UTF-8 text"))
    if guessed and (listener := _listener.get()):
        doubt = f"this is not UTF-8, so Windows-1252 (cp1252) is a guess; if the letters look wrong, {fix}"
        listener(_at_first("[^\0-\x7f]", text, path, doubt))
    return text


def _at_first(pattern: str, text: str, path: Path, message: str) -> Problem:
    lines = enumerate(_LINE_END.split(text), 1)
    number, line = next((pair for pair in lines if re.search(pattern, pair[1])), (1, ""))
    return Problem(str(path), number, message, printable(line[:500]))


def checked_encoding(name: str) -> str:
    try:
        b"a".decode(name, "replace")
    except (LookupError, ValueError):
        known = "cp1251, cp1250, mac-roman, shift-jis or utf-8"
        raise FistfulError(f"'{name}' is not an encoding; name one such as {known}") from None
    return name


def unreadable(path: str | Path, error: Exception) -> InputError:
    reason = str(getattr(error, "strerror", None) or error).lower()
    return InputError(Problem(str(path), None, f"cannot be read: {reason}"))


def lines_of(text: str, file: str) -> list[str]:
    """The lines of a text, whatever ends them. One that holds a control code is refused."""
    lines = _LINE_END.split(text.strip("\ufeff\x1a"))
    for number, line in enumerate(lines, 1):
        if found := _CONTROL.search(line):
            code = f"U+{ord(found[0]):04X}"
            raise InputError(Problem(file, number, f"column {found.start() + 1} is a control code, {code}"))
    return lines
