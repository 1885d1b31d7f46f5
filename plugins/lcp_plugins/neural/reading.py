"""How surprised a left-to-right model is by the target."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from lcp_core import Context, LcpError
from lcp_plugins.neural.checkpoint import Checkpoint


class Reader:
    def __init__(self, folder: Path, precision: str, name: str) -> None:
        self.checkpoint = Checkpoint(folder, name, transformers.AutoModelForCausalLM, precision)
        tokenizer = self.checkpoint.splitter.tokenizer
        self._start = (
            tokenizer.eos_token_id if tokenizer.bos_token_id is None else tokenizer.bos_token_id
        )
        # BART's decoder loads alone too, but never learnt to read without its encoder.
        half = transformers.AutoConfig.from_pretrained(
            folder, trust_remote_code=False
        ).is_encoder_decoder
        if self._start is None or half or self._looks_ahead():
            raise LcpError(f"the model {name} does not read left to right. Use one like GPT-2.")
        self.checkpoint.cast_body()

    def _looks_ahead(self) -> bool:
        """A masked model also loads as a causal one, and would see the word that it is to guess."""
        middle = len(self.checkpoint.splitter.tokenizer) // 2
        inputs = self.checkpoint.padded([[self._start, middle], [self._start, middle + 1]])
        one, other = self.checkpoint.model(**inputs).logits[:, 0]
        return not torch.allclose(one, other, atol=1e-4)

    @torch.inference_mode()
    def surprisals(self, contexts: Sequence[Context], window: int) -> list[NDArray[Any]]:
        """Minus the log-probability of each of the target's pieces."""
        split = self.checkpoint.splitter.split(contexts, window)
        # The start token gives the sentence's first word something to be predicted from.
        texts = [(self._start, *pieces.left, *pieces.target) for pieces in split]
        # A text that begins a longer one is read as part of it.
        served: dict[tuple[int, ...], list[int]] = {}
        longest: tuple[int, ...] = ()
        for row in sorted(range(len(texts)), key=texts.__getitem__, reverse=True):
            if longest[: len(texts[row])] != texts[row]:
                longest = texts[row]
            if split[row].target:
                served.setdefault(longest, []).append(row)
        sequences = list(served)
        found = [np.empty(0)] * len(contexts)
        for batch in self.checkpoint.batches(sequences):
            rows = [(at, row) for at, place in enumerate(batch) for row in served[sequences[place]]]
            picks = [
                (at, len(split[row].left) + step, piece)
                for at, row in rows
                for step, piece in enumerate(split[row].target)
            ]
            places, positions, pieces = zip(*picks, strict=True)
            inputs = self.checkpoint.padded([sequences[place][:-1] for place in batch])
            logits = self.checkpoint.logits_at(places, positions, **inputs, use_cache=False)
            losses = torch.nn.functional.cross_entropy(
                logits.float(), self.checkpoint.tensor(pieces), reduction="none"
            )
            sizes = [len(split[row].target) for _, row in rows]
            for (_, row), own in zip(rows, torch.split(losses.cpu(), sizes), strict=True):
                found[row] = own.numpy()
        return found
