"""The file that holds one lexicon. It is written once, and replaced whole or not at all."""

import hashlib
import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import sqlalchemy as sa

from lcp_core._utils.files import REPAIR, replacing
from lcp_core.catalogue.declarations import Entry
from lcp_core.errors import DamagedError, LcpError, require_format
from lcp_core.language.text import lexicon_key

FORMAT = 1
_BATCH = 900  # below the number of variables that any SQLite build allows

_schema = sa.MetaData()
_about = sa.Table("about", _schema, sa.Column("json", sa.Text, nullable=False))
_entries = sa.Table(
    "entries",
    _schema,
    sa.Column("word", sa.Text, primary_key=True),
    sa.Column("json", sa.Text, nullable=False),
    sqlite_with_rowid=False,
)


@dataclass(frozen=True, kw_only=True)
class About:
    """What a lexicon records about itself."""

    name: str
    columns: Sequence[str]
    counts: Sequence[str]
    language: str
    source: str
    licence: str
    citation: str
    added_by_user: bool
    #: For a catalogue lexicon, a hash of the declaration that it was loaded from.
    declared: str = ""
    #: A hash of the columns and entries alone.
    hash: str = ""
    entries: int = 0


def write_lexicon(path: Path, about: About, entries: Iterable[Entry]) -> None:
    encode = json.JSONEncoder(separators=(",", ":"), allow_nan=False).encode
    rows = sorted({lexicon_key(word): encode(values) for word, values in entries}.items())
    contents = hashlib.sha256(encode([about.columns, about.counts]).encode())
    for word, values in rows:
        contents.update(f"\n{word}\t{values}".encode())
    about = replace(about, hash=contents.hexdigest(), entries=len(rows))
    with replacing(path) as partial:
        try:
            with _engine(str(partial)).begin() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode = OFF")  # the rename is the commit
                connection.exec_driver_sql(f"PRAGMA user_version = {FORMAT}")
                _schema.create_all(connection)
                connection.execute(_about.insert(), {"json": json.dumps(asdict(about))})
                if rows:
                    connection.exec_driver_sql("INSERT INTO entries VALUES (?, ?)", rows)
        except sa.exc.OperationalError as error:
            raise LcpError(
                f"cannot write {path} ({error.orig}). Free some disk space, or use another --home."
            ) from error


class StoredLexicon:
    """An open lexicon. It goes on reading the same contents even if the file is replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        with self._reading() as connection:
            # An emptied file has version 0, and fails below as damaged.
            version = connection.exec_driver_sql("PRAGMA user_version").scalar() or FORMAT
            require_format(version, FORMAT, f"the lexicon {path}")
            self.about = About(**json.loads(connection.execute(sa.select(_about)).scalar_one()))

    @property
    def columns(self) -> Sequence[str]:
        return self.about.columns

    def lookup(self, words: Sequence[str]) -> list[dict[str, Any] | None]:
        keys = list(map(lexicon_key, words))
        distinct = tuple(dict.fromkeys(keys))
        found: dict[str, dict[str, Any]] = {}
        with self._reading() as connection:
            for start in range(0, len(distinct), _BATCH):
                batch = distinct[start : start + _BATCH]
                # Plain SQL: for one word, building the statement would cost more than running it.
                query = f"SELECT word, json FROM entries WHERE word IN (?{',?' * (len(batch) - 1)})"
                rows = connection.exec_driver_sql(query, batch).all()
                decoded = json.loads(f"[{','.join(row[1] for row in rows)}]")
                for row, values in zip(rows, decoded, strict=True):
                    found[row[0]] = dict(zip(self.columns, values, strict=True))
        return list(map(found.get, keys))

    def check(self) -> None:
        with self._reading() as connection:
            if (verdict := connection.exec_driver_sql("PRAGMA quick_check").scalar()) != "ok":
                raise ValueError(verdict)

    @cached_property
    def _connection(self) -> sa.Connection:
        connection = _engine(f"{self.path.absolute().as_uri()}?immutable=1").connect()
        weakref.finalize(self, connection.close)
        return connection

    @contextmanager
    def _reading(self) -> Iterator[sa.Connection]:
        try:
            with self._lock:
                yield self._connection
        except (sa.exc.SQLAlchemyError, ValueError, TypeError) as error:
            cure = REPAIR
            if self.path.parent.name == "user":
                cure = f"Add it again with `lcp-features lexicons add {self.path.stem} FILE`."
            cause = getattr(error, "orig", error)
            raise DamagedError(f"{self.path} is damaged ({cause}). {cure}") from error


def _engine(location: str) -> sa.Engine:
    def connect() -> sqlite3.Connection:
        return sqlite3.connect(location, uri=True, check_same_thread=False)

    return sa.create_engine("sqlite://", creator=connect, poolclass=sa.NullPool)
