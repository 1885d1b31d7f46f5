import unicodedata
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any

from lcp_core import Language, Reading, hookimpl
from lcp_plugins.languages import _dictionary
from lcp_plugins.languages.english.grammar import EnglishGrammar
from lcp_plugins.languages.english.reading import EnglishReading

_COMMON_WORDS = (
    "the and that it you with this are not they she his from have has had were would which their "
    "there what been but by or its your our them who when shall should can could about into than"
)
_REMEMBERED_WORDS = 20_000
_UNASKED = object()
_REGULAR_ENDINGS = ("s", "ed", "ing", "er", "est")
#: Unicode takes none of these apart.
_LETTERS = str.maketrans({"æ": "ae", "œ": "oe", "ø": "o", "ß": "ss"})


class English(Language):
    """Lemmas from WordNet. A word that a lexicon lacks is tried unaccented, then as American."""

    name = "en"
    packages = {"spellings": ("breame",), "names": ("simplemma",)}
    lexicons = {"lemmas": ("lemmas",), "names": ("lemmas",)}
    titles = ("Mr.", "Mrs.", "Ms.", "Dr.", "Prof.", "St.")
    common_words = frozenset(_COMMON_WORDS.split())
    frequency = "wordfreq"
    grammar = EnglishGrammar()

    def spellings(self, word: str) -> list[str]:
        return list(_spellings(word))

    def lemmas(self, words: Sequence[str]) -> list[list[str]]:
        entries = self._entries(words)
        return [list(dict.fromkeys(entry["lemmas"])) if entry else [] for entry in entries]

    def bases(self, words: Sequence[str]) -> list[str | None]:
        entries = self._entries(words)
        return [
            _base(self.spellings(word), entry["lemmas"], entry["parts"]) if entry else None
            for word, entry in zip(words, entries, strict=True)
        ]

    def names(self, words: Sequence[str]) -> list[bool]:
        return [not word.islower() and not self._is_ordinary(word) for word in words]

    def reading(self) -> Reading:
        return EnglishReading(self)

    def _entries(self, words: Sequence[str]) -> list[Any]:
        """Each look-up feature asks about the same words, so their entries are remembered."""
        lexicon = self.lexicon("lemmas")
        remembered = _remembered_entries(lexicon)
        found = {word: remembered.get(word, _UNASKED) for word in words}
        if new := [word for word, entry in found.items() if entry is _UNASKED]:
            found.update(zip(new, self.find(lexicon, new), strict=True))
            if len(remembered) > _REMEMBERED_WORDS:
                remembered.clear()
            remembered.update(found)
        return [found[word] for word in words]

    def _is_ordinary(self, word: str) -> bool:
        return any(_dictionary.is_listed(spelling, "en") for spelling in self.spellings(word))


@lru_cache(1)
def _remembered_entries(_lexicon: object) -> dict[str, Any]:
    return {}


@lru_cache(_REMEMBERED_WORDS)
def _spellings(word: str) -> tuple[str, ...]:
    (written,) = Language().spellings(word)
    plain = written if written.isascii() else _unaccented(written)
    return tuple(dict.fromkeys((written, plain, _american().get(plain, plain))))


def _base(spellings: list[str], lemmas: list[str], parts: str) -> str | None:
    if lemmas[0] in spellings:
        return None
    own_parts = {part for lemma, part in zip(lemmas, parts, strict=True) if lemma in spellings}
    # `saw` is less often a verb of its own than the past of `see`. But `writ` and `wrought` are
    # words of another kind than the verbs that they once came from.
    outweighed = spellings[-1].endswith(_REGULAR_ENDINGS) or (parts[0] == "v" and "v" in own_parts)
    return lemmas[0] if outweighed or not own_parts else None


def _unaccented(word: str) -> str:
    apart = unicodedata.normalize("NFKD", word).lower().translate(_LETTERS)
    return "".join(char for char in apart if not unicodedata.combining(char))


@cache
def _american() -> dict[str, str]:
    from breame.data.spelling_constants import BRITISH_ENGLISH_SPELLINGS

    return dict(BRITISH_ENGLISH_SPELLINGS)


@hookimpl
def register_languages() -> list[Language]:
    return [English()]
