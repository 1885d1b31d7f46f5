"""Regressors that are layers of weights. scikit-learn fits them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core import Labels, Matrix, Regressor, hookimpl, to_array
from lcp_plugins.regressors.scaling import Arrays, ScalingRegressor, by_column, scale


class Ridge(ScalingRegressor):
    """A linear model with a squared penalty."""

    name = "ridge"
    options = {"alpha": 10.0, "scaling": "standard"}

    def fit_scaled(self, values: NDArray[Any], labels: Labels) -> Arrays:
        from sklearn import linear_model

        fitted = linear_model.Ridge(self.options["alpha"]).fit(
            values, labels.values, labels.weights
        )
        return {"weights": fitted.coef_, "bias": np.array(fitted.intercept_)}

    def predict_scaled(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(values @ self.arrays["weights"] + self.arrays["bias"])

    def contributions(self, matrix: Matrix) -> Matrix:
        values = to_array(matrix)
        terms = scale(values, self.arrays) * self.arrays["weights"]
        shares, for_being_unknown = np.hsplit(terms, [values.shape[1]])
        shares[:, self.arrays["flagged"]] += for_being_unknown
        return by_column(matrix, shares)


class Perceptron(ScalingRegressor):
    """A multi-layer perceptron with rectified units."""

    name = "mlp"
    options = {"layers": [100], "alpha": 1.0, "epochs": 500, "seed": 1, "scaling": "standard"}

    def fit_scaled(self, values: NDArray[Any], labels: Labels) -> Arrays:
        from sklearn.neural_network import MLPRegressor

        fitted = MLPRegressor(
            hidden_layer_sizes=self.options["layers"],
            alpha=self.options["alpha"],
            max_iter=self.options["epochs"],
            random_state=self.options["seed"],
        ).fit(values, labels.values, labels.weights)
        weights = {f"weights{depth}": array for depth, array in enumerate(fitted.coefs_)}
        return weights | {f"bias{depth}": array for depth, array in enumerate(fitted.intercepts_)}

    def predict_scaled(self, values: NDArray[Any]) -> NDArray[Any]:
        for depth in range(len(self.options["layers"]) + 1):
            active = np.maximum(values, 0) if depth else values
            values = active @ self.arrays[f"weights{depth}"] + self.arrays[f"bias{depth}"]
        return values[:, 0]


@hookimpl
def register_regressors() -> list[Regressor]:
    return [Ridge(), Perceptron()]
