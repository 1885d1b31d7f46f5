"""A feature's values for one input are a record: a fixed run of little-endian bytes."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core.errors import PluginError
from lcp_core.feature import Column, Context, ContextFeature, Feature

Item = Any
"""One input: a word or a Context, or the pair of that and the row fields that a feature needs."""
Records = NDArray[np.void]


def record_type(columns: Sequence[Column]) -> np.dtype[np.void]:
    return np.dtype(
        [
            (c.name, np.dtype(c.dtype).newbyteorder("<"), (c.width,) if c.width else ())
            for c in columns
        ]
    )


def unknown_records(count: int, dtype: np.dtype[np.void]) -> Records:
    records = np.empty(count, dtype)
    for name in dtype.names or ():
        records[name] = np.nan
    return records


def split_bytes(records: Records) -> list[bytes]:
    data, size = records.tobytes(), records.itemsize
    return [data[start : start + size] for start in range(0, len(data), size)]


def encode_key(item: Item) -> str:
    # The input itself, not a hash of it, so that `cache verify` can compute it again.
    return json.dumps(item)


def decode_key(key: str, feature: Feature) -> Item:
    make = Context._make if isinstance(feature, ContextFeature) else str
    value = json.loads(key)
    return (make(value[0]), tuple(value[1])) if feature.resolve_needs().fields else make(value)


def to_records(output: object, count: int, columns: Sequence[Column], owner: str) -> Records:
    """Check what `compute` returned against the declaration."""
    declared = [column.name for column in columns]
    if not isinstance(output, Mapping):
        raise PluginError(f"{owner} returned a {type(output).__name__}, not a dict of columns.")
    if set(output) != set(declared):
        raise PluginError(f"{owner} returned the columns {list(output)} but declares {declared}.")
    records = np.empty(count, record_type(columns))
    for column in columns:
        where = f"{owner}: the column '{column.name}'"
        values = _numbers(output[column.name], where)
        expected = records[column.name].shape
        if values.shape != expected and (count or values.size):
            raise PluginError(
                f"{where} has the shape {values.shape}; {count} input(s) call for {expected}."
            )
        with np.errstate(over="ignore"):
            records[column.name] = values.reshape(expected)
        if np.isinf(records[column.name]).any():
            raise PluginError(f"{where} holds an infinity. Return NaN for an unknown value.")
    return records


def differing_columns(left: Records, right: Records, columns: Sequence[Column]) -> list[str]:
    """The columns that are not equal within their declared tolerance."""
    return [
        c.name
        for c in columns
        if not np.allclose(
            left[c.name], right[c.name], c.relative_tolerance, c.tolerance + 1e-9, equal_nan=True
        )
    ]


def _numbers(values: Any, where: str) -> NDArray[Any]:
    try:
        array = np.asarray(values)
        if array.dtype.kind in "biuf":
            return array
        if array.dtype.kind == "O" and not any(isinstance(v, str | bytes) for v in array.flat):
            return array.astype(np.float64)
    except (TypeError, ValueError):
        pass
    raise PluginError(f"{where} must be a list or array of numbers, not {repr(values)[:60]}.")
