from __future__ import annotations

from typing import TYPE_CHECKING

import click

from lcp_core.cli import display, options

if TYPE_CHECKING:
    from lcp_core.store import FeatureStore


@click.command()
@options.json_option
@options.with_home
def datasets(as_json: bool, store: FeatureStore) -> None:
    """List the datasets and the input formats."""
    from lcp_core.datasets.fields import GENERAL_FORMATS

    found = [
        {key: getattr(d, key) for key in ("name", "language", "licence", "commercial", "citation")}
        for d in store.registry.datasets
    ]
    formats = GENERAL_FORMATS | {
        layout.name: layout.description for layout in store.registry.layouts
    }
    if as_json:
        display.print_json({"datasets": found, "formats": formats})
        return
    display.print_table(
        [{key: row[key] for key in ("name", "language", "licence")} for row in found]
    )
    click.echo()
    display.print_table([{"format": name, "": text} for name, text in formats.items()])
