"""Reading a dataset, chunk by chunk."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from lcp_core._utils import limits
from lcp_core._utils.files import file_digest
from lcp_core.catalogue.declarations import Dataset, Download
from lcp_core.catalogue.downloads import locate
from lcp_core.datasets.fields import find_fields
from lcp_core.datasets.rows import Rows, Span
from lcp_core.datasets.targets import covers, find_target, token_span
from lcp_core.errors import LcpError, UnavailableError, first_few, warn
from lcp_core.language.codes import ENGLISH, language_code
from lcp_core.language.text import clean_word
from lcp_core.registry import Registry
from lcp_core.tables.delimited import Record
from lcp_core.tables.options import ReadOptions
from lcp_core.tables.table import open_table

CHUNK_ROWS = 5000
_CHUNK_CHARS = 5_000_000


class Oddity:
    """Rows that deserve one warning between them."""

    def __init__(self, message: str) -> None:
        self._message, self._count = message, 0
        self._lines: list[int] = []

    def add(self, line: int) -> None:
        self._count += 1
        if self._count <= 5:
            self._lines.append(line)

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
    ) -> None:
        self.options = options = options or ReadOptions()
        self.entry: Dataset | None = None
        if isinstance(source, str | Path) and source != "-":
            source, self.entry = _resolve(source, registry, home)
        table = open_table(source, options.encoding)
        self.name = self.entry.name if self.entry else table.name
        layout = options.format or (self.entry.layout if self.entry else None)
        self.fields = find_fields(table, registry.layouts, layout, options.columns)
        self._language = language
        self._default_language = language or (self.entry.language if self.entry else ENGLISH)
        named = {place: name for name, place in self.fields.places.items()}
        others = {name: p for p, name in enumerate(self.fields.body.names) if p not in named}
        self.columns = {**others, **self.fields.places}

    @cached_property
    def languages(self) -> list[str]:
        """Known before the first chunk, because they decide the matrix's columns."""
        place = self.columns.get("language")
        if place is None or self._language:
            return [self._default_language]
        first_lines: dict[str, int] = {}
        for line, cells in self.fields.body:
            first_lines.setdefault(cells[place], line)
        codes = {self._language_of(cell, line) for cell, line in first_lines.items()}
        return sorted(codes) or [self._default_language]

    def chunks(self, *, needs_context: bool = True) -> Iterator[Rows]:
        """At least one chunk, so that an empty file still gives its header."""
        lost = Oddity("the target is not in its sentence on {}; context features are NaN there.")
        other = Oddity("the offsets cover other text than the target on {}; they were followed.")
        done = 0
        for records in self._batches():
            rows = self._rows(records, done)
            done += len(rows)
            for line, sentence, span, target in zip(
                rows.lines, rows.sentences, rows.spans, rows.targets, strict=True
            ):
                if span is None:
                    lost.add(line)
                elif not covers(sentence, span, target):
                    other.add(line)
            yield rows
        if needs_context:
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

    def _batches(self) -> Iterator[list[Record]]:
        batch: list[Record] = []
        size = 0
        for record in self.fields.body:
            if len(batch) == CHUNK_ROWS or size > _CHUNK_CHARS:
                yield batch
                batch, size = [], 0
            batch.append(record)
            size += sum(map(len, record[1]))
        yield batch

    def _rows(self, records: list[Record], done: int) -> Rows:
        lines = [line for line, _ in records]
        cells = {name: [row[place] for _, row in records] for name, place in self.columns.items()}
        targets = list(map(clean_word, cells["token"]))
        sentences = cells.get("sentence") or [""] * len(lines)
        for line, target, sentence in zip(lines, targets, sentences, strict=True):
            if not 0 < len(target) <= limits.TARGET_CHARS or len(sentence) > limits.SENTENCE_CHARS:
                raise LcpError(f"{self.name}, line {line}: {_row_fault(target)}")
        numbers = map(str, range(done + 1, done + len(lines) + 1))
        ids = [
            given.strip() or number
            for given, number in zip(cells.get("id") or [""] * len(lines), numbers, strict=True)
        ]
        languages = [self._default_language] * len(lines)
        if "language" in cells and not self._language:
            languages = list(map(self._language_of, cells["language"], lines))
        spans = list(map(find_target, sentences, targets, self._hints(cells, sentences, lines)))
        return Rows(ids, targets, sentences, spans, languages, lines, cells)

    def _hints(
        self, cells: dict[str, list[str]], sentences: list[str], lines: list[int]
    ) -> list[Span | None]:
        def offsets(name: str) -> list[int | None]:
            column = cells.get(name) or [""] * len(lines)
            return [self._offset(cell, name, n) for cell, n in zip(column, lines, strict=True)]

        if "start" in cells:
            return [
                None if start is None else (start, start + len(token) if end is None else end)
                for start, end, token in zip(
                    offsets("start"), offsets("end"), cells["token"], strict=True
                )
            ]
        if "token_index" in cells:
            return [
                None if index is None else token_span(sentence, index)
                for sentence, index in zip(sentences, offsets("token_index"), strict=True)
            ]
        return [None] * len(lines)

    def _offset(self, cell: str, name: str, line: int) -> int | None:
        whole, _, fraction = cell.strip().replace(",", ".").partition(".")
        if whole.isdecimal() and len(whole) < 10 and fraction in ("", "0", "00"):
            return int(whole)
        if cell.strip():
            raise LcpError(f"{self.name}, line {line}: the {name} '{cell[:40]}' is not an offset.")
        return None

    def _language_of(self, cell: str, line: int) -> str:
        try:
            return language_code(cell) if cell.strip() else self._default_language
        except LcpError as error:
            raise LcpError(f"{self.name}, line {line}: {error}") from error


def _resolve(source: str | Path, registry: Registry, home: Path) -> tuple[Path, Dataset | None]:
    path = Path(source).expanduser()
    if path.exists() and not (path.is_dir() and str(source) in registry.datasets):
        # An official file keeps its language when it is given by path, even if it was edited.
        for entry in registry.datasets:
            if isinstance(entry.file, Download) and path.name == Path(entry.file.path).name:
                whole = path.is_file() and file_digest(path) == entry.file.sha256
                edited = replace(entry, name=str(source), layout=None, published={})
                return path, entry if whole else edited
        return path, None
    entry = registry.datasets[str(source)]
    try:
        return locate(entry.file, home), entry
    except UnavailableError as error:
        raise LcpError(
            f"the dataset {entry.name} cannot be had: {error} Or give the path of your own copy."
        ) from error


def _row_fault(target: str) -> str:
    if not target:
        return (
            "the target is empty. Fill it in or remove the row. (pandas reads the words `null` "
            "and `None` as empty, unless keep_default_na=False.)"
        )
    if len(target) > limits.TARGET_CHARS:
        return f"the target is longer than the limit of {limits.TARGET_CHARS:,} characters."
    return f"the sentence is longer than the limit of {limits.SENTENCE_CHARS:,} characters."


def languages_of(datasets: Iterable[DatasetReader]) -> list[str]:
    return sorted({language for data in datasets for language in data.languages})
