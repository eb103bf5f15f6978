"""A log as bytes: one JSON object a line, in whichever form an editor last saved it."""

import json
import os
import re
from collections.abc import Iterator, Mapping
from io import BufferedReader, TextIOWrapper
from pathlib import Path
from typing import Any, NamedTuple
from zlib import crc32

from fistful.sim.engine.codec import Malformed, shown
from fistful.sim.scenario.text import encoding_of
from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.limits import LINE_BYTES, LOG_BYTES

SUFFIX = ".jsonl"
NOT_A_LOG = "this is not a Fistful log; `fistful run SCENARIO --log FILE` makes one"
TOO_LARGE = f"this is past the limit of {LOG_BYTES:,} bytes for a log"

_HEAD = 1 << 16
_MARK = re.compile(r'\s*\{[^\r\n]*?"log"\s*:\s*"fistful"')
_UNSAFE = re.compile("[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_UNDECODED = re.compile("[\udc80-\udcff]")
_NOISE = "\ufeff\x1a\0 \t\r\n"
_EXTRA = "Extra data"
_PART_OF_A_WORD = re.compile(r"[-\\\w]{0,6}")
_encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def dump_line(fields: Mapping[str, Any], encoding: str = "utf-8") -> bytes:
    """Characters that could drive a terminal, or that some tools take for a line's end, are escaped."""
    text = _encode(fields)
    if not text.isascii():
        text = _UNSAFE.sub(lambda found: json.dumps(found[0])[1:-1], text)
    return (text + "\n").encode(encoding)


def _opening_text(head: bytes) -> str:
    return head.decode(encoding_of(head), "replace").lstrip(_NOISE)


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


def _stops_short(error: json.JSONDecodeError) -> bool:
    """Whether all that is wrong with a line is that its end is missing."""
    in_a_word = error.msg != _EXTRA and _PART_OF_A_WORD.fullmatch(error.doc[error.pos :])
    return error.msg.startswith("Unterminated") or bool(in_a_word)


class Torn(Malformed):
    """A line that stops short."""


class Tail(NamedTuple):
    """How to append to a log."""

    size: int
    """The bytes that hold whole lines."""
    encoding: str = "utf-8"
    open_line: bool = False
    """Whether the last of those lines lacks its newline."""


class LogLines:
    """The lines of a log that are not blank. `number` is that of the one being read."""

    def __init__(self, file: BufferedReader, name: str) -> None:
        head = file.peek(_HEAD)
        if _opening_text(head)[:1] not in ("{", ""):
            raise InputError(Problem(name, 1, NOT_A_LOG))
        if os.fstat(file.fileno()).st_size > LOG_BYTES:
            raise InputError(Problem(name, None, TOO_LARGE))
        self.number = 0
        self.tail = Tail(0, encoding := encoding_of(head))
        errors = "surrogateescape" if encoding == "utf-8" else "replace"
        self._text = TextIOWrapper(file, encoding, errors, newline="")
        self._whole_lines = self._checksum = 0
        """Of the bytes that `tail` counts."""

    def go_on_in(self, file: BufferedReader) -> bool:
        """Carry on in the same log, opened again. False if it no longer begins with the lines read."""
        if self.tail.open_line or crc32(file.read(self.tail.size)) != self._checksum:
            return False
        self.number = self._whole_lines
        self._text = TextIOWrapper(file, self._text.encoding, self._text.errors, newline="")
        return True

    def __iter__(self) -> Iterator[dict[str, Any]]:
        while line := self._text.readline(LINE_BYTES + 1):
            self.number += 1
            raw = line.encode(self._text.encoding, "surrogateescape")
            if len(raw) > LINE_BYTES:
                raise Malformed(f"this line is past the limit of {LINE_BYTES:,} bytes")
            if self.tail.size + len(raw) > LOG_BYTES:  # a pipe has no size to ask for
                raise Malformed(TOO_LARGE)
            ended = line.endswith(("\n", "\r"))
            if text := line.strip(_NOISE):
                yield self._parse(text, ended)
            if text or ended:
                self.tail = Tail(self.tail.size + len(raw), self.tail.encoding, not ended)
                self._whole_lines, self._checksum = self.number, crc32(raw, self._checksum)

    def _parse(self, text: str, ended: bool) -> dict[str, Any]:
        try:
            fields = _decode(text)
        except json.JSONDecodeError as error:
            cut = _stops_short(error)
            if (cut or not (ended or error.msg == _EXTRA)) and self._nothing_follows():
                raise Torn from None
            fault = "this line stops short" if cut else f"this is not valid JSON at column {error.pos + 1}"
            raise Malformed(fault) from None
        except Malformed:
            raise
        except (RecursionError, ValueError):
            raise Malformed("this line is nested too deeply, or holds a number that is too long") from None
        if not text.isascii() and (undecoded := _UNDECODED.search(text)):
            raise Malformed(f"column {undecoded.start() + 1} is not UTF-8 text; save the log as UTF-8")
        if not isinstance(fields, dict):
            raise Malformed(f"a line must be an object, not {shown(fields)}")
        return fields

    def _nothing_follows(self) -> bool:
        """Only the last line can be torn. An editor may since have ended it, or added blank lines."""
        return not self._text.read(_HEAD).strip(_NOISE) and not self._text.read(1)
