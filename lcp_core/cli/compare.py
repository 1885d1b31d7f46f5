from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import click

from lcp_core.cli import display, options
from lcp_core.errors import LcpError

if TYPE_CHECKING:
    from lcp_core.store import FeatureStore
    from lcp_core.tables.options import ReadOptions


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option("-m", "--model", "models", multiple=True, help="Give it twice.")
@options.threshold_option
@options.json_option
@options.trust_option
@options.with_reading
@options.with_store
def compare(
    data: Sequence[str],
    models: Sequence[str],
    threshold: float | None,
    as_json: bool,
    trust: Sequence[str],
    reading: ReadOptions,
    store: FeatureStore,
) -> None:
    """Compare two models with a paired bootstrap.

    Each difference is the second model's figure minus the first's.
    """
    from lcp_core.models.metrics import paired_comparison
    from lcp_core.models.model import load_model

    if len(models) != 2:
        raise LcpError("compare takes two models: -m FIRST -m SECOND.")
    datasets = [store.open(source, reading) for source in data]
    loaded = [load_model(model, store=store, trust=trust) for model in models]
    result = paired_comparison(*(m.outcome(datasets).classified(threshold) for m in loaded))
    if as_json:
        display.print_json(result)
        return
    display.print_table(
        [
            {
                "": name,
                "first": found["first"],
                "second": found["second"],
                **display.difference_cells(found),
            }
            for name, found in result.items()
        ]
    )
