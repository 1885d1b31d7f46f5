"""The public datasets' own formats: how each is recognised, and read if it is no plain table."""

import ast
import csv
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from lcp_core import Layout

Cells = Sequence[str]
Records = Iterator[dict[str, Any]]


def _whole_numbers(cells: Cells) -> bool:
    return all(cell.strip().removesuffix(".0").replace(",", "").isdecimal() for cell in cells)


def _is_cwi2018(cells: Cells) -> bool:
    return len(cells) in (5, 7, 11) and _whole_numbers([*cells[2:4], *cells[5:7]])


def _is_cwi2016(cells: Cells) -> bool:
    return len(cells) in (3, 4) and _whole_numbers(cells[2:]) and " " in cells[0].strip()


def _is_mlsp2024(cells: Cells) -> bool:
    if len(cells) not in (4, 5) or _whole_numbers(cells[2:3]):
        return False
    return cells[1].strip().isalpha() and not _whole_numbers(cells[3:4])


def _is_lexcomspal2(cells: Cells) -> bool:
    return len(cells) == 6 and cells[4].startswith("{") and "'overall'" in cells[4]


def _is_jalecon(cells: Cells) -> bool:
    if len(cells) == 3:
        return _whole_numbers(cells[1:2]) and "|" in cells[2]
    return len(cells) == 8 and bool(re.fullmatch(r"\d+:\d+", cells[1]))


def _lexcomspal2_targets(rows: Iterable[Cells], splits_file: Path | None) -> Records:
    splits = json.loads(splits_file.read_bytes()) if splits_file else {}
    started = False
    for cells in rows:
        started = started or _is_lexcomspal2(cells)  # what comes before is the header
        if not started:
            continue
        id, corpus, sentence, token, means, ratings = cells
        sentence_id, _, token_index = id.rpartition("_")
        target: dict[str, Any] = {"id": id, "corpus": corpus, "sentence": sentence, "token": token}
        target |= {"language": "es", "sentence_id": sentence_id, "token_index": token_index}
        if splits:  # each sentence is in the test part of exactly one of the ten
            parts = splits[sentence_id]["split"]
            target["fold"] = next(int(split) for split, part in parts.items() if part == "test")
        yield {**target, "means": ast.literal_eval(means), "ratings": ast.literal_eval(ratings)}


def _read_lexcomspal2(rows: Iterable[Cells], companions: Sequence[Path]) -> Records:
    for target in _lexcomspal2_targets(rows, companions[0] if companions else None):
        means, _ = target.pop("means"), target.pop("ratings")
        yield {**target, "complexity": means.pop("overall"), **means}


def _read_lexcomspal2_ratings(rows: Iterable[Cells], companions: Sequence[Path]) -> Records:
    learners = {}
    if companions:
        for row in csv.DictReader(companions[1].read_text("utf-8").splitlines(), delimiter="\t"):
            learners[int(row["participant_ID"])] = {
                "level": int(row["proficiency"]) + 1,  # as in the names of the means, PL1 to PL3
                "years_experience": int(row["years_experience"]),
                "native_language": row["native_language"],
            }
    for target in _lexcomspal2_targets(rows, companions[0] if companions else None):
        _, ratings = target.pop("means"), target.pop("ratings")
        for participant, rating in ratings.items():
            own = {"id": f"{target['id']}_{participant}", "participant": participant}
            # From 1 to 5 in the file. This is the scale on which its means are given.
            yield {**target, **own, "complexity": (rating - 1) / 4, **learners.get(participant, {})}


def _read_jalecon(rows: Iterable[Cells], companions: Sequence[Path]) -> Records:
    splits = json.loads(companions[0].read_bytes()) if companions else []
    folds = {sentence_id: fold for fold, (_, test) in enumerate(splits) for sentence_id in test}
    sentence_id, units = "", list[str]()
    for cells in rows:
        if len(cells) == 3:
            sentence_id, units = cells[0], cells[2].split("|")
        elif units and cells[2] == "-" and cells[0].strip():  # not names, terms or spaces
            first, last = map(int, cells[1].split(":"))
            yield {
                "id": f"{sentence_id}_{first}",
                "corpus": sentence_id.partition("-")[0],
                "sentence": "".join(units),
                "token": cells[0],
                "start": len("".join(units[:first])),
                "end": len("".join(units[:last])),
                "language": "ja",
                "complexity": cells[7],
                "sentence_id": sentence_id,
                **({"fold": folds[sentence_id]} if folds else {}),
            }


# CWI 2018's first column names a batch of rows, and the four after the target count annotators.
_CWI2018 = (None, "sentence", "start", "end", "token", *[None] * 4, "label", "complexity")
_MLSP2024 = ("id", "language", "sentence", "token", "complexity")

LAYOUTS = [
    Layout("cwi2018", "CWI 2018, with or without labels", _CWI2018, _is_cwi2018),
    Layout("cwi2016", "CWI 2016", ("sentence", "token", "token_index", "label"), _is_cwi2016),
    Layout("mlsp2024", "MLSP 2024, lexical complexity", _MLSP2024, _is_mlsp2024),
    Layout("jalecon", "JaLeCoN", (), _is_jalecon, read=_read_jalecon),
    Layout(
        "lexcomspal2", "LexComSpaL2, a row a target", (), _is_lexcomspal2, read=_read_lexcomspal2
    ),
    Layout(
        "lexcomspal2_ratings",
        "LexComSpaL2, a row for each learner's rating",
        (),
        lambda cells: False,  # the same file, so it must be asked for
        read=_read_lexcomspal2_ratings,
    ),
]
