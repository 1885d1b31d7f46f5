"""Rows whose labels follow a known rule, and regressors to try them on."""

import numpy as np
import pandas as pd
from wordfreq import top_n_list, zipf_frequency

from lcp_core import Regressor, hookimpl, to_array

LEVELS = {"A1": 0.3, "B1": 0.15, "C1": 0.0}


def rated_rows():
    """A word's rarity, plus noise."""
    words = [word for word in top_n_list("en", 40_000)[50::100] if word.isalpha()]
    rarity = np.array([(6 - zipf_frequency(word, "en")) / 4 for word in words])
    labels = rarity + np.random.default_rng(0).normal(0, 0.03, len(words))
    sentences = [f"Some {words[at - 1]} came before {word}." for at, word in enumerate(words)]
    return pd.DataFrame({"sentence": sentences, "token": words, "complexity": labels})


def learners_rows():
    """The same, made harder by a low `level` and by a long reading time, `seconds`."""
    rows, random = rated_rows(), np.random.default_rng(1)
    rows["level"] = random.choice(list(LEVELS), len(rows))
    rows["seconds"] = random.random(len(rows)).round(2)
    rows["reader"] = [f"r{number}" for number in random.integers(12, size=len(rows))]
    rows["complexity"] += rows["level"].map(LEVELS) + 0.3 * rows["seconds"]
    return rows


class LeastSquares(Regressor):
    """Written for the first release: it knows nothing of weights or contributions."""

    name = "least_squares"

    def fit(self, matrix, labels):
        self.slopes = np.linalg.lstsq(self._terms(matrix), labels.values)[0]

    def predict(self, matrix):
        return self._terms(matrix) @ self.slopes

    def save(self):
        return {"slopes": self.slopes}

    def restore(self, state, trusted):
        self.slopes = state["slopes"]

    def _terms(self, matrix):
        return np.pad(np.nan_to_num(to_array(matrix)), [(0, 0), (0, 1)], constant_values=1)


@hookimpl
def register_regressors():
    return [LeastSquares()]


_FEW_TREES = {"trees": 40, "learning_rate": 0.2, "column_share": 1.0}
#: Every kind of regressor, with options that make it quick.
REGRESSORS = {
    "lightgbm": _FEW_TREES,
    "xgboost": _FEW_TREES,
    "stack": _FEW_TREES,
    "forest": {"trees": 10, "column_share": 1.0},
    "mlp": {"layers": [30], "alpha": 0.1},
    "ridge": {},
    "kernel_ridge": {},
    "sklearn.svm.SVR": {},
    "sklearn.neighbors.KNeighborsRegressor": {},
    "least_squares": {},
}
