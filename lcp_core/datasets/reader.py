"""Reading a dataset, chunk by chunk."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lcp_core._utils import limits
from lcp_core._utils.arrays import Distinct, distinct_text, number_array, to_numpy
from lcp_core._utils.files import file_digest
from lcp_core.catalogue.declarations import Dataset, Download
from lcp_core.catalogue.downloads import locate
from lcp_core.datasets import offsets
from lcp_core.datasets.fields import find_fields, sheet_fit
from lcp_core.datasets.objects import name_columns
from lcp_core.datasets.rows import Located, Rows
from lcp_core.datasets.targets import covers, find_target, find_targets
from lcp_core.errors import LcpError, LicenceError, UnavailableError, first_few, warn
from lcp_core.language.codes import ENGLISH, language_code
from lcp_core.language.text import clean_word
from lcp_core.registry import Registry
from lcp_core.tables.cells import Cells, Chunk
from lcp_core.tables.numbers import NumberColumn
from lcp_core.tables.options import ReadOptions
from lcp_core.tables.sources import Purpose, open_table

CHUNK_ROWS = 5000
_LANGUAGE_SAMPLE = 200
_CHUNK_BYTES = 8_000_000
_EMPTY_TARGET = (
    "the target is empty. Fill it in or remove the row. (pandas reads the words `null` and `None` "
    "as empty, unless keep_default_na=False.)"
)


class Oddity:
    """Rows that deserve one warning between them."""

    def __init__(self, message: str) -> None:
        self._message, self._count = message, 0
        self._lines: list[int] = []

    def add(self, lines: list[int]) -> None:
        self._count += len(lines)
        self._lines = [*self._lines, *lines][:5]

    def report(self, source: str) -> None:
        if self._count:
            lines = first_few(self._lines, self._count)
            warn(f"{source}: {self._message.format(f'{self._count:,} row(s) (line {lines})')}")


class DatasetReader:
    """A dataset whose columns are known. `source` is a catalogue name or any table."""

    def __init__(
        self,
        source: Any,
        registry: Registry,
        home: Path,
        language: str | None = None,
        options: ReadOptions | None = None,
        *,
        commercial: bool = False,
        check_language: Callable[[Sequence[str], str], None] | None = None,
    ) -> None:
        self.options = options = options or ReadOptions()
        self.entry: Dataset | None = None
        companions: list[Path] = []
        if isinstance(source, str | Path) and source != "-":
            self.entry, (source, *companions) = _resolve(source, registry, home, commercial)
        if self.entry and not options.format:
            options = replace(options, format=self.entry.layout)
        fit = partial(sheet_fit, layouts=registry.layouts, options=options)
        table, self.bad_rows = open_table(source, Purpose(name_columns, fit), options)
        self.name = self.entry.name if self.entry else table.name
        self.fields = find_fields(table, registry.layouts, options, companions)
        self._default_language = language or (self.entry.language if self.entry else ENGLISH)
        self._rows_name_languages = "language" in self.fields.places and not language
        language_is_known = self._rows_name_languages or self.entry
        self._check_language = None if language_is_known else check_language
        self._offsets = offsets.Offsets()
        self._decimal_marks: dict[str, str | None] = {}
        named = set(self.fields.places.values())
        others = {name: p for p, name in enumerate(self.fields.body.names) if p not in named}
        self.columns = {**others, **self.fields.places}

    @cached_property
    def languages(self) -> list[str]:
        """Known before the first chunk, because they decide the matrix's columns."""
        codes: set[str] = set()
        if self._rows_name_languages:
            for chunk in self.fields.body.chunks(self.bad_rows):
                codes.update(self._languages(chunk).take(self.bad_rows.others(chunk.lines)).items)
        return sorted(codes) or [self._default_language]

    def chunks(self, *, needs_context: bool = True, size: int = CHUNK_ROWS) -> Iterator[Rows]:
        """At least one chunk, so that an empty file still gives its header."""
        lost = Oddity("the target is not in its sentence on {}; context features are NaN there.")
        other = Oddity("the offsets cover other text than the target on {}; they were followed.")
        done = 0
        for chunk in self._resized(size):
            rows = self._rows(chunk, done)
            done += len(chunk.lines)
            if check := self._check_language:
                self._check_language = None
                sentences = distinct_text(rows.cells("sentence").text[:5000]).items[
                    :_LANGUAGE_SAMPLE
                ]
                targets = rows.distinct_targets.items[:_LANGUAGE_SAMPLE]
                check(sentences if any(sentences) else targets, self._default_language)
            if needs_context and None in rows.spans:
                lost.add([n for n, span in zip(rows.lines, rows.spans, strict=True) if not span])
            if needs_context and not self.columns.keys().isdisjoint(offsets.FIELDS):
                found = zip(rows.lines, rows.sentences, rows.spans, rows.targets, strict=True)
                other.add([n for n, text, span, t in found if span and not covers(text, span, t)])
            yield rows
        self.bad_rows.report()
        lost.report(self.name)
        other.report(self.name)

    def read(self, *, needs_context: bool = True) -> Rows:
        return Rows.concatenate(list(self.chunks(needs_context=needs_context)))

    def chosen_columns(self, listed: str) -> list[str]:
        """The names in `Rows.fields` of some comma-separated fields or headers."""
        names = {place: name for name, place in self.columns.items()}
        return [
            name if name in self.columns else names[self.fields.body.place_of(name)]
            for name in filter(None, map(str.strip, listed.split(",")))
        ]

    def decimal_mark(self, name: str) -> str | None:
        """The one that any cell of the whole column shows."""
        if name not in self._decimal_marks:
            column = NumberColumn(name, None)
            for chunk in self.fields.body.chunks(self.bad_rows):
                column.add(chunk.columns[self.columns[name]], chunk.lines)
                if column.mark:
                    break
            self._decimal_marks[name] = column.mark
        return self._decimal_marks[name]

    def _resized(self, size: int) -> Iterator[Chunk]:
        """The table's chunks, cut and joined so that none has more than `size` rows."""
        pieces: list[Chunk] = []
        rows = text_bytes = 0
        for chunk in self.fields.body.chunks(self.bad_rows):
            for start in range(0, len(chunk.lines), size):
                piece = chunk.take(np.arange(start, min(start + size, len(chunk.lines))))
                if rows + len(piece.lines) > size or text_bytes > _CHUNK_BYTES:
                    yield self._joined(pieces)
                    pieces, rows, text_bytes = [], 0, 0
                pieces.append(piece)
                rows += len(piece.lines)
                text_bytes += sum(cells.text.nbytes for cells in piece.columns)
        yield self._joined(pieces)

    def _joined(self, pieces: list[Chunk]) -> Chunk:
        if not pieces:
            return Chunk(np.empty(0, int), [Cells.empty(0) for _ in self.fields.body.header])
        columns = zip(*(piece.columns for piece in pieces), strict=True)
        return Chunk(
            np.concatenate([p.lines for p in pieces]), list(map(Cells.concatenate, columns))
        )

    def _rows(self, chunk: Chunk, done: int) -> Rows:
        """Rows that are skipped keep their numbers, so that the others line up with the source."""
        cells = {name: chunk.columns[place] for name, place in self.columns.items()}
        written = distinct_text(cells["token"].text)
        targets = written.mapped(map(clean_word, written.items))
        self._check(cells, targets, chunk.lines)
        given = {
            name: offsets.read_offsets(cells[name], chunk.lines, name, self.bad_rows)
            for name in offsets.FIELDS
            if name in cells
        }

        def locate() -> Located:
            text = (cells.get("sentence") or Cells.empty(len(chunk.lines))).text
            sentences, words = text.to_pylist(), targets.spread()
            if not given:
                return sentences, find_targets(text, sentences, words)
            hints = self._offsets.hints(given, sentences, words)
            return sentences, list(map(find_target, sentences, words, hints))

        ids = _ids(cells.get("id"), done + 1 + np.arange(len(chunk.lines)))
        rows = Rows(ids, targets, self._languages(chunk), chunk.lines, locate, cells)
        good = self.bad_rows.others(chunk.lines)
        return rows if len(good) == len(rows) else rows.take(good)

    def _check(self, cells: dict[str, Cells], targets: Distinct, lines: NDArray[Any]) -> None:
        for name in {"token", "sentence"} & cells.keys():
            if cells[name].nested:
                raise LcpError(f"{self.name}: each {name} must be one text, not a list of them.")
        lengths = np.fromiter(map(len, targets.items), int)[targets.places]
        too_long = "the {} is longer than the limit of {:,} characters.".format
        faults = {
            _EMPTY_TARGET: lengths == 0,
            too_long("target", limits.TARGET_CHARS): lengths > limits.TARGET_CHARS,
        }
        if "sentence" in cells:
            lengths = to_numpy(pc.binary_length(cells["sentence"].text))
            if (lengths > limits.SENTENCE_CHARS).any():  # counting characters is slower
                lengths = to_numpy(pc.utf8_length(cells["sentence"].text))
            faults[too_long("sentence", limits.SENTENCE_CHARS)] = lengths > limits.SENTENCE_CHARS
        for cause, faulty in faults.items():
            for line in lines[faulty].tolist():
                self.bad_rows.add(line, cause)

    def _languages(self, chunk: Chunk) -> Distinct:
        if not self._rows_name_languages:
            return Distinct([self._default_language], np.zeros(len(chunk.lines), np.intp))
        written = distinct_text(chunk.columns[self.columns["language"]].text)
        codes = [self._default_language] * len(written.items)
        for place, name in enumerate(written.items):
            try:
                codes[place] = language_code(name) if name.strip() else codes[place]
            except LcpError as error:
                for line in chunk.lines[written.places == place].tolist():
                    self.bad_rows.add(line, str(error))
        return written.mapped(codes)


