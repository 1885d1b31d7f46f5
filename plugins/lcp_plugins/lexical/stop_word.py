from collections.abc import Sequence

from lcp_core import Column, Needs, Resources, Values, WordFeature, hookimpl


class StopWord(WordFeature):
    """Whether the target is one of spaCy's stop words."""

    name = "stop_word"
    needs = Needs(packages=("spacy",))
    columns = (Column("listed", "1 for a stop word, also with a clitic such as 's or n't"),)

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        from spacy.lang.en.stop_words import STOP_WORDS

        stems = (word.lower().removesuffix("n't").partition("'")[0] for word in words)
        return {"listed": [stem in STOP_WORDS for stem in stems]}


@hookimpl
def register_features() -> list[WordFeature]:
    return [StopWord()]
