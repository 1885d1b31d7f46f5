"""Labelled rows, for training and evaluation. Nothing else reads labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lcp_core.datasets.reader import DatasetReader
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError
from lcp_core.tables.numbers import is_number, parse_numbers


@dataclass
class Labelled:
    """Rows with a graded score, a 0 or 1 class, or both."""

    rows: Rows
    scores: NDArray[Any] | None
    classes: NDArray[Any] | None
    #: The name of each row's dataset.
    sources: NDArray[Any]

    @property
    def gold(self) -> NDArray[Any]:
        """What a model's score is held against."""
        gold = self.classes if self.scores is None else self.scores
        assert gold is not None
        return gold

    def take(self, places: NDArray[Any]) -> Self:
        scores, classes = (None if v is None else v[places] for v in (self.scores, self.classes))
        return type(self)(self.rows.take(places), scores, classes, self.sources[places])


def read_labelled(datasets: Sequence[DatasetReader], *, needs_context: bool = True) -> Labelled:
    """All the rows together, with the kinds of label that every dataset has."""
    parts = [_read_one(data, needs_context) for data in datasets]

    def join(columns: list[NDArray[Any] | None]) -> NDArray[Any] | None:
        present = [column for column in columns if column is not None]
        return np.concatenate(present) if len(present) == len(columns) else None

    scores, classes = join([p.scores for p in parts]), join([p.classes for p in parts])
    if scores is None and classes is None:
        names = " and ".join(data.name for data in datasets)
        raise LcpError(f"{names} share no kind of label: some have scores, and some only 0 or 1.")
    sources = np.concatenate([part.sources for part in parts])
    return Labelled(Rows.concatenate([part.rows for part in parts]), scores, classes, sources)


def _read_one(data: DatasetReader, needs_context: bool) -> Labelled:
    for doubt in data.fields.doubts.values():
        raise doubt
    rows = data.read(needs_context=needs_context)
    if not rows:
        raise LcpError(f"{data.name} has no rows.")
    scores = _numbers(data, rows, "complexity")
    # Beside a score, a column called `label` or `class` may just as well hold categories.
    wanted = scores is None or any(map(is_number, rows.column("label")))
    classes = _numbers(data, rows, "label") if wanted else None
    if classes is not None and not _is_binary(classes):
        scores, classes = (classes if scores is None else scores), None
    if scores is not None and classes is None and _is_binary(scores) and len(set(scores)) == 2:
        scores, classes = None, scores
    if scores is None and classes is None:
        raise LcpError(
            f"{data.name} has no labels. Name that column `complexity`, or say which it is with "
            "--column complexity=HEADER."
        )
    return Labelled(rows, scores, classes, np.full(len(rows), data.name, dtype=object))


def _numbers(data: DatasetReader, rows: Rows, name: str) -> NDArray[Any] | None:
    if name not in data.fields.places:
        return None
    return column_numbers(data, rows, name)


def column_numbers(data: DatasetReader, rows: Rows, name: str) -> NDArray[Any]:
    header = data.fields.body.header[data.columns[name]]
    cells = rows.column(name)
    values = parse_numbers(cells, rows.lines, data.name, header, decimal=data.options.decimal)
    if None in values:
        at = values.index(None)
        raise LcpError(
            f"{data.name}, line {rows.lines[at]}: the label '{cells[at]}' is not a number. "
            "Fill it in or remove the row."
        )
    return np.array(values)


def _is_binary(values: NDArray[Any]) -> bool:
    return bool(np.isin(values, (0, 1)).all())
