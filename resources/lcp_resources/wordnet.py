"""Turning WordNet 3.0 into two lexicons. NLTK is slow to load, so it is used here alone."""

import tempfile
import warnings
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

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
    with open_wordnet(files[0]) as wordnet:
        for synset in wordnet.all_synsets():
            names = {name.lower() for name in synset.lemma_names()}
            instance = bool(synset.instance_hypernyms())
            facts = (1, synset.min_depth(), len(synset.hyponyms()), len(names) - 1, instance)
            for name in names:
                key = (name, synset.pos().replace("s", "a"))
                totals[key] = [total + fact for total, fact in zip(totals[key], facts, strict=True)]
    for (lemma, part), values in totals.items():
        yield f"{lemma.replace('_', ' ')}#{part}", [*values, tagged[lemma, part]]


@contextmanager
def open_wordnet(folder: Path) -> Iterator[Any]:
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would look for its own download, to map other versions onto."""

    with tempfile.TemporaryDirectory() as copy:
        for file in folder.iterdir():
            # The package's CRLF line ends shift the byte offsets that WordNet's pointers are.
            Path(copy, file.name).write_bytes(file.read_bytes().replace(b"\r\n", b"\n"))
            Path(copy, file.name).chmod(0o600)  # NLTK refuses files that others may write
        nltk.data.path.append(copy)  # and any folder outside this list
        try:
            with warnings.catch_warnings(action="ignore"):  # that it has no other languages
                reader = Reader(copy, None)
            yield reader
        finally:
            nltk.data.path.remove(copy)


def _semcor_counts(folder: Path) -> Counter[tuple[str, str]]:
    """Every lemma and part of speech, with its count in SemCor."""
    counts: Counter[tuple[str, str]] = Counter()
    for line in (folder / "index.sense").read_text(encoding="utf-8").splitlines():
        key, _, _, count = line.split()
        lemma, _, place = key.partition("%")
        counts[lemma, _SENSE_KEY_PARTS[place[0]]] += int(count)
    return counts
