"""Loading a model on the best device, and feeding it batches."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import torch
import transformers
from torch import Tensor

from lcp_core import LcpError
from lcp_plugins.neural.pieces import Splitter

_LENGTH_IF_UNLIMITED = 512


class Checkpoint:
    def __init__(self, folder: Path, name: str, auto_class: Any, precision: str) -> None:
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        with _quietly():
            try:
                tokenizer = transformers.AutoTokenizer.from_pretrained(
                    folder, trust_remote_code=False
                )
                model, report = auto_class.from_pretrained(
                    folder, dtype=torch.float32, trust_remote_code=False, output_loading_info=True
                )
            except Exception as error:  # transformers and safetensors raise many kinds
                cause = str(error).partition("\n")[0]
                raise LcpError(
                    f"the model {name} cannot be loaded for this feature ({cause}). If its files "
                    f"are damaged, delete {folder} and get them again."
                ) from error
        # transformers fills missing weights with random numbers and carries on.
        if untrained := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise LcpError(
                f"the model {name} has no trained weights for {untrained[0]}, so it would give "
                "noise. Use a checkpoint with a trained head; for ELECTRA, the generator."
            )
        self.model = model.eval().requires_grad_(False).to(self.device)
        self.kind: str = model.config.model_type
        self.dtype = self._dtype(precision)
        self.splitter = Splitter(tokenizer, self._longest_input())
        #: Tokens per pass. On a CPU, more than this only falls out of its caches.
        self.batch_tokens = 16384 if self.device.type == "cuda" else 2048
        self.notes = {
            "torch": str(torch.__version__),
            "transformers": transformers.__version__,
            "device": self.device.type,
            "precision": str(self.dtype).removeprefix("torch."),
        }

    def batches(self, sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
        """Places in `sequences`, shortest first, in groups that fit one pass even when padded."""
        batch: list[int] = []
        for place in sorted(range(len(sequences)), key=lambda place: len(sequences[place])):
            if batch and (len(batch) + 1) * len(sequences[place]) > self.batch_tokens:
                yield batch
                batch = []
            batch.append(place)
        if batch:
            yield batch

    def padded(self, sequences: Sequence[Sequence[int]]) -> dict[str, Tensor]:
        """Padded on the right whatever the tokenizer's habit, so that positions stay put."""
        width = max(map(len, sequences))
        pad = self.splitter.tokenizer.pad_token_id or 0
        ids = [[*sequence, *[pad] * (width - len(sequence))] for sequence in sequences]
        mask = [[1] * len(sequence) + [0] * (width - len(sequence)) for sequence in sequences]
        return {"input_ids": self.tensor(ids), "attention_mask": self.tensor(mask)}

    def tensor(self, integers: Sequence[Any]) -> Tensor:
        return torch.tensor(integers, dtype=torch.long, device=self.device)

    def cast_body(self) -> None:
        """Lower the precision of all but the head, where rounding would tie the likeliest words."""
        head = self.model.get_output_embeddings()
        if self.dtype != torch.float32:
            weights = {} if head is None else {n: p.clone() for n, p in head.named_parameters()}
            self.model.to(self.dtype)
            for name, values in weights.items():
                setattr(head, name, torch.nn.Parameter(values, requires_grad=False))

    def logits_at(self, rows: Sequence[int], positions: Sequence[int], **inputs: Any) -> Tensor:
        """Run the model, applying its head, the largest matrix in it, at these places alone."""

        def narrow(_head: object, arguments: tuple[Tensor, ...]) -> tuple[Tensor]:
            return (arguments[0][self.tensor(rows), self.tensor(positions)][None].float(),)

        with self.model.get_output_embeddings().register_forward_pre_hook(narrow):
            logits: Tensor = self.model(**inputs).logits[0]
        return logits

    def _dtype(self, precision: str) -> torch.dtype:
        if self.kind == "xlnet":  # its attention code mixes types and fails below float32
            return torch.float32
        if precision == "auto":
            return torch.bfloat16 if has_bfloat16(self.device) else torch.float32
        return torch.bfloat16 if precision == "bfloat16" else torch.float32

    def _longest_input(self) -> int:
        # The tokenizer's own figure is often a placeholder.
        positions = getattr(self.model.config, "max_position_embeddings", 0)
        padding = getattr(getattr(self.model.base_model, "embeddings", None), "padding_idx", None)
        if positions <= 0:
            return _LENGTH_IF_UNLIMITED
        return int(positions if padding is None else positions - padding - 1)


def has_bfloat16(device: torch.device) -> bool:
    """In hardware: emulated, it is several times slower than float32."""
    if device.type == "cuda":
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))
    abilities = torch.cpu.get_capabilities()
    return any(abilities.get(name) for name in ("avx512_bf16", "amx_bf16"))


@contextmanager
def _quietly() -> Iterator[None]:
    logging: Any = transformers.logging
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()
