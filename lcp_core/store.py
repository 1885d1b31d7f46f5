"""`FeatureStore`: a home, its plugins and its cache. The library, commands and server use it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lcp_core.building import fill_cache
from lcp_core.datasets.frames import frame_like
from lcp_core.datasets.labels import read_labelled
from lcp_core.datasets.reader import DatasetReader, languages_of
from lcp_core.errors import LcpError
from lcp_core.language.codes import ENGLISH, language_code
from lcp_core.lexicons.store import LexiconStore
from lcp_core.orchestrator import Orchestrator, Run
from lcp_core.planning.planner import Planner
from lcp_core.planning.selection import DEFAULT_FEATURES, Wanted
from lcp_core.provenance import provenance
from lcp_core.registry import Registry
from lcp_core.settings import Settings, load_settings, nest_parameters
from lcp_core.tables.options import ReadOptions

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
        commercial: bool | None = None,
        _settings: Settings | None = None,
    ) -> None:
        settings = _settings or load_settings()
        self._home = Path(home).expanduser().absolute() if home else settings.home
        if self.home.exists() and not self.home.is_dir():
            raise LcpError(f"the home {self.home} is a file. It must be a folder.")
        self.language = language_code(language) if language else None
        self.commercial = settings.commercial if commercial is None else commercial
        # The four parts below are for the package's own modules, and are no part of its API.
        extra = [Path(p).absolute() if isinstance(p, str | Path) else p for p in plugins]
        extra = [*(path for path in settings.plugins if path not in extra), *extra]
        self.registry = Registry(extra, [*settings.blocked, *block])
        self.lexicon_store = LexiconStore(self.home, self.registry, commercial=self.commercial)
        self.planner = Planner(
            self.home,
            self.registry,
            self.lexicon_store,
            language=self.language or ENGLISH,
            configured=settings.parameters,
            given=nest_parameters(dict(parameters or {})),
            skip_unavailable=skip_unavailable,
        )
        folder = None
        if cache is True:
            folder = settings.cache_dir or self.home / "features"
        elif cache:
            folder = Path(cache).expanduser().absolute()
        self.orchestrator = Orchestrator(self.home, folder, progress=progress)

    @property
    def home(self) -> Path:
        return self._home

    @property
    def default_features(self) -> str:
        """The set that is used where no features are named."""
        return "default_open" if self.commercial else DEFAULT_FEATURES

    def open(self, source: Any, options: ReadOptions | None = None) -> DatasetReader:
        """For the package's own modules: a dataset that is read chunk by chunk."""
        if isinstance(source, DatasetReader):
            return source
        return DatasetReader(
            source, self.registry, self.home, self.language, options, commercial=self.commercial
        )

    def matrix(self, rows: Any, features: Wanted | None = None) -> pd.DataFrame:
        """One row of numbers per input row, under a DataFrame's own index or else the ids."""
        data = self.open(rows)
        plan = self.planner.plan(self._or_default(features), data.languages)
        frame = frame_like(rows, self.orchestrator.stream(data, plan, Run()))
        frame.attrs["provenance"] = provenance(plan, self.orchestrator)
        return frame

    def build(self, rows: Any = None, features: Wanted | None = None) -> pd.DataFrame:
        """Load lexicons and models and fill the cache. Gives hits, misses, time and coverage."""
        import pandas as pd

        datasets = [] if rows is None else [self.open(rows)]
        plan = self.planner.plan(self._or_default(features), languages_of(datasets))
        return pd.DataFrame(fill_cache(self.orchestrator, plan, datasets)).set_index("feature")

    def read(
        self,
        source: Any,
        *,
        labels: bool = False,
        format: str | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        decimal: str | None = None,
        sheet: str | None = None,
        skip_bad_rows: bool = False,
    ) -> pd.DataFrame:
        """A dataset as a clean DataFrame; with `labels`, `complexity` and `label` are numbers."""
        import pandas as pd

        data = self.open(
            source, ReadOptions(format, encoding, columns or {}, decimal, sheet, skip_bad_rows)
        )
        labelled = read_labelled([data], needs_context=False) if labels else None
        rows = labelled.rows if labelled else data.read(needs_context=False)
        starts, ends = (pd.array([s and s[end] for s in rows.spans], "Int64") for end in (0, 1))
        table: dict[str, Any] = {"id": rows.ids, "sentence": rows.sentences, "token": rows.targets}
        table |= {"start": starts, "end": ends, "language": rows.languages}
        others = {name: cells.values() for name, cells in rows.fields.items() if name not in table}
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
        sheet: str | None = None,
        skip_bad_rows: bool = False,
    ) -> dict[str, Any]:
        """Make a table, or a corpus's counts, a feature; or replace the catalogue's lexicon."""
        about = self.lexicon_store.add(
            name,
            source,
            corpus=corpus,
            language=self.language,
            options=ReadOptions(None, encoding, columns or {}, decimal, sheet, skip_bad_rows),
            counts=counts,
            licence=licence,
            citation=citation,
        )
        return asdict(about)

    def lexicon(self, name: str) -> pd.DataFrame:
        import pandas as pd

        stored = self.lexicon_store.get(name)
        entries = stored.entries()
        words = pd.Index([word for word, _ in entries], name="word")
        return pd.DataFrame([values for _, values in entries], words, list(stored.columns))

    def _or_default(self, features: Wanted | None) -> Wanted:
        return self.default_features if features is None else features
