"""`FeatureStore`: a home, its plugins and its cache. Everything else goes through it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

from lcp_core.building import fill_cache
from lcp_core.datasets.frames import Frame, clean_frame, frame_like
from lcp_core.datasets.reader import DatasetReader, languages_of
from lcp_core.errors import LcpError
from lcp_core.language.codes import ENGLISH, language_code
from lcp_core.lexicons.store import LexiconStore
from lcp_core.orchestrator import Orchestrator
from lcp_core.planning.batch import Run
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

    `rows`, wherever it is taken, is a frame of pandas, polars or Arrow, a dictionary of columns,
    a list of dictionaries, of (sentence, token) pairs or of words, the path of a table, or the
    name of a dataset. `features` is written as for `-f`, or is a list that may hold objects.

    Parameters
    ----------
    home
        Where lexicons and the cache live. By default `LCP_HOME`, the configured folder, or the
        user's cache folder.
    parameters
        Features' parameters, as `{"cloze_bert.model": "..."}`.
    language
        The language of all rows. By default the data's own, and else English.
    skip_unavailable
        Leave out, with a warning, the features whose lexicon or model cannot be had.
    plugins
        Paths of loose plugins, or modules, beside those that are installed.
    block
        Names of plugins not to load.
    cache
        A folder for the feature cache, or False for none.
    progress
        Show progress bars on standard error.
    commercial
        Refuse what is not known to allow commercial use. By default as `LCP_COMMERCIAL` says.

    Examples
    --------
    >>> from lcp_core import FeatureStore
    >>> FeatureStore().matrix(["river", "writ"], "length")["length_chars"].tolist()
    [5.0, 4.0]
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
        given = [Path(p).absolute() if isinstance(p, str | Path) else p for p in plugins]
        blocked, nested = list(block), nest_parameters(dict(parameters or {}))
        folder = settings.cache_dir or self.home / "features"
        if not isinstance(cache, bool):
            folder = Path(cache).expanduser().absolute()
        self._arguments: dict[str, Any] = {
            "home": self.home,
            "parameters": nested,
            "language": language,
            "skip_unavailable": skip_unavailable,
            "plugins": given,
            "block": blocked,
            "cache": cache and folder,
            "progress": progress,
            "commercial": commercial,
            "_settings": settings,
        }
        # The four parts below are for the package's own modules, and are no part of its API.
        configured = [path for path in settings.plugins if path not in given]
        self.registry = Registry([*configured, *given], [*settings.blocked, *blocked])
        self.lexicon_store = LexiconStore(self.home, self.registry, commercial=self.commercial)
        self.planner = Planner(
            self.home,
            self.registry,
            self.lexicon_store,
            language=self.language or ENGLISH,
            configured=settings.parameters,
            given=nested,
            skip_unavailable=skip_unavailable,
        )
        self.orchestrator = Orchestrator(self.home, folder if cache else None, progress=progress)

    @property
    def home(self) -> Path:
        """Where lexicons and the cache live."""
        return self._home

    @property
    def default_features(self) -> str:
        """The set that is used where no features are named."""
        return "default_open" if self.commercial else DEFAULT_FEATURES

    def matrix(self, rows: Any, features: Wanted | None = None) -> Frame:
        """The features of each row.

        Parameters
        ----------
        rows
            The targets, with their sentences if a feature reads those.
        features
            Features and sets. By default the set `default`.

        Returns
        -------
        The same kind of frame as `rows`, and else pandas's, under a DataFrame's own index or a
        file's ids. Unknown values are NaN, or null in polars and Arrow.

        Examples
        --------
        >>> rows = [("The court quashed the writ.", "writ")]
        >>> FeatureStore().matrix(rows, "length,sentence_length").to_dict("records")
        [{'length_chars': 4.0, 'length_words': 1.0, 'sentence_length_tokens': 5.0}]
        """
        data = self.open(rows)
        plan = self.planner.plan(self._or_default(features), data.languages)
        chunks = self.orchestrator.stream(data, plan, Run())
        return frame_like(rows, chunks, lambda: provenance(plan, self.orchestrator))

    def build(self, rows: Any = None, features: Wanted | None = None) -> pd.DataFrame:
        """Load lexicons and models, and fill the cache.

        Parameters
        ----------
        rows
            What to compute. With none, only the lexicons and models are made ready.
        features
            Features and sets. By default the set `default`.

        Returns
        -------
        For each feature its hits, misses, seconds and coverage.

        Examples
        --------
        >>> FeatureStore().build(["river", "xqzzvt"], "wordfreq")["coverage"].tolist()
        [0.5]
        """
        datasets = [] if rows is None else [self.open(rows)]
        plan = self.planner.plan(self._or_default(features), languages_of(datasets))
        return _frame(fill_cache(self.orchestrator, plan, datasets), "feature")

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
        """A dataset as a clean DataFrame, which every other call takes as it is.

        Parameters
        ----------
        source
            Anything that `rows` can be.
        labels
            Read `complexity` and `label` as numbers, and refuse a row that lacks them.
        format
            For a file that is not recognised: one of those that `lcp-features datasets` lists.
        columns
            The header that holds a field, as `{"token": "Wort"}`.
        encoding, decimal, sheet
            The text encoding, the decimal mark and the workbook's sheet, where they are in doubt.
        skip_bad_rows
            Leave out the rows that cannot be read, with a warning that counts them.

        Returns
        -------
        The columns `id`, `sentence`, `token`, `start`, `end` and `language`, then the others.

        Examples
        --------
        >>> table = FeatureStore().read([{"Context": "A wide river.", "Word": "river"}])
        >>> table[["token", "start", "end"]].to_numpy().tolist()
        [['river', 7, 12]]
        """
        options = ReadOptions(format, encoding, columns or {}, decimal, sheet, skip_bad_rows)
        return clean_frame(self.open(source, options), labels=labels)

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
        """Make a table of words, in the store's language, a feature.

        Parameters
        ----------
        name
            The feature's name. Under that of a catalogue lexicon, the table replaces that one.
        source
            A path, a frame, a Series indexed by word, `{word: value}`, pairs, or a list of words.
        corpus
            Count the lemmas of a text, a folder or an archive instead.
        columns
            Picks and renames columns, as `{"word": "Item", "age": "Rating.Mean"}`.
        counts
            The columns that hold counts, where an unseen word is 0.
        encoding, decimal, sheet, skip_bad_rows
            As for `read`.
        licence, citation
            For the provenance.

        Returns
        -------
        What the lexicon records about itself.

        Examples
        --------
        >>> store = FeatureStore()
        >>> store.add_lexicon("ours", {"river": 6.4, "writ": 2.1})["entries"]
        2
        >>> store.matrix(["rivers"], "ours")["ours_value"].tolist()
        [6.4]
        """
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

    def remove_lexicon(self, name: str, *, purge: bool = False) -> None:
        """Remove a lexicon that you added.

        Parameters
        ----------
        name
            The lexicon. If it has tables in several languages, the store's language says which.
        purge
            Delete it for good, rather than keep it for `restore_lexicon`.

        Examples
        --------
        >>> store = FeatureStore()
        >>> _ = store.add_lexicon("ours", ["river"])
        >>> store.remove_lexicon("ours")
        >>> "ours" in store.features().index
        False
        """
        self.lexicon_store.remove(name, self.language, purge=purge)

    def restore_lexicon(self, name: str) -> dict[str, Any]:
        """Bring back the table that was last replaced or removed.

        Parameters
        ----------
        name
            The lexicon.

        Returns
        -------
        What that table records about itself.

        Examples
        --------
        >>> store = FeatureStore()
        >>> _ = store.add_lexicon("ours", ["river", "writ"])
        >>> store.remove_lexicon("ours")
        >>> store.restore_lexicon("ours")["entries"]
        2
        """
        return asdict(self.lexicon_store.restore(name, self.language))

    def lexicon(self, name: str) -> pd.DataFrame:
        """A whole lexicon.

        Parameters
        ----------
        name
            One of the catalogue's, or of yours.

        Returns
        -------
        Its columns, indexed by word.

        Examples
        --------
        >>> float(FeatureStore().lexicon("aoa").at["aardvark", "years"])
        9.89
        """
        stored = self.lexicon_store.get(name, self.language)
        entries = [[word, *values] for word, values in stored.entries()]
        return _frame(entries, "word", ["word", *stored.columns])

    def features(self) -> pd.DataFrame:
        """The features, by name.

        Examples
        --------
        >>> FeatureStore().features().at["aoa", "kind"]
        'word'
        """
        from lcp_core.admin import listing

        return _frame(listing.features(self), "name")

    def sets(self) -> pd.DataFrame:
        """The feature sets, by name.

        Examples
        --------
        >>> FeatureStore().sets().at["lexical", "features"][0]
        'default'
        """
        from lcp_core.admin import listing

        return _frame(listing.feature_sets(self), "name")

    def lexicons(self) -> pd.DataFrame:
        """The lexicons, with their licences and whether they are loaded.

        Examples
        --------
        >>> FeatureStore().lexicons().at["cmudict", "licence"]
        'BSD-2-Clause'
        """
        from lcp_core.admin import listing

        return _frame(listing.lexicons(self), "name")

    def datasets(self) -> pd.DataFrame:
        """The datasets that can be named in place of a file.

        Examples
        --------
        >>> FeatureStore().datasets().at["lexcomspal2", "language"]
        'es'
        """
        return _declared(self.registry.datasets, "language", "licence", "commercial", "citation")

    def models(self) -> pd.DataFrame:
        """The shipped models.

        Examples
        --------
        >>> FeatureStore().models().at["complex", "languages"][0]
        'en'
        """
        return _declared(self.registry.models, "description", "languages", "licence", "commercial")

    def open(self, source: Any, options: ReadOptions | None = None) -> DatasetReader:
        """For the package's own modules: a dataset that is read chunk by chunk."""
        if isinstance(source, DatasetReader):
            return source
        return DatasetReader(
            source,
            self.registry,
            self.home,
            self.language,
            options,
            commercial=self.commercial,
            check_language=self.lexicon_store.check_language,
        )

    def __repr__(self) -> str:
        yours = ", ".join(self.lexicon_store.user_names()) or "none"
        return (
            f"<FeatureStore in {self.home}: {len(self.registry.features.items)} features, language "
            f"{self.language or 'by the data'}, your lexicons: {yours}"
            f"{', commercial use only' * self.commercial}>"
        )

    def __getstate__(self) -> dict[str, Any]:
        """A worker opens the same home anew, so no connection or lock has to travel."""
        plugins = [
            _Module(p.__name__) if isinstance(p, ModuleType) else p
            for p in self._arguments["plugins"]
        ]
        shelf = self.registry.features
        given = [f for f in shelf if shelf.owners[f.name] not in self.registry.plugins]
        return {**self._arguments, "plugins": plugins, "features": given}

    def __setstate__(self, state: dict[str, Any]) -> None:
        features = state.pop("features")
        FeatureStore.__init__(self, **state)
        for feature in features:
            self.registry.add_feature(feature, replace=True)

    def _or_default(self, features: Wanted | None) -> Wanted:
        return self.default_features if features is None else features


@dataclass
class _Module:
    """A module cannot be pickled, but this comes back as one."""

    name: str

    def __reduce__(self) -> tuple[Any, ...]:
        return import_module, (self.name,)


def _declared(shelf: Iterable[Any], *keys: str) -> pd.DataFrame:
    columns = ["name", *keys]
    return _frame([[getattr(item, key) for key in columns] for item in shelf], "name", columns)


def _frame(rows: list[Any], index: str, columns: list[str] | None = None) -> pd.DataFrame:
    import pandas as pd

    return pd.DataFrame(rows, columns=columns).set_index(index)
