"""Turning WordNet 3.0 into two lexicons, a column at a time. `man 5 wndb` describes its files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from pyarrow import csv

from lcp_resources.degrees import Degrees

_PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
#: By the digit in a sense key, from 1. The last is for adjectives that are satellites.
_SENSE_KEY_PARTS = "nvara"
#: morphy's rules of detachment: an ending, and what the lemma has in its place.
_ENDINGS = {
    "n": "s: ses:s ves:f xes:x zes:z ches:ch shes:sh men:man ies:y",
    "v": "s: ies:y es:e es: ed:e ed: ing:e ing:",
    "a": "er: est: er:e est:e",
    "r": "",
}

Irregular = Mapping[str, Sequence[str]]


def read_lemmas(files: Sequence[Path]) -> pa.Table:
    """Every form that morphy would resolve, by its rules run backwards, but for false degrees."""
    headwords = _senses(files[0]).group_by(["lemma", "part"]).aggregate([("tagged", "sum")])
    found = [_as_forms(headwords, headwords["lemma"])]
    for part in _PARTS:
        irregular = _irregular(files[0], part)
        lemmas = headwords.filter(pc.equal(headwords["part"], part))
        forms = pa.concat_tables(_inflections(lemmas, part, irregular))
        if part == "a":
            degrees = Degrees(set(headwords["lemma"].to_pylist()), irregular)
            pairs = zip(forms["form"].to_pylist(), forms["lemma"].to_pylist(), strict=True)
            forms = forms.filter([degrees.is_true(form, lemma) for form, lemma in pairs])
        found.append(forms)
    analyses = _likeliest_first(pa.concat_tables(found), _irregular(files[0], "v"))
    starts = np.flatnonzero(_begins_run(analyses, "word"))
    bounds = np.append(starts, len(analyses)).astype(np.int32)
    lemmas, parts = _spaced(analyses["lemma"]).combine_chunks(), analyses["part"].combine_chunks()
    return pa.table(
        {
            "word": analyses["word"].take(starts),
            "lemmas": pa.ListArray.from_arrays(bounds, lemmas),
            "parts": pc.binary_join(pa.ListArray.from_arrays(bounds, parts), ""),
        }
    )


def _inflections(lemmas: pa.Table, part: str, irregular: Irregular) -> Iterator[pa.Table]:
    excepted = pa.array(list(irregular))
    for ending, _, base in (rule.partition(":") for rule in _ENDINGS[part].split()):
        fitting = lemmas.filter(pc.ends_with(lemmas["lemma"], base))
        stems = pc.utf8_slice_codeunits(fitting["lemma"], 0, -len(base) or None)
        forms = _as_forms(fitting, pc.binary_join_element_wise(stems, ending, ""))
        yield forms.filter(pc.invert(pc.is_in(forms["form"], excepted)))
    pairs = [(form, lemma) for form, own in irregular.items() for lemma in own if lemma != form]
    forms, bases = map(pa.array, zip(*pairs, strict=True))
    places = pc.index_in(bases, lemmas["lemma"].combine_chunks())
    yield _as_forms(lemmas.take(places.drop_null()), forms.filter(places.is_valid()))


def _likeliest_first(analyses: pa.Table, pasts: Irregular) -> pa.Table:
    """Where SemCor cannot tell, a word is itself; but `slew` is first the past of `slay`."""
    form, lemma = analyses["form"], analyses["lemma"]
    listed = pa.array([f"{past} {verb}" for past, verbs in pasts.items() for verb in verbs])
    ranked = pa.table(
        {
            "word": _spaced(form),
            "rarity": pc.negate(analyses["tagged_sum"]),
            "no_past": pc.invert(pc.is_in(pc.binary_join_element_wise(form, lemma, " "), listed)),
            "inflected": pc.not_equal(form, lemma),
            "lemma": lemma,
            "part": analyses["part"],
        }
    ).combine_chunks()
    ranked = ranked.sort_by([(name, "ascending") for name in ranked.column_names])
    return ranked.filter(_begins_run(ranked, "word", "lemma", "part"))  # two rules may agree


def read_senses(files: Sequence[Path]) -> pa.Table:
    """For each `lemma#part`, totals over its senses."""
    senses, described = _senses(files[0]), []
    for part in _PARTS:
        own = senses.filter(pc.equal(senses["part"], part))
        offsets, synset, sizes = np.unique(own["offset"], return_inverse=True, return_counts=True)
        depths, hyponyms, instances = _hierarchy(files[0], part, offsets)
        facts = {
            "word": pc.binary_join_element_wise(_spaced(own["lemma"]), part, "#"),
            "senses": np.ones(len(own), np.int64),
            "depth": depths[synset],
            "hyponyms": hyponyms[synset],
            "synonyms": sizes[synset] - 1,
            "instances": instances[synset],
            "semcor": own["tagged"],
        }
        described.append(pa.table(facts))
    table = pa.concat_tables(described)
    totals = [(name, "sum") for name in table.column_names[1:]]
    return table.group_by("word").aggregate(totals).sort_by("word")


def _hierarchy(folder: Path, part: str, offsets: NDArray[Any]) -> tuple[NDArray[Any], ...]:
    """For the synsets at the sorted `offsets`: depth, hyponyms, and 1 for an instance."""
    depths = np.zeros(len(offsets), np.int64)
    if part not in "nv":  # only nouns and verbs have a hierarchy
        return depths, depths, depths
    narrower, kind_of, instance_of = _pointers(folder, part, offsets, ("~", "@", "@i"))
    below, above = np.concatenate([kind_of, instance_of], axis=1)
    depths[below] = -1
    depth = 0
    while len(reached := below[(depths[above] == depth) & (depths[below] < 0)]):
        depth += 1
        depths[reached] = depth
    hyponyms, classes = (np.bincount(p[0], minlength=len(offsets)) for p in (narrower, instance_of))
    return depths, hyponyms, np.minimum(classes, 1)


def _pointers(
    folder: Path, part: str, offsets: NDArray[Any], symbols: Sequence[str]
) -> Iterator[NDArray[Any]]:
    """For each symbol, two rows of places in `offsets`: whence each pointer leads, and whither."""
    lines = _columns(folder / f"data.{_PARTS[part]}", "\t", {"line": pa.string()})["line"]
    lines = lines.filter(pc.invert(pc.starts_with(lines, " "))).combine_chunks()  # the licence
    heads = pc.list_element(pc.split_pattern(lines, "|", max_splits=1), 0)
    split = pc.split_pattern(heads, " ")
    cells, synsets = split.flatten(), pc.list_parent_indices(split).to_numpy()
    for symbol in symbols:
        at = pc.indices_nonzero(pc.equal(cells, symbol)).to_numpy().astype(np.intp)
        at = at[np.asarray(pc.equal(cells.take(at + 3), "0000"))]  # not between single words
        targets = np.searchsorted(offsets, cells.take(at + 1).cast(pa.int64()))
        distinct = np.unique(synsets[at] * len(offsets) + targets)
        yield np.array(np.divmod(distinct, len(offsets)))


def _senses(folder: Path) -> pa.Table:
    """Each sense's lemma, part of speech, synset and count in SemCor."""
    types = {"key": pa.string(), **dict.fromkeys(("offset", "number", "tagged"), pa.int64())}
    senses = _columns(folder / "index.sense", " ", types)
    halves = pc.split_pattern(senses["key"], "%")
    digits = pc.utf8_slice_codeunits(pc.list_element(halves, 1), 0, 1).cast(pa.int8())
    parts = pa.array(list(_SENSE_KEY_PARTS)).take(pc.subtract(digits, 1))
    return senses.append_column("lemma", pc.list_element(halves, 0)).append_column("part", parts)


def _irregular(folder: Path, part: str) -> Irregular:
    lines = (folder / f"{_PARTS[part]}.exc").read_text(encoding="utf-8").splitlines()
    return {form: lemmas for form, *lemmas in map(str.split, lines)}


def _columns(path: Path, delimiter: str, types: Mapping[str, Any]) -> pa.Table:
    return csv.read_csv(
        path,
        csv.ReadOptions(column_names=list(types)),
        csv.ParseOptions(delimiter=delimiter, quote_char=False),
        csv.ConvertOptions(column_types=types),
    )


def _as_forms(lemmas: pa.Table, forms: Any) -> pa.Table:
    return lemmas.append_column("form", forms)


def _spaced(words: Any) -> Any:
    return pc.replace_substring(words, "_", " ")


def _begins_run(table: pa.Table, *names: str) -> NDArray[Any]:
    """Whether each row differs from the one before it in any of these columns."""
    differs = [np.asarray(pc.not_equal(table[name][1:], table[name][:-1])) for name in names]
    return np.append(True, np.any(differs, axis=0))
