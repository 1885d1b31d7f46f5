"""EPUB: a zip of XHTML files, with a list of their reading order."""

import codecs
import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from urllib.parse import unquote

from lcp_core import Document, DocumentFormat, LcpError
from lcp_plugins.documents.paragraphs import Run, one_a_line
from lcp_plugins.documents.web import Html

_ENCRYPTION = "META-INF/encryption.xml"
_SPACES = re.compile(r"\s+")


class Epub(DocumentFormat):
    name = "epub"
    suffixes = (".epub",)
    binary = True

    def recognises(self, data: bytes) -> bool:
        return data.startswith(b"mimetypeapplication/epub+zip", 30)

    def extract(self, data: bytes, limit: int) -> Document:
        with zipfile.ZipFile(io.BytesIO(data)) as book:
            chapters = _chapters(book)
            if _encrypted(book).intersection(chapters):
                raise LcpError("it is encrypted (DRM). Use a copy that is not.")
            return one_a_line(runs for name in chapters for runs in _paragraphs(book.read(name)))


def _elements(book: zipfile.ZipFile, name: str, tag: str) -> list[dict[str, str]]:
    from xml.etree import ElementTree

    return [found.attrib for found in ElementTree.parse(book.open(name)).iterfind(f".//{{*}}{tag}")]


def _chapters(book: zipfile.ZipFile) -> list[str]:
    package = _elements(book, "META-INF/container.xml", "rootfile")[0]["full-path"]
    paths = {
        item["id"]: posixpath.join(posixpath.dirname(package), unquote(item["href"]))
        for item in _elements(book, package, "item")
    }
    order = (paths[reference["idref"]] for reference in _elements(book, package, "itemref"))
    return list(dict.fromkeys(map(posixpath.normpath, order)))


def _encrypted(book: zipfile.ZipFile) -> set[str]:
    """Books with no DRM list their fonts here."""
    if _ENCRYPTION not in book.namelist():
        return set()
    return {unquote(found["URI"]) for found in _elements(book, _ENCRYPTION, "CipherReference")}


def _paragraphs(chapter: bytes) -> Iterator[list[Run]]:
    # The standard allows these two encodings, and UTF-16 only with its mark.
    is_utf16 = chapter.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    source = Html().parse(chapter.decode("utf-16" if is_utf16 else "utf-8-sig"))
    runs: list[Run] = []
    for text, is_prose in source.runs():
        if text == "\n\n":
            yield runs
            runs = []
        else:
            runs.append((_SPACES.sub(" ", text if runs else text.lstrip()), is_prose))
