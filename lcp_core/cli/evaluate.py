from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import display, options
from lcp_core.errors import LcpError

if TYPE_CHECKING:
    from lcp_core.models.training import Design
    from lcp_core.store import FeatureStore
    from lcp_core.tables.options import ReadOptions


@click.command()
@click.argument("data", nargs=-1, required=True)
@click.option("-m", "--model", help="A file or a shipped model.  [default: complex]")
@click.option(
    "--cv",
    "folds",
    type=click.IntRange(2),
    metavar="FOLDS",
    help="Cross-validate instead, with folds grouped by target.",
)
@click.option(
    "--predictions", metavar="COLUMN", help="Instead, judge the predictions in this column."
)
@click.option("--report", type=options.FILE, help="Also write an HTML report on the model.")
@options.threshold_option
@options.json_option
@options.trust_option
@options.with_design
@options.with_reading
@options.with_store
def evaluate(
    data: Sequence[str],
    model: str | None,
    folds: int | None,
    predictions: str | None,
    report: Path | None,
    threshold: float | None,
    as_json: bool,
    trust: Sequence[str],
    design: Design,
    reading: ReadOptions,
    store: FeatureStore,
) -> None:
    """Give the official metrics, overall and per corpus."""
    from lcp_core.models.metrics import given_outcome
    from lcp_core.models.model import load_model
    from lcp_core.models.training import Training

    if sum(map(bool, (model or report, folds, predictions))) > 1:
        raise LcpError("give just one of -m (with or without --report), --cv and --predictions.")
    if not folds and any(vars(design).values()):
        raise LcpError("-f, -r, --option and --recipe say what to train, so they need --cv FOLDS.")
    options.check_output(report, *data, model)
    datasets = [store.open(source, reading) for source in data]
    if folds:
        outcome = Training(store, datasets, design).cross_validate(folds)
    elif predictions:
        outcome = given_outcome(datasets, predictions)
    else:
        model = model or "complex"
        loaded = load_model(model, store=store, trust=trust)
        outcome = loaded.outcome(datasets)
    outcome = outcome.classified(threshold)
    summary = outcome.summary(intervals=True)
    entry = datasets[0].entry if len(datasets) == 1 and not folds else None
    published = entry.published if entry else {}
    if as_json:
        display.print_json(summary)
    else:
        display.print_table(display.metric_rows("all", summary, published))
    if report:
        from lcp_core.models.report import write_report

        title = f"{Path(str(model)).name} on {', '.join(dataset.name for dataset in datasets)}"
        write_report(report, loaded, outcome, summary, title, published)
