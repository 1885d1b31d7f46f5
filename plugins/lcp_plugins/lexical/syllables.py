import re
import unicodedata
from collections.abc import Sequence

from lcp_core import Column, Needs, Resources, Values, WordFeature, hookimpl
from lcp_plugins.lexical._reasons import above

_LETTERS = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")
_VOWEL_RUN = re.compile(r"[aeiouy]+")
_SILENT = re.compile(
    r"(?<![^aeiouyl]l)(?:(?<=[^aeiouy])e|(?<=[^aeiouytd])ed|(?<=[^aeiouyscgxzh])es)$"
)
_EXTRA = re.compile(r"(?<![cgstx])i[aou]|(?<![gq])u[ao]|eo(?!p)|[aeiouy]ing|isms?$")


class Syllables(WordFeature):
    """Syllables, from the CMU Pronouncing Dictionary or else estimated from the spelling."""

    name = "syllables"
    needs = Needs(lexicons=("cmudict",))
    columns = (Column("count", "Syllables in all the words", reason=above(2, "{:.0f} syllables")),)

    def compute(self, words: Sequence[str], resources: Resources) -> Values:
        parts = [_LETTERS.findall(word.lower()) for word in words]
        flat = list({part: None for phrase in parts for part in phrase})
        listed = zip(flat, resources.lexicon("cmudict").lookup(flat), strict=True)
        counts = {part: entry["syllables"] if entry else _estimate(part) for part, entry in listed}
        return {"count": [sum(counts[part] for part in phrase) or None for phrase in parts]}


def _estimate(word: str) -> int:
    plain = unicodedata.normalize("NFD", word).encode("ascii", "ignore").decode()
    runs = len(_VOWEL_RUN.findall(plain))
    return max(1, runs - bool(_SILENT.search(plain)) + len(_EXTRA.findall(plain)))


@hookimpl
def register_features() -> list[WordFeature]:
    return [Syllables()]
