"""The phrases in WordNet that cannot be understood from their words."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from lcp_plugins.languages.english import dictionary

_MOST_WORDS = 5
#: Words at least this common (as a Zipf value) are grammar, or verbs such as `go` and `make`.
_FUNCTION_WORD = 5.8
#: A phrase that the SemCor corpus has more often than this is an everyday one.
_MOST_USES = 2
#: Words that agree in this many letters are taken for one family: `electric`, `electricity`.
_STEM = 4
#: WordNet leaves out words such as `upon`, which are all commoner than this.
_UNLISTED_GRAMMAR = 4.3


def set_phrases(words: Sequence[str], bases: Sequence[str]) -> Iterator[tuple[int, int, str]]:
    """The longest at each place. Its first word may be inflected, or else its last."""
    openings, done = _openings(), 0
    for first in range(len(words) - 1):
        pairs = (words[first], words[first + 1]), (bases[first], words[first + 1])
        if first < done or openings.isdisjoint((*pairs, (words[first], bases[first + 1]))):
            continue
        for last in range(min(len(words), first + _MOST_WORDS), first + 1, -1):
            own = words[first:last]
            forms = (own, [bases[first], *own[1:]], [*own[:-1], bases[last - 1]])
            entries = (dictionary.phrases().get(" ".join(form)) for form in forms)
            if (entry := next(filter(None, entries), None)) and _is_opaque(entry):
                yield first, last, entry
                done = last
                break


@cache
def _openings() -> set[tuple[str, ...]]:
    """The first two words of every phrase."""
    return {tuple(phrase.split(" ", 2)[:2]) for phrase in dictionary.phrases()}


@cache
def _is_opaque(entry: str) -> bool:
    """Whether it has a word that is none on its own, or a meaning that recalls none of them."""
    from wordfreq import zipf_frequency

    words = re.split("[ -]", entry)
    content = [word for word in words if zipf_frequency(word, "en") < _FUNCTION_WORD]
    main = dictionary.senses(entry)[0]
    meaning = dictionary.synset(main.part, main.offset)
    if entry not in meaning.words:  # it has capitals, so it is a name
        return False
    if len(content) > 1 and any(map(_is_bound, content)):
        return True
    if len(content) < 2 or main.uses > _MOST_USES:
        return False
    near = [meaning, *(dictionary.synset(main.part, offset) for offset in meaning.broader)]
    synonyms = (w for synset in near for w in synset.words if re.split("[ -]", w) != words)
    described = " ".join([*synonyms, *(synset.definition for synset in near)]).lower()
    stems = {word[:_STEM] for word in re.findall("[a-z]+", described)}
    return stems.isdisjoint(word[:_STEM] for word in content)


def _is_bound(word: str) -> bool:
    """Whether it is no word on its own, as `facto` is not."""
    from wordfreq import zipf_frequency

    forms = (word, word.removesuffix("s"))
    return zipf_frequency(word, "en") < _UNLISTED_GRAMMAR and not any(map(dictionary.senses, forms))
