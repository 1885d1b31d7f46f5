from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import options

if TYPE_CHECKING:
    from lcp_core.models.training import Design
    from lcp_core.store import FeatureStore
    from lcp_core.tables.options import ReadOptions


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option("-o", "--output", type=options.FILE, required=True, help="The model file to write.")
@options.with_design
@options.with_reading
@options.with_store
def train(
    data: Sequence[str], output: Path, design: Design, reading: ReadOptions, store: FeatureStore
) -> None:
    """Train a model on labelled data."""
    from lcp_core.models.training import Training

    options.check_output(output, *data)
    model = Training(store, [store.open(source, reading) for source in data], design).fit()
    model.save(output)
    click.echo(
        f"Wrote {output}: {model.heads.main.name} on {model.manifest['about']['rows']:,} rows and "
        f"{len(model.manifest['columns'])} columns.",
        err=True,
    )
