"""The phrases in WordNet that cannot be understood from their words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import pairwise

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


def set_phrases(words: Sequence[str], bases: Mapping[str, str]) -> Iterator[tuple[int, int, str]]:
    """The longest at each place. Its first word may be inflected, or else its last."""
    seconds, done = _second_words(), 0
    for first, (one, two) in enumerate(pairwise(words)):
        after = seconds.get(one, ())
        may_begin = two in after or bases[two] in after or two in seconds.get(bases[one], ())
        if not may_begin or first < done:
            continue
        for last in range(min(len(words), first + _MOST_WORDS), first + 1, -1):
            if (entry := _entry(words[first:last], bases)) and _is_opaque(entry):
                yield first, last, entry
                done = last
                break


def _entry(words: Sequence[str], bases: Mapping[str, str]) -> str | None:
    first, *middle, last = words
    for ends in ((first, last), (bases[first], last), (first, bases[last])):
        if entry := dictionary.phrases().get(" ".join((ends[0], *middle, ends[1]))):
            return entry
    return None


@cache
def _second_words() -> dict[str, set[str]]:
    """For each word that begins a phrase, those that come next."""
    seconds = defaultdict(set)
    for phrase in dictionary.phrases():
        first, second, *_ = phrase.split(" ", 2)
        seconds[first].add(second)
    return seconds


@cache
def _is_opaque(entry: str) -> bool:
    """Whether it has a word that is none on its own, or a meaning that recalls none of them."""
    words = re.split("[ -]", entry)
    content = [word for word in words if not is_function_word(word)]
    if len(content) < 2:
        return False
    main = dictionary.senses(entry)[0]
    meaning = dictionary.synset(main.part, main.offset)
    if entry not in meaning.words:  # it has capitals, so it is a name
        return False
    if any(map(_is_bound, content)):
        return True
    if main.uses > _MOST_USES:
        return False
    near = [meaning, *(dictionary.synset(main.part, offset) for offset in meaning.broader)]
    synonyms = (w for synset in near for w in synset.words if re.split("[ -]", w) != words)
    described = " ".join([*synonyms, *(synset.definition for synset in near)]).lower()
    stems = {word[:_STEM] for word in re.findall("[a-z]+", described)}
    return stems.isdisjoint(word[:_STEM] for word in content)


def is_function_word(word: str) -> bool:
    from wordfreq import zipf_frequency

    return bool(zipf_frequency(word, "en") >= _FUNCTION_WORD)


def _is_bound(word: str) -> bool:
    """Whether it is no word on its own, as `facto` is not."""
    from wordfreq import zipf_frequency

    forms = (word, word.removesuffix("s"))
    return zipf_frequency(word, "en") < _UNLISTED_GRAMMAR and not any(map(dictionary.senses, forms))
