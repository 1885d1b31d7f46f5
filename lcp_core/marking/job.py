"""One call of `mark`, from the command line or from Python."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from lcp_core.document import Document
from lcp_core.errors import LcpError, warn
from lcp_core.language.codes import language_name
from lcp_core.marking import outputs
from lcp_core.marking.audience import Audience
from lcp_core.marking.files import DocumentReader
from lcp_core.marking.glossary import Glossary
from lcp_core.marking.marker import Marker, Marking
from lcp_core.marking.suggestions import MarkSuggester
from lcp_core.models.model import Model
from lcp_core.store import FeatureStore


def mark(
    text: str | Path | Iterable[str | Path],
    *,
    threshold: float | None = None,
    level: str | None = None,
    known: Iterable[str] = (),
    model: Model | str | None = None,
    store: FeatureStore | None = None,
    format: str | None = None,
    encoding: str | None = None,
    summary: bool = False,
    glossary: str | Path | None = None,
    output: str | Path | None = None,
    to: str | None = None,
    suggest: bool = False,
    source: str | None = None,
    prefer: Any = None,
) -> list[dict[str, Any]]:
    """Find the hard words of a text, or of files.

    Parameters
    ----------
    text : str, Path, or list of paths
        A string is the text itself. A `Path` is a file or a folder, and so is each item of a list.
        A file that cannot be read gives a warning, or an error if it is the only one.
    threshold : float, optional
        The lowest score to mark. By default it is the model's own.
    level : str, optional
        A reader's CEFR level, from "A1" to "C1". What lies above it is marked.
    known : iterable of str
        Words and phrases that are never marked, in any of their forms.
    model : Model or str, optional
        A model, its file or a shipped model's name. By default, the one for the store's language.
    store : FeatureStore, optional
        It sets the language, and whether only what allows commercial use is read.
    format : str, optional
        Such as "markdown", for a string or for a file whose name does not tell.
    encoding : str, optional
        That of the files, if it is not recognised.
    summary : bool
        Give one summary for each file, in place of the marks.
    glossary : str or Path, optional
        A .csv or .tsv file to write each hard lemma to.
    output : str or Path, optional
        A file to write the result to as well.
    to : str, optional
        The output's format, if its ending does not tell: "json", "lines", "csv" or "html".
    suggest : bool
        Give each mark `suggestions`: up to three substitutes that are easier than its word.
    source, prefer : optional
        As for `lcp_core.suggest`. Either implies `suggest`.

    Returns
    -------
    list of dict
        Marks, with `start`, `end`, `text`, `score`, `reasons`, `sentence`, `lemma`, `level`,
        `file`, `line`, `column` and, in a PDF, `page`. Offsets count characters, with an exclusive
        end; `sentence` is a pair of them. Or summaries, with `file`, `words`, `hard`, `share`,
        `level` and `difficulty`.

    Examples
    --------
    >>> from lcp_core import mark
    >>> [found["lemma"] for found in mark("The judge quashed it.", level="B2")]
    ['quash']
    >>> mark("Run `obsequious` now.", format="markdown", summary=True)[0]["hard"]
    0
    """
    to = to or outputs.output_named_by(Path(output) if output else None)
    if (output or to) and not (output and to in outputs.OUTPUTS):
        raise LcpError(f"give `output` a file, and `to` one of: {', '.join(outputs.OUTPUTS)}.")
    audience = Audience(
        threshold, level and level.upper(), [known] if isinstance(known, str) else [*known]
    )
    store = model.store if isinstance(model, Model) else store or FeatureStore()
    reader = DocumentReader(store.registry, format, encoding)
    if isinstance(text, str):
        documents: Iterable[Document] = [reader.read_string(text)]
    else:
        files = reader.files([text] if isinstance(text, os.PathLike) else text)
        refuse_to_overwrite(files, output, glossary)
        documents = readable(reader, files, lambda error: warn(str(error)))
    marker = Marker.of(store, model)
    suggester = (
        MarkSuggester(marker, source, prefer) if suggest or source or prefer is not None else None
    )
    glossary_path = Path(glossary) if glossary else None
    markings = list(marked(marker, documents, audience, summary, glossary_path, suggester))
    if output and to:
        outputs.write_text(outputs.OUTPUTS[to](markings, summary), Path(output))
    return [record for marking in markings for record in outputs.records(marking, summary)]


def readable(
    reader: DocumentReader, files: Sequence[str], report: Callable[[LcpError], None]
) -> Iterator[Document]:
    """A file that cannot be read is reported. If none can, the last one's error is raised."""
    has_read_any = False
    for file in files:
        try:
            document = reader.read(file)
        except LcpError as error:
            if file == files[-1] and not has_read_any:
                raise
            report(error)
        else:
            has_read_any = True
            yield document


def marked(
    marker: Marker,
    documents: Iterable[Document],
    audience: Audience,
    summary: bool,
    glossary: Path | None,
    suggester: MarkSuggester | None = None,
) -> Iterator[Marking]:
    """Each document in turn. The glossary is written after the last."""
    marker.check(audience)
    if glossary:
        outputs.glossary_format(glossary)
    if (summary and not marker.has_levels) or (glossary and not marker.reading.has_definitions):
        warn(f"levels and definitions are English only: {language_name(marker.language)} has none.")
    entries = Glossary()
    for document in documents:
        marker.check_language(document)
        marking = marker.mark(document, audience)
        if suggester and (glossary or not summary):
            suggester.add_to(marking, marking.marks)
        if glossary:
            entries.add(marking)
        yield marking
    if glossary:
        outputs.write_glossary(entries, glossary)


def refuse_to_overwrite(files: Sequence[str], *written: str | Path | None) -> None:
    paths = [Path(path).resolve() for path in written if path]
    taken = {Path(file).resolve() for file in files}
    for path in paths:
        if path in taken:
            raise LcpError(f"{path} is also an input or another output. Write to another file.")
        taken.add(path)
