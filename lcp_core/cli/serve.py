from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lcp_core.cli import options
from lcp_core.errors import LcpError, missing_extra

if TYPE_CHECKING:
    from lcp_core.store import FeatureStore


@click.command()
@click.option(
    "--host", "address", default="127.0.0.1", show_default=True, help="The address to bind."
)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True)
@click.option(
    "--token", envvar="LCP_TOKEN", show_envvar=True, help="The bearer token that clients must send."
)
@click.option("--no-auth", is_flag=True, help="Serve another address than loopback with no token.")
@options.features_option
@click.option(
    "-m",
    "--model",
    "models",
    multiple=True,
    metavar="[NAME=]FILE",
    help="A model to serve beside the shipped ones. The first is /predict's default.",
)
@options.trust_option
@options.with_local_store
def serve(
    address: str,
    port: int,
    token: str | None,
    no_auth: bool,
    features: Sequence[str],
    models: Sequence[str],
    trust: Sequence[str],
    store: FeatureStore,
) -> None:
    """Serve features, scores and a page over HTTP."""
    try:
        import uvicorn

        from lcp_core.server.app import create_app
    except ImportError as error:
        raise missing_extra("`serve`", "server") from error
    from lcp_core.server.guards import is_loopback
    from lcp_core.server.service import Service

    if not (token or no_auth or is_loopback(address)):
        raise LcpError(
            f"other machines can reach {address}. Set LCP_TOKEN to a secret that clients must "
            "send, or add --no-auth to let anyone in."
        )
    named = {name or Path(path).stem: path for name, _, path in (m.rpartition("=") for m in models)}
    service = Service(store, features or store.default_features, named, trust)
    app = create_app(service, token=token, local_only=not (token or no_auth))
    uvicorn.run(app, host=address, port=port, access_log=False)
