from __future__ import annotations

from typing import TYPE_CHECKING

import click

from lcp_core.cli import display, options

if TYPE_CHECKING:
    from lcp_core.host import Host


@click.command()
@click.option("--markdown", is_flag=True, help="Print the full reference, with every column.")
@options.json_option
@options.with_home
def features(markdown: bool, as_json: bool, host: Host) -> None:
    """List the features and the feature sets."""
    from lcp_core.admin import listing

    found, sets = listing.features(host), listing.feature_sets(host)
    if as_json:
        display.print_json({"features": found, "sets": sets})
    elif markdown:
        click.echo(listing.reference(host), nl=False)
    else:
        display.print_table(
            [{"feature": f["name"], "kind": f["kind"], "": f["description"]} for f in found]
        )
        click.echo()
        display.print_table([{"set": entry["name"], "": entry["description"]} for entry in sets])