def _ids(given: Cells | None, numbers: NDArray[Any]) -> pa.Array:
    """A row with no id gets its number."""
    ids = pc.utf8_trim_whitespace((given or Cells.empty(len(numbers))).text)
    filled = pc.binary_length(ids).cast(pa.bool_())
    if filled.true_count == len(ids):
        return ids
    return pc.if_else(filled, ids, number_array(numbers).cast(pa.large_string()))


def _resolve(
    source: str | Path, registry: Registry, home: Path, commercial: bool
) -> tuple[Dataset | None, list[Path]]:
    """The catalogue's entry, if there is one, and the file with its companions."""
    path = Path(source).expanduser()
    by_path = path.exists() and not (path.is_dir() and str(source) in registry.datasets)
    entry = _entry_of(path, registry) if by_path else registry.datasets[str(source)]
    if commercial and entry and not entry.commercial:
        raise LicenceError.refusing(f"the dataset {entry.name}", entry.licence)
    if by_path or entry is None:
        return entry, [path]
    try:
        return entry, [locate(file, home) for file in (entry.file, *entry.companions)]
    except UnavailableError as error:
        raise LcpError(
            f"the dataset {entry.name} cannot be had: {error} Or give the path of your own copy."
        ) from error


def _entry_of(path: Path, registry: Registry) -> Dataset | None:
    """An official file keeps its language when it is given by path, even if it was edited."""
    for entry in registry.datasets:
        if isinstance(entry.file, Download) and path.name == Path(entry.file.path).name:
            if path.is_file() and file_digest(path) == entry.file.sha256:
                return entry
            return replace(entry, name=str(path), layout=None, published={})
    return None


def languages_of(datasets: Iterable[DatasetReader]) -> list[str]:
    return sorted({language for data in datasets for language in data.languages})
