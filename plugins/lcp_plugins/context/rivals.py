from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from lcp_core import Column, Context, ContextFeature, Needs, Resources, Values, hookimpl

_RARE = 4.3
#: These have no capitals, so that every word counts as one in lower case.
_CASELESS = ("ar", "bn", "fa", "he", "hi", "ja", "ko", "ta", "ur", "zh")


class _Sentence(NamedTuple):
    #: Of the words in lower case, sorted. Names are rare, but readers seldom call them hard.
    zipfs: list[float]
    #: Of all the words, sorted.
    lengths: list[int]
    capitalised: float


class Rivals(ContextFeature):
    """How the target stands out in its sentence: readers notice the hardest words first."""

    name = "rivals"
    languages = None
    cache = False
    needs = Needs(features=("wordfreq",))
    columns = (
        Column("rarer", "Lower-case words in the sentence that are rarer than the target's rarest"),
        Column("rarer_share", "The same as a share of the lower-case words"),
        Column("zipf_gap", "Zipf value of the target's rarest word, less that of their rarest"),
        Column("rare", f"Lower-case words with a Zipf value under {_RARE}"),
        Column("longer", "Words that are longer than the target"),
        Column("capitalised", "Share of the sentence's words that start with a capital"),
        Column("target_capitalised", "The same for the target's words"),
    )

    def compute(self, contexts: Sequence[Context], resources: Resources) -> Values:
        texts = {text for context in contexts for text in (context.sentence, context.target)}
        words = {text: resources.tokens(text).words or [text] for text in texts}
        vocabulary = sorted({word for own in words.values() for word in own})
        frequencies = resources.feature("wordfreq", vocabulary)["zipf"].tolist()
        zipf = dict(zip(vocabulary, frequencies, strict=True))
        is_ordinary = _has_letters if resources.language in _CASELESS else str.islower
        sentences = {
            text: _Sentence(
                sorted(zipf[word] for word in words[text] if is_ordinary(word)),
                sorted(map(len, words[text])),
                _capitalised(words[text]),
            )
            for text in {context.sentence for context in contexts}
        }
        rows = []
        for context in contexts:
            (zipfs, lengths, capitalised), own = sentences[context.sentence], words[context.target]
            rarest = min(zipf[word] for word in own)
            rarer = bisect_left(zipfs, rarest)
            rows.append(
                (
                    rarer,
                    rarer / len(zipfs) if zipfs else None,
                    rarest - zipfs[0] if zipfs else None,
                    bisect_left(zipfs, _RARE),
                    len(lengths) - bisect_right(lengths, len(context.target)),
                    capitalised,
                    _capitalised(own),
                )
            )
        return {c.name: [row[place] for row in rows] for place, c in enumerate(self.columns)}


def _has_letters(word: str) -> bool:
    return word[0].isalpha() and not word[0].isupper()


def _capitalised(words: Sequence[str]) -> float:
    return sum(word[0].isupper() for word in words) / len(words)


@hookimpl
def register_features() -> list[ContextFeature]:
    return [Rivals()]
