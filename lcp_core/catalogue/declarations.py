"""What plugins declare besides features. Each is plain data, and opens no file."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from importlib import metadata
from pathlib import Path
from typing import Any

from lcp_core.errors import UnavailableError
from lcp_core.language.codes import ENGLISH

Entry = tuple[str, Sequence[Any]]
"""A word, and a JSON value for each column of its lexicon."""


@dataclass(frozen=True)
class Download:
    """A published file. `path` is its place in a mirror and in the home's downloads."""

    path: str
    url: str
    sha256: str


@dataclass(frozen=True)
class PackageFile:
    """A file or folder inside an installed distribution, found without importing it."""

    package: str
    path: str

    def locate(self) -> Path:
        try:
            path = Path(str(metadata.distribution(self.package).locate_file(self.path)))
            if path.exists():
                return path
        except metadata.PackageNotFoundError:
            pass
        raise UnavailableError(
            f"no installed package '{self.package}' holds {self.path}. "
            "Reinstall lcp-features, which pins the release that does."
        )


@dataclass(frozen=True)
class Lexicon:
    """A table of words, loaded into SQLite the first time a feature needs it."""

    name: str
    files: Sequence[Download | PackageFile | Path]
    #: Our name for each column, and its header in the file. Several headers are summed.
    columns: Mapping[str, str | Sequence[str]]
    _: KW_ONLY
    licence: str
    citation: str
    #: Whether its licence allows commercial use.
    commercial: bool = False
    #: The columns that hold counts. Rows for one word add up there, and are averaged elsewhere.
    counts: Sequence[str] = ()
    #: Reads files that are not ordinary tables. It yields each word once, and may leave out
    #: the last columns for users' replacements to fill.
    read: Callable[[Sequence[Path]], Iterable[Entry]] | None = None
    #: False where entries hold more than numbers, so that no user's table could stand in.
    replaceable: bool = True
    language: str = ENGLISH
    #: Raise it when `read` changes, so that homes load the lexicon again.
    version: int = 1


@dataclass(frozen=True)
class FeatureSet:
    name: str
    description: str
    #: Features and other sets, written as for `-f`.
    features: Sequence[str]


@dataclass(frozen=True)
class Layout:
    """A dataset format that has no header."""

    name: str
    description: str
    #: The field in each position, or None for a column to ignore. The last may be absent.
    fields: Sequence[str | None]
    #: Whether a row's cells look like this format.
    matches: Callable[[Sequence[str]], bool]
    _: KW_ONLY
    #: For a format whose rows are not yet a dataset's. It takes the rows' cells and the dataset's
    #: `companions`, and yields a dictionary of columns for each target. `fields` is then not used.
    read: (
        Callable[[Iterable[Sequence[str]], Sequence[Path]], Iterable[Mapping[str, Any]]] | None
    ) = None


@dataclass(frozen=True)
class Dataset:
    name: str
    file: Download | Path
    _: KW_ONLY
    licence: str
    citation: str
    #: Whether its licence allows commercial use.
    commercial: bool = False
    layout: str | None = None
    #: Further files for its layout's `read`, such as the official splits.
    companions: Sequence[Download | Path] = ()
    language: str = ENGLISH
    #: Results on this dataset: system, then metric, then value.
    published: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Experiment:
    """One model that `reproduce` trains and tests. What is left out comes from the recipe."""

    name: str
    train: Sequence[str]
    test: str
    _: KW_ONLY
    features: Sequence[str] | None = None
    regressor: str | None = None
    published: Mapping[str, Mapping[str, float]] = field(default_factory=dict)


@dataclass(frozen=True)
class Recipe:
    """Features and a regressor that belong together."""

    name: str
    description: str
    features: Sequence[str]
    regressor: str
    _: KW_ONLY
    #: Shell-style patterns for the columns to train on.
    columns: Sequence[str] = ("*",)
    parameters: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: Regressor name, then option, then value.
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    #: The first gives the headline figures.
    experiments: Sequence[Experiment] = ()
    #: Where the recipe departs from the system that it reproduces.
    substitutions: Sequence[str] = ()
    #: Give each dataset's scores the same mean and spread before training.
    standardise: bool = False
    #: The score from which `mark` marks a word, kept in the model file.
    mark_threshold: float | None = None
    #: How many of five folds are held out in turn to calibrate intervals. None chooses by size.
    calibration_folds: int | None = None


@dataclass(frozen=True)
class ShippedModel:
    """A model file that `-m NAME` finds."""

    name: str
    path: Path
    _: KW_ONLY
    description: str = ""
    #: The languages that it is meant for, or None for any.
    languages: Sequence[str] | None = (ENGLISH,)
    #: The commands, `predict` or `mark`, that may take it when no model is named.
    default_for: Sequence[str] = ()
    #: Of the models that could be the default, the one with the highest is taken.
    priority: int = 0
    licence: str = "not stated"
    #: Whether all that it reads, and was trained on, allows commercial use.
    commercial: bool = False
