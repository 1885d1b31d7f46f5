"""What `mark` needs to know of a language, beyond its words and lemmas."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lcp_core.language.base import Language

_BETWEEN_APOSTROPHES = re.compile(r"[^'\u2019]+")


class Reading:
    """How running text in one language is read. `Language.reading` gives one.

    It serves any language as it is; a subclass adds what it knows. Nothing here is in a feature's
    fingerprint. Words are handed over in lower case, but where a method says otherwise.

    Parameters
    ----------
    language : Language
        With its lexicons within reach.
    capitalises_nouns : bool
        True where a capital in mid-sentence is no sign of a name, as in German.

    Attributes
    ----------
    determiners : set of str
        After one of these, an ordinary word with a capital is no name: `the Lessee`.
    level_model : str, optional
        The shipped model that scores a word's CEFR level, from 1 (A1) to 6 (C2).
    difficulty_weights : tuple of float
        With a `level_model`: a constant, and the weights of a text's mean squared word level and
        of the logarithm of its mean sentence length. Their sum is its difficulty.
    has_definitions : bool
        Whether it overrides `definition`.

    Examples
    --------
    >>> from lcp_core import Language, Reading
    >>> class Dutch(Reading):
    ...     determiners = frozenset({"de", "het", "een"})
    >>> Dutch(Language()).stem("auto's")
    (0, 4)
    """

    determiners: frozenset[str] = frozenset()
    level_model: str | None = None
    difficulty_weights: tuple[float, float, float] = (0.0, 1.0, 0.0)
    has_definitions: bool = False

    def __init__(self, language: Language, *, capitalises_nouns: bool = False) -> None:
        self.language, self.capitalises_nouns = language, capitalises_nouns

    def stem(self, word: str) -> tuple[int, int] | None:
        """The span to score of a `word` that has an apostrophe, or None to pass the word over."""
        if self.is_listed(word.lower()):  # `aujourd'hui`, but not `l'arbre`
            return 0, len(word)
        pieces = _BETWEEN_APOSTROPHES.finditer(word)
        return max(pieces, key=lambda piece: len(piece[0])).span()

    def is_name(self, word: str) -> bool:
        """Whether a `word`, as written and not in lower case, is a name wherever it stands."""
        return self.language.names([word])[0]

    def is_listed(self, word: str) -> bool:
        """Whether a dictionary has the `word`. It decides if `co-operate` is `cooperate`."""
        return bool(self.language.lemmas([word])[0])

    def set_phrases(self, runs: Sequence[Sequence[str]]) -> list[list[tuple[int, int, str]]]:
        """For each of the `runs` of words, the phrases in it that mean more than their words do.

        Each is the place of its first word, the place after its last, and its dictionary form.
        They come in order, and do not overlap.
        """
        return [[] for _ in runs]

    def definition(self, lemma: str, word: str, before: str) -> str | None:
        """What `lemma` means, where it is written as `word` after the text `before`."""
        return None
