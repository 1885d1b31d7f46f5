"""A trained model, and a model made ready for the data at hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lcp_core.datasets.labels import read_labelled
from lcp_core.datasets.reader import DatasetReader
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError, warn
from lcp_core.host import Host, row_index
from lcp_core.matrix import Matrix, concatenate
from lcp_core.models.file import Trained, load_trained, save_trained
from lcp_core.models.metrics import Outcome, Predictions
from lcp_core.orchestrator import Run
from lcp_core.planning.plan import Plan
from lcp_core.planning.selection import FeatureSpec
from lcp_core.store import FeatureStore, host_of

if TYPE_CHECKING:
    import pandas as pd


class Scorer:
    """A model with its features bound in one home."""

    def __init__(self, trained: Trained, host: Host, languages: Sequence[str] = ()) -> None:
        self.trained, self.host = trained, host
        self.plan = host.plan(list(trained.fingerprints), languages, trained.parameters)
        _check_fit(trained, self.plan)

    def run(self) -> Run:
        return Run(self.trained.states)

    def inputs(self, matrix: Matrix) -> Matrix:
        """The regressor's columns. Those of a skipped feature are unknown."""
        count = len(next(iter(matrix.values())))
        return {
            name: matrix[name]
            if name in matrix
            else np.full((count, width) if width else count, np.nan)
            for name, width in self.trained.columns.items()
        }

    def matrix(self, rows: Rows) -> Matrix:
        return self.inputs(self.host.matrix(self.plan, rows, self.run()))

    def stream(
        self, data: DatasetReader, threshold: float | None = None
    ) -> Iterator[tuple[Rows, Matrix]]:
        """Chunks with the columns `score` and, for a model with classes, `label`."""
        for rows, matrix in self.host.stream(data, self.plan, self.run()):
            yield (
                rows,
                as_columns(self.trained.heads.predict(self.inputs(matrix)).cut_at(threshold)),
            )

    def outcome(self, datasets: Sequence[DatasetReader]) -> Outcome:
        gold = read_labelled(datasets, needs_context=self.plan.needs_context)
        return Outcome(gold, self.trained.heads.predict(self.matrix(gold.rows)))


def as_columns(predicted: Predictions) -> Matrix:
    labels = {} if predicted.classes is None else {"label": predicted.classes}
    return {"score": predicted.scores, **labels}


class Model:
    """A regressor with the features that it was trained on. `train` and `load_model` make one."""

    def __init__(self, trained: Trained, host: Host) -> None:
        self._trained, self._host = trained, host

    @property
    def features(self) -> list[str]:
        return list(self._trained.fingerprints)

    def predict(self, rows: Any, *, threshold: float | None = None) -> pd.DataFrame:
        """A `score` for each row and, from a model with classes or a `threshold`, a `label`."""
        import pandas as pd

        data = self._host.open(rows)
        chunks = list(Scorer(self._trained, self._host, data.languages).stream(data, threshold))
        index = row_index(rows, [id for chunk, _ in chunks for id in chunk.ids])
        return pd.DataFrame(concatenate([columns for _, columns in chunks]), index)

    def evaluate(self, rows: Any, *, threshold: float | None = None) -> dict[str, Any]:
        """The metrics that `lcp-features evaluate --json` prints."""
        data = self._host.open(rows)
        scorer = Scorer(self._trained, self._host, data.languages)
        return scorer.outcome([data]).classified(threshold).summary(intervals=True)

    def matrix(self, rows: Any) -> pd.DataFrame:
        """The model's features, the fitted ones included."""
        data = self._host.open(rows)
        scorer = Scorer(self._trained, self._host, data.languages)
        return self._host.frame(rows, data, scorer.plan, scorer.run())

    def save(self, path: str | Path) -> None:
        save_trained(self._trained, Path(path))


def load_model(
    source: str | Path = "complex", *, store: FeatureStore | None = None, trust: Sequence[str] = ()
) -> Model:
    """Open a model file, or a shipped model by name. `trust` names types that skops may load."""
    host = host_of(store)
    return Model(load_trained(source, host, trust), host)


def trained_of(model: Model) -> tuple[Trained, Host]:
    return model._trained, model._host


def _check_fit(trained: Trained, plan: Plan) -> None:
    now = {str(member.spec): member.fingerprints() for member in plan.members}
    changed = dict.fromkeys(
        FeatureSpec.parse(feature).name
        for feature, fingerprints in now.items()
        for language, fingerprint in fingerprints.items()
        if trained.fingerprints.get(feature, {}).get(language, fingerprint) != fingerprint
    )
    if changed:
        warn(
            f"these features have changed since the model was trained: {', '.join(changed)}. "
            "Its scores may be off; train it again."
        )
    learned = {language for own in trained.fingerprints.values() for language in own}
    if others := sorted({language for own in now.values() for language in own} - learned):
        warn(f"the model was trained on {', '.join(sorted(learned))}, not on {', '.join(others)}.")
    widths = {name: column.width for name, column in plan.columns.items()}
    skipped = tuple(f"{name}_" for name in plan.skipped)
    missing = [
        name
        for name, width in trained.columns.items()
        if (widths[name] != width if name in widths else not name.startswith(skipped))
    ]
    if missing:
        raise LcpError(
            f"the model needs columns that its features no longer give: {', '.join(missing)}. "
            "Restore the plugin or lexicon that it was trained with, or train it again."
        )
