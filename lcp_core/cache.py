"""The disk cache: one diskcache folder per fingerprint, holding fixed-size records as bytes."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import diskcache
from diskcache.core import DBNAME, MODE_RAW

from lcp_core._utils.files import REPAIR, read_stored_json, write_json
from lcp_core.errors import DamagedError, LcpError, require_format, warn

FORMAT = 1
ABOUT = "about.json"
_BATCH = 900  # below the number of variables that any SQLite build allows
_PLAIN = f"raw = 1 AND mode = {MODE_RAW} AND typeof(value) = 'blob' AND length(value) = ?"


class _BytesOnly(diskcache.Disk):  # type: ignore[misc]
    """diskcache unpickles any row marked as a pickle (CVE-2025-69872). This Disk cannot."""

    def store(self, value: bytes, read: bool, key: object = None) -> tuple[int, int, None, bytes]:
        return 0, MODE_RAW, None, value

    def fetch(self, *_row: object) -> None:
        raise OSError("values are read by FeatureCache, not through diskcache")

    get = fetch

    def remove(self, file_path: str) -> None:
        """Every value is inline, so a file name in a row is not ours to delete."""


class FeatureCache:
    """The values of one fingerprint.

    diskcache does the writing. Reading is plain SQL on its table, because diskcache has no
    batched read and writes to the database whenever it opens it, which a read-only home forbids.
    """

    def __init__(self, folder: Path, about: Mapping[str, Any] | None = None) -> None:
        self.folder = folder
        self.about: dict[str, Any] = dict(about or {})
        self._lock = threading.Lock()
        self._reader: sqlite3.Connection | None = None
        self._writer: Any = None
        if about is None or (folder / ABOUT).exists():
            self.about = read_stored_json(folder / ABOUT)
            require_format(self.about.get("format"), FORMAT, f"the cache {folder}")

    def read(self, keys: Sequence[str]) -> dict[str, bytes]:
        """A row that is not plain bytes of the right size is a miss, and gets overwritten."""
        found: dict[str, bytes] = {}
        for start in range(0, len(keys), _BATCH):
            batch = keys[start : start + _BATCH]
            found.update(
                self._select("key, value", f"AND key IN (?{',?' * (len(batch) - 1)})", batch)
            )
        return found

    def write(self, pairs: Iterable[tuple[str, bytes]], *notes: Mapping[str, str]) -> None:
        """All of the batch or none of it. `notes` tell how it was computed."""
        if not self._is_writable():
            warn(f"{self.folder.parent} is read-only, so new values are computed but not cached.")
            return
        with self._explained():
            writer = self._open_writer()
            with writer.transact():
                for key, value in pairs:
                    writer.set(key, value)
        if new := [dict(n) for n in notes if n and n not in self.about["computed_with"]]:
            self.about["computed_with"] = [*self.about["computed_with"], *new]
            write_json(self.folder / ABOUT, self.about)

    def count(self) -> int:
        return sum(count for (count,) in self._select("count(*)"))

    def size(self) -> int:
        return sum(path.stat().st_size for path in self.folder.iterdir())

    def sample(self, most: int) -> list[tuple[str, bytes]]:
        """Entries spread evenly from the oldest to the newest."""
        step = max(1, self.count() // most)
        return self._select("key, value", "AND rowid % ? = 0 LIMIT ?", (step, most))

    def batches(self) -> Iterator[list[tuple[str, bytes]]]:
        last = 0
        while rows := self._select(
            "rowid, key, value", "AND rowid > ? ORDER BY rowid LIMIT 2000", (last,)
        ):
            last = rows[-1][0]
            yield [(key, value) for _, key, value in rows]

    def check(self) -> None:
        with self._explained(), self._lock:
            reader = self._open_reader()
            if reader and (verdict := reader.execute("PRAGMA quick_check").fetchone()[0]) != "ok":
                raise sqlite3.DatabaseError(verdict)
        self.count()  # fails if the table is gone

    def _select(self, what: str, rest: str = "", values: Sequence[object] = ()) -> list[Any]:
        with self._explained(), self._lock:
            reader = self._open_reader()
            if reader is None:
                return []
            query = f"SELECT {what} FROM Cache WHERE {_PLAIN} {rest}"
            return reader.execute(query, (self.about["record_bytes"], *values)).fetchall()

    def _open_reader(self) -> sqlite3.Connection | None:
        database = self.folder / DBNAME
        # The description is written after the tables, so it tells that they are there.
        if self._reader is None and (self.folder / ABOUT).exists() and database.exists():
            # Write-ahead logging needs files beside the database, unless nothing can change it.
            logged = database.with_name(f"{DBNAME}-wal").exists()
            mode = "mode=rw" if self._is_writable() else "mode=ro" if logged else "immutable=1"
            self._reader = sqlite3.connect(
                f"{database.as_uri()}?{mode}", uri=True, timeout=60, check_same_thread=False
            )
            weakref.finalize(self, self._reader.close)
        return self._reader

    def _open_writer(self) -> Any:
        if self._writer is None:
            # Private, because the keys hold users' sentences and diskcache trusts its settings.
            self.folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            writer = diskcache.Cache(
                str(self.folder),
                disk=_BytesOnly,
                eviction_policy="none",
                cull_limit=0,
                sqlite_mmap_size=0,
                sqlite_cache_size=1000,
            )
            if not (self.folder / ABOUT).exists():
                write_json(self.folder / ABOUT, self.about)
            self._writer = writer
        return self._writer

    def _is_writable(self) -> bool:
        existing = next(path for path in (self.folder, *self.folder.parents) if path.exists())
        return os.access(existing, os.W_OK)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except diskcache.Timeout as error:
            raise LcpError(
                f"another process has locked {self.folder} for a minute. Stop it and run again."
            ) from error
        except sqlite3.DatabaseError as error:
            if isinstance(error, sqlite3.OperationalError) and "no such" not in str(error):
                raise LcpError(
                    f"cannot use the cache {self.folder} ({error.__context__ or error}). If the "
                    "disk is full, free some space and run again: finished batches are kept."
                ) from error
            raise DamagedError(f"the cache {self.folder} is damaged ({error}). {REPAIR}") from error
