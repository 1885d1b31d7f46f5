from typing import Any

from numpy.typing import NDArray

from lcp_core import Labels, Regressor, hookimpl
from lcp_plugins.regressors.scaling import ScalingRegressor
from lcp_plugins.regressors.trees import grow_forest, predict_forest


class Forest(ScalingRegressor):
    """scikit-learn's random forest."""

    name = "forest"
    options = {
        "trees": 200,
        "leaf_rows": 3,
        "column_share": 0.33,
        "criterion": "squared_error",
        "seed": 0,
        "scaling": "none",
    }

    def fit_scaled(self, values: NDArray[Any], labels: Labels) -> dict[str, NDArray[Any]]:
        options = {name: value for name, value in self.options.items() if name != "scaling"}
        return grow_forest(values, labels.values, weights=labels.weights, **options)

    def predict_scaled(self, values: NDArray[Any]) -> NDArray[Any]:
        return predict_forest(self.arrays, values)


@hookimpl
def register_regressors() -> list[Regressor]:
    return [Forest()]
