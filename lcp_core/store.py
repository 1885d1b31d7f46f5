"""`FeatureStore`: the host as Python users see it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lcp_core.datasets.labels import read_labelled
from lcp_core.datasets.reader import ReadOptions
from lcp_core.host import Host
from lcp_core.orchestrator import Run
from lcp_core.planning.selection import DEFAULT_FEATURES, Wanted

if TYPE_CHECKING:
    import pandas as pd


class FeatureStore:
    """Computes features, and keeps them for the next run and the next dataset.

    `rows`, wherever it is taken, is a DataFrame, a list of dicts, of (sentence, token) pairs or of
    words, the path of a table, or the name of a dataset.
    """

    def __init__(
        self,
        home: str | Path | None = None,
        *,
        parameters: Mapping[str, Any] | None = None,
        language: str | None = None,
        skip_unavailable: bool = False,
        plugins: Iterable[object] = (),
        block: Iterable[str] = (),
        cache: bool | str | Path = True,
        progress: bool = False,
    ) -> None:
        self._host = Host(
            home,
            parameters=parameters,
            language=language,
            skip_unavailable=skip_unavailable,
            plugins=plugins,
            block=block,
            cache=cache,
            progress=progress,
        )

    @property
    def home(self) -> Path:
        return self._host.home

    def matrix(self, rows: Any, features: Wanted = DEFAULT_FEATURES) -> pd.DataFrame:
        """One row of numbers per input row, under a DataFrame's own index or else the ids."""
        data = self._host.open(rows)
        return self._host.frame(rows, data, self._host.plan(features, data.languages), Run())

    def build(self, rows: Any = None, features: Wanted = DEFAULT_FEATURES) -> pd.DataFrame:
        """Load lexicons and models and fill the cache. Gives hits, misses, time and coverage."""
        import pandas as pd

        report = self._host.build([] if rows is None else [self._host.open(rows)], features)
        return pd.DataFrame(report).set_index("feature")

    def read(
        self,
        source: Any,
        *,
        labels: bool = False,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        decimal: str | None = None,
    ) -> pd.DataFrame:
        """A dataset as a clean DataFrame; with `labels`, `complexity` and `label` are numbers."""
        import pandas as pd

        data = self._host.open(source, ReadOptions(format, encoding, columns or {}, decimal))
        labelled = read_labelled([data], needs_context=False) if labels else None
        rows = labelled.rows if labelled else data.read(needs_context=False)
        starts, ends = (pd.array([s and s[end] for s in rows.spans], "Int64") for end in (0, 1))
        table: dict[str, Any] = {"id": rows.ids, "sentence": rows.sentences, "token": rows.targets}
        table |= {"start": starts, "end": ends, "language": rows.languages}
        others = {name: cells for name, cells in rows.fields.items() if name not in table}
        if labelled:
            numbers = {"complexity": labelled.scores, "label": labelled.classes}
            others = {name: cells for name, cells in others.items() if name not in numbers}
            table |= {name: values for name, values in numbers.items() if values is not None}
        return pd.DataFrame(table | others)

    def add_lexicon(
        self,
        name: str,
        source: Any,
        *,
        corpus: bool = False,
        columns: Mapping[str, str] | None = None,
        counts: Sequence[str] = (),
        encoding: str | None = None,
        decimal: str | None = None,
        licence: str = "not stated",
        citation: str = "",
    ) -> dict[str, Any]:
        """Make a table, or a corpus's counts, a feature; or replace the catalogue's lexicon."""
        about = self._host.lexicon_store.add(
            name,
            source,
            corpus=corpus,
            language=self._host.language,
            columns=columns,
            counts=counts,
            encoding=encoding,
            decimal=decimal,
            licence=licence,
            citation=citation,
        )
        return asdict(about)


def host_of(store: FeatureStore | None) -> Host:
    return store._host if store else Host()
