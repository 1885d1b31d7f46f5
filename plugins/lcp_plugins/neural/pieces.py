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
    #: Whether `left` ends in a bare word marker, which the target brought with it.
    marked: bool = False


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
        self._bare_marker = tokenizer.get_vocab().get("\N{LOWER ONE EIGHTH BLOCK}")

    def split(self, contexts: Sequence[Context], window: int = 0) -> list[Pieces]:
        """Keep `window` pieces on each side of the target or, with 0, all that the model takes."""
        sentences = list(dict.fromkeys(context.sentence for context in contexts))
        if not sentences:
            return []
        # The sentence is split as it stands, so the target has the ids that it has in context.
        encoded = self._encode(sentences, return_offsets_mapping=self.tokenizer.is_fast)
        rows = {sentence: row for row, sentence in enumerate(sentences)}
        # Some vocabularies hold `<mask>` as a piece, and read it from text even when told not to.
        unknown = self.tokenizer.unk_token_id
        ids = [[unknown if i in self._control else i for i in row] for row in encoded["input_ids"]]
        split = []
        for context in contexts:
            row = rows[context.sentence]
            if self.tokenizer.is_fast:
                first, after = _by_offsets(encoded["offset_mapping"][row], context)
            else:
                first, after = self._by_beginnings(encoded["input_ids"][row], context)
            # A bare word marker has the offsets of the next letter, but holds none of the word.
            marked = after - first > 1 and ids[row][first] == self._bare_marker
            pieces = self._cut(ids[row], first + 1 if marked else first, after, window)
            split.append(pieces._replace(marked=marked))
        return split

    def framed(self, pieces: Pieces, middle: Sequence[int]) -> tuple[tuple[int, ...], int]:
        """The model's input with `middle` in the target's place, and where that begins."""
        before = (*self.opening, *pieces.left)
        return (*before, *middle, *pieces.right, *self.closing), len(before)

    def _encode(self, texts: list[str], **options: bool) -> Any:
        return self.tokenizer(
            texts, add_special_tokens=False, split_special_tokens=True, verbose=False, **options
        )

    def _by_beginnings(self, ids: list[int], context: Context) -> tuple[int, int]:
        """With no offsets, the text before and through the target is split too, and compared."""
        sentence, start, end = context
        before, through = self._encode([sentence[:start].rstrip(), sentence[:end]])["input_ids"]
        shared = _shared_length(ids, through)
        # Where they part, the target ends inside a piece, which then counts as the target's.
        return _shared_length(ids, before), min(shared + 1, len(through), len(ids))

    def _cut(self, ids: list[int], first: int, after: int, window: int) -> Pieces:
        after = min(max(after, first), first + self._room)
        spare = self._room - max(1, after - first)
        right = min(len(ids) - after, window or spare)
        left = min(first, window or spare, max(spare // 2, spare - right))
        right = min(right, spare - left)
        return Pieces(ids[first - left : first], ids[first:after], ids[after : after + right])


def _by_offsets(offsets: Sequence[tuple[int, int]], context: Context) -> tuple[int, int]:
    """The first piece that overlaps the target, and the one after the last."""
    first = bisect_right(offsets, context.start, key=lambda span: span[1])
    return first, bisect_left(offsets, context.end, key=lambda span: span[0])


def _shared_length(one: Sequence[int], other: Sequence[int]) -> int:
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
