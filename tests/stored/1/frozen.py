"""The features behind these stored files. Its text is in their fingerprints: do not edit it."""

from lcp_core import Column, ContextFeature, FittedFeature, Needs, WordFeature, hookimpl


class Word(WordFeature):
    name = "frozen_word"
    parameters = {"unit": 0.25}
    columns = (Column("letters", ""), Column("pair", "", width=2, dtype="float16"))

    def compute(self, words, resources):
        unit = self.parameters["unit"]
        return {"letters": list(map(len, words)), "pair": [[len(w) * unit, unit] for w in words]}


class InContext(ContextFeature):
    name = "frozen_context"
    needs = Needs(fields=["corpus"], features=["frozen_word"])
    columns = (Column("start", ""),)

    def compute(self, contexts, resources):
        return {"start": [context.start for context in contexts]}


class Fitted(FittedFeature):
    name = "frozen_fitted"
    columns = (Column("scaled", ""),)

    def fit(self, contexts, labels, resources):
        return {"mean": labels.mean()}

    def compute(self, contexts, resources):
        return {"scaled": [context.end * resources.state["mean"] for context in contexts]}


@hookimpl
def register_features():
    return [Word(), InContext(), Fitted()]
