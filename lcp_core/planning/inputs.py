"""From rows to the distinct inputs of a feature, and back to row order."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lcp_core.datasets.rows import Rows
from lcp_core.feature import Context, ContextFeature
from lcp_core.language.base import Language
from lcp_core.language.text import WORD
from lcp_core.lexicons.languages import PLAIN
from lcp_core.planning.binding import BoundFeature
from lcp_core.planning.records import Item, Records

Commonness = Callable[[Sequence[str]], Sequence[float]]


class Distinct(NamedTuple):
    items: list[Item]
    #: For each row, the place of its input in `items`; -1 for a row that has none.
    places: NDArray[Any]


def distinct(inputs: Iterable[Hashable]) -> Distinct:
    seen: dict[Hashable, int] = defaultdict(count().__next__, {None: -1})
    places = np.fromiter(map(seen.__getitem__, inputs), np.intp)
    return Distinct(list(seen)[1:], places)


def _unpadded(sentence: str, start: int, end: int) -> Context:
    """Spaces around a cell count in its offsets, but must not change a feature's value."""
    stripped = sentence.strip()
    if len(stripped) == len(sentence):
        return Context(sentence, start, end)
    shift = len(sentence) - len(sentence.lstrip())
    return Context(stripped, start - shift, end - shift)


class DistinctInputs:
    """The inputs of one chunk in one language, worked out once for all features of a kind."""

    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        self._views: dict[Hashable, Distinct] = {}
        self._words = distinct(rows.targets)
        #: Values in row order, by fingerprint and view. A single word's parts share its view.
        self.answered: dict[tuple[str, int], Records] = {}

    def of(
        self,
        bound: BoundFeature,
        part: str | None,
        commonness: Commonness | None,
        splitter: Language = PLAIN,
    ) -> Distinct:
        in_context = isinstance(bound.feature, ContextFeature)
        key = (in_context, part, tuple(bound.needs.fields))
        if key not in self._views:
            view = self._contexts() if in_context else self._parts(part, splitter, commonness)
            if bound.needs.fields:
                fields = zip(*map(self._rows.column, bound.needs.fields), strict=True)
                view = distinct(
                    None if place < 0 else (view.items[place], values)
                    for place, values in zip(view.places.tolist(), fields, strict=True)
                )
            self._views[key] = view
        return self._views[key]

    @cached_property
    def _single_words(self) -> bool:
        return all(map(WORD.fullmatch, self._words.items))

    def _contexts(self) -> Distinct:
        pairs = zip(self._rows.sentences, self._rows.spans, strict=True)
        return distinct(span and _unpadded(sentence, *span) for sentence, span in pairs)

    def _parts(
        self, part: str | None, splitter: Language, commonness: Commonness | None
    ) -> Distinct:
        if part is None or (splitter.splits_plainly and self._single_words):
            return self._words
        phrases = [splitter.tokens(target).words or [target] for target in self._words.items]
        if part in ("first", "last"):
            chosen = [words[0 if part == "first" else -1] for words in phrases]
        else:
            rivals = list({word: None for words in phrases if len(words) > 1 for word in words})
            # Without frequencies for the language, the longer word is taken for the rarer.
            scores = commonness(rivals) if commonness else [-len(word) for word in rivals]
            score = dict(zip(rivals, scores, strict=True)).__getitem__
            pick = min if part == "rarest" else max
            chosen = [pick(words, key=score) if len(words) > 1 else words[0] for words in phrases]
        view = distinct(chosen)
        return Distinct(view.items, view.places[self._words.places])
