"""Training a model, and judging a design by cross-validation."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from lcp_core._utils.progress import progress_bar
from lcp_core.datasets.labels import Labelled, read_labelled
from lcp_core.datasets.reader import DatasetReader, languages_of
from lcp_core.errors import LcpError
from lcp_core.matrix import Matrix, take_rows, width_of
from lcp_core.models.estimator import choose_regressor
from lcp_core.models.file import Manifest
from lcp_core.models.fitting import Heads, cross_fit, grouped_folds
from lcp_core.models.metrics import Outcome, Predictions
from lcp_core.models.model import Model
from lcp_core.orchestrator import Run
from lcp_core.planning.selection import DEFAULT_FEATURES, Wanted
from lcp_core.provenance import provenance
from lcp_core.settings import nest_parameters
from lcp_core.store import FeatureStore

DEFAULT_REGRESSOR = "lightgbm"


@dataclass(frozen=True)
class Design:
    """What to train. Whatever is left out comes from the recipe, or else is the default."""

    features: Wanted | None = None
    regressor: Any = None
    options: Mapping[str, Any] | None = None
    recipe: str | None = None


class Training:
    """A design applied to labelled data."""

    def __init__(
        self, store: FeatureStore, datasets: Sequence[DatasetReader], design: Design
    ) -> None:
        self._store, self._datasets = store, datasets
        recipe = store.registry.recipes[design.recipe] if design.recipe else None
        regressor = design.regressor
        if regressor is None:
            regressor = recipe.regressor if recipe else DEFAULT_REGRESSOR
        options = recipe.options.get(str(regressor), {}) if recipe else {}
        self._regressor = choose_regressor(
            store.registry, regressor, {**options, **(design.options or {})}
        )
        features = design.features or (recipe.features if recipe else DEFAULT_FEATURES)
        parameters = nest_parameters(dict(recipe.parameters)) if recipe else None
        self.plan = store.planner.plan(features, languages_of(datasets), parameters)
        own = store.planner.select(recipe.features) if recipe else {}
        patterns = recipe.columns if recipe else ()
        #: A recipe chooses among the columns of its own features; any other gives all of its own.
        self._columns = {
            name: member.spec.name
            for member in self.plan.members
            for name in member.columns
            if member.spec not in own or any(fnmatchcase(name, p) for p in patterns)
        }
        self.labelled: Labelled = read_labelled(datasets, needs_context=self.plan.needs_context)

    def fit(self) -> Model:
        store, labelled = self._store, self.labelled
        fitted, states = cross_fit(store.orchestrator, self.plan, labelled.rows, labelled.gold)
        matrix = self._inputs(self._unfitted | fitted)
        about = {
            "rows": len(labelled.rows),
            "datasets": [
                data.name if data.name in store.registry.datasets else Path(data.name).name
                for data in self._datasets
            ],
            "provenance": provenance(self.plan, store.orchestrator),
        }
        manifest = Manifest(
            features={str(member.spec): member.fingerprints() for member in self.plan.members},
            parameters=self.plan.parameters(),
            columns={name: width_of(values) for name, values in matrix.items()},
            about=about,
        )
        return Model(manifest, states, Heads.fit(self._regressor, matrix, labelled), store)

    def cross_validate(self, folds: int, without: Collection[str] = ()) -> Outcome:
        """Each row's prediction from the fold that held its target out."""
        orchestrator, everything = self._store.orchestrator, self.labelled
        kept = [m for m in self.plan.members if m.fitted and m.spec.name not in without]
        plan = self.plan.only(kept)
        scores = np.empty(len(everything.rows))
        classes = None if everything.classes is None else np.empty(len(scores), np.int64)
        with progress_bar("folds", shown=orchestrator.progress, total=folds, unit="folds") as bar:
            for rest, held in grouped_folds(everything.rows, folds):
                part = everything.take(rest)
                fitted, states = cross_fit(orchestrator, plan, part.rows, part.gold)
                seen = self._inputs(take_rows(self._unfitted, rest) | fitted, without)
                fitted = orchestrator.matrix(plan, everything.rows.take(held), Run(states))
                unseen = self._inputs(take_rows(self._unfitted, held) | fitted, without)
                predicted = Heads.fit(self._regressor, seen, part).predict(unseen)
                scores[held] = predicted.scores
                if classes is not None and predicted.classes is not None:
                    classes[held] = predicted.classes
                bar.update()
        return Outcome(everything, Predictions(scores, classes))

    @cached_property
    def _unfitted(self) -> Matrix:
        plan = self.plan.only([member for member in self.plan.members if not member.fitted])
        return self._store.orchestrator.matrix(plan, self.labelled.rows)

    def _inputs(self, matrix: Matrix, without: Collection[str] = ()) -> Matrix:
        inputs = {
            name: matrix[name] for name, owner in self._columns.items() if owner not in without
        }
        if not inputs:
            raise LcpError("no column is left to train on.")
        return inputs


def train(
    *data: Any,
    features: Wanted | None = None,
    regressor: Any = None,
    options: Mapping[str, Any] | None = None,
    recipe: str | None = None,
    store: FeatureStore | None = None,
) -> Model:
    """Train on one or more labelled datasets.

    `regressor` is a plugin's name, a scikit-learn estimator, or the import path of one.
    """
    if not data:
        raise LcpError("train needs at least one dataset.")
    store = store or FeatureStore()
    design = Design(features, regressor, options, recipe)
    return Training(store, list(map(store.open, data)), design).fit()
