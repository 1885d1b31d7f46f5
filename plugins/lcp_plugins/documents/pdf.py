"""PDF, on pypdfium2."""

import threading
from collections.abc import Iterator
from contextlib import closing
from itertools import accumulate

from lcp_core import Document, DocumentFormat, LcpError

_PDFIUM = threading.Lock()  # it is not thread-safe, even for separate files
#: What PDFium gives in place of a hyphen and the line's end after it.
_BROKEN_WORD = "\ufffe"


class Pdf(DocumentFormat):
    name = "pdf"
    suffixes = (".pdf",)
    binary = True
    extra = "documents"

    def recognises(self, data: bytes) -> bool:
        return data.startswith(b"%PDF-")

    def extract(self, data: bytes, limit: int) -> Document:
        with _PDFIUM:
            pages = list(_pages(data, limit))
        texts = [text for text, _ in pages]
        scanned = [str(number) for number, (_, is_scan) in enumerate(pages, 1) if is_scan]
        if not any(map(str.strip, texts)):
            raise LcpError("it holds no text, so it is probably a scan. Run OCR on it first.")
        document = Document("".join(texts), list(accumulate(map(len, texts[:-1]), initial=0)))
        document.add(0, len(document.text))
        if scanned:
            document.notes.append(
                f"these pages hold pictures but no text, and were not read: {', '.join(scanned)}. "
                "If they are scans, run OCR on them."
            )
        return document


def _pages(data: bytes, limit: int) -> Iterator[tuple[str, bool]]:
    """The text of each page, and whether it holds pictures alone."""
    import pypdfium2
    from pypdfium2 import raw

    try:
        pdf = pypdfium2.PdfDocument(data)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise LcpError("it is encrypted. Save a copy with no password.") from error
        raise
    with closing(pdf):
        for page in pdf:
            with closing(page):
                text = page.get_textpage().get_text_range()
                is_scan = not text.strip() and any(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
            limit -= len(text)
            if limit < 0:
                raise LcpError("it holds more text than the limit. Split it.")
            yield text.replace("\r\n", "\n").replace(_BROKEN_WORD, "-\n") + "\n", is_scan
