"""Each feature's share of a score."""

import logging
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core.matrix import Matrix, take_rows
from lcp_core.models.heads import Heads, row_count
from lcp_core.planning.binding import blaming

log = logging.getLogger(__name__)

#: Each is also taken backwards, which makes the shares exact up to pairs of features.
_ORDERS = 4
_TOLERANCE = 1e-4  # some libraries add in single precision


def typical_row(matrix: Matrix) -> Matrix:
    """A median that occurs in each column, and the mean of each vector."""
    row = {}
    for name, values in matrix.items():
        known = values[~np.isnan(values.reshape(len(values), -1)[:, 0])].astype(np.float64)
        if not len(known):
            row[name] = values[:1]
        elif values.ndim == 1:
            row[name] = np.quantile(known, [0.5], method="lower")
        else:
            row[name] = known.mean(axis=0, keepdims=True)
    return row


class Explainer:
    """Splits the unclipped score into a base and a share for each feature."""

    def __init__(
        self, heads: Heads, features: Mapping[str, Sequence[str]], typical: Matrix
    ) -> None:
        """`features` gives each one's columns. Rows are held against the `typical` one."""
        self._heads, self._features, self._typical = heads, features, typical
        #: False once a row needed the approximation.
        self.exact = True

    def columns(self, matrix: Matrix) -> Matrix:
        """Those of `explain`. A user's column keeps its `@` only where its name is taken."""
        base, shares = self.shares(matrix)
        columns = {"score": self._heads.predict(matrix).scores, "base": base}
        for feature, values in shares.items():
            bare = feature.removeprefix("@")
            taken = bare == "id" or bare in columns
            columns[f"@{bare}" if taken else bare] = values
        return columns

    def shares(self, matrix: Matrix) -> tuple[NDArray[Any], Matrix]:
        """The base, and each feature's share."""
        scores = self._heads.unclipped(matrix)
        if not len(scores):
            return scores, dict.fromkeys(self._features, scores)
        shares = self._own_shares(matrix, scores)
        if shares is None:
            if self.exact:
                log.info(
                    "The regressor %s has no exact contributions to these scores, so the shares "
                    "are sampled Shapley values, against a typical row.",
                    self._heads.main.name,
                )
            self.exact, shares = False, self._sampled_shares(matrix)
        return scores - sum(shares.values()), shares

    def _own_shares(self, matrix: Matrix, scores: NDArray[Any]) -> Matrix | None:
        """The regressor's, if they leave the same base on every row.

        They do not if they are log-odds, or cover only a part of a blend.
        """
        regressor = self._heads.main
        with blaming(f"the regressor '{regressor.name}'"):
            typical = regressor.contributions(self._typical)
            if not typical:
                return None
            base = self._heads.unclipped(self._typical) - sum(typical.values())
            own = regressor.contributions(matrix) or {}
            nothing = np.zeros(len(scores))
            shares = {
                feature: sum((own[name] for name in names if name in own), nothing)
                for feature, names in self._features.items()
            }
        reach = _TOLERANCE * (self._heads.highest - self._heads.lowest)
        return shares if np.allclose(scores - sum(shares.values()), base, 0, reach) else None

    def _sampled_shares(self, matrix: Matrix) -> Matrix:
        """From the typical row, features take their real values one by one. Each gets the change
        that it makes, averaged over some orders. Fixed orders keep a row's shares its own."""
        count, features = row_count(matrix), list(self._features)
        random = np.random.default_rng(0)
        orders = [random.permutation(len(features)) for _ in range(_ORDERS)]
        orders += [order[::-1] for order in orders]
        start = take_rows(self._typical, np.zeros(count, np.intp))
        shares = {feature: np.zeros(count) for feature in features}
        for order in orders:
            mixed, before = dict(start), self._heads.unclipped(self._typical)
            for feature in (features[place] for place in order):
                mixed.update((name, matrix[name]) for name in self._features[feature])
                after = self._heads.unclipped(mixed)
                shares[feature] += (after - before) / len(orders)
                before = after
        return shares
