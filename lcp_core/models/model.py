"""A trained model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lcp_core.datasets.frames import frame_like
from lcp_core.datasets.labels import read_labelled
from lcp_core.datasets.reader import DatasetReader, languages_of
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError, warn
from lcp_core.matrix import Matrix
from lcp_core.models.file import Manifest, read_model, write_model
from lcp_core.models.fitting import Heads
from lcp_core.models.metrics import Outcome, Predictions
from lcp_core.orchestrator import Run, States
from lcp_core.planning.plan import Plan
from lcp_core.planning.selection import FeatureSpec
from lcp_core.provenance import provenance
from lcp_core.store import FeatureStore

if TYPE_CHECKING:
    import pandas as pd


class Model:
    """A regressor and the features it was trained on. `train` and `load_model` make one."""

    def __init__(
        self, manifest: Manifest, states: States, heads: Heads, store: FeatureStore
    ) -> None:
        self.manifest, self.states, self.heads, self.store = manifest, states, heads, store

    @property
    def features(self) -> list[str]:
        return list(self.manifest["features"])

    def predict(self, rows: Any, *, threshold: float | None = None) -> pd.DataFrame:
        """A `score` for each row and, from a model with classes or a `threshold`, a `label`."""
        return frame_like(rows, self.stream(self.store.open(rows), threshold))

    def evaluate(self, rows: Any, *, threshold: float | None = None) -> dict[str, Any]:
        """The metrics that `lcp-features evaluate --json` prints."""
        return self.outcome([self.store.open(rows)]).classified(threshold).summary(intervals=True)

    def matrix(self, rows: Any) -> pd.DataFrame:
        """The model's features, the fitted ones included."""
        data, orchestrator = self.store.open(rows), self.store.orchestrator
        plan = self.plan(data.languages)
        frame = frame_like(rows, orchestrator.stream(data, plan, Run(self.states)))
        frame.attrs["provenance"] = provenance(plan, orchestrator)
        return frame

    def save(self, path: str | Path) -> None:
        write_model(Path(path), self.manifest, self.states, self.heads)

    # What follows is for the package's own modules, and is no part of its API.

    def plan(self, languages: Sequence[str] = ()) -> Plan:
        """Its features, bound to the store's lexicons as they are now."""
        plan = self.store.planner.plan(self.features, languages, self.manifest["parameters"])
        _check_fit(self.manifest, plan)
        return plan

    def inputs(self, plan: Plan, rows: Rows) -> Matrix:
        """The regressor's columns for rows in memory."""
        return self._trained_columns(self.store.orchestrator.matrix(plan, rows, Run(self.states)))

    def stream(
        self, data: DatasetReader, threshold: float | None = None
    ) -> Iterator[tuple[Rows, Matrix]]:
        """Chunks with the columns `score` and, for a model with classes, `label`."""
        plan = self.plan(data.languages)
        for rows, matrix in self.store.orchestrator.stream(data, plan, Run(self.states)):
            predicted = self.heads.predict(self._trained_columns(matrix))
            yield rows, as_columns(predicted.cut_at(threshold))

    def outcome(self, datasets: Sequence[DatasetReader]) -> Outcome:
        plan = self.plan(languages_of(datasets))
        gold = read_labelled(datasets, needs_context=plan.needs_context)
        return Outcome(gold, self.heads.predict(self.inputs(plan, gold.rows)))

    def _trained_columns(self, matrix: Matrix) -> Matrix:
        """Those of a skipped feature are unknown."""
        count = len(next(iter(matrix.values())))
        return {
            name: matrix[name]
            if name in matrix
            else np.full((count, width) if width else count, np.nan)
            for name, width in self.manifest["columns"].items()
        }


def as_columns(predicted: Predictions) -> Matrix:
    labels = {} if predicted.classes is None else {"label": predicted.classes}
    return {"score": predicted.scores, **labels}


def load_model(
    source: str | Path = "complex", *, store: FeatureStore | None = None, trust: Sequence[str] = ()
) -> Model:
    """Open a model file, or a shipped model by name. `trust` names types that skops may load."""
    store = store or FeatureStore()
    return Model(*read_model(source, store.registry, trust), store)


def _check_fit(manifest: Manifest, plan: Plan) -> None:
    now = {str(member.spec): member.fingerprints() for member in plan.members}
    changed = dict.fromkeys(
        FeatureSpec.parse(feature).name
        for feature, fingerprints in now.items()
        for language, fingerprint in fingerprints.items()
        if manifest["features"].get(feature, {}).get(language, fingerprint) != fingerprint
    )
    if changed:
        warn(
            f"these features have changed since the model was trained: {', '.join(changed)}. "
            "Its scores may be off; train it again."
        )
    learned = {language for own in manifest["features"].values() for language in own}
    if others := sorted({language for own in now.values() for language in own} - learned):
        warn(f"the model was trained on {', '.join(sorted(learned))}, not on {', '.join(others)}.")
    widths = {name: column.width for name, column in plan.columns.items()}
    skipped = tuple(f"{name}_" for name in plan.skipped)
    missing = [
        name
        for name, width in manifest["columns"].items()
        if (widths[name] != width if name in widths else not name.startswith(skipped))
    ]
    if missing:
        raise LcpError(
            f"the model needs columns that its features no longer give: {', '.join(missing)}. "
            "Restore the plugin or lexicon that it was trained with, or train it again."
        )
