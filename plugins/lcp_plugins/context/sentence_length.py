from collections.abc import Sequence

from lcp_core import Column, Context, ContextFeature, Resources, Values, hookimpl


class SentenceLength(ContextFeature):
    """How long the sentence is."""

    name = "sentence_length"
    languages = None
    cache = False
    columns = (Column("tokens", "Words and numbers, without punctuation"),)

    def compute(self, contexts: Sequence[Context], resources: Resources) -> Values:
        return {"tokens": [len(resources.tokens(context.sentence).words) for context in contexts]}


@hookimpl
def register_features() -> list[ContextFeature]:
    return [SentenceLength()]
