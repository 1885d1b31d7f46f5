"""The features as a step in a scikit-learn pipeline."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError
from lcp_core.matrix import Matrix, spread_names, to_array
from lcp_core.models.fitting import cross_fit
from lcp_core.orchestrator import Run
from lcp_core.planning.plan import Plan
from lcp_core.planning.selection import DEFAULT_FEATURES, Wanted
from lcp_core.store import FeatureStore


class FeatureTransformer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Turns rows, as `FeatureStore.matrix` takes them, into numbers. Unknown values are NaN.

    As with scikit-learn's `TargetEncoder`, `fit_transform` cross-fits the features that learn from
    labels, so it differs from `fit` followed by `transform`.
    """

    def __init__(
        self,
        features: Wanted = DEFAULT_FEATURES,
        *,
        home: str | Path | None = None,
        parameters: Mapping[str, Any] | None = None,
        language: str | None = None,
        skip_unavailable: bool = False,
        plugins: Sequence[object] = (),
    ) -> None:
        self.features = features
        self.home = home
        self.parameters = parameters
        self.language = language
        self.skip_unavailable = skip_unavailable
        self.plugins = plugins

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> NDArray[Any]:
        store, plan, rows, fitted = self._fit(X, y)
        others = plan.only([member for member in plan.members if not member.fitted])
        return self._array(store.orchestrator.matrix(others, rows) | fitted)

    def transform(self, X: Any) -> NDArray[Any]:
        check_is_fitted(self)
        store, plan, rows = self._prepare(X)
        return self._array(store.orchestrator.matrix(plan, rows, Run(self.states_)))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[Any]:
        check_is_fitted(self)
        names = [n for name, width in self.columns_.items() for n in spread_names(name, width)]
        return np.array(names, dtype=object)

    def _prepare(self, X: Any) -> tuple[FeatureStore, Plan, Rows]:
        # A new store each time leaves nothing in the transformer that a worker could not copy.
        store = FeatureStore(
            self.home,
            parameters=self.parameters,
            language=self.language,
            skip_unavailable=self.skip_unavailable,
            plugins=self.plugins,
        )
        data = store.open(X)
        plan = store.planner.plan(self.features, data.languages)
        return store, plan, data.read(needs_context=plan.needs_context)

    def _fit(self, X: Any, y: Any) -> tuple[FeatureStore, Plan, Rows, Matrix]:
        store, plan, rows = self._prepare(X)
        if y is None and (learners := [m.spec.name for m in plan.members if m.fitted]):
            raise LcpError(f"'{learners[0]}' learns from labels. Pass them as y.")
        fitted, self.states_ = cross_fit(store.orchestrator, plan, rows, np.asarray(y))
        self.columns_ = {name: column.width for name, column in plan.columns.items()}
        return store, plan, rows, fitted

    def _array(self, matrix: Matrix) -> NDArray[Any]:
        if missing := [name for name in self.columns_ if name not in matrix]:
            raise LcpError(f"these rows do not give the fitted columns {', '.join(missing)}.")
        wide = any(self.columns_.values())
        return to_array(
            {name: matrix[name] for name in self.columns_}, np.float32 if wide else float
        )
