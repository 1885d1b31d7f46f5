from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import options

if TYPE_CHECKING:
    from lcp_core.datasets.reader import ReadOptions
    from lcp_core.host import Host
    from lcp_core.models.training import Design


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option("-o", "--output", type=options.FILE, required=True, help="The model file to write.")
@options.with_design
@options.with_reading
@options.with_host
def train(
    data: Sequence[str], output: Path, design: Design, reading: ReadOptions, host: Host
) -> None:
    """Train a model on labelled data."""
    from lcp_core.models.file import save_trained
    from lcp_core.models.training import Training

    options.check_output(output, *data)
    trained = Training(host, [host.open(source, reading) for source in data], design).fit()
    save_trained(trained, output)
    click.echo(
        f"Wrote {output}: {trained.heads.main.name} on {trained.about['rows']:,} rows and "
        f"{len(trained.columns)} columns.",
        err=True,
    )
