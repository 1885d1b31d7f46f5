from collections.abc import Sequence

from lcp_core import Column, Needs, Resources, Values, WordFeature, hookimpl
from lcp_plugins.lexical._reasons import below

_SHORTEST_STEM = 4
_LONGEST_STEM = 30


class WordFamily(WordFeature):
    """Frequency of the word's relatives: a rare form of a common word is easy."""

    name = "word_family"
    needs = Needs(lexicons=("lemmas",), packages=("wordfreq",))
    columns = (
        Column(
            "lemma_zipf",
            "Zipf value of the commonest of the word and its lemmas",
            unseen=0,
            reason=below(4, "rare in written English"),
        ),
        Column(
            "prefix_zipf",
            "Zipf value of its commonest beginning of four letters or more",
            reason=below(3.5, "not built on a common word"),
        ),
        Column("suffix_zipf", "Zipf value of its commonest ending of four letters or more"),
        Column("inflected", "1 if the word is an inflection and no lemma itself"),
    )

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        import wordfreq

        # Asked directly: the cache would fill up with fragments that are not words.
        shares = wordfreq.get_frequency_dict("en")

        def highest(forms: Sequence[str]) -> float:
            share = max(shares.get(form, 1e-9) for form in forms)
            return round(float(wordfreq.freq_to_zipf(share)), 2)

        lower = [word.lower() for word in words]
        families = list(zip(lower, resources.lemmas(words), strict=True))
        sizes = [range(_SHORTEST_STEM, min(len(word), _LONGEST_STEM)) for word in lower]
        cuts = list(zip(lower, sizes, strict=True))
        return {
            "lemma_zipf": [highest([word, *lemmas]) for word, lemmas in families],
            "prefix_zipf": [highest([word, *(word[:n] for n in ns)]) for word, ns in cuts],
            "suffix_zipf": [highest([word, *(word[-n:] for n in ns)]) for word, ns in cuts],
            "inflected": [bool(lemmas) and word not in lemmas for word, lemmas in families],
        }


@hookimpl
def register_features() -> list[WordFeature]:
    return [WordFamily()]
