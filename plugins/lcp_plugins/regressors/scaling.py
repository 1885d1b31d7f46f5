"""Filling in unknown values and scaling columns, for learners that need either."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Arrays = dict[str, NDArray[Any]]


def fit_scaling(values: NDArray[Any], *, method: str = "standard", flag_unknown: bool = True) -> Arrays:
    """`method` is `standard`, `range` (from 0 to 1) or `none`. Unknown values become the median."""
    with warnings.catch_warnings(action="ignore"):  # about columns that are all unknown
        fill = np.nan_to_num(np.nanmedian(values, axis=0))
    # That a lexicon lacks a word says much about the word, so it gets a column of its own.
    flagged = np.flatnonzero(np.isnan(values).any(axis=0) & flag_unknown)
    scaling = {"fill": fill, "flagged": flagged, "offset": np.zeros(1), "spread": np.ones(1)}
    filled = scale(values, scaling)
    offset, spread = {
        "standard": lambda: (filled.mean(axis=0), filled.std(axis=0)),
        "range": lambda: (filled.min(axis=0), np.ptp(filled, axis=0)),
        "none": lambda: (np.zeros(1), np.ones(1)),
    }[method]()
    return scaling | {"offset": offset, "spread": np.where(spread > 1e-12, spread, 1)}


def scale(values: NDArray[Any], scaling: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    unknown = np.isnan(values)
    filled = np.hstack([np.where(unknown, scaling["fill"], values), unknown[:, scaling["flagged"]]])
    return np.asarray((filled - scaling["offset"]) / scaling["spread"])
