"""Taking a log's file for one writer alone.

The lock is the operating system's, on the open file, so it goes when its process does, however that ends.
"""

import errno
import os
import sys
from contextlib import ExitStack, suppress
from io import FileIO
from pathlib import Path
from secrets import token_hex

from fistful.sim.util.errors import InputError, Problem
from fistful.sim.util.files import EXISTS


class LogWriteError(InputError):
    """A log cannot be written. The fight is still whole in memory, and `record` can save it elsewhere."""

    @classmethod
    def at(cls, path: Path, message: str) -> "LogWriteError":
        return cls(Problem(str(path), None, message))

    @classmethod
    def of(cls, path: Path, error: Exception) -> "LogWriteError":
        reason = str(getattr(error, "strerror", None) or error)
        return cls.at(path, f"cannot write the log: {reason[:1].lower()}{reason[1:]}")


IN_USE = "this log is in use by another fight; close that one first, or choose another file"

if sys.platform == "win32":
    import msvcrt

    def _set_lock(file: FileIO, held: bool) -> None:
        # Windows keeps readers out of a locked range, so lock a byte that no log reaches.
        place = file.tell()
        file.seek(2**31 - 2)
        try:
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK if held else msvcrt.LK_UNLCK, 1)
        finally:
            file.seek(place)

else:
    import fcntl

    def _set_lock(file: FileIO, held: bool) -> None:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB if held else fcntl.LOCK_UN)


def release(file: FileIO) -> None:
    with suppress(OSError):
        _set_lock(file, False)  # closing is not enough while a forked worker has the file open too
    with suppress(OSError):
        file.close()


def is_at(file: FileIO, path: Path) -> bool:
    """Whether `path` still names this open file."""
    try:
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    except OSError:
        return False


def lock(path: Path) -> FileIO:
    """Open a file that exists, and lock it."""
    file = FileIO(path, "r+")
    try:
        _set_lock(file, True)
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOTSUP, errno.ENOSYS):  # some shares have no locks
            file.close()
            raise LogWriteError.at(path, IN_USE) from None
    if not is_at(file, path):
        release(file)
        raise LogWriteError.at(path, IN_USE)
    return file


def require_unlocked(path: Path, source: Path) -> None:
    """Refuse to let something made from the log `source` replace that log, or one that is being written."""
    with suppress(OSError, ValueError):
        if path.is_file():
            if path.samefile(source):
                raise LogWriteError.at(path, "this is the log that is being read; choose another file")
            release(lock(path))


def write_all(file: FileIO, data: bytes) -> None:
    view = memoryview(data)
    while view:
        view = view[file.write(view) :]


def create(path: Path, data: bytes, force: bool) -> FileIO:
    """A locked file that holds `data`. It appears whole or not at all, and replaces no log in use."""
    if path.is_dir():
        raise LogWriteError.at(path, "this is a folder; name a file for the log")
    if path.exists() and not force:
        raise LogWriteError.at(path, EXISTS)
    if path.exists() and not path.is_file():  # a device or a pipe must be written to, not replaced
        with ExitStack() as undo:
            write_all(stream := undo.enter_context(FileIO(path, "w")), data)
            undo.pop_all()
        return stream
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".fistful-{token_hex(8)}.tmp")
    try:
        with FileIO(draft, "x") as file:
            write_all(file, data)
            os.fsync(file.fileno())
        ours = draft.stat()
        _publish(draft, target, path, force)
    finally:
        with suppress(OSError):
            draft.unlink()
    file = lock(path)
    if not os.path.samestat(found := os.fstat(file.fileno()), ours) or found.st_size != len(data):
        release(file)
        raise LogWriteError.at(path, IN_USE)
    file.seek(0, os.SEEK_END)
    return file


def _publish(draft: Path, target: Path, path: Path, force: bool) -> None:
    with suppress(OSError):
        os.link(draft, target)  # unlike a rename, this fails if another process got there first
        return
    if not target.exists():  # a file system without links
        draft.rename(target)
        return
    if not force:
        raise LogWriteError.at(path, EXISTS)
    with lock(path) as old:
        if sys.platform == "win32":  # which will not replace a file that anyone has open
            release(old)
        draft.chmod(target.stat().st_mode)
        draft.replace(target)
