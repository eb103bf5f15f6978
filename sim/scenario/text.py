"""Text files. They are Unicode unless the user names another encoding: none is ever guessed."""

import codecs
import json
import re
import shlex
from collections.abc import Iterable
from pathlib import Path

from fistful.sim.util import files, limits
from fistful.sim.util.errors import FistfulError, InputError, Problem
from fistful.sim.util.words import printable

_CONTROL = "[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]"
_LINE_END = re.compile(r"\r{0,2}\n|\r")
TOO_LARGE = f"this is past the limit of {limits.FILE_BYTES:,} bytes"


def encoding_of(data: bytes) -> str:
    """Which form of Unicode these bytes begin in, as a codec that neither drops nor adds a BOM."""
    encoding = json.detect_encoding(data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if data.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding


def read_bytes(path: Path) -> bytes:
    files.require_unreserved(path)
    try:
        with path.open("rb") as file:
            data = file.read(limits.FILE_BYTES + 1)
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    if len(data) > limits.FILE_BYTES:
        raise InputError(Problem(str(path), 1, TOO_LARGE))
    return data


def read_text(path: Path, encoding: str | None = None, way_in: str = "") -> str:
    return decoded(read_bytes(path), path, encoding, way_in).removeprefix("\ufeff")


def read_outline(path: Path) -> str:
    """Enough of a file's text to tell a scenario from other files, even if its encoding will be refused."""
    data = read_bytes(path)
    return data.decode(encoding_of(data), "replace").removeprefix("\ufeff")


def decoded(data: bytes, path: Path, encoding: str | None = None, way_in: str = "") -> str:
    """A BOM outranks `encoding`. A refusal offers `way_in`, or else the editor, for an old code page."""
    try:
        b"a".decode(encoding or "utf-8", "replace")
    except (LookupError, ValueError):
        known = "cp1251, cp1250, mac-roman, shift-jis or utf-8"
        raise FistfulError(f"'{encoding}' is not an encoding; name one such as {known}") from None
    used = encoding if encoding and json.detect_encoding(data) == "utf-8" else encoding_of(data)
    binary = InputError(Problem(str(path), 1, "this is a binary file, not text; save it as UTF-8 text"))
    try:
        text = data.decode(used)
    except UnicodeDecodeError as error:
        raise (binary if b"\0" in data else _refusal(error, used, path, way_in)) from None
    if "\0" in text:
        raise binary
    return text


def _refusal(error: UnicodeDecodeError, encoding: str, path: Path, way_in: str) -> InputError:
    *earlier, start = _LINE_END.split(error.object[: error.start].decode(encoding, "replace"))
    if encoding != "utf-8":
        fix = "name another encoding with --encoding"
    elif not "".join(earlier).isascii():  # any code page would garble the letters that did read as UTF-8
        fix = "the lines above it are, so type that character again and save the file as UTF-8"
    else:
        way_in = way_in or f"open and save it with `fistful edit {shlex.quote(str(path))} --encoding cp1252`"
        fix = f"save the file as UTF-8, or {way_in} (cp1252 is Western European, and cp1251 is Cyrillic)"
    message = f"column {len(start) + 1} is not {encoding.upper()} text; {fix}"
    line = _LINE_END.split(error.object.decode(encoding, "replace"))[len(earlier)]
    return InputError(Problem(str(path), len(earlier) + 1, message, printable(line[:500])))


def unreadable(path: str | Path, error: Exception) -> InputError:
    reason = str(getattr(error, "strerror", None) or error).lower()
    return InputError(Problem(str(path), None, f"cannot be read: {reason}"))


def lines_of(text: str, file: str) -> list[str]:
    """The lines of a text, whatever ends them. One that holds a control code is refused."""
    lines = _LINE_END.split(text.strip("\ufeff\x1a"))
    for number, line in enumerate(lines, 1):
        if not line.isprintable() and (found := re.search(_CONTROL, line)):
            code = f"U+{ord(found[0]):04X}"
            raise InputError(Problem(file, number, f"column {found.start() + 1} is a control code, {code}"))
    return lines


def has_keys(text: str, keys: Iterable[str], anywhere: bool = False) -> bool:
    """Whether unparsed YAML or JSON seems to have one of these keys, at its top level or `anywhere`."""
    where = r"\b" if anywhere else r'^|[{,]\s{0,99}(?=")'
    names = "|".join(map(re.escape, keys))
    return bool(names and re.search(rf"""(?im)(?:{where})["']?(?:{names})["']? *:""", text))
