"""Turning WordNet 3.0 into two lexicons. NLTK's reader gives the same, ten times slower."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from operator import add
from pathlib import Path
from typing import Any, NamedTuple

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
_SENSE_KEY_PARTS = dict(zip("12345", "nvara", strict=True))


def read_lemmas(files: Sequence[Path]) -> Iterator[tuple[str, list[Any]]]:
    """Every form that NLTK's morphy would resolve, made by running its rules backwards."""
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    tagged = _semcor_counts(files[0])
    irregular: dict[str, dict[str, list[str]]] = {}
    for part, name in _PARTS.items():
        lines = (files[0] / f"{name}.exc").read_text(encoding="utf-8").splitlines()
        irregular[part] = {form: lemmas for form, *lemmas in map(str.split, lines)}
    analyses: dict[str, set[tuple[str, str]]] = defaultdict(set)
    for lemma, part in tagged:
        analyses[lemma].add((lemma, part))
        for ending, base in WordNetCorpusReader.MORPHOLOGICAL_SUBSTITUTIONS[part]:
            form = lemma.removesuffix(base) + ending
            if lemma.endswith(base) and form not in irregular[part]:
                analyses[form].add((lemma, part))
    for part, forms in irregular.items():
        for form, lemmas in forms.items():
            analyses[form].update((lemma, part) for lemma in lemmas if (lemma, part) in tagged)
    for form, found in analyses.items():
        ranked = sorted(found, key=lambda pair: (-tagged[pair], pair[0] != form, pair))
        if ranked:
            lemmas = [lemma.replace("_", " ") for lemma, _ in ranked]
            yield form.replace("_", " "), [lemmas, "".join(part for _, part in ranked)]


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
