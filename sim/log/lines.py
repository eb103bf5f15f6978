"""A log as bytes: one JSON object a line, in whichever form an editor last saved it."""

import codecs
import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from sim.errors import InputError, Problem
from sim.log.codec import Malformed, shown
from sim.log.limits import LINE_BYTES, LOG_BYTES
from sim.scenario.text import encoding_of

SUFFIX = ".jsonl"
NOT_A_LOG = "this is not a Fistful log; `fistful run SCENARIO --log FILE` makes one"
TOO_LARGE = f"this is past the limit of {LOG_BYTES:,} bytes for a log"

_HEAD = 1 << 16
_MARK = re.compile(r'\s*\{[^\r\n]*?"log"\s*:\s*"fistful"')
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_NOT_ASCII = re.compile("[^\x00-\x7f]")
_NOISE = "\ufeff\x1a\0 \t\r\n"
_LONGEST_WORD = len("\\uffff")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def dump_line(fields: Mapping[str, Any], encoding: str = "utf-8") -> bytes:
    """Characters that could drive a terminal, or that some tools take for a line's end, are escaped."""
    text = _encode(fields)
    if not text.isascii():
        escaped = _UNSAFE if encoding.startswith("utf") else _NOT_ASCII
        text = escaped.sub(lambda found: json.dumps(found[0])[1:-1], text)
    return (text + "\n").encode(encoding)


def _encoding(head: bytes) -> str:
    """A codec that writes no BOM of its own, so that it serves to append."""
    encoding = encoding_of(head)
    if encoding in ("utf-16", "utf-32"):
        return encoding + ("-le" if head.startswith(codecs.BOM_UTF16_LE) else "-be")
    return encoding if encoding.startswith("utf-16") else "utf-8"


def _opening_text(head: bytes) -> str:
    return head.decode(_encoding(head), "replace").lstrip(_NOISE)


def is_log(path: Path) -> bool:
    """Whether a file is meant as a log, whole or damaged, and not as a scenario."""
    try:
        if not path.is_file():
            return path.suffix.lower() == SUFFIX
        with path.open("rb") as file:
            return path.suffix.lower() == SUFFIX or bool(_MARK.match(_opening_text(file.read(_HEAD))))
    except (OSError, ValueError):
        return False


def _unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        seen: dict[str, int] = {}
        twice = next(key for index, (key, _) in enumerate(pairs) if seen.setdefault(key, index) != index)
        raise Malformed(f"the key {shown(twice)} is given twice")
    return fields


_decode = json.JSONDecoder(object_pairs_hook=_unique).decode


class Torn(Malformed):
    """A line that stops short."""


class Tail(NamedTuple):
    """How to append to a log."""

    size: int
    """The bytes that hold whole lines."""
    encoding: str = "utf-8"
    open_line: bool = False
    """Whether the last of those lines lacks its newline."""


class Lines:
    """The lines of a log that are not blank. `number` is that of the one being read."""

    def __init__(self, file: BinaryIO, name: str) -> None:
        data = file.read(_HEAD)
        if not (opening := _opening_text(data)).startswith("{"):
            raise InputError(Problem(name, 1, NOT_A_LOG if opening else "this file is empty"))
        if os.fstat(file.fileno()).st_size > LOG_BYTES:
            raise InputError(Problem(name, None, TOO_LARGE))
        chunks, size = [data], len(data)
        while chunk := file.read(_HEAD):  # a pipe has no size to ask for
            chunks.append(chunk)
            if (size := size + len(chunk)) > LOG_BYTES:
                raise InputError(Problem(name, None, TOO_LARGE))
        data = b"".join(chunks)
        self.encoding = _encoding(data[:_HEAD])
        if self.encoding != "utf-8":
            data = data.decode(self.encoding, "replace").encode()
        elif _is_windows_1252(data):
            self.encoding = "cp1252"
        self._data, self._whole, self.number = data, 0, 0

    def __iter__(self) -> Iterator[dict[str, Any]]:
        data, start = self._data, 0
        if b"}\r{" in data:  # line ends of a bare CR
            data = data.replace(b"\r", b"\n")
        while start < len(data):
            end = data.find(b"\n", start) + 1 or len(data)
            self.number += 1
            if end - start > LINE_BYTES:
                raise Malformed(f"this line is past the limit of {LINE_BYTES:,} bytes")
            if fields := self._parse(data[start:end], end):
                yield fields
            start = self._whole = end

    def _parse(self, raw: bytes, end: int) -> dict[str, Any] | None:
        try:
            text = raw.decode("cp1252" if self.encoding == "cp1252" else "utf-8").strip(_NOISE)
            if not text:
                return None
            fields = _decode(text)
        except UnicodeDecodeError as error:
            cut = error.reason == "unexpected end of data"
            raise self._fault(f"byte {error.start + 1} is not UTF-8", cut, raw, end) from None
        except json.JSONDecodeError as error:
            cut = error.msg.startswith("Unterminated") or len(text) - error.pos < _LONGEST_WORD
            fault = "this line stops short" if cut else f"this is not valid JSON at column {error.pos + 1}"
            raise self._fault(fault, cut, raw, end) from None
        except Malformed:
            raise
        except (RecursionError, ValueError):
            raise Malformed("this line is nested too deeply, or holds a number that is too long") from None
        if not isinstance(fields, dict) or not fields:
            raise Malformed(f"a line must be an object with keys, not {shown(fields)}")
        return fields

    def _fault(self, message: str, cut: bool, raw: bytes, end: int) -> Malformed:
        """Only the last line can be torn. An editor may since have ended it, or added blank lines."""
        last = not self._data[end:].strip(b"\x1a\0 \t\r\n")
        return (Torn if last and (cut or not raw.endswith(b"\n")) else Malformed)(message)

    @property
    def tail(self) -> Tail:
        size = self._whole
        if self.encoding not in ("utf-8", "cp1252"):
            size = len(self._data[:size].decode().encode(self.encoding))
        return Tail(size, self.encoding, self._data[self._whole - 1] != ord("\n"))


def _is_windows_1252(data: bytes) -> bool:
    """Whether its whole lines hold characters beyond ASCII, and none of those is UTF-8."""
    if data.isascii():
        return False
    whole = data[: data.rfind(b"}") + 1]
    return not whole.isascii() and whole.decode(errors="ignore").isascii()
