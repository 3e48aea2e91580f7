"""Files on disk: written whole or not at all, and never over a ledger."""

import os
import re
import shutil
from collections.abc import Generator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ...domain.errors import Refused

MAX_CHARACTER_FILE = 16_000_000  # bytes
_SQLITE = b"SQLite format 3\0"
_BESIDE_A_LEDGER = re.compile(r"-(wal|shm|journal)$")


def is_ledger(path: Path) -> bool:
    """Whether this is a SQLite file, or one of those that SQLite keeps beside it."""
    main = _BESIDE_A_LEDGER.sub("", os.path.realpath(path))
    if not os.path.isfile(main):
        return False
    if os.path.exists(f"{main}-wal"):  # it is open, and closing it here would drop this process's locks
        return True
    with open(main, "rb") as stream:
        return stream.read(len(_SQLITE)) == _SQLITE


@contextmanager
def whole_file(path: Path, *, overwrite: bool) -> Generator[BinaryIO]:
    """A stream whose bytes appear at `path` only if the block ends well, and are durable by then."""
    target = Path(os.path.realpath(path))
    draft = target.parent / f".scvm-{os.urandom(6).hex()}.part"
    try:
        if is_ledger(path):
            raise Refused(
                "invalid", f"{path} is a ledger, which an export never replaces.", "Pick another name."
            )
        if path.exists() and not path.is_file():
            raise Refused("invalid", f"{path} is a folder or a device.", "Name a file.")
        if path.exists() and not overwrite:
            raise _exists(path)
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if overwrite:
            draft.replace(target)
        elif not _claim(draft, target):
            raise _exists(path)
        _sync_folder(target.parent)
    except OSError as error:
        hint = "Check that its folder exists, has room and may be written to."
        raise Refused("storage", f"{path} cannot be written: {error.strerror or error}.", hint) from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _exists(path: Path) -> Refused:
    hint = "Pick another name, or replace it with --force (`overwrite=True` in Python)."
    return Refused("conflict", f"{path} already exists.", hint)


def _claim(draft: Path, target: Path) -> bool:
    """Give the draft its name, unless someone took that while it was being written."""
    try:
        target.hardlink_to(draft)
    except OSError:  # taken, or a file system without hard links, as on a USB stick
        if target.exists():
            return False
        draft.rename(target)
    return True


def _sync_folder(folder: Path) -> None:
    with suppress(OSError):  # Windows cannot open a folder
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
