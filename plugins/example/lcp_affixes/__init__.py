from collections.abc import Sequence
from pathlib import Path

from lcp_core import Column, Lexicon, Needs, Resources, Values, WordFeature, hookimpl

SUFFIXES = Lexicon(
    "suffixes",
    [Path(__file__).with_name("suffixes.csv")],
    {"greek": "greek"},
    licence="MIT",
    citation="A short list written for this example.",
)


class LearnedSuffix(WordFeature):
    """Whether the word ends in a suffix from Latin or Greek."""

    name = "learned_suffix"
    version = 1
    needs = Needs(lexicons=["suffixes"])
    columns = (
        Column("letters", "Length of the longest such suffix; 0 if there is none"),
        Column("greek", "1 if it is from Greek, 0 if from Latin"),
    )

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        endings = sorted({word[-size:] for word in words for size in range(2, 7)})
        listed = dict(zip(endings, resources.lexicon("suffixes").lookup(endings), strict=True))
        letters, greek = [], []
        for word in words:
            sizes = [size for size in range(2, 7) if len(word) > size + 2 and listed[word[-size:]]]
            entry = listed[word[-max(sizes) :]] if sizes else None
            letters.append(max(sizes, default=0))
            greek.append(entry["greek"] if entry else None)
        return {"letters": letters, "greek": greek}


@hookimpl
def register_lexicons() -> list[Lexicon]:
    return [SUFFIXES]


@hookimpl
def register_features() -> list[WordFeature]:
    return [LearnedSuffix()]
