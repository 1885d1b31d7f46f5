from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from lcp_core.cli import as_command, display, options
from lcp_core.discovery import COMMANDS, installed_plugins
from lcp_core.errors import LcpError

if TYPE_CHECKING:
    from lcp_core.store import FeatureStore


@click.group(invoke_without_command=True)
@options.json_option
@options.home_options
@click.pass_context
def plugins(context: click.Context, /, as_json: bool, **where: Any) -> None:
    """List the plugins, or check their features."""
    if context.invoked_subcommand:
        return
    registry = options.make_store(**where).registry
    commands = installed_plugins(COMMANDS, registry.blocked)
    for plugin in commands:
        plugin.load(as_command)
    rows = [
        {
            "name": p.name,
            "kind": kind,
            "version": p.version,
            "status": p.status,
            "features": p.features,
        }
        for kind, found in {"hooks": registry.plugins, "command": commands}.items()
        for p in found
    ]
    display.print_table(rows, as_json)


@plugins.command()
@click.argument("names", nargs=-1)
@options.with_local_store
def check(names: Sequence[str], store: FeatureStore) -> None:
    """Run the conformance suite on plugins or features.

    With no NAMES, on every feature that needs no pretrained model.
    """
    from lcp_core.admin.conformance import find_faults
    from lcp_core.errors import UnavailableError

    by_plugin = {
        plugin.name: plugin.features for plugin in store.registry.plugins if plugin.features
    }
    chosen = [feature for name in names for feature in by_plugin.get(name, [name])]
    failed = [] if names else [plugin.name for plugin in store.registry.plugins if plugin.error]
    for name in chosen or store.registry.features.items:
        if not names and store.registry.features[name].resolve_needs().models:
            click.echo(f"{name}: not checked, as it needs a model; name it to check it")
            continue
        try:
            faults = list(find_faults(store, name))
        except UnavailableError as error:
            if names and not store.planner.skip_unavailable:
                raise
            click.echo(f"{name}: not checked: {error}")
            continue
        click.echo(f"{name}: FAILED\n  " + "\n  ".join(faults) if faults else f"{name}: ok")
        failed += [name] if faults else []
    if failed:
        raise LcpError(f"these did not pass: {', '.join(failed)}.")
