"""Writing a fight down as it is played."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager, ExitStack, suppress
from io import FileIO
from pathlib import Path
from stat import S_ISREG
from time import monotonic
from typing import Any

from fistful.sim.engine.codec import Seed, encode, encode_step
from fistful.sim.engine.fight import Fight
from fistful.sim.log.lines import Tail, dump_line
from fistful.sim.log.reader import FORMAT, Log, LogReader, Parent, Reseed
from fistful.sim.log.verify import check_playable
from fistful.sim.model.timeline import LogStep
from fistful.sim.scenario.text import unreadable
from fistful.sim.util.errors import Problem
from fistful.sim.util.files import WriteError, is_at, lock, release, require_apart, write_all, write_locked
from fistful.sim.util.limits import LINE_BYTES, LOG_BYTES

SYNC_SECONDS = 0.05
"""Steps that come faster than this, as bots' do with no screen, share one wait for the disk."""


class LogWriteError(WriteError):
    """A log cannot be written. The fight is still whole in memory, and `record` can save it elsewhere."""

    subject = "the log"


class LogWriter(AbstractContextManager["LogWriter"]):
    """A fight's journal. Lines that cannot be written are kept, and tried again with the next."""

    def __init__(
        self, fight: Fight, path: Path, file: FileIO, held: bytes, tail: Tail, parent: Parent | None
    ) -> None:
        self.path, self.parent = path, parent
        self._fight, self._file, self._place = fight, file, path.absolute()
        self._held = bytearray(held)
        """What the file should hold. Beyond `_size`, that is part of a line."""
        self._size, self._encoding = tail.size, tail.encoding
        self.backlog = ["\n".encode(tail.encoding)] if tail.open_line else []
        self._regular = S_ISREG(os.fstat(file.fileno()).st_mode)
        self._left_as = self._stamp()
        self._synced = monotonic() - SYNC_SECONDS
        if isinstance(fight.journal, LogWriter):
            fight.journal.close()
        fight.journal = self

    def step(self, step: LogStep) -> None:
        self._append(encode_step(step))

    def undo(self, back_to: int) -> None:
        self._append({"undo": back_to})

    def catch_up(self) -> None:
        """Mend a file that an earlier copy of itself was put over. One changed in any other way is left."""
        with LogWriteError.on_failure(self.path):
            if not self._regular:
                return
            if not is_at(self._file, self._place):
                raise OSError("it has been moved, deleted or replaced")
            if (stamp := self._stamp()) == self._left_as:
                return
            self._file.seek(0)
            if stamp[0] > len(self._held) or not self._held.startswith(found := self._file.readall()):
                raise OSError("another program has changed it")
            write_all(self._file, self._held[len(found) : self._size])
            self._left_as = self._stamp()

    def _stamp(self) -> tuple[int, int]:
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns

    def _append(self, fields: Mapping[str, Any]) -> None:
        self.backlog.append(dump_line(fields, self._encoding))
        data = _within_limits(self.path, self.backlog, self._size)
        self.catch_up()
        with LogWriteError.on_failure(self.path):
            try:
                self._trim()
                self._held += data
                write_all(self._file, data)
                if self._regular and monotonic() - self._synced >= SYNC_SECONDS:
                    os.fsync(self._file.fileno())
                    self._synced = monotonic()
            except OSError:
                with suppress(OSError):
                    self._trim()
                raise
            self._size, self.backlog = len(self._held), []
            self._left_as = self._size, self._stamp()[1]  # so a copy made during the write still shows

    def _trim(self) -> None:
        if self._regular and len(self._held) > self._size:
            self._file.truncate(self._file.seek(self._size))
        del self._held[self._size :]

    def close(self) -> None:
        """Stop logging the fight, and free the file for others. It is safe to do twice."""
        if self._fight.journal is self:
            self._fight.journal = None
        if not self._file.closed:
            with suppress(LogWriteError):
                self.catch_up()
            with suppress(OSError):
                os.fsync(self._file.fileno())
            release(self._file)

    def __exit__(self, *_: object) -> None:
        self.close()


def _header(fight: Fight, parent: Parent | None) -> dict[str, Any]:
    return {
        "log": "fistful",
        "format": FORMAT,
        "seed": fight.seed,
        "parent": encode(parent),
        "reseeds": encode(tuple(Reseed(step, Seed(seed)) for step, seed in sorted(fight.reseeds.items()))),
        "scenario": fight.scenario.document,
        "fighters": encode(tuple(fight.timeline.opening.fighters.values())),
        **{key: value for key, value in encode_step(fight.steps[0]).items() if key in ("events", "migrated")},
    }


def _within_limits(path: Path, lines: list[bytes], size: int = 0) -> bytes:
    """A log that could not be read back is never written."""
    if max(map(len, lines)) > LINE_BYTES:
        raise LogWriteError.at(path, f"a step is past the limit of {LINE_BYTES:,} bytes for a line of a log")
    if size + sum(map(len, lines)) > LOG_BYTES:
        raise LogWriteError.at(path, f"the log has reached its limit of {LOG_BYTES:,} bytes")
    return b"".join(lines)


def record(fight: Fight, path: Path | str, force: bool = False, *, parent: Parent | None = None) -> LogWriter:
    """Log the fight so far, and each change from now on. A log that it had until now is closed."""
    path = Path(path)
    if parent is None and isinstance(fight.journal, LogWriter):
        parent = fight.journal.parent
    lines = [dump_line(fields) for fields in (_header(fight, parent), *map(encode_step, fight.steps[1:]))]
    data = _within_limits(path, lines)
    with LogWriteError.on_failure(path):
        return LogWriter(fight, path, write_locked(path, data, force), data, Tail(len(data)), parent)


def resume(path: Path | str) -> tuple[Fight, LogWriter, tuple[Problem, ...]]:
    """Take up a logged fight after its last whole step. A torn line goes when the next step is written."""
    path = Path(path)
    try:
        if not path.is_file():
            path.stat()
            raise OSError("only an ordinary file can be resumed")
    except (OSError, ValueError) as error:
        raise unreadable(path, error) from None
    with LogWriteError.on_failure(path), ExitStack() as undo:
        undo.callback(release, file := lock(path))
        with open(file.fileno(), "rb", closefd=False) as reading:
            log = LogReader(reading, path).log
        fight, doubts = log.fight(), check_playable(log, log.timeline.last)
        file.seek(0)
        writer = LogWriter(fight, path, file, file.readall(), log.tail, log.parent)
        undo.pop_all()
    if log.format < FORMAT:  # the old lines stay as they are, and one that says so comes before the next
        writer.backlog.append(dump_line({"format": FORMAT}, log.tail.encoding))
    return fight, writer, (*log.warnings, *doubts)


def branch(
    log: Log, step: int, path: Path | str, seed: int | None = None, force: bool = False
) -> tuple[Fight, LogWriter]:
    """Take over after `step`, into a new log. With a `seed`, the dice from there on are fresh ones."""
    path = Path(path)
    with LogWriteError.on_failure(path):
        require_apart(path, log.path)
    fight = log.fight(step)
    check_playable(log, step)
    if seed is not None:
        fight.reseeds = {first: old for first, old in log.reseeds.items() if first <= step} | {step + 1: seed}
    return fight, record(fight, path, force, parent=Parent(log.path.name, step))
