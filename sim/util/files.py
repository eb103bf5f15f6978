"""Writing a user's file so that nothing is lost. Every command and screen writes through here.

A file appears whole or not at all. Even by force, none replaces a read-only file, a log that a fight is
writing, or a file that it is made from. A log's lock is the operating system's, on the open file, so it goes
when its process does, however that ends.
"""

import errno
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from io import FileIO
from pathlib import Path
from typing import ClassVar, Self

from fistful.sim.util.errors import InputError, Problem

EXISTS = "this file exists; use --force to overwrite it"
IN_USE = "this log is in use by another fight; close that one first, or choose another file"
BEING_READ = "this file is being read, so the output cannot replace it; choose another file"

_reserved: ContextVar[tuple[Path, ...]] = ContextVar("reserved", default=())


class WriteError(InputError):
    """A file cannot be written. What it held is still there."""

    subject: ClassVar[str] = "it"

    @classmethod
    def at(cls, path: Path, message: str) -> Self:
        return cls(Problem(str(path), None, message))

    @classmethod
    @contextmanager
    def on_failure(cls, path: Path) -> Iterator[None]:
        """Raise this error for whatever goes wrong with the file."""
        try:
            yield
        except WriteError as error:
            raise cls(*error.problems) from None
        except (OSError, ValueError) as error:
            reason = str(getattr(error, "strerror", None) or error)
            raise cls.at(path, f"cannot write {cls.subject}: {reason[:1].lower()}{reason[1:]}") from error


# What may be replaced


def require_writable(path: Path, force: bool) -> None:
    """Refuse now what could not be written later, as before a long run. Only a trial can tell."""
    _require_replaceable(path, force)
    with WriteError.on_failure(path):
        if path.is_file() or not path.exists():
            with _draft_of(Path(os.path.realpath(path)), b"\n"):
                pass


def _require_replaceable(path: Path, force: bool) -> None:
    with WriteError.on_failure(path):
        if path.is_dir():
            raise OSError("this is a folder")
        if not path.parent.is_dir():
            raise OSError("its folder does not exist")
        if path.exists() and not force:
            raise WriteError.at(path, EXISTS)
        if path.is_file():
            if not (os.access(path, os.W_OK) and path.stat().st_mode & 0o222):
                raise OSError("it is read-only")
            release(lock(path))


def require_apart(output: Path, source: Path) -> None:
    """Refuse an output that is its own source, by whatever name or link."""
    with suppress(OSError, ValueError):
        if output.is_file() and output.samefile(source):
            raise WriteError.at(output, BEING_READ)


@contextmanager
def reserved(output: Path) -> Iterator[None]:
    """Name a command's output before it is known which files its input will lead to."""
    token = _reserved.set((*_reserved.get(), output))
    try:
        yield
    finally:
        _reserved.reset(token)


def require_unreserved(source: Path) -> None:
    for output in _reserved.get():
        require_apart(output, source)


# Locks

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


def lock(path: Path) -> FileIO:
    """Open a file that exists, for one writer alone."""
    file = FileIO(path, "r+")
    try:
        _set_lock(file, True)
    except OSError as error:
        if error.errno not in (errno.ENOLCK, errno.ENOTSUP, errno.ENOSYS):  # some shares have no locks
            file.close()
            raise WriteError.at(path, IN_USE) from None
    if not is_at(file, path):
        release(file)
        raise WriteError.at(path, IN_USE)
    return file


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


# Writing


def write_all(file: FileIO, data: bytes | bytearray) -> None:
    view = memoryview(data)
    while view:
        view = view[file.write(view) :]


def write_bytes(path: Path, data: bytes, *, force: bool = False) -> None:
    """Write the whole file or none of it. One that exists is kept unless `force` is set."""
    with WriteError.on_failure(path):
        if stream := _write(path, data, force):
            stream.close()


def write_text(path: Path, text: str, *, force: bool = False) -> None:
    write_bytes(path, text.encode(errors="backslashreplace"), force=force)


def write_locked(path: Path, data: bytes, force: bool) -> FileIO:
    """Write a file, and keep it open and locked to add to. It may raise `OSError`."""
    if stream := _write(path, data, force):
        return stream
    with ExitStack() as undo:
        undo.callback(release, file := lock(path))
        if file.readall() != data:  # not judged by its inode, which a link on sshfs does not keep
            raise WriteError.at(path, IN_USE)
        undo.pop_all()
    return file


def _write(path: Path, data: bytes, force: bool) -> FileIO | None:
    """A device or a pipe must be written to, not replaced, and is given back still open."""
    _require_replaceable(path, force)
    if path.exists() and not path.is_file():
        with ExitStack() as undo:
            write_all(stream := undo.enter_context(FileIO(path, "w")), data)
            undo.pop_all()
        return stream
    target = Path(os.path.realpath(path))
    with _draft_of(target, data) as draft:
        _publish(draft, target, path, force)
    _flush_folder(target.parent)
    return None


@contextmanager
def _draft_of(target: Path, data: bytes) -> Iterator[Path]:
    """A file beside the target that holds this data for a while."""
    draft = target.with_name(f".fistful-{os.urandom(8).hex()}.tmp")
    try:
        with FileIO(draft, "x") as file:
            write_all(file, data)
            os.fsync(file.fileno())
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def _flush_folder(folder: Path) -> None:
    """A file's new name survives a power failure only once its folder is on the disk."""
    with suppress(OSError):  # Windows and some shares cannot flush a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _publish(draft: Path, target: Path, path: Path, force: bool) -> None:
    with suppress(OSError):
        os.link(draft, target)  # unlike a rename, this fails if another process got there first
        return
    if not os.path.lexists(target):  # a file system without links
        draft.rename(target)
        return
    if not force:
        raise WriteError.at(path, EXISTS)
    with lock(path) as old:
        if sys.platform == "win32":  # which will not replace a file that anyone has open
            release(old)
        with suppress(OSError):  # some shares have no modes
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
