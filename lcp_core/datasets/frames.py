"""Answering a Python caller with a frame that lines up with the rows that they gave."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lcp_core.datasets.rows import Rows
from lcp_core.matrix import Matrix, concatenate, to_frame

if TYPE_CHECKING:
    import pandas as pd


def frame_like(source: Any, chunks: Iterable[tuple[Rows, Matrix]]) -> pd.DataFrame:
    ids: list[str] = []
    matrices = []
    for rows, matrix in chunks:
        ids += rows.ids
        matrices.append(matrix)
    return to_frame(concatenate(matrices), _index(source, ids))


def _index(source: Any, ids: list[str]) -> pd.Index[Any]:
    import pandas as pd

    if isinstance(source, pd.DataFrame | pd.Series):
        return source.index.copy()
    return pd.Index(ids, name="id") if isinstance(source, str | Path) else pd.RangeIndex(len(ids))
