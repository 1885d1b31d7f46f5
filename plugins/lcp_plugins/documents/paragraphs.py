"""The extracted text of a file that has paragraphs but no lines."""

from collections.abc import Iterable, Sequence

from lcp_core import Document

Run = tuple[str, bool]
"""A stretch of a paragraph, and whether it is prose."""


def one_a_line(paragraphs: Iterable[Sequence[Run]]) -> Document:
    """A document in which a mark's line is the number of its paragraph."""
    filled = [runs for runs in paragraphs if any(text.strip() for text, _ in runs)]
    document = Document("".join("".join(text for text, _ in runs) + "\n" for runs in filled))
    start = 0
    for runs in filled:
        for text, is_prose in runs:
            document.add(start, start + len(text), scored=is_prose)
            start += len(text)
        document.end_paragraph()
        start += 1
    return document
