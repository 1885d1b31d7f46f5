"""One interface over text files, workbooks, Parquet, JSON Lines and Python objects."""

import json
import math
import re
import shutil
import sys
import tempfile
import warnings
import weakref
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from lcp_core.errors import LcpError, warn
from lcp_core.tables.delimited import DelimitedText, Record
from lcp_core.tables.streams import TextFile, check_unpacked_size

_HEAD_ROWS = 60
_SURROGATE = re.compile("[\ud800-\udfff]")


class Table:
    """Rows of text cells that can be read more than once. Empty rows are left out."""

    def __init__(
        self, name: str, read: Callable[[], Iterable[Record]], header: Sequence[str] | None = None
    ) -> None:
        self.name = name
        #: Set when the format itself names the columns; otherwise the header is one of the rows.
        self.header = header
        self._read = read
        self.head = list(islice(self, _HEAD_ROWS))
        if not self.head and header is None:
            raise LcpError(f"{name} is empty.")
        widths = Counter(filled_width(cells) for _, cells in self.head if filled_width(cells) > 1)
        #: The number of cells in an ordinary row.
        self.width = max(widths, key=lambda width: (widths[width], width), default=1)

    def __iter__(self) -> Iterator[Record]:
        if self.header is not None:  # here an empty row is data, and must be accounted for
            return iter(self._read())
        return (record for record in self._read() if any(map(str.strip, record[1])))


def filled_width(cells: Sequence[str]) -> int:
    return next((place for place in range(len(cells), 0, -1) if cells[place - 1].strip()), 0)


def open_table(source: Any, encoding: str | None = None, *, spaces_separate: bool = False) -> Table:
    """`source` is a path, `-` for standard input, a DataFrame, or an iterable of rows."""
    if not isinstance(source, str | Path):
        return _python_table(source)
    name = "standard input" if source == "-" else str(source)
    path = Path(source).expanduser()
    if source != "-" and (not path.exists() or path.is_dir()):
        raise LcpError(f"{name} is a folder." if path.is_dir() else f"{name} does not exist.")
    if source != "-" and path.is_file():
        return _file_table(path, name, encoding, spaces_separate)
    folder = tempfile.TemporaryDirectory()  # a pipe can be read only once
    copy = Path(folder.name, "input")
    with copy.open("wb") as output, sys.stdin.buffer if source == "-" else path.open("rb") as pipe:
        shutil.copyfileobj(pipe, output)
    table = _file_table(copy, name, encoding, spaces_separate)
    weakref.finalize(table, folder.cleanup)
    return table


def _file_table(path: Path, name: str, encoding: str | None, spaces_separate: bool) -> Table:
    with path.open("rb") as stream:
        magic = stream.read(4)
    if magic == b"PAR1":
        return _parquet_table(path, name)
    if magic == b"PK\x03\x04" and path.suffix.lower() != ".zip":
        return Table(name, partial(_workbook_records, path, name))
    if magic == b"\xd0\xcf\x11\xe0":
        raise LcpError(f"{name} is an old or encrypted Excel file. Save it as .xlsx or CSV.")
    text = TextFile(path, name, encoding)
    first = next((line.strip() for line in text if line.strip()), "")
    if re.match(r'\{\s*("|$)|\[\s*(\{|"|$)', first):
        return _json_table(text)
    return Table(name, DelimitedText(text, spaces_separate=spaces_separate).__iter__)


def cell_text(value: object) -> str:
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _numbered(rows: Iterable[Iterable[object]]) -> Iterator[Record]:
    return ((number, list(map(cell_text, row))) for number, row in enumerate(rows, 1))


def _python_table(source: Any) -> Table:
    name = "the rows"
    if hasattr(source, "columns") and hasattr(source, "itertuples"):
        cells = source.astype(object).where(source.notna(), None).to_numpy()
        return Table(name, lambda: _numbered(cells), [str(label) for label in source.columns])
    if isinstance(source, Mapping):
        import pandas as pd

        one_row = any(isinstance(value, str) for value in source.values())
        return _python_table([source] if one_row else pd.DataFrame(source))
    if not isinstance(source, Iterable):
        raise LcpError(f"rows must be a file, a DataFrame or a list, not {type(source).__name__}.")
    rows = list(source)
    if rows and all(isinstance(row, Mapping) for row in rows):
        keys = list(dict.fromkeys(key for row in rows for key in row))
        return Table(name, lambda: _numbered(map(r.get, keys) for r in rows), list(map(str, keys)))
    rows = [
        row if isinstance(row, Iterable) and not isinstance(row, str) else [row] for row in rows
    ]
    headers = {1: ["token"], 2: ["sentence", "token"], 4: ["sentence", "token", "start", "end"]}
    widths = {len(row) for row in rows} or {1}
    if len(widths) > 1 or not widths <= set(headers):
        raise LcpError("rows must all be words, all (sentence, token) pairs, or all dictionaries.")
    return Table(name, lambda: _numbered(rows), headers[widths.pop()])


def _parquet_table(path: Path, name: str) -> Table:
    import pyarrow as pa
    import pyarrow.parquet as pq

    def rows() -> Iterator[Sequence[object]]:
        try:
            with pq.ParquetFile(path) as file:
                yield file.schema_arrow.names
                for batch in file.iter_batches(5000):
                    yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
        except (pa.ArrowException, OSError) as error:
            raise LcpError(f"{name} is a damaged Parquet file ({error}).") from error

    return Table(name, lambda: _numbered(islice(rows(), 1, None)), list(map(str, next(rows()))))


def _workbook_records(path: Path, name: str) -> Iterator[Record]:
    import openpyxl

    with path.open("rb") as stream:
        try:
            with zipfile.ZipFile(stream) as archive:
                check_unpacked_size(archive, name)
            with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
                workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
            for sheet in workbook.worksheets:
                sheet.reset_dimensions()  # some programs store a wrong size, which cuts rows off
            filled = [
                s for s in workbook.worksheets if any(map(any, s.iter_rows(values_only=True)))
            ]
            if len(filled) > 1:
                warn(f"{name} has {len(filled)} sheets. Only '{filled[0].title}' is read.")
            for sheet in filled[:1]:
                yield from _numbered(sheet.iter_rows(values_only=True))
        except (zipfile.BadZipFile, KeyError, SyntaxError, ValueError) as error:
            raise LcpError(f"{name} is not a readable .xlsx workbook ({error}).") from error


def _json_table(text: TextFile) -> Table:
    def objects() -> Iterator[tuple[int, dict[str, Any]]]:
        for number, line in enumerate(text, 1):
            if not line.strip():
                continue
            try:
                value = json.loads(line)
            except (ValueError, RecursionError):
                value = None
            if not isinstance(value, dict):
                raise LcpError(
                    f"{text.name}, line {number}: not a JSON object. JSON input must be "
                    "JSON Lines, with one whole object on each line."
                )
            yield number, value

    keys = list(dict.fromkeys(key for _, row in objects() for key in row))
    return Table(
        text.name,
        lambda: ((number, [cell_text(row.get(key)) for key in keys]) for number, row in objects()),
        keys,
    )
