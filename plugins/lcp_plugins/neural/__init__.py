"""The engine behind the language-model features.

This module declares what they share. The others import torch, so a feature imports them only
inside `compute`, which a warm cache never calls.
"""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from lcp_core import HubModel, LcpError, Needs, Resources

Engine = TypeVar("Engine")

PRECISIONS = ("auto", "float32", "bfloat16")


class UsesLanguageModel:
    """For features with the parameters `model` and `precision`."""

    name: str
    parameters: Mapping[str, Any]
    batch_size = 512

    @property
    def model(self) -> HubModel:
        return HubModel(self.parameters["model"])

    def resolve_needs(self) -> Needs:
        if self.parameters["precision"] not in PRECISIONS:
            raise LcpError(f"{self.name}.precision must be one of {', '.join(PRECISIONS)}.")
        if self.parameters.get("window", 0) < 0:
            raise LcpError(f"{self.name}.window must be 0, for the whole sentence, or more.")
        return Needs(models=(self.model,))

    def engine(self, resources: Resources, kind: Callable[..., Engine]) -> Engine:
        engine = resources.load(self.model, kind, self.parameters["precision"], self.model.name)
        resources.note(**engine.checkpoint.notes)  # type: ignore[attr-defined]
        return engine
