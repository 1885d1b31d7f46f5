"""What a source of simpler words is. A plugin subclasses `Source` and writes `propose`."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from lcp_core.feature import Column, Context, ContextFeature, Resources, Values

if TYPE_CHECKING:
    from numpy.typing import NDArray

Candidates = Mapping[str, Mapping[str, float]]
"""A target's candidates, each with its `fit` and its other evidence."""

FIT = "fit"
#: The room in a record for each candidate, on average, in bytes of UTF-8.
_TEXT_BYTES = 16
_ANY_DIFFERENCE = 1e5


class Source(ContextFeature):
    """Proposes substitutes for a target in its sentence, with the evidence for each.

    It is also the feature `substitutes_NAME`, so it has a feature's needs, parameters and
    languages, and its proposals are cached like any other values.

    Attributes
    ----------
    name
        What `--source` calls it.
    is_default
        Whether `suggest` asks it when no source is named.
    evidence
        The name and the description of each number, beside `fit`, that a candidate may have.
        One that a candidate lacks is 0.
    rising
        The evidence of which more can only be better. A ranker is held to that.
    most
        How many candidates are kept for a target: those with the highest `fit`.
    least_fit
        A candidate whose `fit` is lower is not good enough.
    ranker
        A model file from `train_ranker`, which scores the evidence. Without one, and under
        `--commercial` if its training data is not open, the score is `fit`.
    least_score
        Nor is one whose ranker's score is lower.
    repeatable
        False if rounding can change the order of candidates from one run to the next.

    Examples
    --------
    >>> from lcp_core import Source
    >>> class Thesaurus(Source):
    ...     name = "thesaurus"
    ...     def propose(self, contexts, resources):
    ...         words = {"writ": {"order": {"fit": 0.9}}}
    ...         return [words.get(context.target, {}) for context in contexts]
    """

    is_default: bool = False
    evidence: Mapping[str, str] = {}
    rising: Sequence[str] = ()
    most: int = 40
    least_fit: float = 0.0
    ranker: Path | None = None
    least_score: float = 0.0
    repeatable: bool = True

    def propose(self, contexts: Sequence[Context], resources: Resources) -> Sequence[Candidates]:
        """Find each target's candidates.

        Parameters
        ----------
        contexts, resources
            As for a feature's `compute`.

        Returns
        -------
        list of dict
            For each context, `{candidate: {"fit": 0.8, ...}}`. A candidate is inflected like the
            target, and `fit` is from 0 to 1. The host sees to capitals, and leaves out the
            target's own forms and its antonyms.
        """
        raise NotImplementedError

    # What follows is for the host.

    @property
    def columns(self) -> Sequence[Column]:  # type: ignore[override]
        described = {
            "text": "The candidates, one a line, as bytes of UTF-8 and then zeros",
            FIT: "Each candidate's score by the source's own rule",
            **self.evidence,
        }
        return [
            Column(
                name,
                description,
                width=self.most * (_TEXT_BYTES if name == "text" else 1),
                dtype="float16",
                tolerance=0.01 if self.repeatable else _ANY_DIFFERENCE,
            )
            for name, description in described.items()
        ]

    def as_feature(self) -> Self:
        return self.configured(f"substitutes_{self.name}", {})

    def compute(self, contexts: Sequence[Context], resources: Resources) -> Values:
        import numpy as np

        values = {c.name: np.zeros((len(contexts), c.width or 1)) for c in self.columns}
        proposed = self.propose(contexts, resources)
        for row, candidates in zip(range(len(contexts)), proposed, strict=True):
            best = sorted(candidates, key=lambda text: -candidates[text][FIT])
            best = [text for text in best if text.strip()][: self.most]
            lines = [" ".join(text.split()).encode() + b"\n" for text in best]
            while sum(map(len, lines)) > self.most * _TEXT_BYTES:
                del lines[-1], best[-1]
            encoded = b"".join(lines)
            values["text"][row, : len(encoded)] = list(encoded)
            for name in (FIT, *self.evidence):
                values[name][row, : len(best)] = [candidates[text].get(name, 0) for text in best]
        return values


def decode_candidates(text: NDArray[Any]) -> list[str]:
    """The inverse of what `compute` does to make one row of the column `text`."""
    return text[text > 0].astype("uint8").tobytes().decode().split("\n")[:-1]
