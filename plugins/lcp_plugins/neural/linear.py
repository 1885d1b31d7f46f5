"""A linear layer whose weights, on a CPU, are laid out once for oneDNN.

These are the operators that torch.compile would choose, without its wait or its need of a compiler.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

_USUAL_ROWS = 2048


class Linear:
    """The `modules` side by side, as one product."""

    def __init__(self, dtype: torch.dtype, *modules: Any, gelu: bool = False) -> None:
        self._weight = torch.cat([module.weight for module in modules]).to(dtype)
        self._bias = torch.cat([module.bias for module in modules]).to(dtype)
        self._gelu = gelu
        if _suits_onednn(self._weight):
            self._weight = torch.ops.mkldnn._reorder_linear_weight(self._weight, _USUAL_ROWS)

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self._bias.dtype)
        if not self._weight.is_mkldnn:
            output = functional.linear(inputs, self._weight, self._bias)
            return functional.gelu(output) if self._gelu else output
        then: tuple[Any, ...] = ("gelu", [], "none") if self._gelu else ("none", [], "")
        fused: Tensor = torch.ops.mkldnn._linear_pointwise(inputs, self._weight, self._bias, *then)
        return fused


def _suits_onednn(weight: Tensor) -> bool:
    onednn: Any = torch.backends.mkldnn
    if not (weight.is_cpu and onednn.is_available() and onednn.enabled):
        return False
    return weight.dtype == torch.float32 or torch.ops.mkldnn._is_mkldnn_bf16_supported()
