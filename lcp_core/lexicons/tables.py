"""A table of words as lexicon entries, for the catalogue's files and the user's alike."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from lcp_core._utils import limits
from lcp_core._utils.arrays import number_array, text_array, to_numpy
from lcp_core.catalogue.declarations import Entry, Lexicon
from lcp_core.errors import LcpError, first_few, suggest
from lcp_core.language.text import lexicon_key, slug
from lcp_core.lexicons.database import SortedEntries
from lcp_core.tables.numbers import NumberColumn, holds_numbers, settle
from lcp_core.tables.options import BadRows, ReadOptions
from lcp_core.tables.sources import Purpose, is_collection, is_frame, open_table
from lcp_core.tables.table import Body, Table, filled_width

_WORD_HEADERS = ("word", "token", "target", "spelling", "headword", "term", "lemma", "words")
_COUNT_HEADERS = {"count", "counts", "freq", "frequency", "freqcount", "occurrences"}
_WORDS_AT_ONCE = 20_000


@dataclass
class Contents:
    columns: list[str]
    counts: list[str]
    entries: Iterable[Entry]
    #: What was merged or left out, for the user to hear.
    notes: list[str] = field(default_factory=list)


def read_table(
    source: Any,
    declared: Lexicon | None = None,
    options: ReadOptions | None = None,
    counts: Sequence[str] = (),
) -> Contents:
    """`options.columns` maps our names, and `word`, to headers. `declared` fixes the names."""
    options = options or ReadOptions()
    chosen = dict(options.columns)
    word_header = chosen.pop("word", None)
    purpose = Purpose(_name_columns, partial(_sheet_fit, word_header=word_header), True)
    table, bad_rows = open_table(source, purpose, options)
    body = _body(table, word_header)
    word_place = body.place_of(word_header) if word_header else _word_place(body)
    notes: list[str] = []
    places = {slug(name): [body.place_of(header)] for name, header in chosen.items()}
    if declared:
        places = _declared_places(body, word_place, declared, places, notes)
    elif not places:
        places = _own_places(body, word_place, notes)
    for name in counts:
        if slug(name) not in places:
            raise LcpError(f"'{name}' is not among the lexicon's columns: {', '.join(places)}.")
    wanted = {*declared.counts} if declared else _COUNT_HEADERS
    summed = [name for name in places if name in wanted or name in map(slug, counts)]

    numbers = {
        place: NumberColumn(body.header[place], options.decimal, counts=name in summed)
        for name, group in places.items()
        for place in group
    }
    keys, lines = _read_rows(body, word_place, numbers, bad_rows)
    read = dict(zip(numbers, settle(list(numbers.values()), lines, table, bad_rows), strict=True))
    values = {name: _total([read[place] for place in group]) for name, group in places.items()}
    values = values or {"member": np.ones(len(lines))}
    usable = _usable_rows(table.name, keys, lines, bad_rows.others(lines), notes)
    bad_rows.report()
    entries = _entries(table.name, keys, lines, usable, values, summed, notes)
    return Contents(list(values), summed, entries, notes)


def _name_columns(source: Any) -> Any:
    """Python's usual ways to hold words with their values, as named columns."""
    is_pandas = hasattr(source, "reset_index")
    if is_pandas and source.index.inferred_type == "string":  # the words may be its index
        frame = source if hasattr(source, "columns") else source.to_frame(source.name or "value")
        named = not {slug(str(label)) for label in frame.columns}.isdisjoint(_WORD_HEADERS)
        return frame if named else frame.reset_index(names=frame.index.name or "word")
    if is_frame(source):
        return source
    if isinstance(source, Mapping):
        return _name_mapping(source)
    if not is_collection(source):
        raise LcpError(f"a lexicon must be a file, a frame or a list, not {type(source).__name__}.")
    rows = source.to_pylist() if hasattr(source, "to_pylist") else list(source)
    if rows and all(isinstance(row, Mapping) for row in rows):
        return rows
    if not any(map(is_collection, rows)):
        return {"word": rows}
    if len({len(row) if is_collection(row) else 0 for row in rows}) > 1:
        raise LcpError("a lexicon's rows must all be words, or all have a word and as many values.")
    words, *values = zip(*rows, strict=True)
    names = ["value"] if len(values) == 1 else [f"value_{n + 2}" for n in range(len(values))]
    return {"word": words, **dict(zip(names, values, strict=True))}


