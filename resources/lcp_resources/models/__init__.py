"""The shipped models. `make models` rebuilds them; `docs/model-card.md` describes them."""

from pathlib import Path

from lcp_core import ShippedModel, hookimpl


@hookimpl
def register_models() -> list[ShippedModel]:
    folder = Path(__file__).parent
    return [ShippedModel(name, folder / f"{name}.lcp") for name in ("complex", "readers")]
