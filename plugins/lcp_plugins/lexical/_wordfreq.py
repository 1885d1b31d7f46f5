"""wordfreq's word lists, asked directly."""

import math
from functools import cache

CITATION = "Speer (2022). wordfreq 3. Zenodo. Data under CC BY-SA 4.0."
#: wordfreq would split these with packages of its own. Ours are used instead.
SEGMENTED = ("ja", "ko", "zh")
_SPACED = (
    "ar bg bn ca cs da de el en es fa fi fil fr he hi hu id is it lt lv mk ms nb nl pl pt ro ru "
    "sh sk sl sv ta tr uk ur vi"
)
_SERBO_CROATIAN = ("bs", "hr", "sr")
LANGUAGES = (*_SPACED.split(), *_SERBO_CROATIAN, *SEGMENTED)

#: The share that stands for an unseen word: Zipf 0.
UNSEEN = 1e-9


@cache
def shares(language: str) -> dict[str, float]:
    """Each listed word's share of all the words of the language."""
    import wordfreq

    return wordfreq.get_frequency_dict(list_code(language))


def list_code(language: str) -> str:
    return "sh" if language in _SERBO_CROATIAN else language


def listed_form(word: str, language: str) -> str:
    """The word as the lists write it: German without ß, Serbian in Latin letters."""
    from wordfreq.preprocess import preprocess_text

    return preprocess_text(word, language)  # type: ignore[arg-type]  # it takes a code too


def zipf(share: float) -> float:
    return round(9 + math.log10(max(share, UNSEEN)), 2)
