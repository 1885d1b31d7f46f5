from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lcp_core import Column, Context, ContextFeature, Needs, Resources, Values, hookimpl

_NEARBY = 3


class Neighbours(ContextFeature):
    """How common the words around the target are, and where it stands among them."""

    name = "neighbours"
    languages = None
    cache = False  # the frequencies are cached per word, and the rest is quick arithmetic
    needs = Needs(features=("wordfreq",))
    columns = (
        Column("mean_zipf", "Mean Zipf value of the sentence's words, the target included"),
        Column("lowest_zipf", "Zipf value of the sentence's rarest word"),
        Column("previous_zipf", "Zipf value of the word before"),
        Column("next_zipf", "Zipf value of the word after"),
        Column("nearby_zipf", f"Mean Zipf value of up to {_NEARBY} words on each side"),
        Column("words_before", "Words before the target"),
        Column("position", "Share of the sentence's characters that come before it"),
    )

    def compute(self, contexts: Sequence[Context], resources: Resources) -> Values:
        # All sentences go into one array of words; each context becomes four places in it.
        words: list[str] = []
        offsets: dict[str, int] = {}
        bounds = []
        for sentence, start, end in contexts:
            tokens = resources.tokens(sentence)
            if sentence not in offsets:
                offsets[sentence] = len(words)
                words += tokens.words
                words.append("")  # keeps every place in range, even in a sentence with no words
            at = bisect_right(tokens.starts, start)
            if at and start < tokens.starts[at - 1] + len(tokens.words[at - 1]):
                at -= 1
            bounds.append(
                (offsets[sentence], at, bisect_left(tokens.starts, end), len(tokens.words))
            )
        begin, first, after, count = np.array(bounds, dtype=np.intp).reshape(-1, 4).T
        # Zipf values have two decimals. As integers, their sums do not depend on the batch.
        zipf = np.rint(resources.feature("wordfreq", words)["zipf"] * 100)
        sums = np.concatenate([[0], np.cumsum(zipf)])

        def mean(*ranges: tuple[NDArray[Any], NDArray[Any]]) -> NDArray[Any]:
            clipped = [
                (begin + low.clip(0, count), begin + high.clip(0, count)) for low, high in ranges
            ]
            size = np.sum([high - low for low, high in clipped], axis=0)
            total = np.sum([sums[high] - sums[low] for low, high in clipped], axis=0)
            return np.asarray(total / np.where(size, size * 100, np.nan))

        starts = np.fromiter(offsets.values(), np.intp)
        without_gaps = zipf.copy()
        without_gaps[begin + count] = np.nan
        lowest = np.fmin.reduceat(without_gaps, starts)[np.searchsorted(starts, begin)]
        return {
            "mean_zipf": mean((0 * count, count)),
            "lowest_zipf": lowest / 100,
            "previous_zipf": mean((first - 1, first)),
            "next_zipf": mean((after, after + 1)),
            "nearby_zipf": mean((first - _NEARBY, first), (after, after + _NEARBY)),
            "words_before": first,
            "position": [context.start / len(context.sentence) for context in contexts],
        }


@hookimpl
def register_features() -> list[ContextFeature]:
    return [Neighbours()]
