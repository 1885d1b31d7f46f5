"""Filling in unknown values and scaling columns, for learners that need either."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core import Labels, LcpError, Matrix, Regressor, to_array

Arrays = dict[str, NDArray[Any]]


def fit_scaling(values: NDArray[Any], method: str = "standard") -> Arrays:
    """`method` is `standard`, `range` (from 0 to 1) or `none`. Unknown values become the median."""
    with warnings.catch_warnings(action="ignore"):  # about columns that are all unknown
        fill = np.nan_to_num(np.nanmedian(values, axis=0))
    # That a lexicon lacks a word says much about the word, so it gets a column of its own.
    flagged = np.flatnonzero(np.isnan(values).any(axis=0))
    scaling = {"fill": fill, "flagged": flagged, "offset": np.zeros(1), "spread": np.ones(1)}
    filled = scale(values, scaling)
    if method == "none":
        return scaling
    if method == "standard":
        offset, spread = filled.mean(axis=0), filled.std(axis=0)
    elif method == "range":
        offset, spread = filled.min(axis=0), np.ptp(filled, axis=0)
    else:
        raise LcpError(f"the option scaling must be standard, range or none, not '{method}'.")
    return scaling | {"offset": offset, "spread": np.where(spread > 1e-12, spread, 1)}


def scale(values: NDArray[Any], scaling: Mapping[str, NDArray[Any]]) -> NDArray[Any]:
    unknown = np.isnan(values)
    filled = np.hstack([np.where(unknown, scaling["fill"], values), unknown[:, scaling["flagged"]]])
    return np.asarray((filled - scaling["offset"]) / scaling["spread"])


def by_column(matrix: Matrix, shares: NDArray[Any]) -> Matrix:
    """Shares with vectors spread out, as in `to_array`, summed into one for each column."""
    sizes = [1 if values.ndim == 1 else values.shape[1] for values in matrix.values()]
    starts = np.cumsum([0, *sizes[:-1]])
    return dict(zip(matrix, np.add.reduceat(shares, starts, axis=1, dtype=float).T, strict=True))


class ArrayRegressor(Regressor):
    """A regressor whose whole state is `arrays`."""

    arrays: Arrays

    def save(self) -> dict[str, Any]:
        return self.arrays

    def restore(self, state: dict[str, Any], trusted: Sequence[str]) -> None:
        self.arrays = state


class ScalingRegressor(ArrayRegressor):
    """One that learns from filled-in columns, scaled as its option `scaling` says."""

    weighted = True

    def fit(self, matrix: Matrix, labels: Labels) -> None:
        values = to_array(matrix)
        scaling = fit_scaling(values, self.options["scaling"])
        self.arrays = scaling | self.fit_scaled(scale(values, scaling), labels)

    def predict(self, matrix: Matrix) -> NDArray[Any]:
        return self.predict_scaled(scale(to_array(matrix), self.arrays))

    def fit_scaled(self, values: NDArray[Any], labels: Labels) -> Arrays:
        raise NotImplementedError

    def predict_scaled(self, values: NDArray[Any]) -> NDArray[Any]:
        raise NotImplementedError
