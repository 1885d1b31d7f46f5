"""Writing matrices and predictions, chunk by chunk, so that a failure leaves the old file."""

import csv
import io
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import IO, Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lcp_core._utils.files import replacing, write_json
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError
from lcp_core.matrix import Matrix, spread_names

Chunk = Mapping[str, list[str] | NDArray[Any]]
"""Text columns, as lists, and then numeric columns."""
Provenance = Callable[[], dict[str, Any]]

PROVENANCE_KEY = "lcp_features"
FORMATS = ("csv", "tsv", "parquet", "jsonl", "arrow", "semeval")
_SUFFIXES = {"txt": "tsv", "tab": "tsv", "ndjson": "jsonl", "pq": "parquet", "feather": "arrow"}
_FORMULA = re.compile(r"[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20](?!\d+$)")
_CELLS_AT_ONCE = 500_000


def output_format(path: Path | None, named: str | None) -> str:
    """Called before the work starts, so that a wrong name costs nothing."""
    suffix = (path.suffix[1:].lower() if path else "") or "csv"
    format = named or _SUFFIXES.get(suffix, suffix)
    if format not in FORMATS:
        raise LcpError(
            f"{path} has no known ending. Use .csv, .tsv, .parquet or .jsonl, or add --to FORMAT."
        )
    return format


def with_text(chunks: Iterable[tuple[Rows, Matrix]], kept: Sequence[str]) -> Iterator[Chunk]:
    """Put the id and the `kept` input columns before each chunk's numbers."""
    for rows, matrix in chunks:
        copied = {f"input_{n}" if n in matrix else n: rows.column(n) for n in kept if n != "id"}
        yield {"id": rows.ids, **copied, **matrix}


def write_file(
    chunks: Iterable[Chunk], path: Path | None, format: str, provenance: Provenance | None = None
) -> None:
    """To standard output if there is no `path`. Parquet holds its provenance; others get a file."""
    if path is None:
        write_stream(chunks, sys.stdout.buffer, format, provenance)
        sys.stdout.buffer.flush()
        return
    with replacing(path) as partial, partial.open("wb") as stream:
        write_stream(chunks, stream, format, provenance)
    if provenance and format != "parquet" and partial != path:
        write_json(path.with_name(f"{path.name}.provenance.json"), provenance())


def write_stream(
    chunks: Iterable[Chunk], stream: IO[bytes], format: str, provenance: Provenance | None = None
) -> None:
    if format in ("parquet", "arrow"):
        _write_columnar(map(_arrow_table, chunks), stream, format, provenance)
    elif format == "jsonl":
        for chunk in _slices(chunks):
            stream.write(_json_lines(chunk).encode())
    else:
        for place, chunk in enumerate(_slices(chunks)):
            header = place == 0 and format != "semeval"
            stream.write(_delimited(chunk, "\t" if format == "tsv" else ",", header).encode())


def as_decimals(values: NDArray[Any]) -> NDArray[Any]:
    """Half precision gets five significant digits, which read back as the same number."""
    if values.dtype != np.float16:
        return values
    wide = values.astype(np.float64)
    magnitude = np.floor(np.log10(np.abs(wide), where=wide != 0, out=np.zeros_like(wide)))
    scale = 10.0 ** (4 - magnitude)
    return np.asarray(np.round(wide * scale) / scale)


def _with_nulls(values: NDArray[Any]) -> Any:
    return np.where(np.isnan(values), np.array(None), as_decimals(values)).tolist()


def _slices(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Text is many times larger than the numbers, so wide chunks are written in pieces."""
    for chunk in chunks:
        width = sum(1 if isinstance(v, list) or v.ndim == 1 else v.shape[1] for v in chunk.values())
        step = max(1, _CELLS_AT_ONCE // width)
        for start in range(0, max(1, len(next(iter(chunk.values())))), step):
            yield {name: values[start : start + step] for name, values in chunk.items()}


def _arrow_table(chunk: Chunk) -> pa.Table:
    return pa.Table.from_arrays(list(map(_arrow_array, chunk.values())), list(chunk))


def _arrow_array(values: list[str] | NDArray[Any]) -> pa.Array:
    """From buffers, because `pa.array` imports pandas, which takes a third of a warm run."""
    if isinstance(values, list):
        cells = [cell.encode() for cell in values]
        offsets = np.cumsum([0, *map(len, cells)], dtype=np.int32)
        return pa.StringArray.from_buffers(
            len(cells), pa.py_buffer(offsets), pa.py_buffer(b"".join(cells))
        )
    flat = np.ascontiguousarray(values).ravel()
    # An unknown number is null. A vector keeps its NaNs, so that it reads back as one block.
    known = pa.py_buffer(np.packbits(~np.isnan(flat), bitorder="little"))
    buffers = [known if values.ndim == 1 else None, pa.py_buffer(flat)]
    array = pa.Array.from_buffers(pa.from_numpy_dtype(flat.dtype), len(flat), buffers)
    return array if values.ndim == 1 else pa.FixedSizeListArray.from_arrays(array, values.shape[1])


def _write_columnar(
    tables: Iterator[pa.Table], stream: IO[bytes], format: str, provenance: Provenance | None
) -> None:
    import pyarrow.parquet as pq

    first = next(tables)
    if format == "arrow":
        with pa.ipc.new_file(stream, first.schema) as writer:
            for table in chain([first], tables):
                writer.write_table(table)
        return
    with pq.ParquetWriter(stream, first.schema) as writer:
        for table in chain([first], tables):
            writer.write_table(table)
        if provenance:  # last, because it tells how the values just written were computed
            writer.add_key_value_metadata({PROVENANCE_KEY: json.dumps(provenance())})


def _json_lines(chunk: Chunk) -> str:
    columns = [v if isinstance(v, list) else _with_nulls(v) for v in chunk.values()]
    rows = (dict(zip(chunk, row, strict=True)) for row in zip(*columns, strict=True))
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def _delimited(chunk: Chunk, separator: str, header: bool) -> str:
    texts = {name: values for name, values in chunk.items() if isinstance(values, list)}
    numbers: dict[str, NDArray[Any]] = {}
    for name, values in chunk.items():
        if not isinstance(values, list):
            wide = as_decimals(values)
            if wide.ndim == 1:
                numbers[name] = wide
            else:
                numbers.update(zip(spread_names(name, wide.shape[1]), wide.T, strict=True))
    # Arrow formats numbers ten times faster than `csv`, but it would quote every text cell.
    lines = _number_lines(numbers, separator)
    starts = _text_lines(zip(*texts.values(), strict=True), separator)
    top = _text_lines([[*texts, *numbers]], separator)[0] + "\n" if header else ""
    return top + "".join(f"{a}{separator}{b}\n" for a, b in zip(starts, lines, strict=True))


def _number_lines(numbers: Mapping[str, NDArray[Any]], separator: str) -> list[str]:
    import pyarrow.csv

    sink = io.BytesIO()
    options = pyarrow.csv.WriteOptions(include_header=False, delimiter=separator)
    pyarrow.csv.write_csv(_arrow_table(numbers), sink, options)
    return sink.getvalue().decode().splitlines()


def _text_lines(rows: Iterable[Iterable[str]], separator: str) -> list[str]:
    class Lines(list[str]):
        def write(self, line: str) -> None:
            self.append(line.removesuffix("\r\n"))

    lines = Lines()
    # A leading apostrophe is how a spreadsheet is told that `=1+1` is text.
    guarded = ([f"'{cell}" if _FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(lines, delimiter=separator).writerows(guarded)
    return lines
