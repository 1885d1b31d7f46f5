"""Boosted trees. They take unknown values as they come."""

from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core import Labels, Matrix, Regressor, UnavailableError, hookimpl, to_array


class LightGBM(Regressor):
    """LightGBM's boosted trees."""

    name = "lightgbm"
    options = {
        "trees": 600,
        "learning_rate": 0.015,
        #: 0 chooses by the amount of data.
        "leaves": 0,
        "leaf_rows": 30,
        "column_share": 0.3,
        "row_share": 0.7,
        #: For graded labels: l2, l1 or huber.
        "loss": "l2",
        "seed": 0,
    }

    def fit(self, matrix: Matrix, labels: Labels) -> None:
        import lightgbm

        options, rows = self.options, len(labels.values)
        settings = {
            "objective": "binary" if labels.binary else options["loss"],
            "alpha": float(labels.values.std()) / 2 or 1,  # where Huber's loss turns linear
            "learning_rate": options["learning_rate"],
            "num_leaves": options["leaves"] or _leaves_for(rows),
            # A few dozen rows must still give trees that split.
            "min_data_in_leaf": min(options["leaf_rows"], max(1, rows // 20)),
            "feature_fraction": options["column_share"],
            "bagging_fraction": options["row_share"],
            "bagging_freq": 1,
            "max_bin": 63,
            "seed": options["seed"],
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }
        data = lightgbm.Dataset(to_array(matrix, np.float32), labels.values)
        self.booster = lightgbm.train(settings, data, options["trees"])

    def predict(self, matrix: Matrix) -> NDArray[Any]:
        return np.asarray(self.booster.predict(to_array(matrix, np.float32)))

    def contributions(self, matrix: Matrix) -> Matrix:
        shares = np.asarray(self.booster.predict(to_array(matrix, np.float32), pred_contrib=True))
        starts = np.cumsum([0, *(values[:1].size for values in matrix.values())])
        return dict(zip(matrix, np.add.reduceat(shares, starts, axis=1).T, strict=False))

    def save(self) -> dict[str, Any]:
        return {"booster": self.booster.model_to_string().encode()}

    def restore(self, state: dict[str, Any], trusted: Sequence[str]) -> None:
        import lightgbm

        self.booster = lightgbm.Booster(model_str=state["booster"].decode())


def _leaves_for(rows: int) -> int:
    """Passes through what validation chose: 14 for CompLex and 110 for CWI 2018."""
    return min(127, max(14, round((rows / 2600) ** 2)))


class XGBoost(Regressor):
    """XGBoost's boosted trees."""

    name = "xgboost"
    options = {
        "trees": 500,
        "learning_rate": 0.02,
        "depth": 4,
        "column_share": 0.3,
        "row_share": 0.7,
        "seed": 0,
    }

    def fit(self, matrix: Matrix, labels: Labels) -> None:
        xgboost, options = _xgboost(), self.options
        settings = {
            "objective": "binary:logistic" if labels.binary else "reg:squarederror",
            "eta": options["learning_rate"],
            "max_depth": options["depth"],
            "colsample_bytree": options["column_share"],
            "subsample": options["row_share"],
            "seed": options["seed"],
        }
        data = xgboost.DMatrix(to_array(matrix, np.float32), labels.values)
        self._booster = xgboost.train(settings, data, options["trees"])

    def predict(self, matrix: Matrix) -> NDArray[Any]:
        return np.asarray(self._booster.inplace_predict(to_array(matrix, np.float32)))

    def save(self) -> dict[str, Any]:
        return {"booster": bytes(self._booster.save_raw("ubj"))}

    def restore(self, state: dict[str, Any], trusted: Sequence[str]) -> None:
        self._booster = _xgboost().Booster(model_file=bytearray(state["booster"]))


def _xgboost() -> Any:
    if not find_spec("xgboost"):
        raise UnavailableError(
            "the regressor xgboost needs the `xgboost` extra. In a clone of lcp-features, run "
            '`pip install ".[xgboost]"`.'
        )
    import xgboost

    return xgboost


@hookimpl
def register_regressors() -> list[Regressor]:
    return [LightGBM(), XGBoost()]
