"""What a regressor is."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from lcp_core.feature import override

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from lcp_core.matrix import Matrix

State = dict[str, Any]
"""A fitted regressor: named numeric arrays, and bytes in a library's own format."""


@dataclass(frozen=True)
class Labels:
    values: NDArray[Any]
    #: True when the values are the classes 0 and 1. `predict` then gives the chance of 1.
    binary: bool
    #: One number per row, the same for rows that share a target. Keep a group in one fold.
    groups: NDArray[Any]


class Regressor:
    """The host fits a fresh copy for each model. The first line of the docstring describes it."""

    name: str
    #: Defaults, which users change with `--option NAME=VALUE`. JSON values only.
    options: Mapping[str, Any] = {}

    def fit(self, matrix: Matrix, labels: Labels) -> None:
        """Unknown values are NaN: imputing them is the regressor's job."""
        raise NotImplementedError

    def predict(self, matrix: Matrix) -> NDArray[Any]:
        raise NotImplementedError

    def save(self) -> State:
        raise NotImplementedError

    def restore(self, state: State, trusted: Sequence[str]) -> None:
        """The inverse of `save`. It must run no code but that of the `trusted` type names."""
        raise NotImplementedError

    def contributions(self, matrix: Matrix) -> Matrix | None:
        """How much each column adds to each prediction, if the regressor can tell."""
        return None

    def configured(self, options: Mapping[str, Any]) -> Self:
        twin = copy.copy(self)
        twin.options = override(self.options, options, f"regressor '{self.name}'")
        return twin

    @property
    def description(self) -> str:
        return (self.__doc__ or "").strip().partition("\n")[0]
