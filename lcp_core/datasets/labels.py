"""Labelled rows, for training and evaluation. Nothing else reads labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lcp_core.datasets.fields import LABEL_FIELDS
from lcp_core.datasets.reader import DatasetReader
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError
from lcp_core.tables import numbers
from lcp_core.tables.numbers import NumberColumn, settle
from lcp_core.tables.options import BadRows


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
    # Beside a score, a column called `label` or `class` may just as well hold categories.
    names = [name for name in LABEL_FIELDS if name in data.fields.places]
    if len(names) == 2 and not holds_numbers(rows, "label"):
        names.remove("label")
    labels = {
        name: _numbers(data, rows, name, data.bad_rows, allow_missing=False) for name in names
    }
    good = data.bad_rows.others(rows.lines)
    data.bad_rows.report()
    if not good.size:
        raise LcpError(f"{data.name} has no row with a label that is a number.")
    if len(good) < len(rows):
        rows, labels = rows.take(good), {name: values[good] for name, values in labels.items()}
    scores, classes = labels.get("complexity"), labels.get("label")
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


def holds_numbers(rows: Rows, name: str) -> bool:
    return numbers.holds_numbers(rows.cells(name))


def column_numbers(
    data: DatasetReader, rows: Rows, name: str, *, allow_missing: bool = False
) -> NDArray[Any]:
    """One number for each row, so here no row can be skipped."""
    return _numbers(data, rows, name, BadRows(data.name, skip=None), allow_missing)


def _numbers(
    data: DatasetReader, rows: Rows, name: str, bad_rows: BadRows, allow_missing: bool
) -> NDArray[Any]:
    body = data.fields.body
    column = NumberColumn(body.header[data.columns[name]], data.decimal_mark(name))
    column.add(rows.cells(name), rows.lines)
    (values,) = settle([column], rows.lines, body.table, bad_rows)
    for line in [] if allow_missing else rows.lines[np.isnan(values)].tolist():
        bad_rows.add(line, f"the column '{column.header}' has no number. Fill it in.")
    return values


def _is_binary(values: NDArray[Any]) -> bool:
    return bool(np.isin(values, (0, 1)).all())
