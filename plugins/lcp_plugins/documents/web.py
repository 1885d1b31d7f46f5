"""HTML, on the standard library's parser, which tells where each piece of text starts."""

import html
import re
from collections import Counter
from html.parser import HTMLParser

from lcp_core import Document, DocumentFormat

#: Their text belongs to the sentence, but is no prose.
INLINE_CODE = frozenset(["code", "kbd", "samp", "tt", "var"])
_UNREAD = frozenset("math pre rp rt script style svg template textarea title".split())  # noqa: SIM905
#: Every other element ends a paragraph.
_INLINE = INLINE_CODE | frozenset(
    "a abbr acronym b bdi bdo big cite data del dfn em font i img ins mark math nobr q rb rp "  # noqa: SIM905
    "rt ruby s small span strike strong svg time u wbr".split()
)
_SEPARATORS = {"br": "\n", "sub": " ", "sup": " "}  # a footnote's number is no part of its word
_REFERENCE = re.compile(r"&#?\w{1,32};?")
_LINE_ENDS_AS_SPACES = str.maketrans("\r\n", "  ")


class Html(DocumentFormat):
    name = "html"
    suffixes = (".html", ".htm", ".xhtml")

    def parse(self, text: str) -> Document:
        document = Document(text)
        add_html(document, 0, len(text))
        return document


def add_html(document: Document, start: int, end: int) -> None:
    """Add the prose of the HTML that lies between two offsets."""
    parser = _Prose(document, start, end)
    parser.feed(document.text[start:end])
    # As in a browser, a tag that never ends takes the rest. `close` would take quadratic time.
    if parser.rawdata.startswith("<"):
        line = document.place(end - len(parser.rawdata))["line"]
        document.notes.append(f"a tag or comment on line {line} never ends, and hides the rest.")
    else:
        parser.close()
    document.end_paragraph()


def add_escaped(document: Document, start: int, end: int, *, scored: bool = True) -> None:
    """Add text in which `&eacute;` is one letter, and a line's end is just a space."""
    text = document.text
    for reference in _REFERENCE.finditer(text, start, end):
        before = text[start : reference.start()].translate(_LINE_ENDS_AS_SPACES)
        document.add(start, reference.start(), before, scored=scored)
        document.add(*reference.span(), html.unescape(reference[0]), scored=scored)
        start = reference.end()
    document.add(start, end, text[start:end].translate(_LINE_ENDS_AS_SPACES), scored=scored)


class _Prose(HTMLParser):
    def __init__(self, document: Document, start: int, end: int) -> None:
        super().__init__()
        self._document, self._end = document, end
        line_ends = re.compile("\n").finditer(document.text, start, end)
        self._line_starts = [start, *(match.end() for match in line_ends)]
        self._unread: Counter[str] = Counter()
        self._code_depth = 0
        self._in_paragraph = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._tag(tag, +1)

    def handle_endtag(self, tag: str) -> None:
        if tag != "br":
            self._tag(tag, -1)

    def handle_data(self, data: str) -> None:
        if self._unread.total() or (data.isspace() and not self._in_paragraph):
            return
        # `data` is unescaped, so its length is not that of the source, which runs to the next tag.
        start = self._offset()
        end = start + 1 if data == "<" else self._document.text.find("<", start + 1, self._end)
        add_escaped(
            self._document, start, self._end if end < 0 else end, scored=not self._code_depth
        )
        self._in_paragraph = True

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Browsers take `<![` for the start of a comment. Older Pythons raise an error."""
        return self.parse_bogus_comment(i)

    def _tag(self, tag: str, step: int) -> None:
        if tag in _UNREAD:
            self._unread[tag] = max(0, self._unread[tag] + step)
        if self._unread.total():
            return
        if tag in INLINE_CODE:
            self._code_depth = max(0, self._code_depth + step)
        elif tag in _SEPARATORS:
            self._document.add(self._offset(), self._offset(), _SEPARATORS[tag])
        elif tag not in _INLINE:
            self._document.end_paragraph()
            self._code_depth, self._in_paragraph = 0, False

    def _offset(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column
