"""The one definition of a word, and of when two spellings are the same."""

import re
import unicodedata
from itertools import accumulate
from typing import NamedTuple

# \w leaves out combining accents and the vowel signs of Indic scripts.
LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0dff]"
WORD = re.compile(rf"({LETTER}+(?:['\u2019]{LETTER}+)*)")
_ASCII_WORD = re.compile(r"(\w+(?:'\w+)*)", re.ASCII)  # the same on ASCII text, and faster

_PLAIN = str.maketrans(
    {
        **dict.fromkeys("\u2018\u2019\u02bc", "'"),
        **dict.fromkeys("\u2010\u2011", "-"),
        **dict.fromkeys("\u00ad\u200b\ufeff"),
    }
)


class Tokens(NamedTuple):
    """The words of a sentence, without punctuation, and the offset at which each starts."""

    words: list[str]
    starts: list[int]


def tokenize(sentence: str) -> Tokens:
    pieces = (_ASCII_WORD if sentence.isascii() else WORD).split(sentence)
    ends = list(accumulate(map(len, pieces)))
    return Tokens(pieces[1::2], ends[:-1:2])


def plain_characters(text: str) -> str:
    """Compose accents, straighten apostrophes and drop invisible characters."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN)


def clean_word(text: str) -> str:
    """A word or phrase as word features see it: plain characters and single spaces."""
    return " ".join(plain_characters(text).split())


def lexicon_key(text: str) -> str:
    return clean_word(text).lower()


def slug(text: str) -> str:
    """A header without its case, padding and punctuation: `Rating.Mean` is `rating_mean`."""
    return "_".join(re.findall(r"[^\W_]+", lexicon_key(text)))
