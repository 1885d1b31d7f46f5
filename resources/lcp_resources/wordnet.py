"""Turning WordNet 3.0 into two lexicons. NLTK's reader gives the same, ten times slower."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import add
from pathlib import Path
from typing import Any, NamedTuple

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SENSE_KEY_PARTS = dict(zip("12345", "nvara", strict=True))
#: morphy's rules of detachment: an ending, and what the lemma has in its place.
_ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}
#: A true comparative is at most this many times commoner than its superlative, and the reverse.
_MOST_LOPSIDED = 100
#: The share of the rarest words that wordfreq lists.
_RAREST = 1e-8
_DOUBLING = re.compile(r"[^aeiou]*[aeiou][^aeiouwxy]")
_PLAIN_ADJECTIVE = re.compile(r"(?=.*[aeiouy])[a-z]{3,}")


def read_lemmas(files: Sequence[Path]) -> Iterator[tuple[str, list[Any]]]:
    """Every form that morphy would resolve, by its rules run backwards, but for false degrees."""
    tagged = _semcor_counts(files[0])
    irregular: dict[str, dict[str, list[str]]] = {}
    for part, name in _PARTS.items():
        lines = (files[0] / f"{name}.exc").read_text(encoding="utf-8").splitlines()
        irregular[part] = {form: lemmas for form, *lemmas in map(str.split, lines)}
    analyses: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for lemma, part in tagged:
        analyses[lemma].append((lemma, part))
    degrees = _Degrees(set(analyses), irregular["a"])
    for part in _PARTS:
        lemmas = [lemma for lemma, own_part in tagged if own_part == part]
        for form, lemma in _inflections(lemmas, part, irregular[part]):
            if part != "a" or degrees.is_true(form, lemma):
                analyses[form].append((lemma, part))

    def likeliest_first(form: str, found: list[tuple[str, str]]) -> list[tuple[str, str]]:
        # Where SemCor cannot tell, a word is itself; but `slew` is first the past of `slay`.
        pasts = irregular["v"].get(form, ())
        return sorted(set(found), key=lambda p: (-tagged[p], p[0] not in pasts, p[0] != form, p))

    for form, found in analyses.items():
        words, parts = zip(*(likeliest_first(form, found) if found[1:] else found), strict=True)
        yield form.replace("_", " "), [[w.replace("_", " ") for w in words], "".join(parts)]


def _inflections(
    lemmas: Sequence[str], part: str, irregular: Mapping[str, Sequence[str]]
) -> Iterator[tuple[str, str]]:
    """Each inflected form of these lemmas, with its lemma."""
    for ending, _, base in (rule.partition(":") for rule in _ENDINGS[part].split()):
        for lemma in lemmas:
            if (
                lemma.endswith(base)
                and (form := lemma.removesuffix(base) + ending) not in irregular
            ):
                yield form, lemma
    listed = set(lemmas)
    for form, bases in irregular.items():
        yield from ((form, lemma) for lemma in bases if lemma in listed and lemma != form)


class _Degrees:
    """Tells `bolder`, a degree of `bold`, from `broker`, which only looks like one of `broke`."""

    def __init__(self, headwords: set[str], irregular: Mapping[str, Sequence[str]]) -> None:
        import wordfreq

        self._shares = wordfreq.get_frequency_dict("en")
        self._headwords, self._irregular = headwords, irregular

    def is_true(self, form: str, adjective: str) -> bool:
        stem = form.removesuffix("er") if form.endswith("er") else form.removesuffix("est")
        if stem == form or not stem.startswith(adjective[:-1]):
            return True  # as `worse` and `better`
        # `cutest` is not from `cut`, which would double its t. Nor do letters or compounds compare.
        misspelt = form not in self._irregular and _DOUBLING.fullmatch(adjective)
        if misspelt or not _PLAIN_ADJECTIVE.fullmatch(adjective):
            return False
        # An adjective that has one of the two degrees has the other too.
        other = self._shares.get(stem + ("est" if form.endswith("er") else "er"))
        if other is None and form in self._headwords:
            return False
        return self._shares.get(form, 0) <= _MOST_LOPSIDED * (other or _RAREST)


def read_senses(files: Sequence[Path]) -> Iterator[tuple[str, list[int]]]:
    """For each `lemma#part`, totals over its senses."""
    tagged = _semcor_counts(files[0])
    totals: dict[tuple[str, str], list[int]] = defaultdict(lambda: [0] * 5)
    for part in _PARTS:
        synsets = dict(read_synsets(files[0], part))
        depths = _depths(synsets)
        for offset, synset in synsets.items():
            names = {name.lower() for name in synset.words}
            hyponyms, instance = len(synset.related("~")), bool(synset.related("@i"))
            facts = (1, depths[offset], hyponyms, len(names) - 1, instance)
            for name in names:
                totals[name, part] = list(map(add, totals[name, part], facts))
    for (lemma, part), values in totals.items():
        yield f"{lemma.replace('_', ' ')}#{part}", [*values, tagged[lemma, part]]


class Synset(NamedTuple):
    words: list[str]
    #: Four cells for each: its symbol, the offset and part that it points at, and between what.
    pointers: list[str]
    gloss: str

    def related(self, symbol: str) -> set[str]:
        """The offsets that the whole synset, and not just one of its words, points at."""
        cells = self.pointers
        places = range(0, len(cells), 4) if symbol in cells else ()
        return {cells[at + 1] for at in places if cells[at] == symbol and cells[at + 3] == "0000"}


def read_synsets(folder: Path, part: str) -> Iterator[tuple[str, Synset]]:
    """The synsets of one part of speech by their offsets, as `man 5 wndb` lays them out."""
    for line in (folder / f"data.{_PARTS[part]}").read_text(encoding="utf-8").splitlines():
        if not line.startswith(" "):  # the licence
            head, _, gloss = line.partition("|")
            offset, _, _, word_count, *cells = head.split()
            after_words = 2 * int(word_count, 16)
            words = [word.partition("(")[0] for word in cells[:after_words:2]]  # `galore(ip)`
            pointers = cells[after_words + 1 :][: 4 * int(cells[after_words])]
            yield offset, Synset(words, pointers, gloss.strip())


def _depths(synsets: Mapping[str, Synset]) -> dict[str, int]:
    """The fewest steps from each synset up to one that has no hypernym."""
    below: dict[str | None, list[str]] = defaultdict(list)
    for offset, synset in synsets.items():
        for above in synset.related("@") | synset.related("@i") or [None]:
            below[above].append(offset)
    depths: dict[str, int] = {}
    level, depth = set(below[None]), 0
    while level:
        depths |= dict.fromkeys(level, depth)
        level = {child for offset in level for child in below[offset] if child not in depths}
        depth += 1
    return depths


def _semcor_counts(folder: Path) -> Counter[tuple[str, str]]:
    """Every lemma and part of speech, with its count in SemCor."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in (folder / "index.sense").read_text(encoding="utf-8").splitlines():
        key, _, _, count = line.split()
        lemma, _, place = key.partition("%")
        counts[lemma, _SENSE_KEY_PARTS[place[0]]] += int(count)
    return counts
