from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import options
from lcp_core.errors import LcpError

if TYPE_CHECKING:
    from lcp_core.datasets.reader import ReadOptions
    from lcp_core.host import Host


@click.command()
@click.argument("data")
@options.features_option
@click.option("-m", "--model", help="Extract this model's features, the fitted ones included.")
@options.output_option
@click.option(
    "--to",
    type=click.Choice(["csv", "tsv", "parquet", "jsonl"]),
    help="[default: by the file's ending, else csv]",
)
@options.keep_option
@options.trust_option
@options.with_reading
@options.with_host
def extract(
    data: str,
    features: Sequence[str],
    model: str | None,
    output: Path | None,
    to: str | None,
    keep: str,
    trust: Sequence[str],
    reading: ReadOptions,
    host: Host,
) -> None:
    """Write the feature matrix: an id and the columns."""
    from lcp_core.datasets import writers
    from lcp_core.orchestrator import Run
    from lcp_core.provenance import provenance

    if features and model:
        raise LcpError("a model has its own features. Give -f or -m, not both.")
    options.check_output(output, data, model)
    format = writers.output_format(output, to)
    dataset = host.open(data, reading)
    kept = dataset.chosen_columns(keep)
    if model:
        from lcp_core.models.file import load_trained
        from lcp_core.models.model import Scorer

        scorer = Scorer(load_trained(model, host, trust), host, dataset.languages)
        plan, run = scorer.plan, scorer.run()
    else:
        plan, run = host.plan(features or "default", dataset.languages), Run()
    chunks = writers.with_text(host.stream(dataset, plan, run), kept)
    writers.write_file(chunks, output, format, lambda: provenance(plan, host.orchestrator))
