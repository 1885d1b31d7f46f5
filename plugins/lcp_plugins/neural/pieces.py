"""A context as subword ids: those before the target, its own, and those after."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from typing import Any, NamedTuple

from lcp_core import Context


class Pieces(NamedTuple):
    left: list[int]
    #: Empty if the tokenizer drops every character of the target.
    target: list[int]
    right: list[int]


class Splitter:
    def __init__(self, tokenizer: Any, longest_input: int) -> None:
        self.tokenizer = tokenizer
        probe = tokenizer("a", return_special_tokens_mask=True)
        ordinary = [at for at, special in enumerate(probe["special_tokens_mask"]) if not special]
        self.opening: list[int] = probe["input_ids"][: ordinary[0]]
        self.closing: list[int] = probe["input_ids"][ordinary[-1] + 1 :]
        # At least one place is kept, for a causal model's start token.
        self._room = longest_input - max(1, len(self.opening) + len(self.closing))
        self._control = set(tokenizer.all_special_ids)

    def split(self, contexts: Sequence[Context], window: int = 0) -> list[Pieces]:
        """Keep `window` pieces on each side of the target or, with 0, all that the model takes."""
        sentences = list(dict.fromkeys(context.sentence for context in contexts))
        if not sentences:
            return []
        # The sentence is split as it stands, so the target has the ids that it has in context.
        encoded = self.tokenizer(
            sentences,
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            verbose=False,
        )
        # Some vocabularies hold `<mask>` as a piece, and read it from text even when told not to.
        unknown = self.tokenizer.unk_token_id
        ids = [[unknown if i in self._control else i for i in row] for row in encoded["input_ids"]]
        known = dict(zip(sentences, zip(ids, encoded["offset_mapping"], strict=True), strict=True))
        return [self._cut(*known[context.sentence], context, window) for context in contexts]

    def framed(self, pieces: Pieces, middle: Sequence[int]) -> tuple[tuple[int, ...], int]:
        """The model's input with `middle` in the target's place, and where that begins."""
        before = (*self.opening, *pieces.left)
        return (*before, *middle, *pieces.right, *self.closing), len(before)

    def _cut(
        self, ids: list[int], offsets: list[tuple[int, int]], context: Context, window: int
    ) -> Pieces:
        first = bisect_right(offsets, context.start, key=lambda span: span[1])
        after = bisect_left(offsets, context.end, key=lambda span: span[0])
        after = min(max(after, first), first + self._room)
        spare = self._room - max(1, after - first)
        right = min(len(ids) - after, window or spare)
        left = min(first, window or spare, max(spare // 2, spare - right))
        right = min(right, spare - left)
        return Pieces(ids[first - left : first], ids[first:after], ids[after : after + right])
