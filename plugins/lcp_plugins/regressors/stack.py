from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core import Labels, LcpError, Matrix, Regressor, hookimpl
from lcp_plugins.regressors.boosting import LightGBM
from lcp_plugins.regressors.kernel import KernelRidge

_HELD_OUT_ONE_IN = 3
_FEWEST_TARGETS_TO_LEARN_THE_BLEND = 30


class Stack(Regressor):
    """Boosted trees on the numbers, blended with a kernel ridge that they tell what matters."""

    name = "stack"
    weighted = True
    options = {
        **KernelRidge.options,
        **LightGBM.options,
        #: The trees' share of the blend. By default it is learned on held-out targets.
        "tree_share": None,
        #: Whether the trees see the vectors too. It pays for narrow ones.
        "tree_vectors": False,
    }

    def fit(self, matrix: Matrix, labels: Labels) -> None:
        if not _numbers(matrix):
            raise LcpError("the stack's trees need a column that is no vector. Use kernel_ridge.")
        self._share = self.options["tree_share"]
        if self._share is None:
            self._share = self._learn_share(matrix, labels)
        self._fit_parts(matrix, labels)

    def predict(self, matrix: Matrix) -> NDArray[Any]:
        by_trees, by_kernel = self._predict_parts(matrix)
        return np.asarray(by_kernel + self._share * (by_trees - by_kernel))

    def contributions(self, matrix: Matrix) -> Matrix:
        """The trees' alone, so they rank the columns but do not add up to the blend."""
        return self._trees.contributions(self._for_trees(matrix))

    def save(self) -> dict[str, Any]:
        return self._trees.save() | self._kernel.save() | {"tree_share": np.array(self._share)}

    def restore(self, state: dict[str, Any], trusted: Sequence[str]) -> None:
        self._new_parts()
        self._trees.restore(state, trusted)
        self._kernel.restore({key: state[key] for key in state if key != "booster"}, trusted)
        self._share = float(state["tree_share"])

    def _learn_share(self, matrix: Matrix, labels: Labels) -> float:
        count = labels.groups.max() + 1
        if count < _FEWEST_TARGETS_TO_LEARN_THE_BLEND:
            return 0.5
        shuffled = np.random.default_rng(self.options["seed"]).permutation(count)
        held = shuffled[labels.groups] % _HELD_OUT_ONE_IN == 0
        self._fit_parts(
            {name: values[~held] for name, values in matrix.items()}, labels.take(~held)
        )
        by_trees, by_kernel = self._predict_parts({name: v[held] for name, v in matrix.items()})
        gap = by_trees - by_kernel
        weighted = gap if labels.weights is None else gap * labels.weights[held]
        share = weighted @ (labels.values[held] - by_kernel) / (weighted @ gap or 1)
        return float(np.clip(share, 0, 1))

    def _new_parts(self) -> None:
        self._trees, self._kernel = LightGBM(), KernelRidge()
        self._trees.options = self._kernel.options = self.options

    def _fit_parts(self, matrix: Matrix, labels: Labels) -> None:
        self._new_parts()
        self._trees.fit(self._for_trees(matrix), labels)
        self._kernel.fit(matrix, labels, self._trees.gains[: len(_numbers(matrix))])

    def _for_trees(self, matrix: Matrix) -> Matrix:
        """The numbers come first."""
        return _numbers(matrix) | (matrix if self.options["tree_vectors"] else {})

    def _predict_parts(self, matrix: Matrix) -> tuple[NDArray[Any], NDArray[Any]]:
        return self._trees.predict(self._for_trees(matrix)), self._kernel.predict(matrix)


def _numbers(matrix: Matrix) -> Matrix:
    return {name: values for name, values in matrix.items() if values.ndim == 1}


@hookimpl
def register_regressors() -> list[Regressor]:
    return [Stack()]
