"""The engine behind the language-model features.

This module declares what they share. The others import torch, so a feature imports them only
inside `compute`, which a warm cache never calls.
"""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from lcp_core import HubModel, LcpError, Needs, Resources

Engine = TypeVar("Engine")

PRECISIONS = ("auto", "float32", "bfloat16")
_VOCABULARY_FILES = ("tokenizer.json", "*vocab*", "*.model", "*.spm", "*.tiktoken", "tekken.json")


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
        # Checked before the cache is read, which may hold the values of an empty vocabulary.
        folder = Path(self.model.name).expanduser()
        has_vocabulary = any(any(folder.glob(pattern)) for pattern in _VOCABULARY_FILES)
        if (folder / "config.json").is_file() and not has_vocabulary:
            raise no_vocabulary(self.model.name)
        return Needs(models=(self.model,))

    def engine(self, resources: Resources, kind: Callable[..., Engine]) -> Engine:
        engine = resources.load(self.model, kind, self.parameters["precision"], self.model.name)
        resources.note(**engine.checkpoint.notes)  # type: ignore[attr-defined]
        return engine


def no_vocabulary(model: str) -> LcpError:
    return LcpError(
        f"the model {model} has no tokenizer files, so it would see every word as unknown. Save "
        "its tokenizer in its folder, with `tokenizer.save_pretrained(FOLDER)`."
    )
