"""The benchmarks' official metrics, and bootstrap intervals for them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lcp_core.datasets.labels import Labelled, column_numbers, read_labelled
from lcp_core.datasets.reader import DatasetReader
from lcp_core.errors import warn
from lcp_core.planning.inputs import distinct

Scores = dict[str, float | None]
_RESAMPLES = 1000


@dataclass
class Predictions:
    scores: NDArray[Any]
    #: 0 or 1, from a model that was trained on classes.
    classes: NDArray[Any] | None = None

    def cut_at(self, threshold: float | None) -> "Predictions":
        if threshold is None:
            return self
        return Predictions(self.scores, (self.scores >= threshold).astype(np.int64))


@dataclass
class Outcome:
    """Predictions beside the gold labels."""

    gold: Labelled
    predicted: Predictions

    def metrics(self, rows: NDArray[Any] | slice = slice(None)) -> Scores:
        """None stands for a metric that is undefined, as a correlation is on constant values."""
        gold, predicted = self.gold, self.predicted
        found = regression_metrics(gold.gold[rows], predicted.scores[rows])
        if gold.classes is not None and predicted.classes is not None:
            found |= binary_metrics(gold.classes[rows], predicted.classes[rows])
        return found

    def summary(self, *, intervals: bool = False) -> dict[str, Any]:
        found: dict[str, Any] = {"rows": len(self.gold.rows), **self.metrics()}
        if intervals:
            found["intervals"] = bootstrap(self.metrics, self.gold.rows.targets)
        datasets = _rows_by_name(self.gold.sources)
        parts = {"corpora": self.corpora(), "datasets": datasets if len(datasets) > 1 else {}}
        for kind, groups in parts.items():
            found[kind] = {
                name: {"rows": len(rows), **self.metrics(rows)} for name, rows in groups.items()
            }
        return found

    def corpora(self) -> dict[str, NDArray[Any]]:
        return _rows_by_name(name.strip().lower() for name in self.gold.rows.column("corpus"))

    def classified(self, threshold: float | None) -> Self:
        """With a class for each row, if the gold has: by `threshold`, else the model's own."""
        if self.gold.classes is not None and threshold is None and self.predicted.classes is None:
            warn(
                "the model has no classes, so a score of 0.5 or more counts as 1. See --threshold."
            )
            threshold = 0.5
        return type(self)(self.gold, self.predicted.cut_at(threshold))


def given_outcome(datasets: Sequence[DatasetReader], header: str) -> Outcome:
    """For predictions that another system left in a column of the data."""
    gold = read_labelled(datasets, needs_context=False)
    values = np.concatenate(
        [
            column_numbers(data, data.read(needs_context=False), data.chosen_columns(header)[0])
            for data in datasets
        ]
    )
    return Outcome(gold, Predictions(values, values if np.isin(values, (0, 1)).all() else None))


def regression_metrics(gold: NDArray[Any], predicted: NDArray[Any]) -> Scores:
    from scipy.stats import rankdata

    squared = float(np.mean((gold - predicted) ** 2))
    return {
        "pearson": pearson(gold, predicted),
        "spearman": pearson(rankdata(gold), rankdata(predicted)),
        "mae": float(np.mean(np.abs(gold - predicted))),
        "mse": squared,
        "r2": 1 - squared / float(np.var(gold)) if np.ptp(gold) else None,
    }


def binary_metrics(gold: NDArray[Any], predicted: NDArray[Any]) -> Scores:
    """Macro-F1 is CWI 2018's metric, G is CWI 2016's. Precision, recall and F1 are of class 1."""
    hits = float(np.sum((gold == 1) & (predicted == 1)))
    wrong = float(np.sum(gold != predicted))
    rejections = len(gold) - hits - wrong
    accuracy, recall = 1 - wrong / len(gold), _ratio(hits, np.sum(gold == 1))
    f1 = [_ratio(2 * right, 2 * right + wrong) for right in (hits, rejections) if right + wrong]
    return {
        "macro_f1": float(np.mean(f1)),
        "accuracy": accuracy,
        "precision": _ratio(hits, np.sum(predicted == 1)),
        "recall": recall,
        "f1": _ratio(2 * hits, 2 * hits + wrong),
        "g_score": _ratio(2 * accuracy * recall, accuracy + recall),
    }


def pearson(left: NDArray[Any], right: NDArray[Any]) -> float | None:
    varied = len(left) > 1 and np.ptp(left) > 0 and np.ptp(right) > 0
    return float(np.corrcoef(left, right)[0, 1]) if varied else None


def target_groups(targets: Sequence[str]) -> NDArray[Any]:
    """One number per row, the same for rows whose targets differ only in case."""
    return distinct(map(str.lower, targets)).places


def bootstrap(
    measure: Callable[[NDArray[Any]], Scores], targets: Sequence[str]
) -> dict[str, list[float]]:
    """95% percentile intervals."""
    return {name: interval(values) for name, values in _draws(measure, targets).items()}


def paired_comparison(first: Outcome, second: Outcome) -> dict[str, dict[str, Any]]:
    """For each metric, `second` minus `first`, with both scored on the same resamples."""

    def differences(rows: NDArray[Any]) -> Scores:
        pairs = zip(first.metrics(rows).items(), second.metrics(rows).values(), strict=True)
        return {name: None if a is None or b is None else b - a for (name, a), b in pairs}

    a, b = first.metrics(), second.metrics()
    whole = differences(np.arange(len(first.gold.rows)))
    return {
        name: {
            "first": a[name],
            "second": b[name],
            "difference": whole[name],
            "interval": interval(values),
            "p": min(
                1.0, 2 * (1 + int(min(sum(values <= 0), sum(values >= 0)))) / (1 + len(values))
            ),
        }
        for name, values in _draws(differences, first.gold.rows.targets).items()
    }


def interval(values: NDArray[Any]) -> list[float]:
    return [float(bound) for bound in np.percentile(values, [2.5, 97.5])]


def _draws(
    measure: Callable[[NDArray[Any]], Scores], targets: Sequence[str]
) -> dict[str, NDArray[Any]]:
    found: dict[str, list[float]] = {}
    for rows in _resamples(target_groups(targets)):
        for name, value in measure(rows).items():
            if value is not None:
                found.setdefault(name, []).append(value)
    return {name: np.array(values) for name, values in found.items()}


def _resamples(groups: NDArray[Any]) -> Iterator[NDArray[Any]]:
    # Whole targets are drawn, not rows: a word's rows share its error, so they are not independent.
    random, count = np.random.default_rng(0), groups.max() + 1
    for _ in range(_RESAMPLES):
        drawn = np.bincount(random.integers(count, size=count), minlength=count)
        yield np.repeat(np.arange(len(groups)), drawn[groups])


def _ratio(part: float, whole: Any) -> float:
    return float(part / whole) if whole else 0.0


def _rows_by_name(names: Iterable[str]) -> dict[str, NDArray[Any]]:
    found = distinct(name or None for name in names)
    return {name: np.flatnonzero(found.places == at) for at, name in enumerate(found.items)}
