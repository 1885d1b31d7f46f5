"""Marks, summaries and glossaries as JSON, lines for editors, tables, and a page."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from importlib import resources
from pathlib import Path
from typing import Any

from lcp_core._utils.files import replacing
from lcp_core.errors import LcpError
from lcp_core.marking import glossary
from lcp_core.marking.glossary import Glossary
from lcp_core.marking.marker import Mark, Marking

Record = Mapping[str, Any]
Output = Callable[[Iterable[Marking], bool], Iterator[str]]
"""Given the documents, and whether only their summaries are wanted."""

_MARK_NUMBERS = ("score", "page", "line", "column", "start", "end")
_MARK_COLUMNS = ("file", "text", "lemma", "level", "reasons", "sentence", *_MARK_NUMBERS)
_SUMMARY_NUMBERS = ("words", "hard", "share", "difficulty")
_SUMMARY_COLUMNS = ("file", "level", *_SUMMARY_NUMBERS)
_NUMBERS = {*_MARK_NUMBERS, *_SUMMARY_NUMBERS, "count"}


def records(marking: Marking, summary: bool) -> list[dict[str, Any]]:
    return [marking.summary()] if summary else marking.marks


def describe(mark: Mark) -> str:
    """What is said of a mark wherever there is one line for it."""
    grade = ", ".join(filter(None, (mark["level"], f"{mark['score']:.2f}")))
    easier = f". Try: {', '.join(mark['suggestions'])}" if mark.get("suggestions") else ""
    return f"({grade}) {'; '.join(mark['reasons'])}{easier}"


def describe_summary(summary: Record) -> str:
    facts = [f"{summary['hard']:,} of {summary['words']:,} words are hard ({summary['share']:.1%})"]
    if summary["level"]:
        facts.append(f"level {summary['level']}")
    if summary["difficulty"] is not None:
        facts.append(f"difficulty {summary['difficulty']:.2f}")
    return "; ".join(facts)


def as_json(markings: Iterable[Marking], summary: bool) -> Iterator[str]:
    """One list, with a record on each line."""
    opening = "["
    for marking in markings:
        if found := records(marking, summary):
            yield opening + ",".join(f"\n  {json.dumps(record)}" for record in found)
            opening = ","
    yield "[]\n" if opening == "[" else "\n]\n"


def as_lines(markings: Iterable[Marking], summary: bool) -> Iterator[str]:
    for marking in markings:
        file = " ".join((marking.document.name or "-").splitlines())
        if summary:
            yield f"{file}:1:1: {describe_summary(marking.summary())}\n"
            continue
        for mark in marking.marks:
            page = f" [page {mark['page']}]" if "page" in mark else ""
            message = f"{marking.word(mark)} {describe(mark)}{page}"
            yield f"{file}:{mark['line']}:{mark['column']}: {message}\n"


def as_csv(markings: Iterable[Marking], summary: bool) -> Iterator[str]:
    if summary:
        yield _table([marking.summary() for marking in markings], _SUMMARY_COLUMNS, "csv")
        return
    rows = [
        mark | {"text": marking.word(mark), "sentence": marking.sentence(mark)}
        for marking in markings
        for mark in marking.marks
    ]
    yield _table(rows, _MARK_COLUMNS, "csv")


def as_html(markings: Iterable[Marking], summary: bool) -> Iterator[str]:
    import jinja2

    source = resources.files(__package__).joinpath("page.html").read_text("utf-8")
    template = jinja2.Template(source, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    markings = list(markings)
    entries = [] if summary else Glossary(markings).entries()
    yield template.render(
        markings=markings,
        with_texts=not summary,
        entries=entries,
        numbers={entry["lemma"]: number for number, entry in enumerate(entries)},
        describe=describe,
    )


OUTPUTS: dict[str, Output] = {"json": as_json, "lines": as_lines, "csv": as_csv, "html": as_html}


def output_named_by(path: Path | None) -> str | None:
    suffix = path.suffix.lower().removeprefix(".") if path else ""
    return "html" if suffix == "htm" else suffix if suffix in OUTPUTS else None


def write_text(pieces: Iterable[str], path: Path) -> None:
    with replacing(path) as partial, partial.open("w", encoding="utf-8", newline="") as stream:
        stream.writelines(pieces)


def glossary_format(path: Path) -> str:
    formats = {".csv": "csv", ".tsv": "tsv", ".txt": "tsv"}
    if path.suffix.lower() not in formats:
        raise LcpError(f"the glossary {path} must end in .csv or, for tabs, in .tsv or .txt.")
    return formats[path.suffix.lower()]


def write_glossary(found: Glossary, path: Path) -> None:
    table = _table(found.entries(), glossary.COLUMNS, glossary_format(path))
    write_text(["\ufeff", table], path)  # without the mark, Excel garbles accents and quotes


def _table(rows: Sequence[Record], columns: Sequence[str], format: str) -> str:
    """Through the writer of all our tables, which keeps a spreadsheet from running a cell."""
    import numpy as np

    from lcp_core.datasets.writers import write_stream

    def cell(value: object) -> str:
        return "; ".join(value) if isinstance(value, list) else str(value or "")

    if rows and "suggestions" in rows[0]:
        columns = [*columns, "suggestions"]
    chunk = {
        name: np.array([row.get(name) for row in rows], float)
        if name in _NUMBERS
        else [cell(row[name]) for row in rows]
        for name in columns
    }
    write_stream([chunk], stream := io.BytesIO(), format)
    return stream.getvalue().decode()
