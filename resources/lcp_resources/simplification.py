"""The datasets of simpler words, their formats, and a list of plain words."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from lcp_core import Dataset, Layout, Lexicon, hookimpl
from lcp_resources.sources import download

Cells = Sequence[str]
_RANKED = re.compile(r"(\d+):(.+)")


def _is_benchls(cells: Cells) -> bool:
    return len(cells) > 3 and cells[2].isdecimal() and all(map(_RANKED.fullmatch, cells[3:]))


def _read_benchls(rows: Iterable[Cells], _: Sequence[Path]) -> Iterator[dict[str, Any]]:
    for sentence, token, token_index, *ranked in rows:
        pairs = sorted((cell.split(":", 1) for cell in ranked), key=lambda pair: int(pair[0]))
        substitutes = "|".join(word for _, word in pairs)
        yield {
            "sentence": sentence,
            "token": token,
            "token_index": token_index,
            "substitutes": substitutes,
        }


def _read_tsar(rows: Iterable[Cells], _: Sequence[Path]) -> Iterator[dict[str, Any]]:
    for sentence, token, *substitutes in rows:
        gold = {"substitutes": "|".join(substitutes)} if substitutes else {}
        yield {"sentence": sentence, "token": token, **gold}


def _read_plain_language(files: Sequence[Path]) -> Iterator[tuple[str, list[str]]]:
    """The rows of the page's one Markdown table, which follow its header and its rule."""
    rows = [line.split("|") for line in files[0].read_text("utf-8").splitlines() if "|" in line]
    return ((avoided.strip(), [preferred.strip()]) for avoided, preferred in rows[2:])


@hookimpl
def register_layouts() -> list[Layout]:
    return [
        Layout("benchls", "BenchLS and NNSeval", (), _is_benchls, read=_read_benchls),
        Layout(
            "tsar",
            "TSAR 2022 and MLSP 2024: a sentence, its target and any substitutes",
            (),
            lambda cells: False,  # any table of text looks like this, so it must be asked for
            read=_read_tsar,
        ),
    ]


@hookimpl
def register_datasets() -> list[Dataset]:
    return [
        Dataset(
            "benchls",
            download("benchls/BenchLS.txt"),
            layout="benchls",
            licence="none stated",
            citation="Paetzold & Specia (2016). Benchmarking Lexical Simplification Systems. LREC.",
        ),
        Dataset(
            "nnseval",
            download("benchls/NNSeval.txt"),
            layout="benchls",
            licence="none stated",
            citation="Paetzold & Specia (2016). Unsupervised Lexical Simplification for Non-Native "
            "Speakers. AAAI.",
        ),
        Dataset(
            "tsar2022/english/trial",
            download("tsar2022/tsar2022_en_trial_gold.tsv"),
            layout="tsar",
            licence="CC BY-NC-SA 4.0",
            citation="Saggion et al. (2022). Findings of the TSAR-2022 Shared Task on Multilingual "
            "Lexical Simplification.",
        ),
        Dataset(
            "mlsp2024/english/trial_ls",
            download("mlsp2024/trial/multilex_trial_en_ls.tsv"),
            layout="tsar",
            licence="none stated",
            citation="Shardlow et al. (2024). The BEA 2024 Shared Task on the Multilingual "
            "Lexical Simplification Pipeline.",
        ),
    ]


@hookimpl
def register_lexicons() -> list[Lexicon]:
    return [
        Lexicon(
            "plainlanguage",
            [download("plainlanguage/use-simple-words-phrases.md")],
            {"instead": ()},
            read=_read_plain_language,
            replaceable=False,
            licence="CC0 1.0",
            commercial=True,
            citation="Plain Language Action and Information Network. Use simple words and phrases. "
            "plainlanguage.gov.",
        )
    ]
