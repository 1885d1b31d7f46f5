"""A trained model."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from lcp_core.datasets.frames import Frame, frame_like
from lcp_core.datasets.reader import DatasetReader, languages_of
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError, first_few
from lcp_core.matrix import Matrix
from lcp_core.models.columns import OwnColumn, encode_columns
from lcp_core.models.compatibility import plan_for, trained_languages
from lcp_core.models.examples import LabelledData
from lcp_core.models.explaining import Explainer
from lcp_core.models.file import Contents, Manifest, read_model, write_model
from lcp_core.models.heads import Heads, Predictions
from lcp_core.models.intervals import Calibration, unknown_share
from lcp_core.models.outcome import Outcome
from lcp_core.models.shipped import check_licences, default_model, locate_model
from lcp_core.planning.batch import Run, States
from lcp_core.planning.plan import Plan
from lcp_core.planning.selection import FeatureSpec
from lcp_core.provenance import provenance
from lcp_core.store import FeatureStore

Chunks = Iterator[tuple[Rows, Matrix]]


class Model:
    """A regressor and the features it was trained on. `train` and `load_model` make one.

    Its methods take rows as `FeatureStore.matrix` does, and answer with the same kind of frame.

    Examples
    --------
    >>> from lcp_core import train
    >>> train("sample", features="length,wordfreq", regressor="ridge")
    <Model: ridge on length, wordfreq; trained on 30 rows of sample (en)>
    """

    def __init__(
        self,
        manifest: Manifest,
        states: States,
        heads: Heads,
        store: FeatureStore,
        typical: Matrix,
        calibration: Calibration | None,
    ) -> None:
        # First, so that a worker loads the store's plugins before it meets their regressors.
        self.store = store
        self.manifest, self.states, self.heads = manifest, states, heads
        self._typical, self._calibration = typical, calibration
        self.own_columns = [OwnColumn(*item) for item in manifest["own_columns"].items()]

    def __repr__(self) -> str:
        about = self.manifest["about"]
        languages = ", ".join(trained_languages(self.manifest)) or "any language"
        return (
            f"<Model: {self.heads.main.name} on {first_few(self.features)}; trained on "
            f"{about['rows']:,} rows of {first_few(about['datasets'])} ({languages})>"
        )

    @property
    def features(self) -> list[str]:
        """Its features, written as for `-f`."""
        return [*self.manifest["features"], *map(str, self.own_columns)]

    @property
    def mark_threshold(self) -> float | None:
        """The score from which `mark` marks a word. An older model file has none."""
        return self.manifest["mark_threshold"]

    def predict(
        self,
        rows: Any,
        *,
        threshold: float | None = None,
        interval: float | None = None,
        probability: bool = False,
    ) -> Frame:
        """Score rows.

        Parameters
        ----------
        rows
            The targets to score, with any column that the model was given as a feature.
        threshold
            Give the `label` 1 to scores of at least this.
        interval
            Add `low` and `high`, which hold the true label for this share of rows.
        probability
            Add `probability`, the chance of the label 1, from a model with classes.

        Returns
        -------
        DataFrame
            A `score` for each row and, from a model with classes or a `threshold`, a `label`.

        Examples
        --------
        >>> scores = load_model().predict(["house", "obsequious"], interval=0.9)
        >>> list(scores), bool(scores["score"][0] < scores["score"][1])
        (['score', 'low', 'high'], True)
        """
        return frame_like(
            rows, self.stream(self.store.open(rows), threshold, interval, probability)
        )

    def explain(self, rows: Any) -> Frame:
        """Give each feature's share of each score.

        Parameters
        ----------
        rows
            The targets to score.

        Returns
        -------
        DataFrame
            `score`, `base` and a column for each feature. The features' columns and `base` add up
            to the score as it was before it was clipped to the training labels' range.

        Examples
        --------
        >>> from lcp_core import train
        >>> list(train("sample", features="length,wordfreq").explain(["writ"]))
        ['score', 'base', 'length', 'wordfreq']
        """
        return frame_like(rows, self.explanations(self.store.open(rows)))

    def evaluate(
        self,
        rows: Any,
        *,
        threshold: float | None = None,
        by: str | None = None,
        group: str | None = None,
    ) -> dict[str, Any]:
        """Judge the model on labelled rows.

        Parameters
        ----------
        rows
            Labelled rows.
        threshold
            Give the label 1 to scores of at least this.
        by
            A column, for each of whose values the metrics are also given, under `groups`.
        group
            The column whose values the intervals resample. By default, the target.

        Returns
        -------
        dict
            What `lcp-features evaluate --json` prints.

        Examples
        --------
        >>> load_model().evaluate("sample")["rows"]
        30
        """
        return self.outcome([self.store.open(rows)], group).classified(threshold).summary(by)

    def matrix(self, rows: Any) -> Frame:
        """Compute the model's features, the fitted ones included.

        Parameters
        ----------
        rows
            The targets to describe.

        Returns
        -------
        DataFrame

        Examples
        --------
        >>> float(load_model().matrix(["writ"])["length_chars"][0])
        4.0
        """
        data = self.store.open(rows)
        plan = self.plan(data.languages)
        chunks = self.feature_stream(data, plan)
        return frame_like(rows, chunks, lambda: provenance(plan, self.store.orchestrator))

    def save(self, path: str | Path) -> None:
        """Write a file for `load_model` and `-m`.

        Parameters
        ----------
        path
            The file to write.

        Examples
        --------
        >>> load_model().save("copy.lcp")
        """
        contents = Contents(
            self.manifest, self.states, self.heads, self._typical, self._calibration
        )
        write_model(Path(path), contents)

    # What follows is for the package's own modules, and is no part of its API.

    def plan(self, languages: Sequence[str] = ()) -> Plan:
        """Its features, bound to the store's lexicons as they are now."""
        return plan_for(self.manifest, self.store, languages)

    def inputs(self, plan: Plan, rows: Rows, own: Matrix | None = None) -> Matrix:
        """The regressor's columns for rows in memory. `own` holds those of `own_columns`."""
        if self.own_columns and not own:
            headers = ", ".join(f"'{column.header}'" for column in self.own_columns)
            raise LcpError(f"the model needs a table with the column {headers}. Use `predict`.")
        matrix = self.store.orchestrator.matrix(plan, rows, Run(self.states))
        return self._trained_columns(matrix | (own or {}), len(rows))

    def feature_stream(self, data: DatasetReader, plan: Plan) -> Chunks:
        """Chunks with all the columns of its features."""
        for rows, matrix in self.store.orchestrator.stream(data, plan, Run(self.states)):
            yield rows, matrix | encode_columns(self.own_columns, data, rows)

    def stream(
        self,
        data: DatasetReader,
        threshold: float | None = None,
        interval: float | None = None,
        probability: bool = False,
    ) -> Chunks:
        """Chunks with the columns of `predict`."""
        plan = self.plan(data.languages)
        for rows, matrix in self.feature_stream(data, plan):
            inputs = self._trained_columns(matrix, len(rows))
            yield rows, self.predictions(plan, inputs, threshold, interval, probability)

    def predictions(
        self,
        plan: Plan,
        inputs: Matrix,
        threshold: float | None = None,
        interval: float | None = None,
        probability: bool = False,
    ) -> Matrix:
        predicted = self.heads.predict(inputs)
        columns = as_columns(predicted.cut_at(threshold))
        if probability:
            if predicted.probabilities is None:
                raise LcpError("only a model trained on labels of 0 and 1 gives a probability.")
            columns["probability"] = predicted.probabilities
        if interval is not None:
            if self._calibration is None:
                raise LcpError(
                    "the model holds no held-out errors, which intervals need: it is from an older "
                    "release, or was trained without them. Train it again."
                )
            scores, unknown = predicted.scores, unknown_share(inputs, plan)
            reach = self._calibration.reach(interval, scores, unknown)
            columns["low"] = np.maximum(scores - reach, self.heads.lowest)
            columns["high"] = np.minimum(scores + reach, self.heads.highest)
        return columns

    def explanations(self, data: DatasetReader) -> Chunks:
        """Chunks with the columns of `explain`."""
        plan = self.plan(data.languages)
        explainer = self.explainer()
        for rows, matrix in self.feature_stream(data, plan):
            yield rows, explainer.columns(self._trained_columns(matrix, len(rows)))

    @property
    def typical(self) -> Matrix:
        """A row like its training rows. An older file has none, so that one's is all unknown."""
        return self._trained_columns(self._typical, 1)

    def explainer(self) -> Explainer:
        return Explainer(self.heads, self.columns_by_feature(), self.typical)

    def columns_by_feature(self) -> dict[str, list[str]]:
        """The regressor's columns under each feature's name. The parts of a phrase go together."""
        found: dict[str, list[str]] = {}
        for described in self.manifest["about"]["provenance"]["features"]:
            if names := [name for name in described["columns"] if name in self.manifest["columns"]]:
                found.setdefault(FeatureSpec.parse(described["feature"]).name, []).extend(names)
        return found | {str(column): column.names for column in self.own_columns}

    def outcome(self, datasets: Sequence[DatasetReader], group: str | None = None) -> Outcome:
        plan = self.plan(languages_of(datasets))
        data = LabelledData(datasets, needs_context=plan.needs_context, group=group)
        inputs = self.inputs(plan, data.examples.rows, data.encode(self.own_columns))
        return Outcome(data, self.heads.predict(inputs))

    def _trained_columns(self, matrix: Matrix, count: int) -> Matrix:
        """Those of a feature that was skipped, or does not serve the language, are unknown."""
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
    source: str | Path | None = None,
    *,
    store: FeatureStore | None = None,
    trust: Sequence[str] = (),
) -> Model:
    """Open a model file, or a shipped model by name.

    Parameters
    ----------
    source
        A path or a name. By default, the model that `predict` takes for the store's language.
    store
        Where features come from. By default, a new `FeatureStore`.
    trust
        Types that may be loaded from a scikit-learn model, beyond those that skops holds safe.

    Returns
    -------
    Model

    Examples
    --------
    >>> "wordfreq" in load_model("complex").features
    True
    """
    store = store or FeatureStore()
    source = source or default_model(store, "predict")
    contents = read_model(locate_model(source, store), store.registry, trust)
    check_licences(contents.manifest["about"], source, store)
    manifest, states, heads, typical, calibration = contents
    return Model(manifest, states, heads, store, typical, calibration)


def model_for(
    given: Model | str | Path | None,
    datasets: Sequence[DatasetReader],
    store: FeatureStore,
    trust: Sequence[str] = (),
) -> Model:
    """The one that was given, or else the default for the datasets' languages."""
    if isinstance(given, Model):
        return given
    source = given or default_model(store, "predict", languages_of(datasets))
    return load_model(source, store=store, trust=trust)


def store_for(store: FeatureStore | None, *models: object) -> FeatureStore:
    """The one that was given, or else a model's own, or else a new one."""
    own = (model.store for model in models if isinstance(model, Model))
    return store or next(own, None) or FeatureStore()
