"""Predictions beside the gold labels, and the figures that they give."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lcp_core.errors import warn
from lcp_core.models.examples import Examples, LabelledData
from lcp_core.models.folds import Folds, numbered
from lcp_core.models.heads import Predictions
from lcp_core.models.metrics import (
    Measure,
    Scores,
    binary_measure,
    draws,
    interval,
    p_value,
    regression_measure,
)


@dataclass
class Outcome:
    data: LabelledData
    predicted: Predictions
    #: Those that held each row out, if the predictions come from cross-validation.
    folds: Folds | None = None

    @property
    def examples(self) -> Examples:
        return self.data.examples

    def metrics(self, rows: NDArray[Any] | None = None) -> Scores:
        rows = np.arange(len(self.examples.rows)) if rows is None else rows
        return self._measure(rows)(np.ones(len(rows)))

    @cached_property
    def draws(self) -> dict[str, NDArray[Any]]:
        return draws(self._measure(slice(None)), self.examples.groups)

    def summary(self, by: str | None = None) -> dict[str, Any]:
        examples = self.examples
        names = [data.name for data in self.data.datasets]
        datasets = _rows_by_name(names[place] for place in examples.datasets)
        languages = _rows_by_name(examples.rows.languages)
        parts = {"corpora": self.corpora(), "datasets": datasets if len(datasets) > 1 else {}}
        if len(languages) > 1:
            parts["languages"] = languages
        if by:
            parts["groups"] = _rows_by_name(self.data.cells(by, "for --by"))
        return {
            "rows": len(examples.rows),
            **self.metrics(),
            "intervals": {n: interval(v) for n, v in self.draws.items() if _defined(v)},
            **{
                kind: {
                    name: {"rows": len(rows), **self.metrics(rows)} for name, rows in part.items()
                }
                for kind, part in parts.items()
            },
        }

    def corpora(self) -> dict[str, NDArray[Any]]:
        found = _rows_by_name(name.strip().lower() for name in self.examples.rows.column("corpus"))
        return {name: rows for name, rows in found.items() if name}

    def classified(self, threshold: float | None) -> Self:
        """With a class for each row, if the gold has: by `threshold`, else the model's own."""
        needed = self.examples.classes is not None
        if needed and threshold is None and self.predicted.classes is None:
            warn(
                "the model has no classes, so a score of 0.5 or more counts as 1. See --threshold."
            )
            threshold = 0.5
        return replace(self, predicted=self.predicted.cut_at(threshold))

    def _measure(self, rows: NDArray[Any] | slice) -> Measure:
        gold, predicted = self.examples, self.predicted
        graded = regression_measure(gold.gold[rows], predicted.scores[rows])
        if gold.classes is None or predicted.classes is None:
            return graded
        binary = binary_measure(gold.classes[rows], predicted.classes[rows])
        return lambda counts: graded(counts) | binary(counts)


def paired_comparison(first: Outcome, second: Outcome) -> dict[str, dict[str, Any]]:
    """For each metric, `second` minus `first`, with both scored on the same resamples."""
    before, after = first.metrics(), second.metrics()
    found = {}
    for name in before:
        old, new = before[name], after[name]
        differences = second.draws[name] - first.draws[name]
        if old is not None and new is not None and _defined(differences):
            found[name] = {
                "first": old,
                "second": new,
                "difference": new - old,
                "interval": interval(differences),
                "p": p_value(differences),
            }
    return found


def _defined(values: NDArray[Any]) -> bool:
    return not np.isnan(values).all()


def _rows_by_name(names: Iterable[str]) -> dict[str, NDArray[Any]]:
    found, places = numbered(names)
    ends = np.cumsum(np.bincount(places))
    return dict(zip(found, np.split(np.argsort(places, kind="stable"), ends[:-1]), strict=True))
