"""Writing files so that a crash leaves the old one, naming them to SQLite, and hashing."""

import hashlib
import json
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any

from lcp_core.errors import DamagedError, LcpError

REPAIR = "Run `lcp-features cache repair`; what it removes is rebuilt on the next run."


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield an empty file to write, which takes the place of `path` only if the block succeeds.

    It gets the permissions of the file that it replaces, or else those of the umask.
    """
    if path.exists() and not path.is_file():  # a pipe or a device cannot be replaced
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    replaced = path.stat() if path.exists() else None
    partial = hidden_beside(path, "partial")
    try:
        partial.touch(0o600 if replaced else 0o666, exist_ok=False)
        yield partial
        with partial.open("rb+") as written:
            os.fsync(written.fileno())
        if replaced:
            _take_permissions(partial, replaced)
        try:
            partial.replace(path)
        except PermissionError as error:
            raise in_use(path, error) from error
    finally:
        partial.unlink(missing_ok=True)


def _take_permissions(path: Path, replaced: os.stat_result) -> None:
    mode = stat.S_IMODE(replaced.st_mode) & 0o777
    if path.stat().st_gid != replaced.st_gid:  # never on Windows, which has no `chown`
        try:
            os.chown(path, -1, replaced.st_gid)
        except OSError:
            mode &= ~stat.S_IRWXG  # they were meant for another group
    with suppress(PermissionError):  # FAT and some network shares keep no modes
        path.chmod(mode)


def hidden_beside(path: Path, suffix: str) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}.{suffix}")


def in_use(path: Path, error: PermissionError) -> LcpError:
    """Windows refuses to rename or delete what is open, in the words of a missing permission."""
    return LcpError(
        f"cannot replace or remove {path} ({error.strerror}). Close any program that has it "
        "open, such as a spreadsheet or a running server, or check its permissions."
    )


def sqlite_uri(path: PurePath, query: str) -> str:
    """How SQLite is told of an absolute path. It refuses a URI with a host, as UNC paths give."""
    location = path.as_uri().removeprefix("file://")
    if not location.startswith("/"):
        location = f"//{location}"
    return f"file://{location}?{query}"


def write_json(path: Path, value: object) -> None:
    with replacing(path) as partial:
        partial.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def read_stored_json(path: Path) -> Any:
    """Read one of the home's own JSON files."""
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise DamagedError(f"{path} is damaged ({error}). {REPAIR}") from error


def digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
