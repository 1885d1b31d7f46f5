"""A feature that looks words up in a table, written as a few declarations."""

import math
from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from itertools import islice
from typing import Any

from lcp_core.feature import Column, Needs, Resources, Values, WordFeature
from lcp_core.lexicons.database import About

_Entries = Sequence[dict[str, Any]]


@dataclass(frozen=True)
class Rating(Column):
    """A word's value or, if the table lacks the word, its lemma's.

    Parameters
    ----------
    source
        The lexicon's column, if not this one's name. Several are all passed to `transform`.
    transform
        Makes the value from the lexicon's. The other parameters are those of `Column`.

    Examples
    --------
    >>> months = Rating("months", "Age", source="years", transform=lambda years: 12 * years)
    >>> months.value([], [{"years": 4}])
    48
    """

    _: KW_ONLY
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
    """ln(1 + count) of the word and its lemmas together. An unseen word counts 0.

    Parameters
    ----------
    transform, unseen
        As for `Rating`, with defaults that suit a count.
    with_lemmas
        False counts the word as it is spelt, alone.

    Examples
    --------
    >>> Count("count", "Uses", transform=None).value([{"count": 2}], [{"count": 5}])
    7
    """

    _: KW_ONLY
    transform: Callable[..., float] | None = math.log1p
    unseen: float | None = 0.0
    with_lemmas: bool = True

    def value(self, own: _Entries, lemmas: _Entries) -> float | None:
        entries = (*own, *lemmas) if self.with_lemmas else own
        total = max(0.0, sum(entry[self.sources[0]] or 0.0 for entry in entries))
        return self.transform(total) if self.transform else total


class LookupFeature(WordFeature):
    """Reads its columns from the lexicon of the same name, or from the one in `lexicon`.

    Parameters
    ----------
    name, **parameters
        In place of the class's own.

    Examples
    --------
    >>> class Age(LookupFeature):
    ...     name, lexicon, columns = "age", "aoa", [Rating("years", "When it is learned")]
    >>> FeatureStore().matrix(["river", "rivers"], [Age()])["age_years"].nunique()
    1
    """

    lexicon: str | None = None
    columns: Sequence[Rating] = ()

    def resolve_needs(self) -> Needs:
        return Needs(lexicons=(self.lexicon_name,), lemmas=True)

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        table = resources.lexicon(self.lexicon_name)
        pairs = _entries(words, self.lexicon_name, resources)
        values: dict[str, list[float | None]] = {}
        for column in self.resolve_columns(resources):
            assert isinstance(column, Rating)
            if set(column.sources) <= set(table.columns):
                values[column.name] = [column.value(*pair) for pair in pairs]
            else:  # a user's replacement for the lexicon may have fewer columns
                values[column.name] = [None] * len(words)
        return values

    @property
    def lexicon_name(self) -> str:
        """The name of the lexicon that it reads."""
        return self.lexicon or self.name

    def configured(self, name: str, parameters: Any) -> "LookupFeature":
        twin = super().configured(name, parameters)
        twin.lexicon = self.lexicon_name  # under a new name it still reads the same table
        return twin


def _entries(
    words: Sequence[str], table: str, resources: Resources
) -> list[tuple[_Entries, _Entries]]:
    """For each word, its own entry if it has one, and those of its lemmas."""
    families = []
    for word, lemmas in zip(words, resources.lemmas(words), strict=True):
        spellings = resources.spellings(word)
        families.append([word, *(lemma for lemma in lemmas if lemma not in spellings)])
    found = iter(resources.find(table, [word for family in families for word in family]))
    pairs: list[tuple[_Entries, _Entries]] = []
    for family in families:
        own, *others = islice(found, len(family))
        # Two spellings may lead to one entry, which must not count twice.
        distinct = {id(entry): entry for entry in others if entry and entry is not own}
        pairs.append(([own] if own else [], list(distinct.values())))
    return pairs


class UserLexiconFeature(LookupFeature):
    """A lexicon that you added."""

    def __init__(self, name: str, tables: Sequence[About]) -> None:
        super().__init__(name)
        self.languages = ()  # the binder adds those that the user has tables for
        # A column that one language's table lacks is unknown in that language.
        columns = dict.fromkeys(column for about in tables for column in about.columns)
        counts = {column for about in tables for column in about.counts}
        self.columns = [made for column in columns for made in _columns(column, column in counts)]


def _columns(name: str, is_count: bool) -> list[Rating]:
    if is_count:
        return [
            Count(name, f"'{name}' of the word and its lemmas", transform=None),
            Count(f"log_{name}", f"ln(1 + '{name}')", source=name),
        ]
    return [Rating(name, f"'{name}' in the table", unseen=0.0 if name == "member" else None)]
