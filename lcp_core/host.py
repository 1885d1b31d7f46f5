"""The host: a home, its plugins and its cache. The library, commands and server all use it."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from lcp_core._utils.progress import progress_bar
from lcp_core.datasets.reader import CHUNK_ROWS, DatasetReader, ReadOptions
from lcp_core.datasets.rows import Rows
from lcp_core.errors import LcpError
from lcp_core.language.codes import ENGLISH, language_code
from lcp_core.lexicons.store import LexiconStore
from lcp_core.matrix import Matrix, concatenate, to_frame
from lcp_core.orchestrator import Orchestrator, Run
from lcp_core.planning.binding import Binder, BoundFeature
from lcp_core.planning.plan import Plan, make_plan
from lcp_core.planning.selection import FeatureSpec, Wanted, select
from lcp_core.provenance import provenance
from lcp_core.registry import Registry
from lcp_core.settings import Parameters, Settings, load_settings, nest_parameters

if TYPE_CHECKING:
    import pandas as pd


class Host:
    """Takes `FeatureStore`'s arguments, and `settings` in place of the environment's."""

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
        settings: Settings | None = None,
    ) -> None:
        settings = settings or load_settings()
        self.home = Path(home).expanduser().absolute() if home else settings.home
        if self.home.exists() and not self.home.is_dir():
            raise LcpError(f"the home {self.home} is a file. It must be a folder.")
        self.language = language_code(language) if language else None
        self.skip_unavailable = skip_unavailable
        extra = [Path(p).absolute() if isinstance(p, str | Path) else p for p in plugins]
        extra = [*(path for path in settings.plugins if path not in extra), *extra]
        self.registry = Registry(extra, [*settings.blocked, *block])
        self.lexicon_store = LexiconStore(self.home, self.registry)
        folder = None
        if cache is True:
            folder = settings.cache_dir or self.home / "features"
        elif cache:
            folder = Path(cache).expanduser().absolute()
        self.orchestrator = Orchestrator(self.home, folder, progress=progress)
        self._configured = settings.parameters
        self._given = nest_parameters(dict(parameters or {}))
        self._planned: set[str] = set()
        self._planning = threading.Lock()

    def open(self, source: Any, options: ReadOptions | None = None) -> DatasetReader:
        if isinstance(source, DatasetReader):
            return source
        return DatasetReader(source, self.registry, self.home, self.language, options)

    def binder(self, parameters: Parameters | None = None) -> Binder:
        """`parameters` are a model's or a recipe's. Only the caller's own come before them."""
        layers = (self._configured, parameters or {}, self._given)
        return Binder(self.home, self.registry, self.lexicon_store, *layers)

    def rebind(self, spec: str, language: str, parameters: Parameters) -> BoundFeature:
        """Bind a feature as a cache or a client describes it."""
        with self._planning:
            return self.binder(parameters).bind(FeatureSpec.parse(spec), language)

    def select(self, features: Wanted) -> dict[FeatureSpec, bool]:
        return select(features, self.registry, self.lexicon_store.user_names())

    def plan(
        self, features: Wanted, languages: Sequence[str] = (), parameters: Parameters | None = None
    ) -> Plan:
        with self._planning:
            chosen, binder = self.select(features), self.binder(parameters)
            self._planned.update(spec.name for spec in chosen)
            for name in self._given.keys() - self._planned:
                binder.feature(FeatureSpec(name, name))  # a misspelt setting must not pass unseen
            languages = languages or [self.language or ENGLISH]
            return make_plan(chosen, binder, languages, self.skip_unavailable)

    def stream(self, data: DatasetReader, plan: Plan, run: Run) -> Iterator[tuple[Rows, Matrix]]:
        with progress_bar(data.name, shown=self.orchestrator.progress) as bar:
            for rows in data.chunks(needs_context=plan.needs_context):
                yield rows, self.orchestrator.matrix(plan, rows, run)
                bar.update(len(rows))

    def matrix(self, plan: Plan, rows: Rows, run: Run | None = None) -> Matrix:
        """For rows that are already in memory."""
        if len(rows) <= CHUNK_ROWS:
            return self.orchestrator.matrix(plan, rows, run)
        chunks = (
            rows.take(range(at, min(at + CHUNK_ROWS, len(rows))))
            for at in range(0, len(rows), CHUNK_ROWS)
        )
        return concatenate([self.orchestrator.matrix(plan, chunk, run) for chunk in chunks])

    def frame(self, source: Any, data: DatasetReader, plan: Plan, run: Run) -> pd.DataFrame:
        chunks = [(rows.ids, matrix) for rows, matrix in self.stream(data, plan, run)]
        index = row_index(source, [id for ids, _ in chunks for id in ids])
        frame = to_frame(concatenate([matrix for _, matrix in chunks]), index)
        frame.attrs["provenance"] = provenance(plan, self.orchestrator)
        return frame

    def build(self, datasets: Sequence[DatasetReader], features: Wanted) -> list[dict[str, Any]]:
        plan = self.plan(features, languages_of(datasets))
        if not datasets:
            for bound in plan.all_bounds():
                for source in bound.models:
                    source.fetch(self.home)
        # A fitted feature has no values before training, but what it reads is now loaded.
        plan = plan.only([member for member in plan.members if not member.fitted])
        shown = {member.spec.name: member for member in reversed(plan.members)}
        run, total, known = Run(), 0, Counter[str]()
        for data in datasets:
            for rows, matrix in self.stream(data, plan, run):
                total += len(rows)
                for name, member in shown.items():
                    key, column = next(iter(member.columns.items()))
                    known[name] += int(covered(matrix[key], column.unseen).sum())
        return [
            {
                "feature": name,
                "cached": shown[name].feature.cache,
                **asdict(run.tallies[name]),
                "coverage": known[name] / total if total else None,
            }
            for name in dict.fromkeys(member.spec.name for member in plan.members)
        ]


def covered(values: Any, unseen: float | None) -> Any:
    """Which rows a resource has something to say about."""
    first = values if values.ndim == 1 else values[:, 0]
    return ~np.isnan(first) & (first != unseen)


def languages_of(datasets: Sequence[DatasetReader]) -> list[str]:
    return sorted({language for data in datasets for language in data.languages})


def row_index(source: Any, ids: list[str]) -> pd.Index[Any]:
    import pandas as pd

    if isinstance(source, pd.DataFrame | pd.Series):
        return source.index.copy()
    return pd.Index(ids, name="id") if isinstance(source, str | Path) else pd.RangeIndex(len(ids))
