"""The words of many sentences at once, as arrays, for features that work on columns."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from lcp_core._utils.arrays import distinct, distinct_text, text_array, text_from_bytes
from lcp_core.language.text import Tokens

_IS_LETTER = bytes(bool(re.match(r"\w", chr(code), re.ASCII)) for code in range(256))


@dataclass
class Words:
    """Each distinct sentence's words, laid end to end."""

    vocabulary: list[str]
    #: For each word, its place in `vocabulary`.
    ids: NDArray[Any]
    #: For each sentence that was given, the place of its first word, and of the next one's.
    first: NDArray[Any]
    past_last: NDArray[Any]
    #: Where each word and each given sentence stand, if all the sentences are one text.
    _starts: NDArray[Any]
    _ends: NDArray[Any]
    _origins: NDArray[Any]

    def covering(self, starts: Any, ends: Any) -> tuple[NDArray[Any], NDArray[Any]]:
        """For a span of each sentence, the place of the first word in it and of the next after."""
        return (
            np.searchsorted(self._ends, self._origins + starts, side="right"),
            np.searchsorted(self._starts, self._origins + ends),
        )


def split_all(sentences: Sequence[str], tokens: Callable[[str], Tokens], plainly: bool) -> Words:
    """The same words as `tokens` gives. Plain ASCII sentences are split without calling it."""
    given = distinct(sentences)
    in_bulk = np.fromiter(map(str.isascii, given.items), bool) & plainly
    order = np.argsort(~in_bulk, kind="stable")
    ordered = [given.items[place] for place in order.tolist()]
    origins = np.cumsum([0, *map(len, ordered)]) + np.arange(len(ordered) + 1)  # a space after each
    count = np.count_nonzero(in_bulk)
    parts = _split_ascii(ordered[:count]), _split_each(ordered[count:], origins[count:-1], tokens)
    words, starts, ends = zip(*parts, strict=True)
    encoded, all_starts = distinct_text(pa.concat_arrays(words)), np.concatenate(starts)
    bounds, places = np.searchsorted(all_starts, origins), np.argsort(order)[given.places]
    return Words(
        encoded.items,
        encoded.places,
        bounds[places],
        bounds[places + 1],
        all_starts,
        np.concatenate(ends),
        origins[places],
    )


def _split_ascii(sentences: list[str]) -> tuple[pa.Array, NDArray[Any], NDArray[Any]]:
    text = f" {' '.join(sentences)} ".encode()
    characters = np.frombuffer(text, np.uint8)
    in_word = np.frombuffer(text.translate(_IS_LETTER), bool).copy()
    apostrophes = np.flatnonzero(characters == ord("'"))
    in_word[apostrophes] = in_word[apostrophes - 1] & in_word[apostrophes + 1]
    edges = np.flatnonzero(in_word[1:] != in_word[:-1])
    starts, ends = edges[::2], edges[1::2]
    return text_from_bytes(characters[in_word], ends - starts), starts, ends


def _split_each(
    sentences: list[str], origins: NDArray[Any], tokens: Callable[[str], Tokens]
) -> tuple[pa.Array, NDArray[Any], NDArray[Any]]:
    found = list(map(tokens, sentences))
    words = list(chain.from_iterable(own.words for own in found))
    starts = np.fromiter(chain.from_iterable(own.starts for own in found), np.intp)
    starts += np.repeat(origins, [len(own.words) for own in found])
    return text_array(words), starts, starts + np.fromiter(map(len, words), np.intp)
