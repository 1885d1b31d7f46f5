"""A feature that looks words up in a table, written as a few declarations."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from lcp_core.feature import Column, Needs, Resources, Values, WordFeature
from lcp_core.language.codes import ENGLISH

LEMMAS = "lemmas"
"""The lexicon that lists each English form's lemmas."""

_Entries = Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Rating(Column):
    """A word's value or, if the table lacks the word, its lemma's."""

    _: KW_ONLY
    #: The lexicon's column, if not this one's name. Several are all passed to `transform`.
    source: str | Sequence[str] | None = None
    transform: Callable[..., float] | None = None

    @property
    def sources(self) -> Sequence[str]:
        return [self.source] if isinstance(self.source, str) else self.source or [self.name]

    def value(self, own: _Entries, lemmas: _Entries) -> float | None:
        for entry in (*own, *lemmas):
            values = [entry[source] for source in self.sources]
            if None not in values:
                return self.transform(*values) if self.transform else float(values[0])
        return self.unseen


@dataclass(frozen=True)
class Count(Rating):
    """ln(1 + count) of the word and its lemmas together. An unseen word counts 0."""

    _: KW_ONLY
    transform: Callable[..., float] | None = math.log1p
    unseen: float | None = 0.0
    #: False counts the word as it is spelt, alone.
    with_lemmas: bool = True

    def value(self, own: _Entries, lemmas: _Entries) -> float | None:
        entries = (*own, *lemmas) if self.with_lemmas else own
        total = max(0.0, sum(entry[self.sources[0]] or 0.0 for entry in entries))
        return self.transform(total) if self.transform else total


class LookupFeature(WordFeature):
    """Reads its columns from the lexicon of the same name, or from the one in `lexicon`."""

    lexicon: str | None = None
    columns: Sequence[Rating] = ()

    def resolve_needs(self) -> Needs:
        return Needs(lexicons=(self._table, LEMMAS) if self.serves(ENGLISH) else (self._table,))

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        table = resources.lexicon(self._table)
        families = [[word.lower()] for word in words]
        if resources.language == ENGLISH:
            for family, lemmas in zip(families, resources.lemmas(words), strict=True):
                family.extend(lemma for lemma in lemmas if lemma != family[0])
        found = iter(table.lookup([word for family in families for word in family]))
        entries = [[next(found) for _ in family] for family in families]
        pairs = [(list(filter(None, row[:1])), list(filter(None, row[1:]))) for row in entries]
        values: dict[str, list[float | None]] = {}
        for column in self.resolve_columns(resources):
            assert isinstance(column, Rating)
            if set(column.sources) <= set(table.columns):
                values[column.name] = [column.value(*pair) for pair in pairs]
            else:  # a user's replacement for the lexicon may have fewer columns
                values[column.name] = [None] * len(words)
        return values

    @property
    def _table(self) -> str:
        return self.lexicon or self.name

    def configured(self, name: str, parameters: Any) -> "LookupFeature":
        twin = super().configured(name, parameters)
        twin.lexicon = self._table  # under a new name it still reads the same table
        return twin


class UserLexiconFeature(LookupFeature):
    """A lexicon that you added."""

    def __init__(
        self, name: str, columns: Sequence[str], counts: Sequence[str], language: str
    ) -> None:
        super().__init__(name)
        self.languages = (language,)
        self.columns = [made for column in columns for made in _columns(column, column in counts)]


def _columns(name: str, is_count: bool) -> list[Rating]:
    if is_count:
        return [
            Count(name, f"'{name}' of the word and its lemmas", transform=None),
            Count(f"log_{name}", f"ln(1 + '{name}')", source=name),
        ]
    return [Rating(name, f"'{name}' in the table", unseen=0.0 if name == "member" else None)]
