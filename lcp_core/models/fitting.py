"""Fitting without leaks: folds that keep a target together, and cross-fitted features."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core.datasets.labels import Labelled
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError, PluginError
from lcp_core.matrix import Matrix, concatenate, take_rows
from lcp_core.models.metrics import Predictions, target_groups
from lcp_core.orchestrator import Orchestrator, Run, States
from lcp_core.planning.binding import blaming
from lcp_core.planning.inputs import DistinctInputs
from lcp_core.planning.plan import Plan, PlannedFeature
from lcp_core.regressor import Labels, Regressor

CROSS_FITTING_FOLDS = 5


def grouped_folds(rows: Rows, count: int) -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Places to fit on and places to hold out. No target, in any case, is on both sides."""
    groups = target_groups(rows.targets)
    if groups.max(initial=0) + 1 < count:
        raise LcpError(f"{count} folds need at least as many different targets.")
    fold = (np.random.default_rng(0).permutation(groups.max() + 1) % count)[groups]
    return ((np.flatnonzero(fold != held), np.flatnonzero(fold == held)) for held in range(count))


def cross_fit(
    orchestrator: Orchestrator, plan: Plan, rows: Rows, labels: NDArray[Any]
) -> tuple[Matrix, States]:
    """The fitted features' columns, each row's from a state that never saw its target, and the
    states fitted on all rows, which serve new data."""
    plan = plan.only([member for member in plan.members if member.fitted])
    if not plan.members:
        return {}, {}

    def learn(places: NDArray[Any]) -> States:
        part = rows.take(places)
        return {m.spec.name: _learn(orchestrator, m, part, labels[places]) for m in plan.members}

    folds = list(grouped_folds(rows, CROSS_FITTING_FOLDS))
    parts = [orchestrator.matrix(plan, rows.take(held), Run(learn(rest))) for rest, held in folds]
    order = np.argsort(np.concatenate([held for _, held in folds]))
    return take_rows(concatenate(parts), order), learn(np.arange(len(rows)))


def _learn(
    orchestrator: Orchestrator, member: PlannedFeature, rows: Rows, labels: NDArray[Any]
) -> dict[str, NDArray[Any]]:
    bound = next(iter(member.bounds.values()))
    view = DistinctInputs(rows).of(bound, None, None)
    usable = (view.places >= 0) & (np.array(rows.languages) == bound.language)
    if not usable.any():
        raise LcpError(f"{bound.owner} needs targets in sentences to learn from.")
    return orchestrator.fit(bound, [view.items[at] for at in view.places[usable]], labels[usable])


@dataclass
class Heads:
    """A regressor for each kind of label that the training data had."""

    #: Under `score`, `class` or both.
    regressors: dict[str, Regressor]
    #: Predictions stay within the training labels' range.
    lowest: float
    highest: float

    @classmethod
    def fit(cls, regressor: Regressor, matrix: Matrix, labelled: Labelled) -> "Heads":
        groups = target_groups(labelled.rows.targets)
        if groups.max() < 1:
            raise LcpError("training needs rows for at least two different targets.")
        fitted = {}
        for kind, values in {"score": labelled.scores, "class": labelled.classes}.items():
            if values is not None:
                fitted[kind] = copy.deepcopy(regressor)
                with blaming(f"the regressor '{regressor.name}'"):
                    fitted[kind].fit(matrix, Labels(values, kind == "class", groups))
        return cls(fitted, float(labelled.gold.min()), float(labelled.gold.max()))

    @property
    def main(self) -> Regressor:
        return next(iter(self.regressors.values()))

    def predict(self, matrix: Matrix) -> Predictions:
        count = len(next(iter(matrix.values())))
        found = {kind: _predict(head, matrix, count) for kind, head in self.regressors.items()}
        scores = next(iter(found.values())).clip(self.lowest, self.highest)
        return Predictions(
            scores, (found["class"] >= 0.5).astype(np.int64) if "class" in found else None
        )


def _predict(regressor: Regressor, matrix: Matrix, count: int) -> NDArray[Any]:
    owner = f"the regressor '{regressor.name}'"
    with blaming(owner):
        values = np.asarray(regressor.predict(matrix) if count else [], dtype=np.float64)
    if values.shape != (count,) or not np.isfinite(values).all():
        raise PluginError(f"{owner} must predict one finite number for each row.")
    return values
