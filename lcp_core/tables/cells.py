"""A column whose numbers stay numbers, and a chunk of such columns."""

import re
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lcp_core._utils.arrays import number_array, text_array, text_scalar, to_numpy

Record = tuple[int, Sequence[object]]
"""A line number and the values that start on it."""

_CELLS_AT_ONCE = 200_000
_SURROGATE = re.compile("[\ud800-\udfff]")
_UNKNOWN = {"None", "nan", "NaN", "<NA>", "NaT"}  # how Python, numpy and pandas print theirs


class Cells(NamedTuple):
    #: Every cell as it would be written; empty for an unknown one.
    text: pa.Array
    #: The cells that arrived as numbers, and NaN for the others.
    numbers: NDArray[Any]
    #: Whether any cell held a list or a dictionary.
    nested: bool = False

    @classmethod
    def of(cls, values: Sequence[Any] | pa.Array) -> "Cells":
        if not isinstance(values, pa.Array):
            nested = any(
                issubclass(t, list | tuple | dict | np.ndarray) for t in {*map(type, values)}
            )
            numbers = np.fromiter(map(_number, values), float, len(values))
            return cls(text_array(list(map(_text, values))), numbers, nested)
        if values.type not in (pa.string(), pa.large_string(), pa.string_view()):
            return cls.of(values.to_pylist())
        text = values.cast(pa.large_string())
        if text.null_count:
            text = text.fill_null(text_scalar(""))
        return cls(text, np.full(len(text), np.nan))

    @classmethod
    def empty(cls, count: int) -> "Cells":
        return cls.of(pa.nulls(count, pa.string()))

    @classmethod
    def concatenate(cls, parts: Sequence["Cells"]) -> "Cells":
        texts, numbers, nested = zip(*parts, strict=True)
        return cls(pa.concat_arrays(texts), np.concatenate(numbers), any(nested))

    def take(self, rows: NDArray[Any]) -> "Cells":
        return Cells(self.text.take(number_array(rows)), self.numbers[rows], self.nested)

    def values(self) -> NDArray[Any] | list[str]:
        """The numbers, if every known cell arrived as one, and else the text."""
        known = ~np.isnan(self.numbers)
        if not (known.any() and (known | self.blank()).all()):
            return list(self.text.to_pylist())
        whole = (np.abs(self.numbers) < 2**53) & (self.numbers == np.floor(self.numbers))
        return self.numbers.astype(np.int64) if whole.all() else self.numbers

    def blank(self) -> NDArray[Any]:
        filled = pc.binary_length(self.text).cast(pa.bool_())
        return to_numpy(pc.or_(pc.invert(filled), pc.utf8_is_space(self.text)))


class Chunk(NamedTuple):
    lines: NDArray[Any]
    columns: list[Cells]

    def take(self, rows: NDArray[Any]) -> "Chunk":
        """`rows` are in order, so all of them are the chunk itself."""
        if len(rows) == len(self.lines):
            return self
        return Chunk(self.lines[rows], [cells.take(rows) for cells in self.columns])

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        for start in range(0, len(self.lines), 100):  # few are wanted, as a rule
            texts = (cells.text[start : start + 100].to_pylist() for cells in self.columns)
            for line, *row in zip(self.lines[start:][:100].tolist(), *texts, strict=True):
                yield line, row


def chunked(records: Iterable[Record]) -> Iterator[Chunk]:
    """Short rows are padded to the longest of their chunk."""
    batch: list[Record] = []
    width = 1
    for record in records:
        width = max(width, len(record[1]))
        if batch and len(batch) * width > _CELLS_AT_ONCE:
            yield _transposed(batch)
            batch, width = [], len(record[1])
        batch.append(record)
    yield from map(_transposed, [batch] if batch else [])


def _transposed(records: Sequence[Record]) -> Chunk:
    lines, rows = zip(*records, strict=True)
    columns = list(zip_longest(*rows, fillvalue="")) or [[""] * len(lines)]
    return Chunk(np.array(lines), list(map(Cells.of, columns)))


def _number(value: Any) -> float:
    if type(value) is str or not isinstance(value, float | int | Decimal | np.number | np.bool_):
        return np.nan
    return float(Decimal(value) if isinstance(value, int) else value)  # a huge one is infinite


def _text(value: object) -> str:
    if isinstance(value, str):
        return value if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if str(value) in _UNKNOWN else str(value)
