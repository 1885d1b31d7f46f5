from __future__ import annotations

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from lcp_core.cli import display, options
from lcp_core.marking.defaults import DEFAULT_MODEL, DEFAULT_THRESHOLD

if TYPE_CHECKING:
    from lcp_core.store import FeatureStore


@click.command()
@click.argument("file")
@click.option(
    "-m", "--model", default=DEFAULT_MODEL, show_default=True, help="A file or a shipped model."
)
@click.option(
    "--threshold", default=DEFAULT_THRESHOLD, show_default=True, help="The lowest score to mark."
)
@click.option("--known", metavar="FILE", help="A list of words that the reader already knows.")
@click.option("--encoding", help="If not UTF-8, UTF-16 or Windows-1252.")
@options.json_option
@options.trust_option
@options.with_local_store
def mark(
    file: str,
    model: str,
    threshold: float,
    known: str | None,
    encoding: str | None,
    as_json: bool,
    trust: Sequence[str],
    store: FeatureStore,
) -> None:
    """Show the hard words of a text, and why they are hard.

    FILE is plain text, or - for standard input.
    """
    from lcp_core.language.text import WORD
    from lcp_core.marking.marker import Marker
    from lcp_core.models.model import load_model
    from lcp_core.tables.streams import read_text

    text = read_text(file, encoding)
    # Lines, commas and spaces all separate words, so a list, a table and an essay all work.
    familiar = WORD.findall(read_text(known, encoding)) if known else []
    marker = Marker(load_model(model, store=store, trust=trust))
    marks = list(marker.marks(text, threshold, familiar))
    if as_json:
        display.print_json(marks)
    else:
        _show(text, marks)


def _show(text: str, marks: list[dict[str, Any]]) -> None:
    coloured = sys.stdout.isatty()
    pieces, done = [], 0
    for found in marks:
        word = (
            click.style(found["text"], fg="black", bg="yellow")
            if coloured
            else f"[{found['text']}]"
        )
        pieces += [display.printable(text[done : found["start"]]), word]
        done = found["end"]
    click.echo("".join([*pieces, display.printable(text[done:])]).rstrip() + "\n")
    hardest: dict[str, dict[str, Any]] = {}
    for found in sorted(marks, key=lambda found: -found["score"]):
        row = {
            "word": found["text"],
            "score": f"{found['score']:.2f}",
            "why": "; ".join(found["reasons"]),
        }
        hardest.setdefault(found["text"].lower(), row)
    if hardest:
        display.print_table(list(hardest.values()))
    else:
        click.echo("No hard words.")
