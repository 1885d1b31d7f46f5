"""A chunk of a dataset: what the orchestrator works on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Self

Span = tuple[int, int]


@dataclass
class Rows:
    """Parallel lists, one item per row."""

    ids: list[str]
    targets: list[str]
    sentences: list[str]
    #: None where the target is not in its sentence.
    spans: list[Span | None]
    languages: list[str]
    #: Line numbers in the source, for messages.
    lines: list[int]
    #: Every column of the source, as written, by its field name or else its tidied header.
    fields: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def located(
        cls, sentences: list[str], targets: list[str], spans: Sequence[Span], language: str
    ) -> Self:
        """Rows that come from no table, and whose spans are known."""
        numbers = list(range(1, len(targets) + 1))
        languages = [language] * len(targets)
        return cls(list(map(str, numbers)), targets, sentences, list(spans), languages, numbers)

    def __len__(self) -> int:
        return len(self.ids)

    def column(self, name: str) -> list[str]:
        return self.fields.get(name) or [""] * len(self)

    def take(self, places: Iterable[int]) -> Self:
        chosen = list(places)
        return type(self)(
            [self.ids[place] for place in chosen],
            [self.targets[place] for place in chosen],
            [self.sentences[place] for place in chosen],
            [self.spans[place] for place in chosen],
            [self.languages[place] for place in chosen],
            [self.lines[place] for place in chosen],
            {name: [cells[place] for place in chosen] for name, cells in self.fields.items()},
        )

    @classmethod
    def concatenate(cls, chunks: Sequence[Self]) -> Self:
        names = dict.fromkeys(name for chunk in chunks for name in chunk.fields)
        return cls(
            list(chain.from_iterable(chunk.ids for chunk in chunks)),
            list(chain.from_iterable(chunk.targets for chunk in chunks)),
            list(chain.from_iterable(chunk.sentences for chunk in chunks)),
            list(chain.from_iterable(chunk.spans for chunk in chunks)),
            list(chain.from_iterable(chunk.languages for chunk in chunks)),
            list(chain.from_iterable(chunk.lines for chunk in chunks)),
            {name: [cell for chunk in chunks for cell in chunk.column(name)] for name in names},
        )
