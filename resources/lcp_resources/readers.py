"""Readers for the published lexicons that are not ordinary tables."""

import csv
import lzma
from collections.abc import Iterator, Sequence
from pathlib import Path

Entries = Iterator[tuple[str, list[float]]]

_LEVELS = ("A1", "A2", "B1", "B2", "C1", "C2")
_TUBELEX_GROUPS = (
    ("comedy", "entertainment", "gaming", "people"),
    ("education", "science"),
    ("news",),
)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def cmudict_syllables(files: Sequence[Path]) -> Entries:
    for line in _lines(files[0]):
        word, *sounds = line.partition("#")[0].split()
        if not word.endswith(")"):  # a second pronunciation
            yield word, [sum(sound[-1].isdigit() for sound in sounds)]  # vowels carry stress marks


def visual_genome_ranks(files: Sequence[Path]) -> Entries:
    return ((word, [rank]) for rank, word in enumerate(_lines(files[0])[1:], 1))  # after `<unk>`


def imagenet_members(files: Sequence[Path]) -> Entries:
    classes = {name for path in files[1:] for name in _lines(path)}
    for name, _, lemmas in (line.partition("\t") for line in _lines(files[0])):
        if name in classes:
            yield from ((lemma, [1.0]) for lemma in lemmas.split(", "))


def cefr_levels(files: Sequence[Path]) -> Entries:
    levels: dict[str, int] = {}
    for path in files:
        for row in csv.DictReader(_lines(path)):
            for word in filter(None, map(str.strip, row["headword"].lower().split("/"))):
                levels[word] = min(_LEVELS.index(row["CEFR"]) + 1, levels.get(word, len(_LEVELS)))
    return ((word, [level]) for word, level in levels.items())


def tubelex_counts(files: Sequence[Path]) -> Entries:
    with lzma.open(files[0], "rt", encoding="utf-8", newline="\n") as text:
        header = next(text).split()
        groups = [[header.index(f"count:{name}") for name in group] for group in _TUBELEX_GROUPS]
        groups = [[header.index("count")], [header.index("channels")], *groups]
        for cells in (line.split("\t") for line in text):
            if cells[0] != "[TOTAL]":
                yield cells[0], [sum(int(cells[place]) for place in group) for group in groups]
