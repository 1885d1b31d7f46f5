"""Running text as sentences, and the words in them that are worth scoring."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from lcp_core.datasets.rows import Span
from lcp_core.language.text import WORD, plain_characters

_LONGEST_SENTENCE = 1000
_BREAK = re.compile(r"(?<=[.!?\u2026])[\"'\u2019\u201d)\]]{0,3}\s+(?![a-z\s])|\n[ \t\r]*+\n")
_TITLES = ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.")
_UNSPACED = re.compile(r"\S+")
_ADDRESS = re.compile(r"://|www\.|[@#]\w|\w\.[a-z]{2,6}\b|\w\\\w|^\W{0,2}/\w")
_OPENERS = "\n\"'\u2018\u201c(:\u2014*\u2022"
_LONGEST_WORD = 45


class Word(NamedTuple):
    start: int
    end: int
    #: In lower case, with plain characters.
    form: str
    #: Written with a capital in a place where a name and an ordinary word would both have one.
    maybe_name: bool


def sentences(text: str) -> Iterator[Span]:
    """Spans that together cover the text. One with no end in sight is cut at a space."""
    start = 0
    ends = (m.end() for m in _BREAK.finditer(text) if not text.endswith(_TITLES, 0, m.start()))
    for end in (*ends, len(text)):
        while end - start > _LONGEST_SENTENCE:
            limit = start + _LONGEST_SENTENCE
            cut = max(text.rfind(" ", start, limit), text.rfind("\n", start, limit)) + 1 or limit
            yield start, cut
            start = cut
        if end > start:
            yield start, end
        start = end


def words(sentence: str) -> Iterator[Word]:
    """Leaves out addresses, numbers, contractions, and what is capitalised in mid-sentence."""
    previous_end = None
    for stretch in _UNSPACED.finditer(sentence):
        if _ADDRESS.search(stretch[0]):
            continue
        for match in WORD.finditer(sentence, *stretch.span()):
            start, end = match.span()
            opens = previous_end is None or any(c in _OPENERS for c in sentence[previous_end:start])
            if previous_end is not None or not match[0].isdecimal():  # pass over a list's number
                previous_end = end
            if match[0].endswith(("'s", "\u2019s")):
                end -= 2
            written = plain_characters(sentence[start:end])
            if not (written.isalpha() and 1 < len(written) <= _LONGEST_WORD):
                continue
            if written.islower() or written.isupper() or (written.istitle() and opens):
                yield Word(start, end, written.lower(), not written.islower())
