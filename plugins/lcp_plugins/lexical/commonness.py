"""Columns that mean the same in every language and are never unknown, so a model carries over."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import islice
from statistics import fmean
from typing import NamedTuple

from lcp_core import Column, Needs, Resources, Values, WordFeature, hookimpl
from lcp_plugins.lexical import _wordfreq
from lcp_plugins.lexical._reasons import below, rarity
from lcp_plugins.lexical.subtitles import OPENSUBTITLES, TUBELEX

_FILMS, _VIDEOS = "opensubtitles", "tubelex_rates"
#: The film lists end near this Zipf value, and the video lists near this. A word that one of them
#: lacks is rarer than that, and how much rarer is taken from the written list.
_FILM_FLOOR, _VIDEO_FLOOR = 2.4, 1.0
#: In log10: how often a channel that uses a rare word does so, and channels per billion words.
_REPEATS, _ALL_CHANNELS = 0.35, 5.3
#: The rates of characters are those in this many of the commonest words.
_VOCABULARY = 20_000
_BITS_OF_A_LETTER, _MOST_BITS = 4.2, 16.0
_SHORTEST_STEM, _LONGEST_STEM = 4, 30


class _Zipfs(NamedTuple):
    """Of one word, as it is spelt and with its lemmas."""

    form: float
    written: float
    film_form: float
    film: float
    video: float
    channels: float

    @property
    def blend(self) -> float:
        return (self.written + self.film + self.video) / 3


class Commonness(WordFeature):
    """How common the target is in writing, films and videos; one list stands in for another."""

    name = "commonness"
    languages = tuple(sorted({*_wordfreq.LANGUAGES, *OPENSUBTITLES, *TUBELEX}))
    citation = _wordfreq.CITATION
    columns = (
        Column("form_zipf", "Zipf value in writing of its rarest word, as spelt", reason=rarity),
        Column("written_zipf", "The same with the word's lemmas", reason=rarity),
        Column("film_form_zipf", "Zipf value in film subtitles, as spelt"),
        Column("film_zipf", "The same with the lemmas", reason=below(3.5, "rare in subtitles")),
        Column("video_zipf", "The same in YouTube's", reason=below(3.5, "rare in subtitles")),
        Column("channels_zipf", "The same, counting each channel once"),
        Column("blend_zipf", "Mean of the written, film and video values"),
        Column("mean_zipf", "The blend, averaged over the target's words"),
        Column("prefix_zipf", "Zipf value in writing of the rarest word's commonest beginning"),
        Column("suffix_zipf", "The same for its endings"),
        Column("bits", "Its length as information: a rare character counts for more"),
        Column("word_bits", "The same for the rarest word's lemma"),
        Column("words", "Words, as the language splits them"),
    )

    def resolve_needs(self) -> Needs:
        return self.needs_in("en")

    def needs_in(self, language: str) -> Needs:
        served = {_FILMS: OPENSUBTITLES, _VIDEOS: TUBELEX}
        lexicons = [name for name, languages in served.items() if language in languages]
        return Needs(lexicons=lexicons, packages=("wordfreq",), tokens=True, lemmas=True)

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        parts = {target: resources.tokens(target).words or [target] for target in words}
        vocabulary = list({word for target in words for word in (target, *parts[target])})
        lemmas = dict(zip(vocabulary, resources.lemmas(vocabulary), strict=True))
        lists = _Lists(lemmas, resources)
        zipfs = {word: lists.zipfs(word) for word in vocabulary}
        rows = []
        for target in words:
            # A list may hold whole what the segmenter splits.
            own = [target] if lists.has(target) else parts[target]
            rarest = min(own, key=lambda word: zipfs[word].blend)
            rows.append(
                (
                    *map(min, zip(*(zipfs[word] for word in own), strict=True)),
                    zipfs[rarest].blend,
                    fmean(zipfs[word].blend for word in own),
                    *lists.stems(rarest),
                    _bits(target, resources.language),
                    _bits([*lemmas[rarest], rarest][0], resources.language),
                    len(own),
                )
            )
        return {c.name: [row[place] for row in rows] for place, c in enumerate(self.columns)}


class _Lists:
    """What the language's lists say of some words and their lemmas."""

    def __init__(self, lemmas: Mapping[str, Sequence[str]], resources: Resources) -> None:
        self._lemmas, self._resources, self._language = lemmas, resources, resources.language
        forms = list({form for word, own in lemmas.items() for form in (word, *own)})
        self._films = self._read(_FILMS, "per_billion", forms, OPENSUBTITLES)
        self._videos = self._read(_VIDEOS, "per_billion", forms, TUBELEX)
        self._channels = self._read(_VIDEOS, "channels_per_billion", forms, TUBELEX)
        self._written = self._films
        if self._language in _wordfreq.LANGUAGES:
            self._written = {form: zipf for form in forms if (zipf := self._in_writing(form))}

    def has(self, word: str) -> bool:
        return word in self._videos or word in self._films or word in self._written

    def zipfs(self, word: str) -> _Zipfs:
        family = (word, *self._lemmas[word])

        def highest(listed: Mapping[str, float], otherwise: float) -> float:
            return max((listed[form] for form in family if form in listed), default=otherwise)

        form, written = self._written.get(word, 0.0), highest(self._written, 0.0)
        video = highest(self._videos, min(written, _VIDEO_FLOOR))
        if self._language in OPENSUBTITLES:
            film_form = self._films.get(word, min(form, _FILM_FLOOR))
            film = highest(self._films, min(written, _FILM_FLOOR))
        else:
            film_form = film = video if self._language in TUBELEX else written
        if self._language in TUBELEX:
            channels = highest(self._channels, video)
        else:
            video = (written + film) / 2
            channels = _spread(video)
        return _Zipfs(form, written, film_form, film, video, channels)

    def stems(self, word: str) -> tuple[float, float]:
        """The Zipf values of the word's commonest beginning and ending, itself included."""
        own = self.zipfs(word).written
        if self._language not in _wordfreq.LANGUAGES or self._language in _wordfreq.SEGMENTED:
            return own, own
        form, listed = _wordfreq.listed_form(word, self._language), _wordfreq.shares(self._language)
        sizes = range(_SHORTEST_STEM, min(len(form), _LONGEST_STEM))
        beginning = max((listed.get(form[:size], 0) for size in sizes), default=0)
        ending = max((listed.get(form[-size:], 0) for size in sizes), default=0)
        return max(own, _wordfreq.zipf(beginning)), max(own, _wordfreq.zipf(ending))

    def _in_writing(self, word: str) -> float:
        listed = _wordfreq.shares(self._language)
        forms = (_wordfreq.listed_form(s, self._language) for s in self._resources.spellings(word))
        return _wordfreq.zipf(max(listed.get(form, 0) for form in forms))

    def _read(
        self, lexicon: str, column: str, forms: Sequence[str], languages: Sequence[str]
    ) -> dict[str, float]:
        if self._language not in languages:
            return {}
        found = zip(forms, self._resources.find(lexicon, forms), strict=True)
        return {form: math.log10(e[column]) for form, e in found if e and e.get(column)}


def _spread(zipf: float) -> float:
    """What counting each channel once makes of a Zipf value."""
    return -math.log10(10 ** -(zipf - _REPEATS) + 10**-_ALL_CHANNELS)


def _bits(word: str, language: str) -> float:
    if language not in _wordfreq.LANGUAGES:
        return _BITS_OF_A_LETTER * len(word)
    bits = _character_bits(language)
    characters = filter(str.isalnum, _wordfreq.listed_form(word, language))
    return round(sum(bits.get(character, _MOST_BITS) for character in characters), 2)


@cache
def _character_bits(language: str) -> dict[str, float]:
    counts = Counter("".join(islice(_wordfreq.shares(language), _VOCABULARY)))
    return {character: math.log2(counts.total() / count) for character, count in counts.items()}


@hookimpl
def register_features() -> list[WordFeature]:
    return [Commonness()]
