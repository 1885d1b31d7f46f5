import math
from collections.abc import Sequence

from lcp_core import Column, Needs, Resources, Values, WordFeature, hookimpl
from lcp_plugins.lexical._reasons import below

# wordfreq splits these with packages of their own, so the target is looked up whole instead.
_UNSPACED = ("ja", "ko", "zh")
_SPACED = (
    "ar bg bn ca cs da de el en es fa fi fil fr he hi hu id is it lt lv mk ms nb nl pl pt ro ru "
    "sh sk sl sv ta tr uk ur vi"
)


class WordFrequency(WordFeature):
    """Frequency in wordfreq's blend of books, news, subtitles and the web."""

    name = "wordfreq"
    languages = (*_SPACED.split(), *_UNSPACED)
    needs = Needs(packages=("wordfreq",))
    citation = "Speer (2022). wordfreq 3. Zenodo. Data under CC BY-SA 4.0."
    columns = (
        Column(
            "zipf",
            "log10 of occurrences per billion words; 0 if unseen",
            unseen=0,
            reason=below(4, "rare in written English"),
        ),
    )

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        import wordfreq

        if resources.language not in _UNSPACED:
            return {"zipf": [wordfreq.zipf_frequency(word, resources.language) for word in words]}
        shares = wordfreq.get_frequency_dict(resources.language)
        return {"zipf": [round(9 + math.log10(shares.get(w.lower(), 1e-9)), 2) for w in words]}


@hookimpl
def register_features() -> list[WordFeature]:
    return [WordFrequency()]
