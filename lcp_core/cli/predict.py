from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import options

if TYPE_CHECKING:
    from lcp_core.store import FeatureStore
    from lcp_core.tables.options import ReadOptions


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
@options.with_store
def predict(
    data: str,
    model: str,
    output: Path | None,
    to: str | None,
    keep: str,
    threshold: float | None,
    trust: Sequence[str],
    reading: ReadOptions,
    store: FeatureStore,
) -> None:
    """Score each row. A model with classes adds a label."""
    from lcp_core.datasets import writers
    from lcp_core.models.model import load_model

    options.check_output(output, data, model)
    format = writers.output_format(output, to)
    dataset = store.open(data, reading)
    kept = dataset.chosen_columns(keep)
    loaded = load_model(model, store=store, trust=trust)
    chunks = writers.with_text(loaded.stream(dataset, threshold), kept)
    if format == "semeval":
        chunks = ({name: chunk[name] for name in ("id", "score")} for chunk in chunks)
    writers.write_file(chunks, output, format)
