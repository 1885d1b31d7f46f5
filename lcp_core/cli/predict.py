from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import options

if TYPE_CHECKING:
    from lcp_core.datasets.reader import ReadOptions
    from lcp_core.host import Host


@click.command()
@click.argument("data")
@click.option(
    "-m", "--model", default="complex", show_default=True, help="A file or a shipped model."
)
@options.output_option
@click.option(
    "--to",
    type=click.Choice(["csv", "tsv", "parquet", "jsonl", "semeval"]),
    help="semeval is id,score with no header.  [default: by the file's ending, else csv]",
)
@options.keep_option
@options.threshold_option
@options.trust_option
@options.with_reading
@options.with_host
def predict(
    data: str,
    model: str,
    output: Path | None,
    to: str | None,
    keep: str,
    threshold: float | None,
    trust: Sequence[str],
    reading: ReadOptions,
    host: Host,
) -> None:
    """Score each row. A model with classes adds a label."""
    from lcp_core.datasets import writers
    from lcp_core.models.file import load_trained
    from lcp_core.models.model import Scorer

    options.check_output(output, data, model)
    format = writers.output_format(output, to)
    dataset = host.open(data, reading)
    kept = dataset.chosen_columns(keep)
    scorer = Scorer(load_trained(model, host, trust), host, dataset.languages)
    chunks = writers.with_text(scorer.stream(dataset, threshold), kept)
    if format == "semeval":
        chunks = ({name: chunk[name] for name in ("id", "score")} for chunk in chunks)
    writers.write_file(chunks, output, format)
