"""A table of words as lexicon entries, for the catalogue's files and the user's alike."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from lcp_core._utils import limits
from lcp_core.catalogue.declarations import Entry, Lexicon
from lcp_core.errors import LcpError, first_few, suggest
from lcp_core.language.text import lexicon_key, slug
from lcp_core.tables.headers import Body, find_body, headerless_body
from lcp_core.tables.numbers import is_missing, is_number, parse_numbers
from lcp_core.tables.options import ReadOptions
from lcp_core.tables.table import Table, filled_width, open_table

_WORD_HEADERS = ("word", "token", "target", "spelling", "headword", "term", "lemma", "words")
_COUNT_HEADERS = {"count", "counts", "freq", "frequency", "freqcount", "occurrences"}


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
    """`columns` maps our names, and `word`, to headers. A `declared` lexicon fixes the names."""
    options = options or ReadOptions()
    table = open_table(source, options.encoding, spaces_separate=True)
    chosen = dict(options.columns)
    word_header = chosen.pop("word", None)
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

    needed = {word_place, *(place for group in places.values() for place in group)}
    lines: list[int] = []
    cells: dict[int, list[str]] = {place: [] for place in needed}
    for line, row in body:
        lines.append(line)
        for place, column in cells.items():
            column.append(row[place])

    def numbers(name: str) -> list[float | None]:
        parts = [
            parse_numbers(
                cells[p],
                lines,
                table.name,
                body.header[p],
                decimal=options.decimal,
                whole=name in summed,
            )
            for p in places[name]
        ]
        return parts[0] if len(parts) == 1 else [_merge(v, True) for v in zip(*parts, strict=True)]

    values = {name: numbers(name) for name in places} or {"member": [1.0] * len(lines)}
    entries = _entries(table.name, cells[word_place], lines, values, summed, notes)
    return Contents(list(values), summed, entries, notes)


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
        find_body(table, names_the_words)
        or find_body(table, could_be_header)
        or headerless_body(table)
    )


def _numeric_places(body: Body) -> list[int]:
    filled, numeric = [0] * len(body.header), [0] * len(body.header)
    for _, (_, row) in zip(range(1000), body, strict=False):
        for place, cell in enumerate(row[: len(filled)]):
            filled[place] += not is_missing(cell)
            numeric[place] += is_number(cell)
    return [p for p, count in enumerate(numeric) if count and 2 * count >= filled[p]]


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


def _entries(
    source: str,
    words: list[str],
    lines: list[int],
    values: Mapping[str, Sequence[float | None]],
    summed: list[str],
    notes: list[str],
) -> list[Entry]:
    rows: dict[str, list[tuple[float | None, ...]]] = {}
    repeated, unusable = [], []
    for word, line, row in zip(words, lines, zip(*values.values(), strict=True), strict=True):
        key = lexicon_key(word)
        if not 0 < len(key) <= limits.TARGET_CHARS:
            unusable.append(line)
            continue
        if key in rows:
            repeated.append(line)
        rows.setdefault(key, []).append(row)
    if not rows:
        raise LcpError(f"{source} has no words.")
    if unusable:
        notes.append(
            f"{source}: left out {len(unusable):,} row(s) whose word is empty or longer than any "
            f"target can be (line {first_few(unusable)})."
        )
    if repeated:
        notes.append(
            f"{source}: {len(repeated):,} row(s) repeat a word, ignoring case (line "
            f"{first_few(repeated)}). Counts were added up and other values averaged."
        )
    adds = [name in summed for name in values]
    return [
        (word, same[0] if len(same) == 1 else list(map(_merge, zip(*same, strict=True), adds)))
        for word, same in rows.items()
    ]


def _merge(values: Sequence[float | None], add: bool) -> float | None:
    known = [value for value in values if value is not None]
    return math.fsum(known) / (1 if add else len(known)) if known else None
