"""Writing a user's file so that nothing is lost."""

import os
from contextlib import suppress
from pathlib import Path

from fistful.sim.util.errors import InputError, Problem

EXISTS = "this file exists; use --force to overwrite it"


def require_replaceable(path: Path, force: bool) -> None:
    """Refuse a folder, or without `force`, a file that exists. Looking may raise `OSError`."""
    if path.is_dir():
        raise InputError(Problem(str(path), None, "cannot write it: this is a folder"))
    if path.exists() and not force:
        raise InputError(Problem(str(path), None, EXISTS))


def write_bytes(path: Path, data: bytes, *, force: bool = False) -> None:
    """Write the whole file or none of it. One that exists is kept unless `force` is set."""
    draft = None
    try:
        require_replaceable(path, force)
        if path.exists() and not path.is_file():  # a device or a pipe must be written to, not replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        draft = target.with_name(f".fistful-{os.getpid()}.tmp")
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise InputError(Problem(str(path), None, f"cannot write it: {error.strerror or error}")) from error
    finally:
        if draft:
            with suppress(OSError):
                draft.unlink(missing_ok=True)


def write_text(path: Path, text: str, *, force: bool = False) -> None:
    write_bytes(path, text.encode(), force=force)
