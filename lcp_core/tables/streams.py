"""From a path to lines of text."""

import bz2
import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import IO, Any

from lcp_core._utils import limits
from lcp_core.errors import LcpError

DAMAGED_ARCHIVE = (EOFError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, zlib.error)
DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".xz": lzma.open,
    ".bz2": bz2.open,
}

_BLOCK_BYTES = 2**18


def is_archive_clutter(name: str) -> bool:
    """What macOS and version control leave in folders and archives."""
    return any(part.startswith((".", "__MACOSX")) and part != ".." for part in Path(name).parts)


def is_packed(path: Path) -> bool:
    return path.suffix.lower() in (".zip", *DECOMPRESSORS)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """The file's contents, or those of the single file that it packs. Nothing is extracted."""
    try:
        if path.suffix.lower() != ".zip":
            with DECOMPRESSORS.get(path.suffix.lower(), open)(path, "rb") as stream:
                yield stream
            return
        with zipfile.ZipFile(path) as archive:
            names = [n for n in archive.namelist() if n[-1] != "/" and not is_archive_clutter(n)]
            if len(names) != 1:
                raise LcpError(f"{path} holds {len(names)} files. Unpack it and name one table.")
            check_unpacked_size(archive, str(path))
            with archive.open(names[0]) as stream:
                yield stream
    except DAMAGED_ARCHIVE as error:
        raise LcpError(f"{path} is damaged or cut short ({error}). Get a fresh copy.") from error


def check_unpacked_size(
    archive: zipfile.ZipFile, name: str, limit: int = limits.UNPACKED_BYTES
) -> None:
    # zipfile stops at a member's declared size, so the declaration can be relied on.
    if sum(member.file_size for member in archive.infolist()) > limit:
        raise too_large(name, limit)


def too_large(name: str, limit: int) -> LcpError:
    return LcpError(f"{name} unpacks to more than the limit of {limit >> 30} GiB.")


def encoding_of(sample: bytes, name: str) -> str:
    import charset_normalizer

    # Unrestricted, it takes short Windows-1252 files for other code pages. The high threshold
    # keeps it from refusing word lists, which do not look like prose.
    matches = charset_normalizer.from_bytes(
        sample + b"\0" * (len(sample) % 2),  # a line end is only half a character of UTF-16
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        threshold=100,
        preemptive_behaviour=False,
    )
    found = {match.encoding for match in matches}
    for encoding in ("utf_8", "utf_16", "cp1252"):
        if encoding in found:
            return encoding
    raise LcpError(f"{name} is not UTF-8, UTF-16 or Windows-1252 text. Name its --encoding.")


def encoding_sample(stream: IO[bytes]) -> bytes:
    """The first block that can tell encodings apart; plain ASCII cannot."""
    block = b""
    for _ in range(limits.UNPACKED_BYTES // _BLOCK_BYTES):
        block = whole_lines(stream)
        if not block or not block.isascii() or b"\0" in block or not block.endswith(b"\n"):
            break
    return block


def whole_lines(stream: IO[bytes]) -> bytes:
    """A block that does not end inside a character."""
    return stream.read(_BLOCK_BYTES) + stream.readline(4 * limits.LINE_CHARS)


def decoded_lines(stream: IO[bytes], encoding: str, name: str) -> Iterator[str]:
    """Lines with their ends made `\\n`, refusing one that passes the limit."""
    number = 0
    try:
        with io.TextIOWrapper(stream, encoding) as text:
            lines = iter(partial(text.readline, limits.LINE_CHARS + 1), "")
            for number, line in enumerate(lines, 1):
                if len(line) > limits.LINE_CHARS:
                    raise LcpError(
                        f"{name}, line {number}: longer than the limit of {limits.LINE_CHARS:,} "
                        "characters. Break the line, or check that this is the right file."
                    )
                if "\0" in line:
                    raise LcpError(
                        f"{name}, line {number}: holds NUL bytes, so it is not text, or is UTF-16 "
                        "without a byte order mark. For the latter, add --encoding utf-16-le."
                    )
                yield line.removeprefix("\ufeff")
    except LookupError as error:
        raise LcpError(f"'{encoding}' is not a known text encoding.") from error
    except UnicodeError as error:
        raise LcpError(
            f"{name} is not {encoding} text after line {number}. Name its --encoding."
        ) from error


def read_text(source: str, encoding: str | None = None) -> str:
    """A whole file, or standard input, with its line ends as they are so that offsets hold."""
    name = "standard input" if source == "-" else source
    with nullcontext(sys.stdin.buffer) if source == "-" else open_bytes(Path(source)) as stream:
        data = stream.read(limits.TEXT_BYTES + 1)
    if len(data) > limits.TEXT_BYTES:
        raise LcpError(
            f"{name} is larger than the limit of {limits.TEXT_BYTES >> 20} MiB. Split it."
        )
    if data.startswith((b"%PDF", b"PK\x03\x04")):
        raise LcpError(f"{name} is a PDF or an office document. Save it as plain text.")
    try:
        return data.decode(encoding or encoding_of(data, name)).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise LcpError(f"{name} cannot be read as {encoding} text. Check --encoding.") from error


class TextFile:
    """A text file that can be read more than once, a line at a time."""

    def __init__(self, path: Path, name: str, encoding: str | None = None) -> None:
        self.path, self.name = path, name
        if encoding is None:
            with open_bytes(path) as stream:
                encoding = encoding_of(encoding_sample(stream), name)
        self.encoding = encoding

    def __iter__(self) -> Iterator[str]:
        packed, size = is_packed(self.path), 0
        with open_bytes(self.path) as stream:
            for line in decoded_lines(stream, self.encoding, self.name):
                size += len(line)
                if packed and size > limits.UNPACKED_BYTES:
                    raise too_large(self.name, limits.UNPACKED_BYTES)
                yield line
