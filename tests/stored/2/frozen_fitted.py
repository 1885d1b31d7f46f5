"""Its bytes are in a stored fingerprint. Never edit it."""

import numpy as np

from lcp_core import Column, FittedFeature, Needs, hookimpl


class FrozenFitted(FittedFeature):
    name, languages, needs = "frozen_fitted", None, Needs(tokens=False)
    columns = (Column("label", "The target's length, times the mean label for a letter"),)

    def fit(self, contexts, labels, resources):
        return {"rate": np.mean(labels / [len(context.target) for context in contexts])}

    def compute(self, contexts, resources):
        return {"label": [len(context.target) * resources.state["rate"] for context in contexts]}


@hookimpl
def register_features():
    return [FrozenFitted()]
