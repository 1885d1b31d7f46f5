from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import options
from lcp_core.cli.design import model_option

if TYPE_CHECKING:
    from lcp_core.store import FeatureStore
    from lcp_core.tables.options import ReadOptions


@click.command()
@click.argument("data")
@model_option
@options.output_option
@click.option(
    "--to",
    type=click.Choice(["csv", "tsv", "parquet", "jsonl"]),
    help="[default: by the file's ending, else csv]",
)
@options.keep_option
@options.trust_option
@options.with_reading
@options.with_store
def explain(
    data: str,
    model: str | None,
    output: Path | None,
    to: str | None,
    keep: str,
    trust: Sequence[str],
    reading: ReadOptions,
    store: FeatureStore,
) -> None:
    """Give each feature's share of each score.

    The shares and the base add up to the score, before it is clipped to the labels' range.
    """
    from lcp_core.datasets import writers
    from lcp_core.models.model import model_for

    options.check_output(output, data, model)
    format = writers.output_format(output, to)
    dataset = store.open(data, reading)
    kept = dataset.chosen_columns(keep)
    chunks = model_for(model, [dataset], store, trust).explanations(dataset)
    writers.write_file(writers.with_text(chunks, kept), output, format)
