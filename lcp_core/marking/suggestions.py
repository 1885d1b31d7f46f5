"""Easier words for marks."""

import re
from collections.abc import Sequence
from typing import Any

from lcp_core.datasets.rows import Rows
from lcp_core.feature import Context
from lcp_core.marking.marker import Mark, Marker, Marking
from lcp_core.marking.terms import read_word
from lcp_core.suggesting.suggester import Choices, Suggester

_MOST = 3
_MARKS_AT_ONCE = 1024
_SPACES = re.compile(r"\s+")


class MarkSuggester:
    """What is easier is judged by the model that marked the word."""

    def __init__(self, marker: Marker, source: str | None = None, prefer: Any = None) -> None:
        model, self._language = marker.scorer.model, marker.language
        self.suggester = Suggester(
            model.store, self._language, Choices(source, prefer, model=model)
        )

    def add_to(self, marking: Marking, marks: Sequence[Mark]) -> None:
        """Give these of its marks their `suggestions`."""
        for first in range(0, len(marks), _MARKS_AT_ONCE):
            some = marks[first : first + _MARKS_AT_ONCE]
            contexts = [_context(marking, mark) for mark in some]
            sentences, targets = [c.sentence for c in contexts], [c.target for c in contexts]
            spans = [(c.start, c.end) for c in contexts]
            rows = Rows.located(sentences, targets, spans, self._language)
            found = self.suggester.easier(rows, _MOST, [mark["score"] for mark in some])
            for mark, own in zip(some, found, strict=True):
                mark["suggestions"] = [suggestion.candidate for suggestion in own]


def _context(marking: Marking, mark: Mark) -> Context:
    """Its sentence on one line, with the word whole again if a line's end broke it."""
    text, (start, end) = marking.document.plain, marking.span(mark)
    sentence_start, sentence_end = marking.document.in_plain(*mark["sentence"])
    typeset = read_word(text[start:end], marking.reading)
    is_whole = typeset and typeset.end - typeset.start == end - start
    word = typeset.cased if typeset and is_whole else text[start:end]
    before, word, after = (
        _SPACES.sub(" ", part)
        for part in (text[sentence_start:start], word, text[end:sentence_end])
    )
    return Context(before + word + after, len(before), len(before) + len(word))
