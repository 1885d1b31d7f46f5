"""ACC@1, Potential@k and MAP@k, as the TSAR 2022 shared task defines them."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np

from lcp_core.datasets.reader import DatasetReader
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError
from lcp_core.language.text import lexicon_key
from lcp_core.models.columns import text_cells
from lcp_core.models.folds import target_groups
from lcp_core.suggesting.lists import split_list

#: The column that lists the annotators' substitutes, best first.
GOLD = "substitutes"
_DEPTHS = (3, 5, 10)
_RESAMPLES = 2000


def gold_lists(data: DatasetReader, rows: Rows) -> list[list[str]]:
    """Each row's substitutes in lower case, the target itself left out."""
    cells = text_cells(data, rows, GOLD, "to hold the annotators' words")
    return [
        [word for word in map(lexicon_key, split_list(cell)) if word != lexicon_key(target)]
        for cell, target in zip(cells, rows.targets, strict=True)
    ]


def hits_of(suggestions: Sequence[str], gold: Collection[str]) -> list[bool]:
    return [lexicon_key(suggestion) in gold for suggestion in suggestions]


def summarise(hits: Sequence[Sequence[bool]], targets: Sequence[str]) -> dict[str, Any]:
    """`hits` tells for each row which of its suggestions are right. A row with none is wrong."""
    if not hits:
        raise LcpError("there are no rows to evaluate.")
    right = np.zeros((len(hits), max(_DEPTHS)))
    for row, own in enumerate(hits):
        right[row, : len(own)] = own[: max(_DEPTHS)]
    precisions = right * right.cumsum(axis=1) / np.arange(1, max(_DEPTHS) + 1)
    by_row = {
        "acc@1": right[:, 0],
        **{f"potential@{k}": right[:, :k].max(axis=1) for k in _DEPTHS},
        **{f"map@{k}": precisions[:, :k].sum(axis=1) / k for k in _DEPTHS},
    }
    groups = target_groups(targets)
    return {
        "rows": len(hits),
        "unanswered": sum(not own for own in hits),
        **{name: float(values.mean()) for name, values in by_row.items()},
        "intervals": {name: _interval(values, groups) for name, values in by_row.items()},
    }


def _interval(values: Any, groups: Any) -> list[float]:
    """95% of the means of samples that draw whole targets."""
    totals, sizes = np.bincount(groups, values), np.bincount(groups)
    random = np.random.default_rng(0)
    samples = (random.integers(len(sizes), size=len(sizes)) for _ in range(_RESAMPLES))
    means = [totals[drawn].sum() / sizes[drawn].sum() for drawn in samples]
    return list(np.quantile(means, [0.025, 0.975]).tolist())