def _name_mapping(source: Mapping[Any, Any]) -> Any:
    """Columns by their names if one of them holds text, and else values by their words."""
    parts = [part.values() if isinstance(part, Mapping) else part for part in source.values()]
    if not any(map(is_collection, parts)):
        one_row = any(
            slug(str(k)) in _WORD_HEADERS and isinstance(v, str) for k, v in source.items()
        )
        return [source] if one_row else {"word": list(source), "value": parts}
    if not all(map(is_collection, parts)):
        raise LcpError(
            "a lexicon's dictionary must hold only numbers, or only lists or dictionaries."
        )
    if any(all(isinstance(value, str) or value is None for value in part) for part in parts):
        return source
    if all(isinstance(row, Mapping) for row in source.values()):
        return [{**row, "word": word} for word, row in source.items()]
    return _name_columns([(word, *values) for word, values in source.items()])


def _sheet_fit(table: Table, word_header: str | None) -> int:
    try:
        body = _body(table, word_header)
        place = body.place_of(word_header) if word_header else _word_place(body)
    except LcpError:
        return 0
    return 1 + (body.names[place] in _WORD_HEADERS) + 2 * bool(_numeric_places(body))


def _read_rows(
    body: Body, word_place: int, numbers: Mapping[int, NumberColumn], bad_rows: BadRows
) -> tuple[pa.Array, NDArray[Any]]:
    """Each row's key and line. Its numbers go to their columns."""
    keys, lines = [text_array([]).cast(pa.string())], [np.empty(0, np.int32)]
    for chunk in body.chunks(bad_rows):
        words = chunk.columns[word_place]
        is_first = len(lines) == 1
        if words.nested or (is_first and len(chunk.lines) and np.isfinite(words.numbers).all()):
            raise LcpError(f"{body.table.name}: '{body.header[word_place]}' holds no words.")
        keys.append(text_array(list(map(lexicon_key, words.text.to_pylist()))).cast(pa.string()))
        lines.append(chunk.lines.astype(np.int32))
        for place, column in numbers.items():
            column.add(chunk.columns[place], chunk.lines)
    return pa.concat_arrays(keys), np.concatenate(lines)


def _body(table: Table, word_header: str | None) -> Body:
    usual = {slug(word_header)} if word_header and not word_header.isdecimal() else {*_WORD_HEADERS}

    def is_text(names: list[str]) -> bool:
        return not any(name[:1].isdecimal() or name in ("na", "n_a", "nan") for name in names)

    def names_the_words(names: list[str]) -> bool:
        # In a table with no header, `word` can be the first entry: `word, 1.5`.
        return not usual.isdisjoint(names) and (is_text(names) or len(names) > 2)

    def could_be_header(names: list[str]) -> bool:
        return table.width > 1 and filled_width(names) >= table.width and is_text(names)

    return (
        table.under_header(names_the_words)
        or table.under_header(could_be_header)
        or table.without_header()
    )


def _numeric_places(body: Body) -> list[int]:
    first = next((c for c in body.chunks(BadRows("", skip=True)) if len(c.lines)), None)
    if first is None:
        raise LcpError(f"{body.table.name} has no words.")
    sample = first.take(np.arange(min(1000, len(first.lines))))
    return [place for place, cells in enumerate(sample.columns) if holds_numbers(cells)]


def _word_place(body: Body) -> int:
    for header in _WORD_HEADERS:
        if header in body.names:
            return body.names.index(header)
    text = sorted(set(range(len(body.header))) - set(_numeric_places(body)))
    if len(text) != 1:
        raise LcpError(
            f"{body.table.name}: it is not clear which of {', '.join(body.header)} holds the "
            "words. Say which with --column word=HEADER."
        )
    return text[0]


def _own_places(body: Body, word_place: int, notes: list[str]) -> dict[str, list[int]]:
    numeric = [p for p in _numeric_places(body) if p != word_place and body.names[p]]
    others = [h for p, h in enumerate(body.header) if h and p != word_place and p not in numeric]
    if others:
        notes.append(f"{body.table.name}: left out, as they are not numbers: {', '.join(others)}.")
    names = [body.names[place] for place in numeric]
    if all(name.isdecimal() for name in names):  # no header
        names = ["value"] if len(names) == 1 else [f"value_{name}" for name in names]
    if len(set(names)) < len(names):
        raise LcpError(f"{body.table.name} has two columns of one name. Rename one of them.")
    return {name: [place] for name, place in zip(names, numeric, strict=True)}


