"""Word files, on python-docx."""

import io
import re
from collections.abc import Iterator
from typing import Any

from lcp_core import Document, DocumentFormat, LcpError
from lcp_plugins.documents.paragraphs import Run, one_a_line

_OFFICE_97 = b"\xd0\xcf\x11\xe0"  # a file with a password is wrapped in this format too
_OTHER_FORMATS = (_OFFICE_97, rb"{\rtf")
_CODE_STYLE = re.compile("code|verbatim|preformatted", re.IGNORECASE)
# A text box is stored twice: once more, under Fallback, for old versions of Word.
_PARAGRAPHS = "//*[local-name()='p'][not(ancestor::*[local-name()='Fallback'])]"


class Word(DocumentFormat):
    name = "word"
    # The last three are listed so that a folder's are refused aloud, and not passed over.
    suffixes = (".docx", ".doc", ".odt", ".rtf")
    binary = True
    extra = "documents"

    def recognises(self, data: bytes) -> bool:
        is_docx = data.startswith(b"PK") and b"word/document.xml" in data
        return is_docx or _is_another_format(data)

    def extract(self, data: bytes, limit: int) -> Document:
        if _is_another_format(data):
            raise LcpError(
                "it has a password, or is in another office format than Word's own. "
                "Save it as .docx, with no password."
            )
        return one_a_line(list(_runs(paragraph)) for paragraph in _paragraphs(data))


def _is_another_format(data: bytes) -> bool:
    return data.startswith(_OTHER_FORMATS) or data.startswith(b"mimetypeapplication/vnd.oasis", 30)


def _paragraphs(data: bytes) -> Iterator[Any]:
    """Those of the body, with its tables and text boxes, and then those of the notes."""
    import docx
    from docx.oxml.ns import qn
    from docx.oxml.parser import parse_xml

    part = docx.Document(io.BytesIO(data)).part
    notes = [r for r in part.rels.values() if r.reltype.endswith(("/footnotes", "/endnotes"))]
    for root in (part.element, *(parse_xml(note.target_part.blob) for note in notes)):
        yield from (found for found in root.xpath(_PARAGRAPHS) if found.tag == qn("w:p"))


def _runs(paragraph: Any) -> Iterator[Run]:
    """The text of each run, with tracked changes accepted, and whether it is not styled as code."""
    from docx.oxml.ns import qn

    for run in paragraph.iter(qn("w:r")):
        # The nearest of these tells a run of this paragraph from a text box's, or a removed one.
        owner = next(run.iterancestors(qn("w:p"), qn("w:del"), qn("w:moveFrom")))
        if owner is paragraph:
            styles = f"{paragraph.style} {run.style}"
            yield run.text.replace("\n", " "), not _CODE_STYLE.search(styles)