def _declared_places(
    body: Body, word_place: int, declared: Lexicon, chosen: dict[str, list[int]], notes: list[str]
) -> dict[str, list[int]]:
    """Each column under the publisher's header or under our name for it."""
    for name in chosen:
        if name not in declared.columns:
            hint = suggest(name, declared.columns) or f" It has: {', '.join(declared.columns)}."
            raise LcpError(f"the lexicon '{declared.name}' has no column '{name}'.{hint}")
    places = {}
    for name, published in declared.columns.items():
        headers = [slug(h) for h in ([published] if isinstance(published, str) else published)]
        if name in chosen:
            places[name] = chosen[name]
        elif all(header in body.names for header in headers):
            places[name] = [body.names.index(header) for header in headers]
        elif name in body.names:
            places[name] = [body.names.index(name)]
    if not places:
        numeric = [p for p in _numeric_places(body) if p != word_place and body.names[p]]
        main = next(iter(declared.columns))
        if len(numeric) == 1:
            places[main] = numeric
        elif main != "member":
            raise LcpError(
                f"{body.table.name}: it is not clear which column replaces '{main}' of the lexicon "
                f"'{declared.name}'. Say which with --column {main}=HEADER."
            )
    if places and (absent := [name for name in declared.columns if name not in places]):
        notes.append(f"{body.table.name} gives {', '.join(places)}, but not {', '.join(absent)}.")
    return places


def _usable_rows(
    source: str, keys: pa.Array, lines: NDArray[Any], good: NDArray[Any], notes: list[str]
) -> NDArray[Any]:
    lengths = to_numpy(pc.utf8_length(keys))
    usable = np.zeros(len(lines), bool)
    usable[good] = ((lengths > 0) & (lengths <= limits.TARGET_CHARS))[good]
    if not usable.any():
        raise LcpError(f"{source} has no words.")
    if (unusable := lines[good[~usable[good]]]).size:
        notes.append(
            f"{source}: left out {len(unusable):,} row(s) whose word is empty or longer than any "
            f"target can be (line {first_few(unusable[:6].tolist())})."
        )
    return usable


def _entries(
    source: str,
    keys: pa.Array,
    lines: NDArray[Any],
    usable: NDArray[Any],
    values: Mapping[str, NDArray[Any]],
    summed: list[str],
    notes: list[str],
) -> SortedEntries:
    # Only the rows' numbers are sorted, as a sorted copy of the table would double its memory.
    order = to_numpy(pc.sort_indices(keys))
    rows = order[usable[order]].astype(np.int32)
    del order
    repeats = np.zeros(len(rows), bool)
    for at in range(1, len(rows), _WORDS_AT_ONCE):
        words = keys.take(number_array(rows[at - 1 : at + _WORDS_AT_ONCE]))
        repeats[at : at + _WORDS_AT_ONCE] = to_numpy(pc.equal(words[1:], words[:-1]))
    if (repeated := np.sort(lines[rows[repeats]])).size:
        notes.append(
            f"{source}: {len(repeated):,} row(s) repeat a word, ignoring case (line "
            f"{first_few(repeated[:6].tolist())}). Counts were added up and other values averaged."
        )
    bounds = np.append(np.flatnonzero(~repeats), len(rows))  # where each word's rows start

    def entries() -> Iterator[Entry]:
        for at in range(0, len(bounds) - 1, _WORDS_AT_ONCE):
            own = bounds[at : at + _WORDS_AT_ONCE + 1]
            columns = [
                _merged(v[rows[own[0] : own[-1]]], own - own[0], n in summed)
                for n, v in values.items()
            ]
            yield from zip(
                keys.take(number_array(rows[own[:-1]])).to_pylist(),
                zip(*columns, strict=True),
                strict=True,
            )

    return SortedEntries(entries())


def _merged(values: NDArray[Any], bounds: NDArray[Any], add: bool) -> list[float | None]:
    """One value for each run of rows; None where it is unknown."""
    merged = values[bounds[:-1]]
    for word in np.flatnonzero(np.diff(bounds) > 1).tolist():
        known = [
            value for value in values[bounds[word] : bounds[word + 1]].tolist() if value == value
        ]
        merged[word] = math.fsum(known) / (1 if add else len(known)) if known else np.nan
    return list(np.where(np.isnan(merged), np.array(None), merged).tolist())


def _total(parts: list[NDArray[Any]]) -> NDArray[Any]:
    if len(parts) == 1:
        return parts[0]
    return np.where(np.isnan(parts).all(axis=0), np.nan, np.nansum(parts, axis=0))
